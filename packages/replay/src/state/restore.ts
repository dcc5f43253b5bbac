import { log } from '@tickwork/core';
import { type NodePool, nodeState, type SceneNode } from '@tickwork/scene';
import {
  type Contents,
  createData,
  isData,
  isObject,
  kindOf,
  readContents,
  type Stateful,
  writeContents,
} from './contents.js';
import { createCopier } from './copying.js';
import type { Image, PartImage } from './image.js';
import { type Attempt, attemptEach, placeNodes } from './placement.js';
import type { LoadContext } from './state-part.js';
import { isDisposed } from './walker.js';

export interface Restoring extends Pick<LoadContext, 'isNew'> {
  /** The nodes that are state now, had no place in the image, and must leave the scene. */
  findNewer(): SceneNode[];
  /** Puts back the nodes that were scenery then, and have become state. */
  putBack?(attempt: Attempt): void;
  /** Runs once the nodes are back, before any part is loaded. */
  onPlaced(): void;
  /** Whether the parts' data was made for this restore, as from a file, and needs no copying. */
  readonly isFresh?: boolean;
  /** Turns what a part or an object throws as it loads into the error that users see. */
  blame?(name: string, error: unknown): unknown;
}

/** Makes the simulation what an image says. Half a restore is worse than either state, so it runs to its end whatever throws. */
export function restoreImage(call: string, image: Image, restoring: Restoring): void {
  const failures: unknown[] = [];
  const attempt: Attempt = (work) => {
    try {
      work();
    } catch (error) {
      if (failures.push(error) > 1) log.error(`${call}: another error in the same restore.`, error);
    }
  };
  const attemptAs = (name: string, work: () => void): void =>
    attempt(() => {
      try {
        work();
      } catch (error) {
        throw restoring.blame?.(name, error) ?? error;
      }
    });

  for (const { part } of image.parts) attempt(() => part.unload?.());
  for (const { capture } of image.parts) attempt(() => capture?.beforeRestore?.());
  placeNodes(image.places, image.transforms, attempt);
  restoring.putBack?.(attempt);
  attempt(() => {
    const newer = new Set(restoring.findNewer());
    // Only the tops, so that what was spawned stays in one piece.
    for (const node of [...newer].filter(({ parent }) => !newer.has(parent as SceneNode))) {
      attempt(() => node.removeFromParent());
    }
  });
  attempt(() => reclaimPooled(image));
  restoring.onPlaced();

  // Data first, since a property's setter may copy it.
  const { kept } = image;
  const stateful: Contents[] = [];
  const writeData = (index: number): void => void (isData(kept[index].kind) && writeContents(kept[index]));
  const writeOther = (index: number): void => {
    const contents = kept[index];
    if (isData(contents.kind) || isDisposed(contents.target, contents.kind)) return;
    if (contents.state) stateful.push(contents);
    writeContents(contents);
  };
  for (const write of [writeData, writeOther]) attemptEach(kept.length, write, (work) => attemptAs('an object', work));

  const handOver = createHandOver(image, restoring.isFresh);
  const context: LoadContext = { isNew: restoring.isNew, isPlaced: (node) => image.indexOf(node) >= 0 };
  const load = ({ name, part, saved, capture }: PartImage): void =>
    attemptAs(`the state "${name}"`, () => {
      if (capture) capture.restore(context);
      else if (!isObject(saved) || saved !== (part as { target?: object }).target)
        handOver(saved, (copy) => part.load(copy, context));
    });
  // Worlds go first, so that the game's own parts may ask them for bodies.
  const isWorld = ({ name, part }: PartImage): boolean => name === 'physics' || part.includesDescendants === true;
  for (const part of image.parts) if (isWorld(part)) load(part);
  // Last first, so that an object mostly finds those that it holds ready.
  for (const { target, state } of stateful.reverse()) {
    attemptAs('an object', () => handOver(state?.saved, (copy) => (target as Stateful).loadState(copy)));
  }
  for (const part of image.parts) if (!isWorld(part)) load(part);
  if (failures.length > 0) throw failures[0];
}

/** No pool may lend a node that is back in use, even one that the image lacks. */
function reclaimPooled({ places }: Image): void {
  const pools = new Set<NodePool>();
  for (const { pool } of places) if (pool) pools.add(pool);
  if (pools.size === 0) return;
  for (const pool of pools) pool.loadState(pool.saveState().filter(({ parent }) => parent === null));
  const idle = new Set([...pools].flatMap((pool) => pool.saveState()));
  for (const { pool, node } of places) if (pool && !idle.has(node)) nodeState.lend(pool, node);
}

/**
 * Makes a function that gives a `load` its own copy of what was saved. Data that the game's objects hold too stays
 * itself, or the two would part. A `load` may empty its live list and refill it from what it got, which would then be
 * one and the same: so the top is always a copy, and shared data is put right afterwards.
 */
function createHandOver(image: Image, isFresh?: boolean): (saved: unknown, load: (copy: unknown) => void) => void {
  let shared: Contents[] = [];
  const copy = createCopier(
    (target) => image.copied.get(target),
    (target) => isData(kindOf(target)) && !Object.isFrozen(target) && shared.push(readContents(target)),
  );
  return (saved, load) => {
    shared = [];
    let own = saved;
    if (!isFresh) own = copy(saved);
    else if (isObject(saved) && image.find(saved) && isData(kindOf(saved))) shared.push(readContents(saved));
    const top = shared.find(({ target }) => target === own);
    if (top) {
      own = createData(top.kind, top.values, top.target);
      writeContents({ ...top, target: own as object });
    }
    load(own);
    for (const contents of shared) writeContents(contents);
  };
}
