import { NodePool, type NodePoolOptions, type SceneNode } from '@tickwork/scene';
import { requireFunction } from '../checks.js';
import type { Directory } from './directory.js';
import type { StatePart } from './state-part.js';

/** What `replay.createPool` takes. There is no `limit`: a pool could not take back a node that it had turned away. */
export type ReplayPoolOptions<Node extends SceneNode> = Pick<NodePoolOptions<Node>, 'reset'>;

/** Makes a pool whose idle nodes are a part of the state, and whose nodes a snapshot can make again. */
export function createSavedPool<Node extends SceneNode>(
  name: string,
  create: () => Node,
  { reset }: ReplayPoolOptions<Node>,
  directory: Directory,
  addPart: (part: StatePart<Node[]>) => () => void,
): NodePool<Node> {
  const call = 'replay.createPool';
  requireFunction(call, 'create', create);
  if (reset !== undefined) requireFunction(call, 'reset', reset);

  // A pool shows its idle nodes only by handing them out, so they are taken and given back, without being reset.
  let isRefilling = false;
  const drain = (): Node[] => Array.from({ length: pool.idleCount }, () => pool.acquire()).reverse();
  const refill = (idle: Node[]): void => {
    isRefilling = true;
    try {
      for (const node of idle) pool.release(node);
    } finally {
      isRefilling = false;
    }
  };
  const whileDrained = <Result>(work: (idle: Node[]) => Result): Result => {
    // One that has a parent is being put back in use by a restore.
    const idle = drain().filter((node) => node.parent === null);
    try {
      return work(idle);
    } finally {
      refill(idle);
    }
  };

  const removePart = addPart({
    save: () => whileDrained((idle) => idle),
    load(idle): void {
      drain();
      refill(idle);
    },
    // How many nodes wait has no effect on the simulation.
    hash(): void {},
  });
  const spawnerName = `pool ${name}`;
  const removeSpawner = directory.addSpawner(call, spawnerName, () => whileDrained(() => pool.acquire()));

  class SavedPool extends NodePool<Node> {
    /** Frees the idle nodes by lending them to nobody, so that one which a snapshot brings back can be released. */
    override clear(): this {
      if (this.disposed) return super.clear();
      drain();
      return this;
    }

    protected override onDispose(): void {
      removePart();
      removeSpawner();
      super.onDispose();
    }
  }
  const pool: NodePool<Node> = new SavedPool(() => directory.noteSpawned(spawnerName, [], create()), {
    name,
    reset: (node) => isRefilling || reset?.(node),
  });
  return pool;
}
