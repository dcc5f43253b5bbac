import { fail, failOutsideSubset, type Located } from '../fault.js';
import type { Field, Scalar, Type } from '../program.js';
import type { Site } from '../syntax/tree.js';

/** The largest uniform binding that WebGPU promises. It also bounds the text of a zero value. */
const MAX_TYPE_SIZE = 65536;
const MAX_STRUCT_DEPTH = 4;

/** Where several would do, WGSL takes the earliest. */
export const SCALARS: readonly Scalar[] = ['abstract-int', 'i32', 'u32', 'abstract-float', 'f32', 'bool'];

export const VOID: Type = { kind: 'void', name: 'void', count: 1, size: 0, align: 1 };

export function scalarType(scalar: Scalar): Type {
  return { kind: 'scalar', name: scalar, scalar, count: 1, size: 4, align: 4 };
}

/** A vector, or for a count of 1 a scalar. */
export function vectorType(count: number, scalar: Scalar): Type {
  const element = scalarType(scalar);
  if (count === 1) return element;
  const name = `vec${count}<${scalar}>`;
  return { kind: 'vector', name, scalar, count, element, size: count * 4, align: count === 2 ? 8 : 16 };
}

export function matrixType(columns: number, rows: number, scalar: Scalar): Type {
  return repeat('matrix', `mat${columns}x${rows}<${scalar}>`, vectorType(rows, scalar), columns);
}

export function arrayType(place: Located, element: Type, count: number): Type {
  if (__DEV__ && element.kind === 'array')
    fail(place, 'WebGL2 has no arrays of arrays: wrap the inner one in a struct');
  if (count < 1) fail(place, 'an array needs at least one element');
  return limitSize(place, repeat('array', `array<${element.name}, ${count}>`, requireStorable(place, element), count));
}

export function structType(site: Site, members: readonly Field[]): Type {
  let size = 0;
  let align = 1;
  for (const member of members) {
    const type = requireStorable(member, member.type);
    size = roundUp(size, type.align) + type.size;
    align = Math.max(align, type.align);
  }
  size = roundUp(size, align);
  const struct = limitSize(site, { kind: 'struct', name: site.text, at: site.at, members, count: 1, size, align });
  if (__DEV__ && structDepth(struct) > MAX_STRUCT_DEPTH)
    fail(site, `structs are nested too deeply: WebGL2 allows ${MAX_STRUCT_DEPTH} levels`);
  return struct;
}

/** WebGL2 counts the block around a uniform as one more struct. */
export function checkUniformDepth(place: Located, type: Type): void {
  if (structDepth(type) >= MAX_STRUCT_DEPTH)
    fail(place, `structs are nested too deeply: WebGL2 allows ${MAX_STRUCT_DEPTH - 1} levels in a uniform`);
}

function structDepth(type: Type): number {
  if (type.kind === 'array') return structDepth(type.element);
  return type.kind === 'struct' ? 1 + Math.max(...type.members.map((member) => structDepth(member.type))) : 0;
}

export function pointerType(space: string, element: Type): Type {
  return { ...VOID, kind: 'pointer', name: `ptr<${space}, ${element.name}>`, element };
}

export function requireStorable(place: Located, type: Type): Type {
  if (type.size === 0) fail(place, `a value of type ${type.name} cannot be stored here`);
  return type;
}

/** The same shape, made of another scalar. */
export function withScalar(type: Type, scalar: Scalar): Type {
  if (type.scalar === scalar) return type;
  if (type.kind === 'matrix') return matrixType(type.count, type.element.count, scalar);
  if (type.kind === 'array') return arrayType({ at: 0 }, withScalar(type.element, scalar), type.count);
  return type.scalar ? vectorType(type.count, scalar) : type;
}

/** The type that a value gets when nothing asks for another. */
export function concreteType(type: Type): Type {
  return type.scalar?.startsWith('abstract') ? withScalar(type, isFloat(type) ? 'f32' : 'i32') : type;
}

/** Whether WGSL converts without being asked, which it does only from abstract types. */
export function canConvert(from: Type, to: Type): boolean {
  const widens =
    from.scalar === 'abstract-int' ? to.scalar !== 'bool' : from.scalar === 'abstract-float' && isFloat(to);
  return (widens && to.scalar ? withScalar(from, to.scalar) : from).name === to.name;
}

/** The scalar that the parts of all these types convert to. */
export function commonScalar(types: readonly Type[], choices = SCALARS): Scalar | undefined {
  return choices.find((scalar) => types.every((type) => canConvert(type, withScalar(type, scalar))));
}

export function isFloat({ scalar }: Type): boolean {
  return scalar === 'f32' || scalar === 'abstract-float';
}

export function isInteger(type: Type): boolean {
  return type.scalar !== undefined && type.scalar !== 'bool' && !isFloat(type);
}

export function isScalarOrVector({ kind }: Type): boolean {
  return kind === 'scalar' || kind === 'vector';
}

export function roundUp(size: number, multiple: number): number {
  return Math.ceil(size / multiple) * multiple;
}

function repeat(kind: 'matrix' | 'array', name: string, element: Type, count: number): Type {
  const { scalar, size, align } = element;
  return { kind, name, scalar, count, element, size: count * roundUp(size, align), align };
}

function limitSize(place: Located, type: Type): Type {
  return type.size > MAX_TYPE_SIZE ? failOutsideSubset(place, `a type of over ${MAX_TYPE_SIZE} bytes`) : type;
}
