// All that is kept of a particle is its birth: the shader works out the rest. So a frame costs what was born in it.
import { DataBuffer, Primitive } from '@tickwork/scene';
import { EFFECT_ROWS, type Effect } from '../settings/effect.js';
import { BirthArea } from './birth-area.js';
import type { BirthRun, FrameSpan } from './frame-span.js';

/** The shader's clock wraps after so many seconds, which keeps a float32 within 0.1 ms however long a game runs. */
export const CLOCK_PERIOD = 1024;
/** Serial numbers wrap where a float32 stops counting. */
const SERIAL_PERIOD = 2 ** 24;

const VERTICES_PER_PARTICLE = 6;
const FIRST_BIRTH = EFFECT_ROWS * 4;
/** Three rows of the emitter's matrix, and one of the inherited velocity and the time. */
const BIRTH_LENGTH = 16;
const FIRST_CAPACITY = 64;
/** A large ring shrinks once it has been mostly empty for so many seconds, which bursts that recur do not allow. */
const SHRINK_DELAY = 10;
const SMALLEST_SHRUNK = 1024;
/** How far from its base a birth is still precise in float32. */
const BASE_REACH = 4096;

/** An emitter's vertex table: its effect, and then a ring of births that grows and shrinks as needed. */
export class BirthTable {
  readonly primitive: Primitive;
  readonly area: BirthArea = new BirthArea();
  /** The point from which births count their positions. It follows an emitter that goes far from the origin. */
  readonly base: Float64Array = new Float64Array(3);
  /** The slot of the oldest particle, and the number that its randomness comes from. */
  oldest = 0;
  oldestSerial = 0;
  count = 0;

  readonly #limit: number;
  #effect: Effect;
  #buffer: DataBuffer<Float32Array>;
  /** By slot, unwrapped. */
  #times: Float64Array;
  /** When over a quarter of the ring was last in use. */
  #lastBusyTime = 0;

  constructor(effect: Effect, limit: number) {
    this.#limit = limit;
    this.#effect = effect;
    this.#times = new Float64Array(Math.min(FIRST_CAPACITY, limit));
    this.#buffer = this.#createBuffer(this.capacity);
    this.primitive = new Primitive({
      name: 'particles',
      // The deformer gives the real bounds in each frame.
      procedural: {
        count: limit * VERTICES_PER_PARTICLE,
        bounds: { min: [0, 0, 0], max: [0, 0, 0] },
        attributes: ['uv', 'tangent'],
      },
      vertexTable: this.#buffer,
    }).setDrawRange(0, 0);
  }

  get capacity(): number {
    return this.#times.length;
  }

  get effect(): Effect {
    return this.#effect;
  }
  set effect(effect: Effect) {
    this.#effect = effect;
    this.#buffer.write(effect.rows);
  }

  /** Drops the particles that have outlived the longest lifetime by the end of the span. */
  retire(span: FrameSpan): void {
    if (this.count * 4 > this.capacity || this.capacity <= SMALLEST_SHRUNK) this.#lastBusyTime = span.end;
    else if (span.end - this.#lastBusyTime > SHRINK_DELAY) this.#resize(Math.max(this.count * 2, FIRST_CAPACITY));
    const times = this.#times;
    const lastDead = span.end - this.#effect.longestLife;
    let dead = 0;
    while (dead < this.count && times[(this.oldest + dead) % times.length] <= lastDead) dead++;
    this.dropOldest(dead);
  }

  dropOldest(count: number): void {
    if (count === 0) return;
    this.oldest = (this.oldest + count) % this.capacity;
    this.oldestSerial = (this.oldestSerial + count) % SERIAL_PERIOD;
    this.#setCount(this.count - count);
    this.area.retire(count, this.count);
  }

  /** Records births. At the limit, the oldest particles make way. */
  add(run: BirthRun, span: FrameSpan): void {
    // A long step or a huge burst writes only what could be seen.
    const overdue = span.end - this.#effect.longestLife - run.firstTime;
    const dead = overdue < 0 ? 0 : run.interval === 0 ? run.count : Math.floor(overdue / run.interval) + 1;
    const skipped = Math.min(Math.max(dead, run.count - this.#limit), run.count);
    const added = (run.count - skipped) | 0;
    this.dropOldest(Math.max(0, this.count + added - this.#limit));
    if (this.count === 0) this.oldestSerial = ((this.oldestSerial + skipped) % SERIAL_PERIOD) | 0;
    if (added === 0) return;
    if (this.count + added > this.capacity) this.#resize(Math.max(this.count + added, this.capacity * 2));
    for (let axis = 0; axis < 3; axis++) {
      if (Math.abs(span.to[12 + axis] - this.base[axis]) > BASE_REACH) this.#moveBase(axis, span);
    }

    const { capacity } = this;
    const first = (this.oldest + this.count) % capacity;
    for (let index = 0; index < added; index++) {
      const slot = (first + index) % capacity;
      this.#times[slot] = Math.min(run.firstTime + (skipped + index) * run.interval, span.end);
      this.#writeBirth(slot, span);
    }
    const beforeWrap = Math.min(added, capacity - first);
    this.#buffer.markChanged(FIRST_BIRTH + first * BIRTH_LENGTH, beforeWrap * BIRTH_LENGTH);
    if (added > beforeWrap) this.#buffer.markChanged(FIRST_BIRTH, (added - beforeWrap) * BIRTH_LENGTH);
    this.#setCount(this.count + added);
  }

  /** A particle starts where the emitter was at that moment of the frame, so a fast one leaves an even trail. */
  #writeBirth(slot: number, { start, end, from, to, velocity }: FrameSpan): void {
    const rows = this.#buffer.data;
    const at = FIRST_BIRTH + slot * BIRTH_LENGTH;
    const time = this.#times[slot];
    const share = end > start ? (time - start) / (end - start) : 1;
    for (let row = 0; row < 3; row++) {
      // Blending the axes would shrink them in a turn.
      for (let column = 0; column < 3; column++) rows[at + row * 4 + column] = to[column * 4 + row];
      rows[at + row * 4 + 3] = from[12 + row] - this.base[row] + (to[12 + row] - from[12 + row]) * share;
      rows[at + 12 + row] = velocity[row];
    }
    rows[at + 15] = time % CLOCK_PERIOD;
    this.area.include(rows, at);
  }

  #moveBase(axis: number, { to }: FrameSpan): void {
    const shift = Math.round(to[12 + axis]) - this.base[axis];
    // An absurd position would spoil every later birth.
    if (!Number.isSafeInteger(shift)) return;
    const rows = this.#buffer.data;
    this.base[axis] += shift;
    this.area.move(axis, -shift);
    for (let at = FIRST_BIRTH + axis * 4 + 3; at < rows.length; at += BIRTH_LENGTH) rows[at] -= shift;
    this.#buffer.markChanged(FIRST_BIRTH, rows.length - FIRST_BIRTH);
  }

  #setCount(count: number): void {
    this.count = count;
    this.primitive.setDrawRange(0, count * VERTICES_PER_PARTICLE);
  }

  #resize(capacity: number): void {
    const times = new Float64Array(Math.min(capacity, this.#limit));
    const buffer = this.#createBuffer(times.length);
    for (let index = 0; index < this.count; index++) {
      const slot = (this.oldest + index) % this.capacity;
      const at = FIRST_BIRTH + slot * BIRTH_LENGTH;
      times[index] = this.#times[slot];
      buffer.data.set(this.#buffer.data.subarray(at, at + BIRTH_LENGTH), FIRST_BIRTH + index * BIRTH_LENGTH);
    }
    this.oldest = 0;
    this.#times = times;
    this.#buffer = buffer;
    this.primitive.set({ vertexTable: buffer });
  }

  #createBuffer(capacity: number): DataBuffer<Float32Array> {
    const rows = new Float32Array(FIRST_BIRTH + capacity * BIRTH_LENGTH);
    rows.set(this.#effect.rows);
    return new DataBuffer(rows, { name: 'particles' });
  }
}
