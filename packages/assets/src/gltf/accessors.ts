import type { BufferArray } from '@tickwork/scene';
import type { JsonValue } from '../files/json-value.js';
import type { ModelReader } from './model-reader.js';
import { isGiven } from './slips.js';

/** An accessor's numbers. Component `c` of element `e` is `data[offset + e * stride + c]`. */
export interface AccessorData {
  /** A view of the file's own bytes wherever their alignment allows. */
  readonly data: BufferArray;
  /** How many elements there are. */
  readonly count: number;
  /** Numbers in one element. */
  readonly components: number;
  /** The index in `data` of the first element. */
  readonly offset: number;
  /** Array items from one element to the next. */
  readonly stride: number;
  /** Whether integers stand for fractions of their type's range. */
  readonly normalized: boolean;
}

interface ArrayType {
  readonly BYTES_PER_ELEMENT: number;
  new (length: number): BufferArray;
  new (buffer: ArrayBuffer, byteOffset: number, length: number): BufferArray;
}

interface Layout {
  readonly type: ArrayType;
  readonly columns: number;
  readonly rows: number;
}

const INDEX_TYPES: Record<number, ArrayType> = { 5121: Uint8Array, 5123: Uint16Array, 5125: Uint32Array };
const COMPONENT_TYPES: Record<number, ArrayType> = {
  5120: Int8Array,
  5121: Uint8Array,
  5122: Int16Array,
  5123: Uint16Array,
  5125: Uint32Array,
  5126: Float32Array,
};
const SHAPES: Record<string, [columns: number, rows: number]> = {
  SCALAR: [1, 1],
  VEC2: [1, 2],
  VEC3: [1, 3],
  VEC4: [1, 4],
  MAT2: [2, 2],
  MAT3: [3, 3],
  MAT4: [4, 4],
};

/** The size of one of an accessor's elements, without padding. */
export function elementBytesOf(accessor: JsonValue): number {
  const [columns, rows] = accessor.get('type').choice(SHAPES);
  return columns * rows * accessor.get('componentType').choice(COMPONENT_TYPES).BYTES_PER_ELEMENT;
}

/** Reads accessors on demand, so that those which nothing uses cost nothing. */
export class Accessors {
  readonly #reader: ModelReader;
  readonly #read = new Map<number, AccessorData>();
  readonly #suppliers = new Map<number, { decode: () => BufferArray; count?: number }>();
  readonly #counted = new WeakSet<BufferArray>();

  constructor(reader: ModelReader) {
    this.#reader = reader;
  }

  supply(reference: JsonValue, decode: () => BufferArray, count?: number): void {
    const { index } = reference.follow('accessors');
    this.#read.delete(index);
    this.#suppliers.set(index, { decode, count });
  }

  /** How many elements an accessor has, without reading them. */
  countOf(reference: JsonValue): number {
    const accessor = reference.follow('accessors');
    return this.#suppliers.get(accessor.index)?.count ?? accessor.get('count').integer();
  }

  /** @param shapes The values of `type` that this use allows; by default any. */
  read(reference: JsonValue, shapes?: readonly string[]): AccessorData {
    const accessor = reference.follow('accessors');
    const shape = accessor.get('type');
    if (shapes && !shapes.includes(shape.string())) shape.expected(`${shapes.join(' or ')} for ${reference.pointer}`);
    const result = this.#read.get(accessor.index) ?? this.#decode(accessor, this.countOf(reference));
    this.#read.set(accessor.index, result);
    return result;
  }

  /** Like {@link read}, for numbers that count from 0. */
  readIndices(reference: JsonValue, shape: string): AccessorData {
    reference.follow('accessors').get('componentType').choice(INDEX_TYPES);
    return this.read(reference, [shape]);
  }

  /** Lets go of what was decoded, since clips that are not read yet keep the reader alive. */
  forget(): void {
    this.#read.clear();
    this.#suppliers.clear();
  }

  /** Copies the elements that `chosen` lists. */
  select(accessor: AccessorData, chosen: Uint32Array, place: JsonValue): AccessorData {
    const { data, components, offset, stride } = accessor;
    const selected = this.#allocate(data.constructor as ArrayType, chosen.length * components, place);
    for (let element = 0, to = 0; element < chosen.length; element++) {
      const from = offset + chosen[element] * stride;
      for (let component = 0; component < components; component++) selected[to++] = data[from + component];
    }
    return { ...accessor, data: selected, count: chosen.length, offset: 0, stride: components };
  }

  /** Copies the elements into a new array, one after another. */
  pack(accessor: AccessorData, place: JsonValue, type = accessor.data.constructor as ArrayType): BufferArray {
    const { data, count, components, offset, stride } = accessor;
    const packed = this.#allocate(type, count * components, place);
    if (stride === components) packed.set(data);
    else {
      for (let element = 0, to = 0; element < count; element++) {
        const from = offset + element * stride;
        for (let component = 0; component < components; component++) packed[to++] = data[from + component];
      }
    }
    return packed;
  }

  /** Like {@link pack}, but uses the numbers where they lie if they are packed already. */
  packed(accessor: AccessorData, place: JsonValue): BufferArray {
    if (accessor.stride !== accessor.components) return this.pack(accessor, place);
    // A view costs nothing here, but it does on the GPU.
    if (!this.#counted.has(accessor.data)) this.#reader.spend(accessor.data.byteLength, place);
    return accessor.data;
  }

  /** Like {@link pack}, as the floats that the elements stand for. */
  toFloats(accessor: AccessorData, place: JsonValue): Float32Array {
    const { data, normalized } = accessor;
    const floats = this.pack(accessor, place, Float32Array) as Float32Array;
    if (normalized && !(data instanceof Float32Array)) {
      const isSigned = data instanceof Int8Array || data instanceof Int16Array;
      const largest = 2 ** (8 * data.BYTES_PER_ELEMENT - Number(isSigned)) - 1;
      for (let index = 0; index < floats.length; index++) floats[index] = Math.max(floats[index] / largest, -1);
    }
    return floats;
  }

  #allocate(type: ArrayType, length: number, place: JsonValue): BufferArray {
    this.#reader.spend(length * type.BYTES_PER_ELEMENT, place);
    const data = place.attempt(() => new type(length));
    this.#counted.add(data);
    return data;
  }

  #decode(accessor: JsonValue, count: number): AccessorData {
    const [columns, rows] = accessor.get('type').choice(SHAPES);
    const layout: Layout = { type: accessor.get('componentType').choice(COMPONENT_TYPES), columns, rows };
    const components = columns * rows;
    const packed = {
      count,
      components,
      offset: 0,
      stride: components,
      normalized: accessor.lenient.get('normalized').boolean(),
    };
    const sparse = accessor.get('sparse');
    const supplier = this.#suppliers.get(accessor.index);

    let base: AccessorData;
    if (supplier) {
      this.#reader.spend(count * components * layout.type.BYTES_PER_ELEMENT, accessor.get('count'));
      base = { ...packed, data: accessor.attempt(supplier.decode) };
      this.#counted.add(base.data);
      if (base.data.length !== count * components) {
        accessor.fail(`${count * components} numbers are promised, but ${base.data.length} were decoded.`);
      }
    } else if (isGiven(accessor.get('bufferView'))) {
      base = { ...this.#view(accessor, layout, count), normalized: packed.normalized };
    } else {
      base = { ...packed, data: this.#allocate(layout.type, count * components, accessor.get('count')) };
    }
    if (!sparse.exists) return base;
    const data = supplier || isGiven(accessor.get('bufferView')) ? this.pack(base, accessor) : base.data;
    this.#applySparse(sparse, layout, data);
    return { ...packed, data };
  }

  #applySparse(sparse: JsonValue, layout: Layout, data: BufferArray): void {
    const count = sparse.lenient.get('count').integer(0);
    if (count === 0) return;
    const components = layout.columns * layout.rows;
    const indexJson = sparse.get('indices');
    const indexLayout = { type: indexJson.get('componentType').choice(INDEX_TYPES), columns: 1, rows: 1 };
    const indices = this.pack(this.#view(indexJson, indexLayout, count), sparse);
    const values = this.pack(this.#view(sparse.get('values'), layout, count), sparse);
    for (let entry = 0; entry < count; entry++) {
      const start = indices[entry] * components;
      if (start >= data.length) {
        indexJson.warn('a sparse index is past the end of its accessor, so it is ignored.');
        continue;
      }
      for (let component = 0; component < components; component++) {
        data[start + component] = values[entry * components + component];
      }
    }
  }

  /** The elements at an object's `bufferView` and `byteOffset`. */
  #view(place: JsonValue, { type, columns, rows }: Layout, count: number): AccessorData {
    const view = place.get('bufferView').follow('bufferViews');
    const bytes = this.#reader.buffers.readView(view);
    const size = type.BYTES_PER_ELEMENT;
    const components = columns * rows;
    // Each column of a matrix starts on a multiple of four bytes.
    const columnBytes = columns > 1 ? Math.ceil((rows * size) / 4) * 4 : rows * size;
    const elementBytes = columns * columnBytes;
    const byteStride = view.get('byteStride').integer(0) || elementBytes;
    if (byteStride < elementBytes) view.get('byteStride').expected(`at least ${elementBytes} for ${place.pointer}`);
    const start = place.get('byteOffset').integer(0);
    const end = count === 0 ? start : start + (count - 1) * byteStride + elementBytes;
    if (end > bytes.length) {
      place.fail(`its ${count} elements end at byte ${end}, but ${view.pointer} has ${bytes.length} bytes.`);
    }

    const shape = { count, components, normalized: false };
    if ((bytes.byteOffset + start) % size === 0 && byteStride % size === 0 && columnBytes === rows * size) {
      // Interleaved accessors view the same whole rows where they can, so that they can share one GPU buffer.
      const lead = start % byteStride;
      const rowsEnd = start - lead + count * byteStride;
      const hasWholeRows = lead % size === 0 && lead + elementBytes <= byteStride && rowsEnd <= bytes.length;
      const [first, last] = hasWholeRows ? [start - lead, rowsEnd] : [start, end];
      const data = new type(bytes.buffer as ArrayBuffer, bytes.byteOffset + first, (last - first) / size);
      return { ...shape, data, offset: (start - first) / size, stride: byteStride / size };
    }
    const data = this.#allocate(type, count * components, place);
    const copy = new Uint8Array(data.buffer);
    const isPacked = copy.length === end - start;
    if (isPacked) copy.set(bytes.subarray(start, end));
    for (let column = 0, to = 0; !isPacked && column < count * columns; column++) {
      const from = start + Math.floor(column / columns) * byteStride + (column % columns) * columnBytes;
      for (let byte = 0; byte < rows * size; byte++) copy[to++] = bytes[from + byte];
    }
    return { ...shape, data, offset: 0, stride: components };
  }
}
