import type { BodyState } from '../bodies/records.js';
import type { RapierModule, RapierWorld } from './rapier-api.js';

/** Makes a world from its bytes. Returns null if they are damaged, or lack one of these bodies or joints. */
export function deserializeWorld(
  rapier: RapierModule,
  bytes: Uint8Array,
  bodies: readonly BodyState[],
  jointHandles: readonly number[],
): RapierWorld | null {
  // Rapier's own `restoreSnapshot` leaves these parts to the garbage collector.
  const pipeline = new rapier.SerializationPipeline();
  const parts = pipeline.raw.deserializeAll(bytes);
  pipeline.free();
  if (!parts) return null;
  const world = rapier.World.fromRaw(parts);
  parts.free();
  const holds = ({ handle, colliders }: BodyState): boolean =>
    world.bodies.raw.contains(handle) && colliders.every((collider) => world.colliders.raw.contains(collider));
  if (bodies.every(holds) && jointHandles.every((handle) => world.impulseJoints.raw.contains(handle))) {
    return world;
  }
  world.free();
  return null;
}
