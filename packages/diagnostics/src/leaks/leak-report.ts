import type { IDisposable } from '@tickwork/lifetime';
import { kindOf } from '../format.js';
import { findComponents } from './components.js';
import { describeReport, totalBytesOf } from './describe-report.js';
import { type Count, findHolders } from './find-holders.js';
import type { Entry } from './ledger.js';
import { classConstructedIn } from './trace.js';

/** One count on a {@link LiveObject}. */
export interface Holder {
  /** What holds it: a counted object, a DRef, a DestroyScope. Null for a `retain` whose caller could not be found. */
  readonly object: object | null;
  /** Its class and name. */
  readonly label: string;
  /** The stacks at which the count may have been taken. There are none where a parent, mesh or material holds it. */
  readonly heldAt: readonly string[];
}

/** A counted object that was made since the mark and is not disposed. */
export interface LiveObject {
  /** The object itself. */
  readonly object: IDisposable;
  /** Its class and name, such as `Mesh "crate"`. */
  readonly label: string;
  /** Its own `byteLength`, or that of its `data`; otherwise 0. */
  readonly byteLength: number;
  /** The stack at which it was made. For an object that is not a Disposable, at which it was first counted. */
  readonly madeAt: string;
  /** One for each count. With none it was never held, and only `dispose()` frees it. */
  readonly holders: readonly Holder[];
  /** The other new objects that are alive because of this one; only a root has any. Each is listed under one root. */
  readonly keepsAlive: readonly LiveObject[];
}

/** What is still alive since a mark. `String(report)` puts it into words. */
export interface LeakReport {
  /** Every such object, oldest first. */
  readonly alive: readonly LiveObject[];
  /** Where to start, largest first: those that nothing else in `alive` holds, and one member of each such cycle. */
  readonly roots: readonly LiveObject[];
  /** Groups of objects that hold each other, which counting never frees. */
  readonly cycles: readonly (readonly LiveObject[])[];
  /** The bytes of all of them. */
  readonly byteLength: number;
  /** The roots, grouped by where they were made, with their sizes and holders. */
  toString(): string;
}

interface Node extends LiveObject {
  readonly keepsAlive: Node[];
}

function labelOf(object: object): string {
  const { name } = object as { name?: unknown };
  return typeof name === 'string' && name ? `${kindOf(object)} ${JSON.stringify(name)}` : kindOf(object);
}

function bytesOf(object: object): number {
  const { byteLength, data } = object as { byteLength?: unknown; data?: unknown };
  return typeof byteLength === 'number' ? byteLength : ArrayBuffer.isView(data) ? data.byteLength : 0;
}

function createHolder({ holder, traces }: Count): Holder {
  return {
    object: holder,
    label: holder ? labelOf(holder) : 'retain()',
    get heldAt(): string[] {
      return [...new Set(traces.map(({ frames }) => frames.join('\n')))];
    },
  };
}

function createNode({ object, trace }: Entry, counts: readonly Count[]): Node {
  return {
    object,
    label: labelOf(object),
    byteLength: bytesOf(object),
    get madeAt(): string {
      // The constructors of its base classes say nothing.
      const own = trace.frames.findIndex((frame) => classConstructedIn(frame) === kindOf(object));
      return trace.frames.slice(own + 1).join('\n');
    },
    holders: counts.map(createHolder),
    keepsAlive: [],
  };
}

export function createReport(entries: readonly Entry[]): LeakReport {
  const counts = findHolders(entries);
  const nodes = new Map<object | null, Node>(
    entries.map((entry) => [entry.object, createNode(entry, counts.get(entry.object) ?? [])]),
  );
  const alive = [...nodes.values()];
  const holdersOf = (node: Node): Node[] => node.holders.flatMap(({ object }) => nodes.get(object) ?? []);
  const held = new Map<Node, Node[]>(alive.map((node) => [node, []]));
  for (const node of alive) for (const holder of holdersOf(node)) held.get(holder)?.push(node);

  const roots: Node[] = [];
  const cycles: Node[][] = [];
  const rootOf = new Map<Node, Node>();
  // Holders come first, so what is held from outside its own component finds a root there.
  for (const component of findComponents(alive, (node) => held.get(node) ?? [], holdersOf)) {
    const holders = component.flatMap(holdersOf);
    if (component.length > 1 || holders.includes(component[0])) cycles.push(component);
    const root = holders.map((holder) => rootOf.get(holder)).find(Boolean) ?? component[0];
    for (const node of component) {
      rootOf.set(node, root);
      (node === root ? roots : root.keepsAlive).push(node);
    }
  }

  const sizes = new Map(roots.map((root) => [root, totalBytesOf(root)]));
  roots.reverse().sort((one, other) => (sizes.get(other) ?? 0) - (sizes.get(one) ?? 0));
  const report: LeakReport = {
    alive,
    roots,
    cycles,
    byteLength: alive.reduce((sum, { byteLength }) => sum + byteLength, 0),
    toString: () => describeReport(report),
  };
  return report;
}
