import { TickworkError } from '@tickwork/core';
import { type ColorInput, type NumberArray, type NumberRange, parseColor, SceneNode, schemaOf } from '@tickwork/scene';
import { $markMoved, $page, $slot } from '@tickwork/scene/internal';
import { MorphWeights } from '../deformers/morph-weights.js';
import { blendAmount, copy, lerp, normalizeRotation, slerp } from '../math/blend.js';
import { PART_OFFSETS, TRANSFORM_LENGTH, type TransformPart } from '../math/transform-layout.js';

const AXES = ['x', 'y', 'z'];
/** How much of the way from its end to a bound that is itself refused an overshoot leaves. */
const NEAREST_SHARE = 2 ** -10;

/** A property as a snapshot has it. */
export interface SavedProperty {
  name: string;
  leastProgress: number;
  mostProgress: number;
  isReleased: boolean;
  written: number;
  givenFrom: number[] | null;
  givenTo: number[] | null;
  from: number[];
  to: number[];
}

/** One property on its way between two values. Subclasses know where it is kept. */
export abstract class TweenedProperty {
  readonly name: string;
  /** Properties of one object with the same key write the same numbers, or some of them. */
  readonly key: unknown;
  /** How far it can overshoot, once its target has refused more. */
  leastProgress: number = -Infinity;
  mostProgress = Infinity;
  /** Once its tween is over or another has taken it, which a listener may do in mid-write, it writes no more. */
  isReleased = false;

  protected readonly current: Float64Array;
  protected isRotation = false;
  /** What its target's schema lets it be, if it is one number. */
  protected range: Readonly<NumberRange> | undefined;
  /** For a transform, a bit for each of its ten numbers that it writes. */
  protected written = 0;
  /** How many of the numbers were given at either end. */
  protected givenLength = 0;
  readonly #from: Float64Array;
  readonly #to: Float64Array;
  /** The values as given; null for the one that the property has when the tween starts. */
  #givenFrom: ArrayLike<number> | null = null;
  #givenTo: ArrayLike<number> | null = null;

  constructor(name: string, size: number, key: unknown) {
    this.name = name;
    this.key = key;
    this.current = new Float64Array(size);
    this.#from = new Float64Array(size);
    this.#to = new Float64Array(size);
  }

  /** Checks the two ends. One may be undefined. */
  setEnds(from: unknown, to: unknown): this {
    this.#givenFrom = from === undefined ? null : this.#check(from);
    this.#givenTo = to === undefined ? null : this.#check(to);
    this.givenLength = Math.max(this.#givenFrom?.length ?? 0, this.#givenTo?.length ?? 0);
    return this;
  }

  /** Takes what was not given from the property as it is now. */
  start(): void {
    this.read();
    if (this.isRotation) normalizeRotation(this.current, 0);
    this.#from.set(this.current);
    this.#to.set(this.current);
    if (this.#givenFrom !== null) this.#from.set(this.#givenFrom);
    if (this.#givenTo !== null) this.#to.set(this.#givenTo);
  }

  /** Sets the property to its value at `progress[0]`. */
  apply(progress: Float64Array): void {
    if (this.isReleased) return;
    const { current } = this;
    blendAmount[0] = Math.min(Math.max(progress[0], this.leastProgress), this.mostProgress);
    if (blendAmount[0] === 1) copy(current, 0, this.#to, 0, current.length);
    else if (this.isRotation) slerp(current, 0, this.#from, 0, this.#to, 0);
    else lerp(current, 0, this.#from, 0, this.#to, 0, current.length);
    if (this.range !== undefined && (blendAmount[0] < 0 || blendAmount[0] > 1)) this.#limitOvershoot(this.range);
    this.write();
  }

  /** An end that is itself out of range is left for its target to refuse. A bound that is refused is only approached. */
  #limitOvershoot({ min, max, above, below }: NumberRange): void {
    const { current } = this;
    const end = blendAmount[0] < 0 ? this.#from[0] : this.#to[0];
    const least = above === undefined ? (min ?? -Infinity) : above + (end - above) * NEAREST_SHARE;
    const most = below === undefined ? (max ?? Infinity) : below + (end - below) * NEAREST_SHARE;
    current[0] = Math.min(Math.max(current[0], Math.min(least, end)), Math.max(most, end));
  }

  /** The property's numbers as they are now. */
  readValue(): number[] {
    this.read();
    return [...this.current];
  }

  /** Sets all of the property's numbers, unless it has them already. */
  writeValue(value: readonly number[]): void {
    if (this.readValue().every((number, index) => Object.is(number, value[index]))) return;
    this.current.set(value);
    this.givenLength = value.length;
    this.write();
  }

  save(): SavedProperty {
    const { name, leastProgress, mostProgress, isReleased, written } = this;
    const [givenFrom, givenTo] = [this.#givenFrom, this.#givenTo].map((given) => given && Array.from(given));
    return {
      name,
      leastProgress,
      mostProgress,
      isReleased,
      written,
      givenFrom,
      givenTo,
      from: [...this.#from],
      to: [...this.#to],
    };
  }

  load(saved: SavedProperty): void {
    ({
      leastProgress: this.leastProgress,
      mostProgress: this.mostProgress,
      isReleased: this.isReleased,
      written: this.written,
    } = saved);
    this.#givenFrom = saved.givenFrom;
    this.#givenTo = saved.givenTo;
    this.givenLength = Math.max(saved.givenFrom?.length ?? 0, saved.givenTo?.length ?? 0);
    this.#from.set(saved.from);
    this.#to.set(saved.to);
  }

  /** Gives up the numbers that another property with the same key writes. Returns whether it has any left. */
  giveWayTo(_other: TweenedProperty): boolean {
    return false;
  }

  protected abstract read(): void;
  protected abstract write(): void;

  /** Turns a value, as a user gives it, into a list. */
  protected toList(value: unknown): unknown {
    return value;
  }

  #check(value: unknown): Float64Array {
    const list = this.toList(value) as ArrayLike<number>;
    const size = this.current.length;
    const isFullLength = list?.length === size || (list?.length === 3 && size === 4 && !this.isRotation);
    if (isFullLength && Array.from(list).every(Number.isFinite)) {
      const numbers = Float64Array.from(list);
      if (!this.isRotation || normalizeRotation(numbers, 0)) return numbers;
    }
    const expected = this.isRotation ? 'a quaternion' : size === 1 ? 'a finite number' : `${size} finite numbers`;
    throw new RangeError(`tween: ${this.name} is given ${String(value)}. Pass ${expected}.`);
  }
}

/** Numbers of a node's local transform. */
class TransformProperty extends TweenedProperty {
  readonly #node: SceneNode;
  readonly #part: number;
  readonly #offset: number;

  constructor(node: SceneNode, name: string) {
    const axis = AXES.indexOf(name);
    super(name, axis >= 0 ? 1 : name === 'rotation' ? 4 : 3, TransformProperty);
    this.isRotation = name === 'rotation';
    this.#node = node;
    this.#part = PART_OFFSETS[axis >= 0 ? 'position' : (name as TransformPart)];
    this.#offset = this.#part + Math.max(axis, 0);
    this.written = ((1 << this.current.length) - 1) << this.#offset;
  }

  override giveWayTo(other: TweenedProperty): boolean {
    if (other instanceof TransformProperty) this.written &= ~other.written;
    return this.written !== 0;
  }

  protected override toList(value: unknown): unknown {
    if (typeof value !== 'number') return value;
    return this.name === 'scale' ? [value, value, value] : [value];
  }

  protected read(): void {
    const node = this.#node;
    copy(this.current, 0, node[$page].local, node[$slot] * TRANSFORM_LENGTH + this.#offset, this.current.length);
  }

  protected write(): void {
    const node = this.#node;
    const { current } = this;
    const { local } = node[$page];
    const start = node[$slot] * TRANSFORM_LENGTH;
    for (let index = 0, place = this.#offset; index < current.length; index++, place++) {
      if ((this.written & (1 << place)) !== 0) local[start + place] = current[index];
    }
    node[$markMoved](this.#part);
  }
}

/** A number on any object or in an array. */
class NumberProperty extends TweenedProperty {
  readonly #holder: Record<string | number, number>;
  readonly #key: string | number;

  constructor(holder: object, name: string, key: string | number = name) {
    // A morph weight has a name and a number, but one key.
    super(name, 1, key);
    this.#holder = holder as Record<string | number, number>;
    this.#key = key;
    this.range = (schemaOf(holder)?.properties.get(name) as { range?: NumberRange } | undefined)?.range;
  }

  protected override toList(value: unknown): unknown {
    return [value];
  }

  protected read(): void {
    this.current[0] = this.#holder[this.#key];
  }

  protected write(): void {
    this.#holder[this.#key] = this.current[0];
  }
}

/** An array of numbers, such as a colour. It is assigned where there is a setter, and otherwise changed in place. */
class ListProperty extends TweenedProperty {
  readonly #holder: Record<string, NumberArray>;
  /** What the setter is given. */
  readonly #assigned: number[] | null;

  constructor(holder: object, name: string, size: number) {
    super(name, size, name);
    this.#holder = holder as Record<string, NumberArray>;
    this.#assigned = findDescriptor(holder, name)?.set ? Array.from(this.current) : null;
  }

  protected override toList(value: unknown): unknown {
    if (typeof value !== 'string' && typeof value !== 'number') return value;
    // The alpha of a material's colour is its opacity, which a colour without one leaves as it is.
    const color = parseColor(value as ColorInput, 'setColor' in this.#holder ? [] : undefined);
    return Array.from(color).slice(0, Math.max(3, this.current.length));
  }

  protected read(): void {
    const list = this.#holder[this.name];
    for (let index = 0; index < this.current.length; index++) this.current[index] = list[index];
  }

  protected write(): void {
    const present = this.#holder[this.name];
    const list = this.#assigned ?? present;
    // What was not given, such as a colour's alpha, may be changing by other means.
    for (let index = 0; index < this.current.length; index++) {
      list[index] = index < this.givenLength ? this.current[index] : present[index];
    }
    if (this.#assigned !== null) this.#holder[this.name] = list;
  }
}

/** Finds out how a property of `target` is kept. */
export function createTweenedProperty(target: object, name: string): TweenedProperty {
  if (target instanceof SceneNode && (Object.hasOwn(PART_OFFSETS, name) || AXES.includes(name))) {
    return new TransformProperty(target, name);
  }
  if (target instanceof MorphWeights) {
    const isIndex = /^\d+$/.test(name) && !target.names.includes(name);
    return new NumberProperty(target.values, name, target.indexOf(isIndex ? Number(name) : name));
  }
  const value = (target as Record<string, unknown>)[name];
  const descriptor = findDescriptor(target, name);
  if (typeof value === 'number' && (descriptor?.writable || descriptor?.set)) return new NumberProperty(target, name);
  const isFrozenList = Array.isArray(value) && Object.isFrozen(value) && !descriptor?.set;
  if ((Array.isArray(value) && !isFrozenList) || ArrayBuffer.isView(value)) {
    const list = value as ArrayLike<unknown>;
    if (typeof list[0] === 'number') return new ListProperty(target, name, list.length);
  }
  throw new TickworkError(
    'INVALID_ARGUMENT',
    `tween: "${name}" of the ${target.constructor?.name ?? 'object'} is ${typeof value === 'number' || isFrozenList ? 'read-only' : String(value)}. Name a number that can be set, or an array of numbers.`,
  );
}

function findDescriptor(object: object, name: string): PropertyDescriptor | undefined {
  for (let link = object; link !== null; link = Object.getPrototypeOf(link)) {
    const descriptor = Object.getOwnPropertyDescriptor(link, name);
    if (descriptor) return descriptor;
  }
  return undefined;
}
