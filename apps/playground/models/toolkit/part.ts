// A model as plain data, before its light is baked and it is written out.
import { mat4, quat } from 'gl-matrix';
import type { Maps } from './paint.js';
import type { Solid, Vector, Vertex } from './solids.js';

/** A material. Colours are linear. */
export interface Finish {
  readonly name: string;
  readonly color?: Vector;
  /** Makes it blended. */
  readonly opacity?: number;
  readonly metallic?: number;
  readonly roughness?: number;
  readonly maps?: Maps;
  /** It gives off its colour instead of taking light. */
  readonly glows?: boolean;
}

/** A linear colour for all vertices, or for each. */
export type Tint = Vector | ((vertex: Vertex) => Vector);

/** A solid, its material, and the colour of its vertices. */
export type Piece = readonly [solid: Solid, finish: Finish, tint?: Tint];

/** A node. */
export interface Part {
  readonly name: string;
  readonly position?: Vector;
  /** Radians about Z, applied after `angle`. */
  readonly tilt?: number;
  /** Radians about its own Y axis. */
  readonly angle?: number;
  /** Radians a second about its own Y axis. */
  readonly spin?: number;
  /** Asks the viewer to keep its -Z side towards the camera. */
  readonly facesCamera?: boolean;
  /** A point light, in candela and metres. */
  readonly light?: { readonly color: Vector; readonly intensity: number; readonly range: number };
  readonly pieces?: readonly Piece[];
  readonly children?: readonly Part[];
}

export function rotationAt({ tilt = 0, angle = 0, spin = 0 }: Part, seconds: number): quat {
  const rotation = quat.rotateZ([0, 0, 0, 1], [0, 0, 0, 1], tilt);
  return quat.rotateY(rotation, rotation, angle + spin * seconds);
}

/** Every piece of a part and of its descendants, always in the same order, with its world matrix at a time. */
export function posePieces(part: Part, seconds: number, parent = mat4.create()): { piece: Piece; matrix: mat4 }[] {
  const matrix = mat4.fromRotationTranslation(mat4.create(), rotationAt(part, seconds), part.position ?? [0, 0, 0]);
  mat4.multiply(matrix, parent, matrix);
  return [
    ...(part.pieces ?? []).map((piece) => ({ piece, matrix })),
    ...(part.children ?? []).flatMap((child) => posePieces(child, seconds, matrix)),
  ];
}
