// Explains each count on each object. A plain `retain` does not say who calls it, so those counts are matched with the
// references that can be seen, and never with more of them than there are counts.
import { DestroyScope } from '@tickwork/core';
import { DRef, referenceCount } from '@tickwork/lifetime';
import { kindOf } from '../format.js';
import type { Entry, NamedCount } from './ledger.js';
import { listFields, listHeldByEngine, parentOf } from './references.js';
import { classConstructedIn, type Trace } from './trace.js';

export interface Count {
  /** Null if it could not be found. */
  readonly holder: object | null;
  /** Where it may have been taken; none for what the engine's own classes hold. */
  readonly traces: readonly Trace[];
}

/** The new objects, their ancestors, and all that these hold: older objects may hold new ones. */
function listCandidates(entries: readonly Entry[]): Set<object> {
  const candidates = new Set<object>(entries.map(({ object }) => object));
  for (const object of candidates) {
    const parent = parentOf(object);
    if (parent) candidates.add(parent);
    for (const held of listHeldByEngine(object)) candidates.add(held);
  }
  return candidates;
}

/** A DRef in a private field was usually made by its owner's constructor: the latest object of that class. */
function findConstructing({ trace, serial }: NamedCount, byKind: Map<string, Entry[]>): object | undefined {
  for (const frame of trace.frames) {
    const ofKind = byKind.get(classConstructedIn(frame) ?? '') ?? [];
    let [low, high] = [0, ofKind.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (ofKind[middle].serial < serial) low = middle + 1;
      else high = middle;
    }
    if (low > 0) return ofKind[low - 1].object;
  }
  return undefined;
}

/** One {@link Count} for each count on each entry's object. */
export function findHolders(entries: readonly Entry[]): Map<object, Count[]> {
  const candidates = listCandidates(entries);
  const seen = new Set<object>();
  const fields = new Map([...candidates].map((object) => [object, listFields(object, seen)]));

  const owners = new Map<object, object>();
  for (const [owner, values] of fields) {
    for (const value of values) if (value instanceof DRef || value instanceof DestroyScope) owners.set(value, owner);
  }
  const byKind = new Map<string, Entry[]>();
  for (const entry of entries) {
    const kind = kindOf(entry.object);
    if (!byKind.get(kind)?.push(entry)) byKind.set(kind, [entry]);
  }
  const ownerOf = (count: NamedCount): object =>
    owners.get(count.holder) ?? ((count.holder instanceof DRef && findConstructing(count, byKind)) || count.holder);

  const counts = new Map<object, Count[]>();
  for (const { object, namedCounts } of entries) {
    const named = [...namedCounts.values()].flat().slice(0, referenceCount(object));
    counts.set(
      object,
      named.map((count) => ({ holder: ownerOf(count), traces: [count.trace] })),
    );
  }
  const explain = (object: object, count: Count): boolean => {
    const known = counts.get(object);
    return known !== undefined && known.length < referenceCount(object as Entry['object']) && known.push(count) > 0;
  };
  for (const holder of candidates) {
    for (const held of listHeldByEngine(holder)) explain(held, { holder, traces: [] });
  }
  for (const [holder, values] of fields) {
    const certain = listHeldByEngine(holder);
    for (const value of values) if (value !== holder && !certain.has(value)) explain(value, { holder, traces: [] });
  }
  for (const { object, unnamedTraces } of entries) while (explain(object, { holder: null, traces: unnamedTraces }));
  return counts;
}
