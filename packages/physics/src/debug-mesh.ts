import { DebugMeshBase } from '@tickwork/physics-core';
import { defineSchema, type Schema } from '@tickwork/scene';
import type { PhysicsWorld } from './physics-world.js';

/**
 * Draws a world's colliders and joints as lines, over everything else. Add it to a scene's root and leave it unmoved.
 * In an application's scene it refreshes itself in each frame while it is visible.
 */
export class PhysicsDebugMesh extends DebugMeshBase {
  static override readonly schema: Schema = defineSchema(this, 'PhysicsDebugMesh', {});

  constructor(world: PhysicsWorld) {
    super('new PhysicsDebugMesh', world);
  }
}
