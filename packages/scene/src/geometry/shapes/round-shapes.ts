// Outlines turned about Y. An image wraps once around them, with its middle towards +Z and its seam at the back.
import { requireAtLeast, requireInteger, requireOptions, requirePositive } from '@tickwork/core';
import { writeSineCosine } from '../../math/sine-cosine.js';
import type { Primitive } from '../primitive.js';
import { createFromPatches, type Patch, type PatchVertex } from './patches.js';

/** What every round shape takes. */
export interface RoundShapeOptions {
  /** Default 0.5. */
  radius?: number;
  /** Cells around Y. Default 32. */
  segments?: number;
  /** For messages and GPU debuggers. */
  name?: string;
}

/** What {@link createSphere} takes. */
export interface SphereOptions extends RoundShapeOptions {
  /** Cells from pole to pole. Default: half the segments. */
  rings?: number;
}

/** What {@link createCylinder} takes. */
export interface CylinderOptions extends RoundShapeOptions {
  /** Default 1. */
  height?: number;
  /** Default: the radius. 0 makes a cone. */
  radiusTop?: number;
  /** Default: the radius. */
  radiusBottom?: number;
  /** Cells from top to bottom. Default 1. */
  rings?: number;
  /** Whether the ends are closed. Default true. */
  caps?: boolean;
}

/** What {@link createCapsule} takes. */
export interface CapsuleOptions extends RoundShapeOptions {
  /** From tip to tip, so at least twice the radius. Default 2. */
  height?: number;
  /** Cells from each tip to the straight part. Default: a quarter of the segments. */
  rings?: number;
}

/** A point of an outline, with its normal away from the axis and along it. */
type OutlinePoint = readonly [radius: number, y: number, normalOut: number, normalY: number, v: number];

/** Makes a sphere around the origin, with its poles on Y. */
export function createSphere(options: SphereOptions = {}): Primitive {
  const call = 'createSphere';
  const { radius, segments } = readRoundOptions(call, options, []);
  const rings = requireInteger(call, 'rings', options.rings ?? Math.ceil(segments / 2), 2);
  const surface = turnedPatch(segments, rings, (row) => {
    const [sine, cosine] = sineCosineOfTurns(row / rings / 2);
    return [radius * sine, radius * cosine, sine, cosine, row / rings];
  });
  return createFromPatches(call, [surface], createSphere, options, { type: 'sphere', radius });
}

/** Makes a cylinder or a cone around the origin, along Y. Each cap shows the circle inside the image. */
export function createCylinder(options: CylinderOptions = {}): Primitive {
  const call = 'createCylinder';
  const { radius, segments } = readRoundOptions(call, options, ['height', 'radiusTop', 'radiusBottom', 'caps']);
  const height = requirePositive(call, 'height', options.height ?? 1);
  const top = requireAtLeast(call, 'radiusTop', options.radiusTop ?? radius, 0);
  const bottom = requireAtLeast(call, 'radiusBottom', options.radiusBottom ?? radius, 0);
  requirePositive(call, 'the larger of radiusTop and radiusBottom', Math.max(top, bottom));
  const rings = requireInteger(call, 'rings', options.rings ?? 1, 1);
  const hasCaps = options.caps ?? true;

  const widening = bottom - top;
  const slant = Math.sqrt(height * height + widening * widening);
  const patches = [
    turnedPatch(segments, rings, (row) => {
      const v = row / rings;
      return [top * (1 - v) + bottom * v, height * (0.5 - v), height / slant, widening / slant, v];
    }),
  ];
  if (hasCaps && top > 0) patches.push(capPatch(segments, top, height / 2));
  if (hasCaps && bottom > 0) patches.push(capPatch(segments, bottom, -height / 2));
  const isExact = hasCaps && top === bottom;
  return createFromPatches(
    call,
    patches,
    createCylinder,
    options,
    isExact ? { type: 'cylinder', radius: top, height } : null,
  );
}

/** Makes a cylinder with round ends around the origin, along Y. */
export function createCapsule(options: CapsuleOptions = {}): Primitive {
  const call = 'createCapsule';
  const { radius, segments } = readRoundOptions(call, options, ['height']);
  const height = requireAtLeast(call, 'height, which includes both round ends,', options.height ?? 2, 2 * radius);
  const rings = requireInteger(call, 'rings', options.rings ?? Math.ceil(segments / 4), 1);

  const straight = height - 2 * radius;
  const straightRows = straight > 0 ? 1 : 0;
  const arc = Math.PI * radius;
  const surface = turnedPatch(segments, 2 * rings + straightRows, (row) => {
    const isLower = row > rings;
    const arcShare = (isLower ? row - straightRows : row) / (2 * rings);
    const [sine, cosine] = sineCosineOfTurns(arcShare / 2);
    const v = (arcShare * arc + (isLower ? straight : 0)) / (arc + straight);
    return [radius * sine, radius * cosine + (isLower ? -straight : straight) / 2, sine, cosine, v];
  });
  return createFromPatches(call, [surface], createCapsule, options, { type: 'capsule', radius, height });
}

function readRoundOptions(
  call: string,
  options: RoundShapeOptions,
  ownNames: string[],
): { radius: number; segments: number } {
  requireOptions(call, options, ['radius', ...ownNames, 'segments', 'rings', 'name']);
  return {
    radius: requirePositive(call, 'radius', options.radius ?? 0.5),
    segments: requireInteger(call, 'segments', options.segments ?? 32, 3),
  };
}

/** Exact at quarter turns, so that seams close, poles are points and bounds are tight. */
function sineCosineOfTurns(turns: number): Float64Array {
  const values = Float64Array.of(turns * 2 * Math.PI, 0);
  writeSineCosine(values, 0);
  return Number.isInteger(turns * 4) ? values.map(Math.round) : values;
}

function turnedPatch(segments: number, rows: number, outlineAt: (row: number) => OutlinePoint): Patch {
  return {
    columns: segments,
    rows,
    vertexAt(column, row): PatchVertex {
      const [radius, y, normalOut, normalY, v] = outlineAt(row);
      // A vertex on the axis serves one triangle, so it takes the middle of that triangle's cell.
      const shift = radius > 0 ? 0 : row === 0 ? -0.5 : 0.5;
      const u = Math.min(Math.max((column + shift) / segments, 0), 1);
      const [sine, cosine] = sineCosineOfTurns(u);
      return [-sine * radius, y, -cosine * radius, -sine * normalOut, normalY, -cosine * normalOut, u, v];
    },
  };
}

function capPatch(segments: number, radius: number, y: number): Patch {
  const side = Math.sign(y);
  const rimRow = side > 0 ? 1 : 0;
  return {
    columns: segments,
    rows: 1,
    vertexAt(column, row): PatchVertex {
      const [sine, cosine] = row === rimRow ? sineCosineOfTurns(column / segments) : [0, 0];
      return [-sine * radius, y, -cosine * radius, 0, side, 0, 0.5 - sine / 2, 0.5 - (cosine * side) / 2];
    },
  };
}
