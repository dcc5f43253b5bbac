import { Mesh } from 'three';
import type { Pose, StageSettings } from '../stage.js';
import { createWorld, type ThreeRenderer, type ThreeStage } from './world.js';

function place(mesh: Mesh, pose: Pose): void {
  mesh.position.set(pose[0], pose[1], pose[2]);
  mesh.quaternion.set(pose[3], pose[4], pose[5], pose[6]);
}

/** One `Mesh` for each object, with `matrixAutoUpdate` off where it never moves. */
export function createMeshStage(renderer: ThreeRenderer, settings: StageSettings): ThreeStage<Mesh> {
  const { scene, sun, common } = createWorld(renderer, settings);
  return {
    ...common,
    addMesh({ geometry, material, parent, pose, scale, moves }): Mesh {
      const mesh = new Mesh(geometry, material);
      mesh.scale.setScalar(scale);
      place(mesh, pose);
      mesh.castShadow = mesh.receiveShadow = sun.castShadow;
      mesh.matrixAutoUpdate = moves;
      if (!moves) mesh.updateMatrix();
      (parent ?? scene).add(mesh);
      return mesh;
    },
    removeMesh(mesh): void {
      mesh.removeFromParent();
      mesh.dispose();
    },
    place,
    async addShadowsAndLamps(positions): Promise<void> {
      await renderer.prepareForLights();
      (await import('../lamps/three.js')).addShadowsAndLamps(scene, sun, positions);
    },
  };
}
