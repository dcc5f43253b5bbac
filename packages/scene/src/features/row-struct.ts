import { refuseArgument, requireOneOf } from '@tickwork/core';
import type { ShaderSource } from '../materials/material-definition.js';
import type { FrameRows } from './view-planner.js';

/** The type of a {@link RowStruct}'s field. A `u32` is exact up to 2^24, and a `bool` is true unless it is 0. */
export type RowFieldType = 'f32' | 'u32' | 'bool' | 'vec2f' | 'vec3f' | 'vec4f' | 'mat4x4f';

const SIZES: Readonly<Record<RowFieldType, number>> = {
  f32: 1,
  u32: 1,
  bool: 1,
  vec2f: 2,
  vec3f: 3,
  vec4f: 4,
  mat4x4f: 16,
};

/**
 * A feature's numbers, declared once for its code and its shaders. It is a shader source too: for `Haze` it declares
 * `struct Haze` and `fn readHaze(row: u32) -> Haze`. Make one for each purpose, not for each frame.
 */
export class RowStruct<Field extends string = string> implements ShaderSource {
  /** That of the struct. */
  readonly name: string;
  /** The struct, and the function that reads it. */
  readonly code: string;
  /** How many rows it takes. */
  readonly rowCount: number;

  readonly #values: Float32Array;
  readonly #fields: Readonly<Record<Field, Float32Array>>;

  constructor(name: string, types: Readonly<Record<Field, RowFieldType>>) {
    const entries = Object.entries<RowFieldType>(types ?? {});
    if (entries.length === 0) refuseArgument('new RowStruct', 'fields', types, 'at least one name with its type');
    for (const word of [name, ...Object.keys(types)]) {
      if (typeof word !== 'string' || !/^[A-Za-z]\w*$/.test(word))
        refuseArgument('new RowStruct', 'name', word, 'a letter and then letters, digits or underscores');
    }
    let end = 0;
    const places = entries.map(([field, type]) => {
      const size = SIZES[requireOneOf<string>('new RowStruct', field, type, Object.keys(SIZES)) as RowFieldType];
      // A shader fetches whole rows, so no vector lies across two.
      const offset = (end % 4) + size > 4 ? Math.ceil(end / 4) * 4 : end;
      end = offset + size;
      return { field, type, offset, size };
    });
    this.name = name;
    this.rowCount = Math.ceil(end / 4);
    this.#values = new Float32Array(this.rowCount * 4);
    const views = places.map(({ field, offset, size }) => [field, this.#values.subarray(offset, offset + size)]);
    this.#fields = Object.freeze(Object.fromEntries(views));
    this.code = `struct ${name} { ${entries.map((entry) => entry.join(': '))} }
fn read${name}(row: u32) -> ${name} { return ${name}(${places.map(({ type, offset }) => readField(type, offset))}); }`;
  }

  /**
   * The numbers of each field, to fill in before {@link append}: `fields.near[0] = 2`, `fields.color.set(color)`. They
   * are arrays because passing a fraction to a setter would allocate.
   */
  get fields(): Readonly<Record<Field, Float32Array>> {
    return this.#fields;
  }

  /** Adds the fields, as they are now, to a frame's rows. Returns the row from which a shader reads them. */
  append(rows: FrameRows): number {
    const row = rows.append(this.rowCount);
    this.write(rows, row);
    return row;
  }

  /** Puts the fields into rows that were appended earlier, as for one struct of a list. */
  write(rows: FrameRows, row: number): void {
    rows.data.set(this.#values, row * 4);
  }
}

function readField(type: RowFieldType, offset: number): string {
  const row = (later: number): string => `frameRows[row + ${(offset >> 2) + later}u]`;
  const parts =
    type === 'mat4x4f' ? [0, 1, 2, 3].map(row) : `${row(0)}.${'xyzw'.slice(offset % 4, (offset % 4) + SIZES[type])}`;
  return `${type}(${parts})`;
}
