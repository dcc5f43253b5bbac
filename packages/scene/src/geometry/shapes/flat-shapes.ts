import { requireInteger, requireOneOf, requireOptions, requirePositive } from '@tickwork/core';
import type { Primitive } from '../primitive.js';
import { createFromPatches, type Patch, type PatchVertex } from './patches.js';

/** What {@link createBox} takes. */
export interface BoxOptions {
  /** Along X. Default 1. */
  width?: number;
  /** Along Y. Default: the width. */
  height?: number;
  /** Along Z. Default: the width. */
  depth?: number;
  /** For messages and GPU debuggers. */
  name?: string;
}

/** What {@link createPlane} takes. */
export interface PlaneOptions {
  /** Along X. Default 1. */
  width?: number;
  /** Along Y, or along Z when it faces +Y. Default: the width. */
  height?: number;
  /** Cells across. Default 1. */
  widthSegments?: number;
  /** Cells down. Default: as many as across. */
  heightSegments?: number;
  /** `+z`, the default, stands like a picture. `+y` lies like a floor, with the image's top towards -Z. */
  facing?: '+z' | '+y';
  /** For messages and GPU debuggers. */
  name?: string;
}

/** The ways that an image's right and down point on a face, and the way that the face does. */
type Face = readonly [right: number[], down: number[], normal: number[]];

// biome-ignore format: one face to a line
const FACES = {
  '+x': [[0, 0, -1], [0, -1, 0], [1, 0, 0]],
  '-x': [[0, 0, 1], [0, -1, 0], [-1, 0, 0]],
  '+y': [[1, 0, 0], [0, 0, 1], [0, 1, 0]],
  '-y': [[1, 0, 0], [0, 0, -1], [0, -1, 0]],
  '+z': [[1, 0, 0], [0, -1, 0], [0, 0, 1]],
  '-z': [[-1, 0, 0], [0, -1, 0], [0, 0, -1]],
} satisfies Record<string, Face>;

/** Makes a box around the origin. Each face shows the whole image. */
export function createBox(options: BoxOptions = {}): Primitive {
  const call = 'createBox';
  requireOptions(call, options, ['width', 'height', 'depth', 'name']);
  const width = requirePositive(call, 'width', options.width ?? 1);
  const height = requirePositive(call, 'height', options.height ?? width);
  const depth = requirePositive(call, 'depth', options.depth ?? width);
  const patches = Object.values(FACES).map((face) => facePatch(face, [width, height, depth], 1, 1));
  return createFromPatches(call, patches, createBox, options, { type: 'box', width, height, depth });
}

/** Makes a rectangle around the origin that is seen from one side. */
export function createPlane(options: PlaneOptions = {}): Primitive {
  const call = 'createPlane';
  requireOptions(call, options, ['width', 'height', 'widthSegments', 'heightSegments', 'facing', 'name']);
  const width = requirePositive(call, 'width', options.width ?? 1);
  const height = requirePositive(call, 'height', options.height ?? width);
  const columns = requireInteger(call, 'widthSegments', options.widthSegments ?? 1, 1);
  const rows = requireInteger(call, 'heightSegments', options.heightSegments ?? columns, 1);
  const facing = requireOneOf(call, 'facing', options.facing ?? '+z', ['+z', '+y'] as const);
  const size = facing === '+z' ? [width, height, 0] : [width, 0, height];
  return createFromPatches(call, [facePatch(FACES[facing], size, columns, rows)], createPlane, options, null);
}

function facePatch([right, down, normal]: Face, size: number[], columns: number, rows: number): Patch {
  return {
    columns,
    rows,
    vertexAt(column, row): PatchVertex {
      const u = column / columns;
      const v = row / rows;
      const [x, y, z] = size.map(
        (length, axis) => length * (right[axis] * (u - 0.5) + down[axis] * (v - 0.5) + normal[axis] * 0.5),
      );
      return [x, y, z, normal[0], normal[1], normal[2], u, v];
    },
  };
}
