import { describe, describeValue, refuseArgument, requireInstance, TickworkError } from '@tickwork/core';
import { release, retain } from '@tickwork/lifetime';
import { $detailLevels } from '../keys.js';
import { requireAlive } from '../require-alive.js';
import type { Resource } from '../resource.js';
import { Primitive } from './primitive.js';

/** A simpler stand-in for a primitive that looks small. */
export interface DetailLevel {
  /** What is drawn instead, or null to draw nothing. */
  readonly primitive: Primitive | null;
  /** It is used when the mesh's bounding sphere covers less than this share of the viewport's height. */
  readonly screenSize: number;
}

const NONE: readonly DetailLevel[] = [];

/** A primitive's levels of detail, from the finest to the coarsest. */
export function getDetailLevels(primitive: Primitive): readonly DetailLevel[] {
  requireInstance('getDetailLevels', 'primitive', primitive, Primitive);
  return primitive[$detailLevels] ?? NONE;
}

/**
 * Gives every mesh of a primitive levels of detail, in place of any it had. Each viewport chooses for itself, and
 * shadows follow it. The primitive holds the levels; picking and physics ignore them.
 */
export function setDetailLevels(primitive: Primitive, levels: readonly DetailLevel[]): Primitive {
  requireInstance('setDetailLevels', 'primitive', primitive, Primitive);
  requireAlive('setDetailLevels', primitive);
  if (!Array.isArray(levels)) refuseArgument('setDetailLevels', 'levels', levels, 'an array of levels');
  const sorted = levels
    .map((level) => checkLevel(primitive, level))
    .sort((one, other) => other.screenSize - one.screenSize);
  for (const level of sorted) if (level.primitive !== null) retain(level.primitive);
  releaseLevels(primitive);
  primitive[$detailLevels] = sorted.length > 0 ? Object.freeze(sorted) : null;
  primitive.onDisposed.add(releaseLevels);
  primitive.onChange.dispatch(primitive);
  return primitive;
}

function checkLevel(owner: Primitive, level: DetailLevel): DetailLevel {
  const { primitive, screenSize } = level ?? refuseArgument('setDetailLevels', 'level', level, 'an array of levels');
  if (!(screenSize > 0 && screenSize < Infinity)) {
    throw new RangeError(
      `setDetailLevels: a screenSize is ${describeValue(screenSize)}. Pass a share above 0, such as 0.1.`,
    );
  }
  if (primitive !== null) {
    requireInstance('setDetailLevels', 'primitive', primitive, Primitive);
    requireAlive('setDetailLevels', primitive);
    // This also rules out cycles, which would hold each other for ever.
    if (primitive === owner || primitive[$detailLevels] !== null) {
      throw new TickworkError(
        'INVALID_GEOMETRY',
        `setDetailLevels: ${describe(primitive)} has levels of its own, so it cannot be one. List all levels in one call.`,
      );
    }
  }
  return Object.freeze({ primitive, screenSize });
}

function releaseLevels(resource: Resource): void {
  const owner = resource as Primitive;
  for (const { primitive } of owner[$detailLevels] ?? NONE) if (primitive !== null) release(primitive);
  owner[$detailLevels] = null;
}
