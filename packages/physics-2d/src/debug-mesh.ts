import { DebugMeshBase } from '@tickwork/physics-core';
import { defineSchema, type Schema } from '@tickwork/scene';
import type { PhysicsWorld2D } from './physics-world.js';

/**
 * Draws a 2D world's colliders and joints as lines, over everything else. Add it to a scene's root and leave it unmoved.
 * In an application's scene it refreshes itself in each frame while it is visible.
 */
export class PhysicsDebugMesh2D extends DebugMeshBase {
  static override readonly schema: Schema = defineSchema(this, 'PhysicsDebugMesh2D', {});

  constructor(world: PhysicsWorld2D) {
    super('new PhysicsDebugMesh2D', world);
  }
}
