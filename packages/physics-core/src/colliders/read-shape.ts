import { refuseArgument, requireOneOf, requireOptions, TickworkError } from '@tickwork/core';
import type { ReadonlyNumberArray } from '@tickwork/scene';
import * as mat4 from 'gl-matrix/esm/mat4.js';
import { requireNumber, SMALLEST } from '../solver-numbers.js';
import type { Space } from '../space.js';
import type { AnyShape, Part, ShapeRules } from './shape-rules.js';

interface PlacedShape extends AnyShape {
  readonly position?: ReadonlyNumberArray;
  readonly rotation?: unknown;
  readonly shapes?: readonly PlacedShape[];
}

const DEEPEST_COMPOUND = 32;

export function invalidCollider(call: string, problem: string): TickworkError {
  return new TickworkError('INVALID_COLLIDER', `${call}: ${problem}`);
}

export function readNumbers(call: string, name: string, values: ArrayLike<number>, groupSize: number): Float32Array {
  if (!(values?.length > 0) || values.length % groupSize !== 0) {
    throw invalidCollider(call, `${name} has ${values?.length ?? 'no'} numbers. Give a multiple of ${groupSize}.`);
  }
  return Float32Array.from(values, (value) => requireNumber(call, `a number in ${name}`, value));
}

export function readSize(call: string, shape: AnyShape, name: string): number {
  return requireNumber(call, `the ${shape.type}'s ${name}`, Reflect.get(shape, name), SMALLEST);
}

export function readCapsule(
  call: string,
  shape: AnyShape & { height: number },
): { type: 'capsule'; radius: number; height: number } {
  const radius = readSize(call, shape, 'radius');
  return {
    type: 'capsule',
    radius,
    height: requireNumber(call, "the capsule's height, caps included,", shape.height, 2 * radius),
  };
}

/** Checks and copies one shape. `extraFields` are other names that it may have. */
export function readShape(
  call: string,
  rules: ShapeRules,
  shape: AnyShape,
  types: readonly string[],
  extraFields: readonly string[],
): AnyShape {
  requireOneOf(call, 'the type of shape', shape?.type, types);
  requireOptions(call, shape, ['type', ...rules.fields[shape.type], ...extraFields]);
  return rules.copy(call, shape);
}

/** Checks a collider, and flattens its compounds. */
export function readParts(
  call: string,
  space: Space,
  shape: PlacedShape,
  outer: number[] = mat4.identity([]) as number[],
  depth = 0,
): Part[] {
  if (typeof shape !== 'object' || shape === null) refuseArgument(call, 'a shape', shape, 'an object with a type');
  const { position = [0, 0, 0], rotation } = shape;
  const placement = mat4.fromRotationTranslation(
    [],
    rotation === undefined ? [0, 0, 0, 1] : space.readRotation(call, "the shape's rotation", rotation),
    space.readPoint(call, "the shape's position", position),
  );
  const matrix = mat4.multiply([], outer, placement) as number[];
  if (shape.type !== 'compound') {
    const types = [...Object.keys(space.shapes.fields), 'compound'];
    const whole = readShape(call, space.shapes, shape, types, ['position', 'rotation']);
    return (space.shapes.split?.(whole) ?? [whole]).map((piece) => ({ shape: piece, matrix }));
  }
  requireOptions(call, shape, ['type', 'shapes', 'position', 'rotation']);
  if (!Array.isArray(shape.shapes) || shape.shapes.length === 0 || depth > DEEPEST_COMPOUND) {
    throw invalidCollider(call, 'a compound is empty or contains itself. Give it an array of other shapes.');
  }
  return shape.shapes.flatMap((part) => readParts(call, space, part, matrix, depth + 1));
}
