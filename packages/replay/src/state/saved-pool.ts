import { requireInstance } from '@tickwork/core';
import { release } from '@tickwork/lifetime';
import { NodePool, type NodePoolOptions, nodeState, type SceneNode } from '@tickwork/scene';
import type { Directory } from '../saves/directory.js';
import type { StatePart } from './state-part.js';

/** What `replay.createPool` takes. */
export type ReplayPoolOptions<Node extends SceneNode> = Pick<NodePoolOptions<Node>, 'reset' | 'limit'>;

/** A new node of a pool's, as if it had been acquired. Idle ones stay, since a file may name them too. */
export function makeFrom<Node extends SceneNode>(pool: NodePool<Node>): Node {
  const node = nodeState.lendNew(pool, 'replay.restore');
  release(node);
  return node;
}

/** Makes a pool whose idle nodes are a part of the state, and whose nodes a snapshot can make again. */
export function createSavedPool<Node extends SceneNode>(
  name: string,
  create: () => Node,
  { reset, limit }: ReplayPoolOptions<Node>,
  directory: Directory,
  addPart: (part: StatePart<Node[]>) => () => void,
): NodePool<Node> {
  const call = 'replay.createPool';
  requireInstance(call, 'create', create, Function);
  const spawnerName = `pool ${name}`;
  const undoes: (() => void)[] = [];

  class SavedPool extends NodePool<Node> {
    protected override onDispose(): void {
      for (const undo of undoes) undo();
      super.onDispose();
    }
  }
  const pool = new SavedPool(() => directory.noteSpawned(spawnerName, [], create()), { name, reset, limit });
  undoes.push(
    addPart({
      save: () => pool.saveState(),
      load: (idle) => pool.loadState(idle),
      // How many nodes wait has no effect on the simulation.
      hash(): void {},
    }),
    directory.addSpawner(call, spawnerName, () => makeFrom(pool)),
    directory.define(call, spawnerName, pool),
  );
  return pool;
}
