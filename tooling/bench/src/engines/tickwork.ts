import { Application } from '@tickwork/app';
import type { DeviceRenderer } from '@tickwork/render';
import {
  AmbientLight,
  createFullscreenViewport,
  DirectionalLight,
  Mesh,
  PbrMaterial,
  PerspectiveCamera,
  Primitive,
  type Scene,
} from '@tickwork/scene';
import { FRAME_SECONDS, LENS, LIGHTS, type MeshStage, type Pose, type Stage, type StageSettings } from './stage.js';

function place(mesh: Mesh, pose: Pose): void {
  mesh.setPosition(pose[0], pose[1], pose[2]);
  mesh.setRotation(pose[3], pose[4], pose[5], pose[6]);
}

interface World {
  scene: Scene;
  common: Stage & Pick<MeshStage, 'placeCamera'>;
}

/** An `Application` with the camera and the lights. */
export async function createWorld(renderer: DeviceRenderer, { canvas, width, height }: StageSettings): Promise<World> {
  const app = new Application({ canvas, renderer, width, height, autoResize: false, driver: 'manual' });
  await app.initialize();
  const { scene } = app;
  const camera = scene.add(
    new PerspectiveCamera({ fov: (LENS.fieldOfView * Math.PI) / 180, near: LENS.near, far: LENS.far }),
  );
  app.views.push(createFullscreenViewport(camera, { clearColor: '#000', toneMapping: 'none' }));
  scene.add(new DirectionalLight({ intensity: LIGHTS.sun * Math.PI })).lookAt(...LIGHTS.sunDirection);
  scene.add(new AmbientLight({ intensity: LIGHTS.ambient }));

  const common: World['common'] = {
    placeCamera: (pose) => camera.setPosition(pose[0], pose[1], pose[2]).lookAt(pose[3], pose[4], pose[5]),
    async start(update): Promise<void> {
      app.on('update', update);
      await renderer.prepare(scene, app.views);
      app.start();
    },
    frame: () => app.step(FRAME_SECONDS),
    finish: () => renderer.finish(),
    async timeGpu(): Promise<number> {
      app.step(FRAME_SECONDS);
      await renderer.finish();
      // The timestamps are read back just after the frame ends.
      await renderer.finish();
      return renderer.lastGpuFrameTimeSeconds * 1000;
    },
  };
  return { scene, common };
}

/** One `Mesh` for each object. It is told nothing about what moves. */
export async function createTickworkStage(
  renderer: DeviceRenderer,
  settings: StageSettings,
): Promise<MeshStage<Primitive, PbrMaterial, Mesh>> {
  const { scene, common } = await createWorld(renderer, settings);
  return {
    ...common,
    createGeometry: ({ positions, normals, indices }) =>
      scene.keep(new Primitive({ position: positions, normal: normals, indices })),
    createMaterial: (data) => scene.keep(new PbrMaterial(data)),
    addMesh({ geometry, material, parent, pose, scale }): Mesh {
      const mesh = new Mesh(geometry, material).setScale(scale);
      place(mesh, pose);
      return (parent ?? scene).add(mesh);
    },
    removeMesh: (mesh) => mesh.parent?.remove(mesh),
    place,
    addShadowsAndLamps: async (positions) => (await import('./lamps/tickwork.js')).addShadowsAndLamps(scene, positions),
  };
}
