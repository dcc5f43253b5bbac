import type { BodyRecord } from '../bodies/records.js';
import type { Placed } from '../queries/large-colliders.js';
import type { RapierVector } from './rapier-api.js';

/** What a search found. The normal points out of the body. */
export class Finding {
  body: BodyRecord | null = null;
  distance = 0;
  readonly point: Float64Array = new Float64Array(3);
  readonly normal: Float64Array = new Float64Array(3);
}

/** Decides which bodies a search sees. It is called from inside WebAssembly, so it must be the engine's own code. */
export type Accept = (body: BodyRecord) => boolean;

/** A shape at a pose, in Rapier's terms. */
export interface Probe extends Placed {
  shape: unknown;
  position: RapierVector;
  rotation: unknown;
}

/** A probe on its way. */
export interface Sweep extends Probe {
  /** Of length 1. */
  direction: RapierVector;
  length: number;
  /** Whether a body that the shape starts in counts even if the shape is on its way out. */
  stopsInside: boolean;
}
