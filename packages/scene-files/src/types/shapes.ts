import { createBox, createCapsule, createCylinder, createPlane, createSphere } from '@tickwork/scene';
import type { Maker } from '../types.js';

/** A vertex has eight floats, and two triangles. */
const bytesOf = (columns: number, rows: number): number => (columns + 1) * (rows + 1) * 56;

/** Lets files make the built-in shapes, for a program that lists its types itself. */
export const SHAPE_TYPES: readonly Maker[] = [
  { maker: 'createBox', make: createBox },
  {
    maker: 'createPlane',
    make: createPlane,
    bytes: ({ widthSegments = 1, heightSegments = widthSegments }) => bytesOf(widthSegments, heightSegments),
  },
  {
    maker: 'createSphere',
    make: createSphere,
    bytes: ({ segments = 32, rings = segments / 2 }) => bytesOf(segments, rings),
  },
  {
    maker: 'createCylinder',
    make: createCylinder,
    bytes: ({ segments = 32, rings = 1 }) => bytesOf(segments, rings + 4),
  },
  {
    maker: 'createCapsule',
    make: createCapsule,
    bytes: ({ segments = 32, rings = segments / 4 }) => bytesOf(segments, 2 * rings + 1),
  },
];
