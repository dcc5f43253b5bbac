import type { BodyRecord } from '../bodies/records.js';
import type { HandleTable } from './handle-table.js';
import type { RapierWorld } from './rapier-api.js';

/** About how many calls it takes to list all that a body's colliders are near. */
const costOf = (body: BodyRecord): number => body.state.colliders.length + body.pairs.size;

/**
 * The pairs of two bodies' colliders that may touch. A level may have thousands of colliders, and a floor thousands of
 * partners, so it takes whichever way is shortest.
 */
export function listColliderPairs(
  { narrowPhase }: RapierWorld,
  owners: HandleTable<BodyRecord>,
  first: BodyRecord,
  second: BodyRecord,
): number[][] {
  const [near, far] = costOf(first) < costOf(second) ? [first, second] : [second, first];
  if (first.state.colliders.length * second.state.colliders.length <= 4 * costOf(near)) {
    return first.state.colliders.flatMap((own) => second.state.colliders.map((other) => [own, other]));
  }
  const pairs: number[][] = [];
  for (const own of near.state.colliders) {
    narrowPhase.contactPairsWith(own, (other) => {
      if (owners.get(other) === far) pairs.push(near === first ? [own, other] : [other, own]);
    });
  }
  return pairs.sort((one, another) => one[0] - another[0] || one[1] - another[1]);
}
