import {
  AppBase,
  AppOptions,
  BLEND_NORMAL,
  CameraComponentSystem,
  Color,
  createGraphicsDevice,
  Entity,
  LightComponentSystem,
  Mesh,
  MeshInstance,
  RenderComponentSystem,
  StandardMaterial,
  TONEMAP_NONE,
} from 'playcanvas';
import { createGpuWait } from './gpu-wait.js';
import { FRAME_SECONDS, LENS, LIGHTS, type MeshStage, type Pose, type StageSettings } from './stage.js';

function place(entity: Entity, pose: Pose): void {
  entity.setLocalPosition(pose[0], pose[1], pose[2]);
  entity.setLocalRotation(pose[3], pose[4], pose[5], pose[6]);
}

/** PlayCanvas takes light as sRGB, and an intensity below 1 too. */
function grey(linear: number): Color {
  return new Color(linear, linear, linear).gamma();
}

async function createApp({ canvas, width, height, api }: StageSettings): Promise<AppBase> {
  const options = new AppOptions();
  options.graphicsDevice = await createGraphicsDevice(canvas, { deviceTypes: [api], antialias: false });
  options.graphicsDevice.setResolution(width, height);
  options.componentSystems = [RenderComponentSystem, CameraComponentSystem, LightComponentSystem];
  const app = new AppBase(canvas);
  app.init(options);
  app.scene.ambientLight = grey(LIGHTS.ambient);

  const sun = new Entity('sun', app);
  sun.addComponent('light', { type: 'directional', color: grey(LIGHTS.sun) });
  sun.lookAt(...LIGHTS.sunDirection);
  // Its lights shine along -Y.
  sun.rotateLocal(90, 0, 0);
  app.root.addChild(sun);
  return app;
}

/** One `Entity` with a render component for each object. */
export async function createStage(settings: StageSettings): Promise<MeshStage<Mesh, StandardMaterial, Entity>> {
  const app = await createApp(settings);
  const camera = new Entity('camera', app);
  camera.addComponent('camera', {
    fov: LENS.fieldOfView,
    nearClip: LENS.near,
    farClip: LENS.far,
    clearColor: Color.BLACK,
    toneMapping: TONEMAP_NONE,
  });
  app.root.addChild(camera);
  let hasShadows = false;

  return {
    createGeometry({ positions, normals, indices }): Mesh {
      const mesh = new Mesh(app.graphicsDevice);
      mesh.setPositions(positions);
      mesh.setNormals(normals);
      mesh.setIndices(indices);
      mesh.update();
      // Or it would be destroyed with the last entity that shows it.
      mesh.incRefCount();
      return mesh;
    },
    createMaterial({ color, roughness, metallic, opacity }): StandardMaterial {
      const material = new StandardMaterial();
      material.diffuse = new Color().fromString(color);
      material.useMetalness = true;
      material.metalness = metallic;
      material.gloss = 1 - roughness;
      if (opacity < 1) {
        material.opacity = opacity;
        material.blendType = BLEND_NORMAL;
        material.depthWrite = false;
      }
      material.update();
      return material;
    },
    addMesh({ geometry, material, parent, pose, scale }): Entity {
      const entity = new Entity('', app);
      const meshInstances = [new MeshInstance(geometry, material)];
      entity.addComponent('render', { meshInstances, castShadows: hasShadows, receiveShadows: hasShadows });
      entity.setLocalScale(scale, scale, scale);
      place(entity, pose);
      (parent ?? app.root).addChild(entity);
      return entity;
    },
    removeMesh: (entity) => entity.destroy(),
    place,
    async addShadowsAndLamps(positions): Promise<void> {
      (await import('./lamps/playcanvas.js')).addShadowsAndLamps(app, positions);
      hasShadows = true;
    },
    placeCamera(pose): void {
      camera.setPosition(pose[0], pose[1], pose[2]);
      camera.lookAt(pose[3], pose[4], pose[5]);
    },
    async start(update): Promise<void> {
      app.on('update', update);
      app.start();
      AppBase.cancelTick(app);
    },
    frame(): void {
      app.update(FRAME_SECONDS);
      app.fire('framerender');
      app.render();
      app.fire('frameend');
    },
    finish: createGpuWait(settings.canvas, settings.api),
  };
}
