// Where the fields of a buffer's struct lie, and the WGSL that takes one out of rows of four floats and puts it back.
import { refuseArgument, requireOneOf, requireOptions, TickworkError } from '@tickwork/core';
import { alignMember, requireIdentifier } from './wgsl.js';

/** The WGSL type of a field. Only a `ComputeShader` can use a buffer that has integers. */
export type FieldType = 'f32' | 'vec2f' | 'vec3f' | 'vec4f' | 'u32' | 'i32' | 'atomic<u32>' | 'atomic<i32>';

/** The fields of a struct, in order. */
export type Fields = Readonly<Record<string, FieldType>>;

/** One element of a buffer, as numbers and arrays of numbers. */
export type ElementOf<F extends Fields> = {
  -readonly [Name in keyof F]: F[Name] extends `vec${string}` ? number[] : number;
};

const FIELD_TYPES: FieldType[] = ['f32', 'vec2f', 'vec3f', 'vec4f', 'u32', 'i32', 'atomic<u32>', 'atomic<i32>'];
/** In 32-bit words. Without the ability `compute`, a kernel runs once for each four of them. */
const LONGEST_STRIDE = 256;

export interface Field {
  readonly name: string;
  readonly type: FieldType;
  /** In 32-bit words, as is `size`. */
  readonly offset: number;
  readonly size: number;
  /** The kind of array that its words are read through. */
  readonly View: Float32ArrayConstructor | Uint32ArrayConstructor | Int32ArrayConstructor;
}

export class Layout {
  readonly struct: string;
  readonly fields: Field[] = [];
  /** Words from one element to the next: whole rows, since that is what tables are made of. */
  readonly stride: number;

  constructor(call: string, struct: string, fields: Fields) {
    this.struct = requireIdentifier(call, 'struct', struct);
    let end = 0;
    for (const [name, type] of Object.entries(fields ?? {})) {
      requireIdentifier(call, 'a field', name);
      requireOneOf(call, `fields.${name}`, type, FIELD_TYPES);
      const size = type.startsWith('vec') ? Number(type[3]) : 1;
      const offset = alignMember(end, size);
      const View = type.includes('u32') ? Uint32Array : type.includes('i32') ? Int32Array : Float32Array;
      this.fields.push({ name, type, offset, size, View });
      end = offset + size;
    }
    if (end === 0 || end > LONGEST_STRIDE) {
      refuseArgument(call, 'fields', fields, `1 to ${LONGEST_STRIDE} numbers in all, as in { position: 'vec3f' }`);
    }
    this.stride = Math.ceil(end / 4) * 4;
  }

  get rows(): number {
    return this.stride / 4;
  }

  get hasIntegers(): boolean {
    return this.fields.some(({ View }) => View !== Float32Array);
  }

  /** The struct as a value, in one line. */
  declare(): string {
    const members = this.fields.map(({ name, type }) => `${name}: ${valueTypeOf(type)}`);
    return `struct ${this.struct} { ${members.join(', ')} }`;
  }

  /** The struct as the element of a storage array. */
  declareStored(): string {
    const last = this.fields.at(-1) as Field;
    const padding = `@size(${(this.stride - last.offset) * 4}) `;
    const members = this.fields.map((field) => `${field === last ? padding : ''}${field.name}: ${field.type}`);
    return `struct ${this.struct} { ${members.join(', ')} }`;
  }

  /** A function that reads an element from a table, in one line. */
  declareReader(name: string, table: string, index = 'index'): string {
    const values = this.fields.map(({ type, offset, size, View }) => {
      const value = `${table}[tickworkRow + ${offset >> 2}u].${'xyzw'.slice(offset % 4, (offset % 4) + size)}`;
      return View === Float32Array ? value : `bitcast<${valueTypeOf(type)}>(${value})`;
    });
    const body = `let tickworkRow = ${index} * ${this.rows}u; return ${this.struct}(${values.join(', ')});`;
    return `fn ${name}(index: u32) -> ${this.struct} { ${body} }`;
  }

  /** An expression for each row of the struct that is named `value`. */
  packRows(value: string): string[] {
    const words: string[] = Array(this.stride).fill('0.0');
    for (const { name, offset, size } of this.fields) {
      for (let part = 0; part < size; part++)
        words[offset + part] = `${value}.${name}${size > 1 ? `.${'xyzw'[part]}` : ''}`;
    }
    return Array.from({ length: this.rows }, (_, row) => `vec4f(${words.slice(row * 4, row * 4 + 4).join(', ')})`);
  }

  findField(call: string, name: string): Field {
    const names = this.fields.map((field) => field.name);
    return this.fields[names.indexOf(requireOneOf(call, 'a field', name, names))];
  }

  /** Interleaves an array for each field. */
  fill(call: string, data: Float32Array, columns: Readonly<Record<string, ArrayLike<number> | undefined>>): void {
    const count = data.length / this.stride;
    for (const [name, column] of Object.entries(requireOptions(call, columns))) {
      const { offset, size, View } = this.findField(call, name);
      if (column === undefined) continue;
      if (column?.length !== count * size) refuseArgument(call, name, column, `${count * size} numbers`);
      const words = new View(data.buffer as ArrayBuffer, data.byteOffset, data.length);
      for (let at = 0; at < column.length; at++) {
        if (typeof column[at] !== 'number') refuseArgument(call, `${name}[${at}]`, column[at], 'a number');
        words[Math.floor(at / size) * this.stride + offset + (at % size)] = column[at];
      }
    }
  }

  unpack(data: Float32Array, index: number): Record<string, number | number[]> {
    const entries = this.fields.map(({ name, offset, size, View }) => {
      const words = new View(data.buffer as ArrayBuffer, data.byteOffset + (index * this.stride + offset) * 4, size);
      return [name, size > 1 ? [...words] : words[0]];
    });
    return Object.fromEntries(entries);
  }
}

function valueTypeOf(type: FieldType): string {
  return type.replace(/atomic<(.*)>/, '$1');
}

/** Declares each struct once, however many buffers have it. */
export function declareStructs(call: string, layouts: Layout[], declare: (layout: Layout) => string): string {
  const declarations = new Map<string, string>();
  for (const layout of layouts) {
    const declaration = declare(layout);
    if ((declarations.get(layout.struct) ?? declaration) !== declaration) {
      const message = `${call}: two buffers have the struct "${layout.struct}" with different fields. Rename one.`;
      throw new TickworkError('INVALID_ARGUMENT', message);
    }
    declarations.set(layout.struct, declaration);
  }
  return [...declarations.values()].join('\n');
}
