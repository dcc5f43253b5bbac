import { refuseArgument } from '@tickwork/core';
import type { StateHandles } from '@tickwork/scene';
import { SceneNode } from '@tickwork/scene';
import type { Checksum } from '../data/checksum.js';
import { hasFields, isData, kindOf, readContents, writeContents } from './contents.js';

/** A part's state at one moment, in a form of its own that is cheap to take and to go back to. */
export interface PartCapture<Saved = unknown> {
  /** The nodes whose places and lives the snapshot must keep: the same array again while they are the same. */
  readonly nodes: readonly SceneNode[];
  /** Nodes that are put back if they still live, but are not held. */
  readonly weakNodes?: readonly SceneNode[];
  /** Runs before the nodes are put back, for a part that would otherwise follow each of them. `restore` comes next. */
  beforeRestore?(): void;
  /** Goes back to that moment, once the nodes are back. It can run many times. */
  restore(context: LoadContext): void;
  /** What the part's `save` would have given then. It is called only when bytes are wanted. */
  save(): Saved;
  /** Adds what the part's `hash` would have added then. Without it, every snapshot has to run the part's `hash`. */
  hash?(checksum: Checksum): void;
  /** Recycles its buffers. Nothing else is called afterwards. */
  dispose(): void;
}

/** What a part's `load` is told beside what it saved. */
export interface LoadContext {
  /** Whether a node is part of this game's set-up, but was not in that of the older game that wrote the file. */
  isNew(node: SceneNode): boolean;
  /** Whether the snapshot knows where a node was, and has put it back. */
  isPlaced(node: SceneNode): boolean;
}

/**
 * One named piece of a simulation's state.
 *
 * In what it saves, numbers, strings, arrays, typed arrays, maps, sets and plain objects are copied, with their sharing
 * and cycles; a frozen array or plain object is taken to be constant, and to hold no references. Functions, nodes and
 * class instances are kept by identity, and get their fields back in place. A `WeakRef` is kept likewise, but does not
 * hold its node, and comes back as null if its target cannot be found.
 */
export interface StatePart<Saved = unknown> {
  /** Names the layout of what it saves, or the solver behind it. Another version needs {@link migrate}. */
  readonly version?: string;
  /** Whether all that is below its nodes is state too, as it is below bodies. */
  readonly includesDescendants?: boolean;
  /** While true it counts in checksums as if it were not registered. */
  readonly isEmpty?: boolean;
  /** Comes first in a restore that will load it, before nodes are put back: to undo what it did to other objects. */
  unload?(): void;
  /** The state. It is copied at once, so it may be the live data. */
  save(): Saved;
  /** Throws to refuse what a file holds, before anything is changed. It must change nothing itself. */
  check?(saved: Saved): void;
  /** Objects that a snapshot keeps alive in this process, though a file may do without them. */
  held?(): Iterable<object>;
  /** Takes over a copy of what was saved, once nodes are back in their places. */
  load(saved: Saved, context: LoadContext): void;
  /** Adds the state to a checksum. Without it, all that `save` returns is added. */
  hash?(checksum: Checksum): void;
  /** Turns what another `version` saved into what `load` takes, or throws to refuse. It must change nothing else. */
  migrate?(saved: never, version: string | null): Saved;
  /** A faster form of {@link save} and {@link load}, for snapshots that stay in the process. */
  capture?(): PartCapture<Saved>;
  /** Lets a save refer to the objects that it hands out in play, such as joints or tweens. */
  readonly handles?: StateHandles;
}

/** An object as a part. Snapshots follow it by identity, so it and all that it holds are restored in place. */
export class ObjectPart implements StatePart {
  readonly hash: StatePart['hash'];

  constructor(
    call: string,
    readonly target: object,
  ) {
    if (typeof target !== 'object' || target === null)
      refuseArgument(call, 'the object', target, 'an object or an array');
    if (isData(kindOf(target))) return;
    this.hash = (checksum) => {
      checksum.add({ ...target });
      checksum.onReference?.(target);
    };
  }

  save(): object {
    return this.target;
  }

  /** Takes the contents of another object, as when the file has this part as plain data. */
  load(saved: object): void {
    const own = readContents(this.target, null, false);
    const { kind, values } = readContents(saved, null, false);
    if (kind !== own.kind && !(hasFields(kind) && hasFields(own.kind)))
      refuseArgument('replay.addObject', 'the saved state', saved, `its kind, ${own.kind}`);
    writeContents({ ...own, values });
  }
}

/** A node as a part. Being referred to is what brings it back, so there is nothing to load. */
export function createNodePart(call: string, node: SceneNode): StatePart {
  if (!(node instanceof SceneNode)) refuseArgument(call, 'node', node, 'a SceneNode');
  const [vector, rotation] = [new Float64Array(3), new Float64Array(4)];
  return {
    save: () => (node.inScene ? node : node.disposed ? null : new WeakRef(node)),
    load(): void {},
    hash(checksum): void {
      // Whether a node that has left is disposed yet depends on the frame rate.
      if (!node.inScene) return;
      checksum.add(node.getPosition(vector));
      checksum.add(node.getRotation(rotation));
      checksum.add(node.getScale(vector));
      checksum.onReference?.(node);
    },
  };
}
