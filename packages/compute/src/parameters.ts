// A program's named values, kept as the bytes of its uniform.
import { refuseArgument, requireFinite, requireInteger, requireOptions } from '@tickwork/core';
import { alignMember, requireIdentifier } from './wgsl.js';

/** A parameter's first value, which gives its type: an `f32`, a vector of two to four, or an integer. */
export type ParameterDefault = number | ArrayLike<number> | { readonly u32: number } | { readonly i32: number };

/** Parameters by name. */
export type ParameterDefaults = Readonly<Record<string, ParameterDefault>>;

/** The present values. A vector can be assigned, which copies it, or be changed in place. */
export type ParameterValues<P extends ParameterDefaults> = {
  -readonly [Name in keyof P]: P[Name] extends ArrayLike<number> ? { [index: number]: number; length: number } : number;
};

/** Words before the user's: the first element of a kernel's dispatch, and the one past its last. */
const RANGE_WORDS = 2;
/** Every GPU takes a uniform of 16 KiB. */
const MOST_PARAMETERS = 1000;

export class Parameters {
  /** With a prototype of its own V8 inlines the accessors, so that passing them a double does not allocate. */
  readonly values: Record<string, unknown> = Object.create({});
  readonly words: Uint32Array;
  /** Declares `parameters`, at binding 0. */
  readonly wgsl: string;

  readonly #floats: Float32Array;
  /** For each word: whose it is, if it is a float. */
  readonly #floatNames: (string | null)[];

  constructor(call: string, defaults: ParameterDefaults = {}) {
    let end = RANGE_WORDS;
    const entries = Object.entries(requireOptions(call, defaults));
    requireInteger(call, 'the number of parameters', entries.length, 0, MOST_PARAMETERS);
    const members = entries.map(([name, given]) => {
      const { type, size, value } = classify(call, requireIdentifier(call, 'a parameter', name), given);
      const offset = alignMember(end, size);
      end = offset + size;
      return { name, type, size, value, offset };
    });
    this.words = new Uint32Array(Math.ceil(end / 4) * 4);
    this.#floats = new Float32Array(this.words.buffer);
    this.#floatNames = Array.from(this.words, () => null);
    for (const { name, type, size, value, offset } of members) {
      if (type.includes('f')) this.#floatNames.fill(name, offset, offset + size);
      const access = createAccess(name, type, this.words.buffer, offset * 4, size);
      Object.defineProperty(this.values, name, { ...access, enumerable: true });
      this.values[name] = value;
    }
    // So that a misspelt name throws.
    Object.seal(this.values);
    const fields = members.map(({ name, type }) => `, ${name}: ${type}`).join('');
    this.wgsl = `struct Parameters { tickworkRange: vec2u${fields} }
@group(0) @binding(0) var<uniform> parameters: Parameters;`;
    this.check(call);
  }

  /** One NaN would spoil every element for good. */
  check(call: string): void {
    for (let at = 0; at < this.#floats.length; at++) {
      const name = this.#floatNames[at];
      if (name !== null && !Number.isFinite(this.#floats[at]))
        requireFinite(call, `parameters.${name}`, this.#floats[at]);
    }
  }
}

function classify(call: string, name: string, given: ParameterDefault): { type: string; size: number; value: unknown } {
  if (typeof given === 'number') return { type: 'f32', size: 1, value: given };
  if (typeof given === 'object' && given !== null) {
    if ('u32' in given) return { type: 'u32', size: 1, value: given.u32 };
    if ('i32' in given) return { type: 'i32', size: 1, value: given.i32 };
    if (given.length >= 2 && given.length <= 4)
      return { type: `vec${given.length}f`, size: given.length, value: given };
  }
  return refuseArgument(call, `parameters.${name}`, given, 'a number, two to four numbers, { u32: 0 } or { i32: 0 }');
}

function createAccess(
  name: string,
  type: string,
  bytes: ArrayBufferLike,
  at: number,
  size: number,
): PropertyDescriptor {
  if (type === 'u32' || type === 'i32') {
    const word = type === 'u32' ? new Uint32Array(bytes, at, 1) : new Int32Array(bytes, at, 1);
    const least = type === 'u32' ? 0 : -(2 ** 31);
    const most = least + 2 ** 32 - 1;
    return {
      get: () => word[0],
      set(value: number): void {
        word[0] = requireInteger('parameters', name, value, least, most);
      },
    };
  }
  const floats = new Float32Array(bytes, at, size);
  if (size === 1) {
    return {
      get: () => floats[0],
      // It is checked at the dispatch, since a longer setter may not be inlined, and then its argument allocates.
      set(value: number): void {
        floats[0] = value;
      },
    };
  }
  return {
    get: () => floats,
    set(value: ArrayLike<number>): void {
      let isValid = value?.length === size;
      for (let part = 0; isValid && part < size; part++) isValid = Number.isFinite(value[part]);
      if (!isValid) refuseArgument('parameters', name, value, `${size} finite numbers`);
      for (let part = 0; part < size; part++) floats[part] = value[part];
    },
  };
}
