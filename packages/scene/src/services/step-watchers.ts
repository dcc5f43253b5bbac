import { running, type TimeState } from '@tickwork/core';
import type { NodePool } from '../nodes/node-pool.js';
import type { Scene } from '../nodes/scene.js';
import type { SceneNode } from '../nodes/scene-node.js';

/** What takes snapshots of an application. It hears of what its steps use, though no state may refer to that. */
export interface StepWatcher {
  /** The scene that its snapshots hold. */
  readonly scene: Scene | null;
  /** Comes before a pool lends a node or takes one back. */
  notePool(pool: NodePool): void;
  /** Comes before a node that is in a scene is given to a parent. */
  noteMove(node: SceneNode, parent: SceneNode): void;
}

/** By the clock of the steps that each watches. */
export const stepWatchers: WeakMap<TimeState, StepWatcher> = /* @__PURE__ */ new WeakMap();

/** That of the fixed step that is running, if any. */
export const findStepWatcher = (): StepWatcher | undefined => stepWatchers.get(running.fixedStep as TimeState);
