import type { System, TimeState } from '@tickwork/core';
import { defineSchema, type Scene, SceneNode, type SceneNodeOptions, type Schema } from '@tickwork/scene';

/**
 * Code that acts on the node that it is a child of, for as long as that is in a scene. It is a node itself, so its
 * schema's properties are in clones, snapshots and files like any other's.
 */
export abstract class Behaviour extends SceneNode {
  static override readonly schema: Schema = defineSchema(this, 'Behaviour', {});

  constructor(options?: SceneNodeOptions) {
    super(options);
    let scene: Scene | null = null;
    let system: System;
    this.onEnter.add(() => {
      scene = this.scene;
      // At once, or the step in which it first runs would depend on the frame rate.
      system = {
        name: this.name || (this.constructor as typeof Behaviour).schema.name,
        order: this.order,
        entersAtOnce: true,
      };
      if (this.fixedUpdate) system.fixedUpdate = (time) => this.fixedUpdate?.(time);
      if (this.update) system.update = (time) => this.update?.(time);
      if (scene?.disposed === false && (this.fixedUpdate || this.update)) scene.systems.add(system);
    });
    this.onExit.add(() => scene?.systems.remove(system));
  }

  /** Its place among the scene's systems: lower runs first. Override it. */
  get order(): number {
    return 0;
  }

  /** Runs in each fixed step. */
  fixedUpdate?(time: TimeState): void;

  /** Runs in each frame. */
  update?(time: TimeState): void;
}
