// Rapier has settings that its JavaScript bindings leave out, and whose defaults give wrong results. They are written
// straight into its memory, at the places where the pinned builds keep them. Snapshots carry them like any other state.

import { TickworkError } from '@tickwork/core';
import { LARGEST } from '../solver-numbers.js';
import type { Space } from '../space.js';
import { slotOf } from './handle-table.js';
import type { RapierModule, RapierWorld } from './rapier-api.js';

/** Offsets in bytes into `IntegrationParameters`. */
const PARAMETERS = { warmStart: 28, recoverySpeed: 40, speedLimit: 48 };

/** Where a `RigidBodySet` points to its bodies, how long one is, and where one has `soft_ccd_prediction`. */
type BodyLayout = [list: number, stride: number, prediction: number];

/** The 3D deterministic, 3D SIMD and 2D builds. */
const BODY_LAYOUTS: BodyLayout[] = [
  [472, 448, 412],
  [488, 464, 432],
  [296, 272, 236],
];

/** How far `allow_fast_rotation` lies behind `soft_ccd_prediction`. */
const FAST_ROTATION = 6;

/** How fast overlapping bodies part, in metres a second. */
const RECOVERY_SPEED = 3;

/** What a game on the screen that names no `unitsPerMeter` is taken to have, for that speed alone. */
const USUAL_PIXELS_PER_METRE = 50;

const addressOf = (raw: object): number => (raw as { __wbg_ptr: number }).__wbg_ptr;

const unavailable = (problem: string): TickworkError =>
  new TickworkError('SOLVER_UNAVAILABLE', `initialize: ${problem}`);

const layouts = /* @__PURE__ */ new WeakMap<RapierModule, BodyLayout>();
/** Finding the memory changes a prototype, which makes V8 drop optimised code. So every restore must not do it anew. */
const memories = /* @__PURE__ */ new WeakMap<RapierModule, { view: DataView | null }>();

/** The settings of one Rapier world that have no setter. */
export class RapierTuning {
  /** Whether the world came with Rapier's own settings, as a new one does, and one from a snapshot of version 1. */
  readonly wasUntuned: boolean;
  readonly #world: RapierWorld;
  readonly #layout: BodyLayout;
  readonly #shared: { view: DataView | null };

  constructor({ up, unit }: Space, rapier: RapierModule, world: RapierWorld) {
    this.#world = world;
    this.#shared = memories.get(rapier) ?? { view: null };
    memories.set(rapier, this.#shared);
    this.#layout = layouts.get(rapier) ?? this.#findLayout(rapier);
    layouts.set(rapier, this.#layout);
    const speedLimit = Math.fround((2 * LARGEST) / unit);
    this.wasUntuned = this.#memory().getFloat32(this.#findParameter('speedLimit'), true) !== speedLimit;
    this.#setParameter('speedLimit', speedLimit);
    this.#setParameter('recoverySpeed', RECOVERY_SPEED * (up === -1 && unit === 1 ? USUAL_PIXELS_PER_METRE : 1));
  }

  /** Lifts the limit of an eighth of a turn in a step, which brakes whatever rolls. */
  allowFastSpin(handle: number, isAllowed: boolean): void {
    this.#memory().setUint8(this.#locate(this.#world, this.#layout, handle) + FAST_ROTATION, Number(isAllowed));
  }

  allowsFastSpin(handle: number): boolean {
    return this.#memory().getUint8(this.#locate(this.#world, this.#layout, handle) + FAST_ROTATION) !== 0;
  }

  /** Whether the next step starts from the contact impulses of the last. */
  setWarmStart(isWarm: boolean): void {
    this.#setParameter('warmStart', Number(isWarm));
  }

  #setParameter(name: keyof typeof PARAMETERS, value: number): void {
    this.#memory().setFloat32(this.#findParameter(name), value, true);
  }

  #findParameter(name: keyof typeof PARAMETERS): number {
    return addressOf(this.#world.integrationParameters.raw) + PARAMETERS[name];
  }

  #locate(world: RapierWorld, [list, stride, prediction]: BodyLayout, handle: number): number {
    return this.#memory().getUint32(addressOf(world.bodies.raw) + list, true) + slotOf(handle) * stride + prediction;
  }

  /** Picks the layout under which two marked bodies are found, so that a different build is never written to. */
  #findLayout(rapier: RapierModule): BodyLayout {
    const world = new rapier.World(this.#world.gravity as never);
    const marks = [1234.5, 6789.5];
    const handles = marks.map((softCcdPrediction) => {
      const description = new rapier.RigidBodyDesc(rapier.RigidBodyType.Dynamic);
      return world.createRigidBody(Object.assign(description, { softCcdPrediction })).handle;
    });
    const memory = this.#memory();
    const found = BODY_LAYOUTS.find((layout) =>
      handles.every((handle, index) => {
        const at = this.#locate(world, layout, handle);
        return at + 4 <= memory.byteLength && memory.getFloat32(at, true) === marks[index];
      }),
    );
    world.free();
    if (found) return found;
    throw unavailable('this Rapier is not the pinned one. Install that version.');
  }

  /** A view lasts until the memory grows. */
  #memory(): DataView {
    if (!this.#shared.view?.buffer.byteLength) this.#shared.view = new DataView(findMemory(this.#world));
    return this.#shared.view;
  }
}

/**
 * The bindings export neither their memory nor a view of it, but copy bytes into it with `set`. So `set` is shadowed
 * for one synchronous call, in which no other code runs, and then left exactly as it was.
 */
function findMemory(world: RapierWorld): ArrayBufferLike {
  const { prototype } = Uint8Array;
  const before = Object.getOwnPropertyDescriptor(prototype, 'set');
  const buffers: ArrayBufferLike[] = [];
  function note(this: Uint8Array): void {
    buffers.push(this.buffer);
  }
  if (!Reflect.defineProperty(prototype, 'set', { value: note, configurable: before?.configurable ?? true })) {
    throw unavailable('Uint8Array.prototype is frozen, so Rapier cannot be set up. Leave that prototype unfrozen.');
  }
  try {
    world.serializationPipeline.raw.deserializeAll(new Uint8Array(0));
  } finally {
    if (before) Object.defineProperty(prototype, 'set', before);
    else Reflect.deleteProperty(prototype, 'set');
  }
  // That call may itself have made the memory grow.
  return buffers[0].byteLength > 0 ? buffers[0] : findMemory(world);
}
