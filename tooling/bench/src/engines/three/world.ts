// What three.js's ordinary and hand-tuned adapters share. Both of its builds take these classes from one core module.
import {
  AmbientLight,
  BufferAttribute,
  BufferGeometry,
  type Camera,
  DirectionalLight,
  MeshStandardMaterial,
  PerspectiveCamera,
  Scene,
} from 'three';
import { LENS, LIGHTS, type MeshStage, type StageSettings } from '../stage.js';

/** Either of three.js's renderers. */
export interface ThreeRenderer {
  render(scene: Scene, camera: Camera): void;
  finish(): Promise<void>;
  /** Turns shadows on, and the clustering of lights if it has that. */
  prepareForLights(): Promise<void>;
  timeGpu?(frame: () => void): Promise<number>;
}

export type ThreeStage<Node> = MeshStage<BufferGeometry, MeshStandardMaterial, Node>;

interface World {
  scene: Scene;
  sun: DirectionalLight;
  common: Omit<ThreeStage<never>, 'addMesh' | 'removeMesh' | 'place'>;
}

export function createWorld(renderer: ThreeRenderer, { width, height }: StageSettings): World {
  const scene = new Scene();
  // Otherwise the root would have every world matrix recomputed each frame, those of still meshes too.
  scene.matrixAutoUpdate = false;
  const camera = new PerspectiveCamera(LENS.fieldOfView, width / height, LENS.near, LENS.far);
  const sun = new DirectionalLight(0xffffff, LIGHTS.sun * Math.PI);
  sun.position.fromArray(LIGHTS.sunDirection).negate();
  scene.add(sun, new AmbientLight(0xffffff, LIGHTS.ambient * Math.PI));

  let update: () => void;
  function frame(): void {
    update();
    renderer.render(scene, camera);
  }

  const { timeGpu } = renderer;
  return {
    scene,
    sun,
    common: {
      createGeometry: ({ positions, normals, indices }) =>
        new BufferGeometry()
          .setAttribute('position', new BufferAttribute(positions, 3))
          .setAttribute('normal', new BufferAttribute(normals, 3))
          .setIndex(new BufferAttribute(indices, 1)),
      createMaterial: ({ color, roughness, metallic, opacity }) =>
        new MeshStandardMaterial({
          color,
          roughness,
          metalness: metallic,
          opacity,
          transparent: opacity < 1,
          depthWrite: opacity === 1,
        }),
      placeCamera(pose): void {
        camera.position.fromArray(pose);
        camera.lookAt(pose[3], pose[4], pose[5]);
      },
      async start(userUpdate): Promise<void> {
        update = userUpdate;
      },
      frame,
      finish: renderer.finish,
      timeGpu: timeGpu && (() => timeGpu(frame)),
    },
  };
}
