import {
  type BufferGeometry,
  DynamicDrawUsage,
  InstancedMesh,
  type Material,
  Matrix4,
  Quaternion,
  Vector3,
} from 'three';
import type { Pose, StageSettings } from '../stage.js';
import { createWorld, type ThreeRenderer, type ThreeStage } from './world.js';

/** The instances of one geometry and material, until their number is known. */
interface Group {
  geometry: BufferGeometry;
  material: Material;
  matrices: number[];
  moves: boolean;
}

// A handle is a small integer, the instance's index above its group's, so there is no object for each instance.
const GROUP_BITS = 6;
const GROUP_MASK = (1 << GROUP_BITS) - 1;

const position = new Vector3();
const rotation = new Quaternion();
const size = new Vector3();
const matrix = new Matrix4();

function compose(pose: Pose): Matrix4 {
  return matrix.compose(
    position.set(pose[0], pose[1], pose[2]),
    rotation.set(pose[3], pose[4], pose[5], pose[6]),
    size,
  );
}

function refuse(what: string): never {
  throw new Error(`The InstancedMesh adapter cannot ${what}. Leave it out of this row.`);
}

/** One `InstancedMesh` for each geometry and material: no node for each object, no culling, no sorting. */
export function createInstancedStage(renderer: ThreeRenderer, settings: StageSettings): ThreeStage<number> {
  const { scene, common } = createWorld(renderer, settings);
  const groups: Group[] = [];
  const meshes: InstancedMesh[] = [];
  const movingMeshes: InstancedMesh[] = [];

  return {
    ...common,
    addMesh({ geometry, material, parent, pose, scale, moves }): number {
      if (parent !== null) refuse('nest meshes');
      if (groups.length > 0 && scale !== size.x) refuse('mix scales');
      size.setScalar(scale);
      let groupIndex = groups.findIndex((group) => group.geometry === geometry && group.material === material);
      if (groupIndex < 0) groupIndex = groups.push({ geometry, material, matrices: [], moves }) - 1;
      if (groupIndex > GROUP_MASK) refuse(`hold over ${GROUP_MASK + 1} kinds of mesh`);
      const group = groups[groupIndex];
      const index = group.matrices.length / 16;
      group.moves ||= moves;
      group.matrices.push(...compose(pose).elements);
      return (index << GROUP_BITS) | groupIndex;
    },
    removeMesh: () => refuse('remove meshes'),
    place: (handle, pose) => meshes[handle & GROUP_MASK].setMatrixAt(handle >> GROUP_BITS, compose(pose)),
    start(update): Promise<void> {
      for (const { geometry, material, matrices, moves } of groups.splice(0)) {
        const mesh = new InstancedMesh(geometry, material, matrices.length / 16);
        mesh.instanceMatrix.set(matrices);
        mesh.frustumCulled = mesh.matrixAutoUpdate = false;
        if (moves) {
          mesh.instanceMatrix.setUsage(DynamicDrawUsage);
          movingMeshes.push(mesh);
        }
        meshes.push(mesh);
        scene.add(mesh);
      }
      return common.start(() => {
        update();
        for (const mesh of movingMeshes) mesh.instanceMatrix.needsUpdate = true;
      });
    },
  };
}
