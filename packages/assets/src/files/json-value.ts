import { AssetError, type AssetErrorCode, describeProblem, quote, reasonOf } from '../asset-error.js';
import { type AssetLimits, requireWithin } from '../limits.js';
import type { LoadContext } from '../loading/loader.js';
import type { Services } from '../loading/services.js';
import { createWarnOnce } from '../loading/warn-once.js';

type JsonFile = Pick<Services, 'warnOnce' | 'limits'> & { readonly url: string; readonly code?: AssetErrorCode };

/** Anything larger is infinite on a GPU. */
const LARGEST_FLOAT = 3.4028235e38;

/**
 * A place in a file's JSON, which may be empty. Each way of reading it checks the value, and throws an
 * {@link AssetError} that names the place. A method with a `fallback` requires the value when it is given none.
 */
export class JsonValue {
  /** The value, unchecked. It is shared with other loads, so never change it. A null reads as undefined. */
  readonly value: unknown;

  readonly #file: JsonFile;
  readonly #parent: JsonValue | undefined;
  readonly #key: string | number;
  readonly #isLenient: boolean;

  /** @internal */
  constructor(value: unknown, file: JsonFile, parent?: JsonValue, key: string | number = '', isLenient = false) {
    this.value = value ?? undefined;
    this.#file = file;
    this.#parent = parent;
    this.#key = key;
    this.#isLenient = isLenient;
  }

  /** @internal This place, where a wrong value at or below it reads as absent, with a warning, if it may be absent. */
  get lenient(): JsonValue {
    return new JsonValue(this.value, this.#file, this.#parent, this.#key, true);
  }

  /** @internal This place with no value, which reads as an empty object. */
  get blank(): JsonValue {
    return new JsonValue(undefined, this.#file, this.#parent, this.#key);
  }

  /** @internal Undoes {@link lenient}. */
  get strict(): JsonValue {
    return new JsonValue(this.value, this.#file, this.#parent, this.#key);
  }

  /** The URL or path of the file. */
  get url(): string {
    return this.#file.url;
  }

  /** Whether the file has a value here. */
  get exists(): boolean {
    return this.value !== undefined;
  }

  /** The position in the list that holds this value. */
  get index(): number {
    return this.#key as number;
  }

  /** The place, as a JSON pointer. */
  get pointer(): string {
    if (!this.#parent) return '';
    return `${this.#parent.pointer}/${String(this.#key).replaceAll('~', '~0').replaceAll('/', '~1')}`;
  }

  /** The `name` of this object, or empty. */
  get name(): string {
    const { value } = this.get('name');
    return typeof value === 'object' || value === undefined ? '' : String(value);
  }

  /** The length of this list; 0 if there is none. */
  get length(): number {
    if (Array.isArray(this.value)) return this.value.length;
    return this.exists ? this.#settleFor(0, 'a list') : 0;
  }

  /** A property of this object. */
  get(key: string): JsonValue {
    const object = this.#object();
    const value = object && Object.hasOwn(object, key) ? object[key] : undefined;
    return new JsonValue(value, this.#file, this, key, this.#isLenient);
  }

  /** The names of this object's properties. */
  keys(): string[] {
    return Object.keys(this.#object() ?? {});
  }

  /** An item of this list. */
  at(index: number): JsonValue {
    const value = index < this.length ? (this.value as unknown[])[index] : undefined;
    return new JsonValue(value, this.#file, this, index, this.#isLenient);
  }

  /** The items of this list; none if there is no list. */
  items(): JsonValue[] {
    if (this.length > this.#file.limits.nodes) this.requireWithin('listLength', this.length);
    const items: JsonValue[] = [];
    for (let index = 0; index < this.length; index++) items.push(this.at(index));
    return items;
  }

  /** The item that this index refers to, in `list` or in the file's top-level list of that name. */
  follow(list: string | JsonValue): JsonValue {
    const items = typeof list === 'string' ? this.#root().get(list) : list;
    const item = items.at(this.integer());
    if (item.index >= items.length) this.fail(`there is no ${item.pointer}: that list has ${items.length} items.`);
    return item.exists ? item : item.expected('an object');
  }

  /** A finite number. */
  number(fallback?: number): number {
    const value = this.#numeric() ?? fallback;
    const isGood = typeof value === 'number' && Math.abs(value) <= LARGEST_FLOAT;
    return isGood ? value : this.#settleFor(fallback, 'a finite number');
  }

  /** A whole number that is not negative. */
  integer(fallback?: number): number {
    const value = (this.#numeric() ?? fallback) as number;
    return Number.isSafeInteger(value) && value >= 0 ? value : this.#settleFor(fallback, 'a whole number from 0 up');
  }

  /** A number, brought into the range from 0 to 1, which exporters often miss. More than rounding is warned of. */
  fraction(fallback?: number): number {
    const value = this.number(fallback);
    const fraction = Math.min(Math.max(value, 0), 1);
    if (Math.abs(value - fraction) > 0.01) this.warn('a factor is outside 0 to 1, so the nearest of these is used.');
    return fraction;
  }

  /** As many numbers as `fallback` has. */
  numbers<Numbers extends number[]>(fallback: [...Numbers]): Numbers {
    if (!this.exists) return fallback;
    if (this.length !== fallback.length) this.#settleFor(0, `${fallback.length} numbers`, 'The rest is as by default.');
    return fallback.map((standard, index) => {
      const item = this.at(index);
      // A null is how JavaScript's exporters write NaN.
      if (!item.exists && index < this.length) return item.#settleFor(standard, 'a finite number');
      return item.number(standard);
    }) as Numbers;
  }

  /** Like {@link numbers}, each as a {@link fraction}. */
  fractions(fallback: number[]): number[] {
    return this.numbers(fallback).map((value, index) => this.at(index).fraction(value));
  }

  /** A string. */
  string(fallback?: string): string {
    const value = this.value ?? fallback;
    return typeof value === 'string' ? value : this.#settleFor(fallback, 'a string');
  }

  /** A boolean, by default false. */
  boolean(): boolean {
    const value = this.value ?? false;
    return typeof value === 'boolean' ? value : this.#settleFor(false, 'true or false');
  }

  /** What `choices` has for this string or number. */
  choice<Choice>(choices: Readonly<Record<string | number, Choice>>, fallback?: string | number): Choice {
    const key = (this.value ?? fallback) as string;
    if (typeof key !== 'object' && Object.hasOwn(choices, key)) return choices[key];
    return choices[this.#settleFor(fallback, `one of ${Object.keys(choices).join(', ')}`)];
  }

  /** Logs a warning about this place, unless the file has had the same one. */
  warn(problem: string): void {
    this.#file.warnOnce(this.url + problem, describeProblem(this.url, this.pointer, problem));
  }

  /** @internal Logs `message`, unless the file has had a slip at the like place of another object. */
  warnOfSlip(pointer: string, message: string): void {
    // All that is missing below a value of the wrong kind is that one slip.
    let [topic, value] = [this.url, this.#root().value];
    for (const key of pointer.split('/').slice(1)) {
      if (typeof value !== 'object' || value === null || Array.isArray(value) !== /^\d+$/.test(key)) break;
      topic += `/${key.replace(/\d+/g, '')}`;
      value = (value as Record<string, unknown>)[key];
    }
    this.#file.warnOnce(topic, message);
  }

  /** Refuses the file with `LIMIT_EXCEEDED` if what this value asks for is over one of the manager's limits. */
  requireWithin(limit: keyof AssetLimits, amount: number): void {
    requireWithin(this.#file.limits, limit, amount, this);
  }

  /** Refuses the file because this value is not `description`. */
  expected(description: string): never {
    return this.fail(this.#describeMismatch(description));
  }

  /** Refuses the file because of this value. */
  fail(problem: string, code: AssetErrorCode = this.#file.code ?? 'INVALID_MODEL'): never {
    throw new AssetError(code, this.url, problem, { pointer: this.pointer });
  }

  /** Throws `cause` again as a fault at this place, unless it names a place already. */
  blame(cause: unknown): never {
    if (cause instanceof AssetError && cause.pointer) throw cause;
    const isOfFile = cause instanceof AssetError;
    const code = isOfFile && cause.code !== 'INVALID_FILE' ? cause.code : (this.#file.code ?? 'INVALID_MODEL');
    throw new AssetError(code, this.url, isOfFile ? cause.message : reasonOf(cause), { pointer: this.pointer, cause });
  }

  /** Runs `make`, and blames this place for what it throws: for constructors that check values from the file. */
  attempt<Result>(make: () => Result): Result {
    try {
      return make();
    } catch (cause) {
      return this.blame(cause);
    }
  }

  #root(): JsonValue {
    return this.#parent ? this.#parent.#root() : this;
  }

  #describeMismatch(description: string): string {
    return `expected ${description}, but ${this.exists ? `got ${quote(this.value)}` : 'it is missing'}.`;
  }

  #settleFor<Value>(fallback: Value | undefined, description: string, loss = 'It is ignored.'): Value {
    if (!this.#isLenient || fallback === undefined) return this.expected(description);
    const { url, pointer } = this;
    this.warnOfSlip(pointer, describeProblem(url, pointer, `${this.#describeMismatch(description)} ${loss}`));
    return fallback;
  }

  /** To a lenient reader, a number in quotes is that number. */
  #numeric(): unknown {
    const { value } = this;
    return this.#isLenient && typeof value === 'string' && value.trim() ? Number(value) : value;
  }

  #object(): Record<string, unknown> | undefined {
    const { value } = this;
    const isWrong = value !== undefined && (typeof value !== 'object' || Array.isArray(value));
    return isWrong ? this.#settleFor({}, 'an object') : (value as Record<string, unknown> | undefined);
  }
}

/** For a loader of your own: wraps parsed JSON, so that reading it refuses bad values with `INVALID_FILE`. */
export function inspectJson(json: unknown, { url, limits }: Pick<LoadContext, 'url' | 'limits'>): JsonValue {
  return new JsonValue(json, { url, limits, warnOnce: createWarnOnce(), code: 'INVALID_FILE' });
}
