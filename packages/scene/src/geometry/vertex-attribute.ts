import { describeValue, TickworkError } from '@tickwork/core';
import { type BufferArray, DataBuffer, isBufferArray } from './data-buffer.js';

/** What a vertex can have. Colours are linear, and texture coordinates start at an image's top left. */
export type AttributeName = 'position' | 'normal' | 'tangent' | 'uv' | 'uv1' | 'color' | 'joints' | 'weights';

/** One of the engine's attributes, or the name of one of your own. */
export type AnyAttributeName = AttributeName | (string & {});

/** Where one attribute's values lie in a buffer. Integers are read as fractions of their type's range, except in `joints`. */
export interface VertexAttribute {
  /** The data, which several attributes may share. */
  readonly buffer: DataBuffer;
  /** Numbers in one value. */
  readonly components: number;
  /** The index in the buffer's array of the first value. */
  readonly offset: number;
  /** Array elements from one vertex's value to the next. */
  readonly stride: number;
}

/** An attribute's values, one vertex after another, or their place in a buffer that is interleaved or shared. */
export type AttributeInput =
  readonly number[] | BufferArray | DataBuffer | (Pick<VertexAttribute, 'buffer'> & Partial<VertexAttribute>);

/** The usual number of components of each attribute. A colour may also have 3. */
const ATTRIBUTE_COMPONENTS: Readonly<Record<AttributeName, number>> = {
  position: 3,
  normal: 3,
  tangent: 4,
  uv: 2,
  uv1: 2,
  color: 4,
  joints: 4,
  weights: 4,
};

/** The engine's attributes. */
export const ATTRIBUTE_NAMES: readonly AttributeName[] = [
  'position',
  'normal',
  'tangent',
  'uv',
  'uv1',
  'color',
  'joints',
  'weights',
];

/** A GPU is promised 16 attributes. The engine's take eight, and the instance's number one. */
const MOST_OWN_ATTRIBUTES = 7;

/** WebGL2's limit. */
const MAXIMUM_STRIDE_BYTES = 252;

/** An attribute that has been checked but may still lack a DataBuffer, which must not be made until all are checked. */
export interface AttributePlan extends Omit<VertexAttribute, 'buffer'> {
  source: DataBuffer | BufferArray;
  vertexCount: number;
}

export function invalidGeometry(problem: string): TickworkError {
  return new TickworkError('INVALID_GEOMETRY', `Primitive: ${problem}`);
}

export function requireFiniteValues(name: string, values: ArrayLike<number>): void {
  for (let at = 0; at < values.length; at++) {
    if (!Number.isFinite(values[at]))
      throw invalidGeometry(`${name}[${at}] is ${values[at]}. Use finite numbers only.`);
  }
}

export function isEngineAttribute(name: string): name is AttributeName {
  return Object.hasOwn(ATTRIBUTE_COMPONENTS, name);
}

/** The names of the user's attributes that a primitive has after `changes`, in order. */
export function listOwnAttributes(names: readonly string[], changes: Readonly<Record<string, unknown>>): string[] {
  for (const name in changes) {
    if (isEngineAttribute(name) || name === 'indices')
      throw invalidGeometry(`"${name}" is the engine's. Give it outside "attributes".`);
    if (!/^[A-Za-z]\w*$/.test(name))
      throw invalidGeometry(`WGSL cannot spell "${name}". Use letters, digits and underscores.`);
  }
  const all = new Set([...names, ...Object.keys(changes).filter((name) => changes[name])]);
  const own = [...all].filter(
    (name) => !isEngineAttribute(name) && (!Object.hasOwn(changes, name) || changes[name] !== null),
  );
  if (own.length <= MOST_OWN_ATTRIBUTES) return own.sort();
  throw invalidGeometry(`it has ${own.length} attributes of your own. Pack them into ${MOST_OWN_ATTRIBUTES} vectors.`);
}

/** @param expectedVertexCount Tells RGB colours from RGBA, and the size of an attribute of the user's. */
export function planAttribute(name: string, input: AttributeInput, expectedVertexCount: number): AttributePlan {
  const isPlacement = (input as VertexAttribute).buffer instanceof DataBuffer;
  const placement = (isPlacement ? input : {}) as Partial<VertexAttribute>;
  const given = placement.buffer ?? input;
  const source = Array.isArray(given) ? (name === 'joints' ? Uint16Array : Float32Array).from(given) : given;
  if (!(source instanceof DataBuffer || isBufferArray(source))) {
    throw invalidGeometry(
      `"${name}" is ${describeValue(input)}. Pass an array of numbers, a Float32Array, a DataBuffer or { buffer: DataBuffer }.`,
    );
  }
  // One bad position spoils the bounds, and a plain array may hold anything. A buffer's numbers are its owner's care.
  if (source instanceof Float32Array && (name === 'position' || source !== given)) requireFiniteValues(name, source);
  const data = source instanceof DataBuffer ? source.data : source;

  const isRgb = name === 'color' && (placement.components === 3 || data.length / expectedVertexCount === 3);
  const usual = isEngineAttribute(name) ? ATTRIBUTE_COMPONENTS[name] : null;
  const guess = isRgb ? 3 : (usual ?? (data.length / expectedVertexCount || 1));
  const { components = guess, offset = 0, stride = components } = placement;
  if (!(usual ? [usual, guess] : [1, 2, 3, 4]).includes(components)) {
    throw invalidGeometry(`"${name}" has ${components} components. Give it ${usual ?? '1 to 4 for each vertex'}.`);
  }
  if (name === 'joints' && !(data instanceof Uint8Array || data instanceof Uint16Array)) {
    throw invalidGeometry(`"joints" is a ${data.constructor.name}. Use a Uint8Array or a Uint16Array.`);
  }
  const bytes = data.BYTES_PER_ELEMENT;
  if (!(data instanceof Float32Array) && (bytes > 2 || (components * bytes) % 4 !== 0)) {
    throw invalidGeometry(
      `"${name}" is a ${data.constructor.name}. Use a Float32Array, or 8- or 16-bit integers that fill 4 or 8 bytes a vertex.`,
    );
  }
  const isAligned = (offset * bytes) % 4 === 0 && (stride * bytes) % 4 === 0;
  if (!isAligned || offset < 0 || offset + components > stride || stride * bytes > MAXIMUM_STRIDE_BYTES) {
    throw invalidGeometry(
      `"${name}" has offset ${offset} and stride ${stride}. Keep the value inside the stride, both on multiples of 4 bytes, and the stride within ${MAXIMUM_STRIDE_BYTES} bytes.`,
    );
  }
  if (data.length % stride !== 0) {
    throw invalidGeometry(`"${name}" has ${data.length} numbers, which is no multiple of ${stride} a vertex.`);
  }
  return { source, components, offset, stride, vertexCount: data.length / stride };
}

/** Reads one component of one vertex as a shader sees it. */
export function readAttribute(attribute: VertexAttribute, vertex: number, component: number): number {
  const data = attribute.buffer.data;
  const value = data[attribute.offset + vertex * attribute.stride + component];
  if (data instanceof Float32Array) return value;
  const isSigned = data instanceof Int8Array || data instanceof Int16Array;
  return Math.max(-1, value / (2 ** (8 * data.BYTES_PER_ELEMENT - Number(isSigned)) - 1));
}
