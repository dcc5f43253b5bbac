import type { System, TimeState } from '@tickwork/core';
import { defineSchema, type Scene, SceneNode, type SceneNodeOptions, type Schema } from '@tickwork/scene';
import { STEPPED_BEHAVIOURS } from './stepped-behaviours.js';

/**
 * Code that acts on the node that it is a child of, for as long as that is in a scene. It is a node itself, so its
 * schema's properties are in clones, snapshots and files like any other's.
 */
export abstract class Behaviour extends SceneNode {
  static override readonly schema: Schema = defineSchema(this, 'Behaviour', {});

  constructor(options?: SceneNodeOptions) {
    super(options);
    let scene: Scene | null = null;
    let system: System | null = null;
    this.onEnter.add(() => {
      scene = this.scene?.disposed === false ? this.scene : null;
      if (scene && this.fixedUpdate) STEPPED_BEHAVIOURS.of(scene).add(this);
      if (!scene || !this.update) return;
      const name = this.name || (this.constructor as typeof Behaviour).schema.name;
      system = scene.systems.add({
        name,
        order: this.order,
        entersAtOnce: true,
        update: (time) => this.update?.(time),
      } as System);
    });
    this.onExit.add(() => {
      if (scene) STEPPED_BEHAVIOURS.find(scene)?.remove(this);
      if (system) scene?.systems.remove(system);
    });
  }

  /** Its place among the scene's systems: lower runs first. Override it. */
  get order(): number {
    return 0;
  }

  /** Runs in each fixed step. With it, the behaviour is in snapshots whether or not other state refers to it. */
  fixedUpdate?(time: TimeState): void;

  /** Runs in each frame. */
  update?(time: TimeState): void;
}
