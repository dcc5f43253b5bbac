import { TargetCamera } from '@babylonjs/core/Cameras/targetCamera.js';
import type { AbstractEngine } from '@babylonjs/core/Engines/abstractEngine.js';
import { DirectionalLight } from '@babylonjs/core/Lights/directionalLight.js';
import { HemisphericLight } from '@babylonjs/core/Lights/hemisphericLight.js';
import { Material } from '@babylonjs/core/Materials/material.js';
import { PBRMaterial } from '@babylonjs/core/Materials/PBR/pbrMaterial.js';
import { RawTexture } from '@babylonjs/core/Materials/Textures/rawTexture.js';
import { Color3, Color4 } from '@babylonjs/core/Maths/math.color.js';
import { Quaternion, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import { Geometry } from '@babylonjs/core/Meshes/geometry.js';
import '@babylonjs/core/Meshes/instancedMesh.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { VertexData } from '@babylonjs/core/Meshes/mesh.vertexData.js';
import { Scene } from '@babylonjs/core/scene.js';
import { createGpuWait } from './gpu-wait.js';
import { LENS, LIGHTS, type MeshStage, type Pose, type StageSettings } from './stage.js';

function place(mesh: AbstractMesh, pose: Pose): void {
  mesh.position.set(pose[0], pose[1], pose[2]);
  mesh.rotationQuaternion?.set(pose[3], pose[4], pose[5], pose[6]);
}

function createScene(engine: AbstractEngine): Scene {
  const scene = new Scene(engine);
  scene.useRightHandedSystem = true;
  scene.clearColor = new Color4(0, 0, 0, 1);
  scene.detachControl();
  // Its own table of reflectance is a PNG, which Node cannot decode. One plausible texel stands in.
  if (typeof createImageBitmap === 'undefined') {
    scene.environmentBRDFTexture = RawTexture.CreateRGBATexture(Uint8Array.of(5, 220, 0, 255), 1, 1, scene, false);
    scene.environmentBRDFTexture.gammaSpace = false;
  }
  new DirectionalLight('sun', new Vector3(...LIGHTS.sunDirection), scene).intensity = LIGHTS.sun * Math.PI;
  const ambient = new HemisphericLight('ambient', Vector3.Up(), scene);
  ambient.intensity = LIGHTS.ambient;
  ambient.groundColor = Color3.White();
  ambient.specular = Color3.Black();
  return scene;
}

/**
 * The first object of each geometry and material is a `Mesh`, and the rest come from its `createInstance` unless
 * they are blended. Materials are frozen, and so are the world matrices of still meshes.
 */
export function createBabylonStage(
  engine: AbstractEngine,
  { canvas, width, height, api }: StageSettings,
): MeshStage<Geometry, PBRMaterial, AbstractMesh> {
  engine.setSize(width, height);
  const scene = createScene(engine);
  const camera = new TargetCamera('camera', Vector3.Zero(), scene);
  camera.fov = (LENS.fieldOfView * Math.PI) / 180;
  camera.minZ = LENS.near;
  camera.maxZ = LENS.far;
  const target = new Vector3();
  let update: () => void;
  let casters: AbstractMesh[] | null = null;

  function createMesh(geometry: Geometry, material: PBRMaterial): AbstractMesh {
    // Instances of different sources are not sorted among each other, which blends them into another picture.
    const source = material.alpha === 1 && geometry.meshes.find((mesh) => mesh.material === material);
    if (source) return source.createInstance('');
    const mesh = new Mesh('', scene);
    geometry.applyToMesh(mesh);
    mesh.material = material;
    mesh.receiveShadows = casters !== null;
    mesh.sideOrientation = Material.CounterClockWiseSideOrientation;
    return mesh;
  }

  return {
    createGeometry: (data) => new Geometry(Geometry.RandomId(), scene, Object.assign(new VertexData(), data)),
    createMaterial({ color, roughness, metallic, opacity }): PBRMaterial {
      const material = new PBRMaterial('', scene);
      material.albedoColor = Color3.FromHexString(color).toLinearSpace(true);
      material.roughness = roughness;
      material.metallic = metallic;
      material.alpha = opacity;
      material.useGLTFLightFalloff = casters !== null;
      return material;
    },
    addMesh({ geometry, material, parent, pose, scale, moves }): AbstractMesh {
      const mesh = createMesh(geometry, material);
      mesh.parent = parent;
      mesh.rotationQuaternion ??= new Quaternion();
      mesh.scaling.setAll(scale);
      place(mesh, pose);
      if (!moves && parent === null) mesh.freezeWorldMatrix();
      casters?.push(mesh);
      return mesh;
    },
    removeMesh(mesh): void {
      // As Babylon.js's manual advises for disposing many meshes; the frame lifts it again.
      scene.blockfreeActiveMeshesAndRenderingGroups = true;
      // Disposing a source would take its instances along.
      if (mesh.isAnInstance) mesh.dispose();
      else mesh.isVisible = false;
    },
    place,
    async addShadowsAndLamps(positions): Promise<void> {
      casters = (await import('./lamps/babylon.js')).addShadowsAndLamps(scene, positions);
    },
    placeCamera(pose): void {
      camera.position.set(pose[0], pose[1], pose[2]);
      camera.setTarget(target.set(pose[3], pose[4], pose[5]));
    },
    async start(userUpdate): Promise<void> {
      update = userUpdate;
      await scene.whenReadyAsync();
      scene.freezeMaterials();
    },
    frame(): void {
      engine.beginFrame();
      update();
      scene.blockfreeActiveMeshesAndRenderingGroups = false;
      scene.render();
      engine.endFrame();
    },
    finish: createGpuWait(canvas, api),
  };
}
