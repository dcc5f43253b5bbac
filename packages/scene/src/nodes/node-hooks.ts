import type { DestroyScope, Signal } from '@tickwork/core';
import type { TrackedPose } from '../transforms/tracked-pose.js';
import type { Scene } from './scene.js';
import type { SceneNode } from './scene-node.js';

export type NodeSignal = Signal<[node: SceneNode]>;

/** What few nodes use. It is made on demand, so that the others pay one field for all of it. */
export class NodeHooks {
  onEnter: NodeSignal | null = null;
  onExit: NodeSignal | null = null;
  onTransform: NodeSignal | null = null;
  onDisposed: NodeSignal | null = null;
  scope: DestroyScope | null = null;
  userData: Record<string, unknown> | null = null;
  pose: TrackedPose | null = null;

  /** @param announcedScene The scene that listeners were last told the node is in. */
  constructor(public announcedScene: Scene | null) {}
}

/**
 * Sends `onExit` and `onEnter` to nodes whose scene changed. It runs once the hierarchy is whole again, so listeners may
 * edit it, and it reaches every node before it throws the first listener's error.
 */
export function announceMembership(nodes: readonly SceneNode[]): void {
  const failures: unknown[] = [];
  const send = (signal: NodeSignal | null, node: SceneNode): void => {
    try {
      signal?.dispatch(node);
    } catch (error) {
      failures.push(error);
    }
  };
  for (const node of nodes) {
    const hooks = node.ensureHooks();
    if (hooks.announcedScene !== null && hooks.announcedScene !== node.scene) {
      hooks.announcedScene = null;
      send(hooks.onExit, node);
    }
    if (hooks.announcedScene !== node.scene) {
      hooks.announcedScene = node.scene;
      send(hooks.onEnter, node);
    }
  }
  if (failures.length > 0) throw failures[0];
}
