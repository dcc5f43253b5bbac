import { SystemRegistry } from '@tickwork/core';
import type { PoseStore } from '../transforms/pose-store.js';
import { TransformStore } from '../transforms/transform-store.js';
import { SceneNode, type SceneNodeOptions } from './scene-node.js';

/** The root of a hierarchy that can be drawn. */
export class Scene extends SceneNode {
  /** Behaviour that belongs to this scene and is destroyed with it. An application runs those of its own scene. */
  readonly systems: SystemRegistry = new SystemRegistry();

  /** The poses with which the scene is drawn, so that picking hits what is seen. Applications and renderers set it. */
  poses: PoseStore | null = null;

  /** @internal */
  readonly transforms: TransformStore = new TransformStore();

  constructor(options?: SceneNodeOptions) {
    super(options);
    this.setScene(this);
  }

  protected override onDispose(): void {
    this.systems.destroy();
    super.onDispose();
  }
}
