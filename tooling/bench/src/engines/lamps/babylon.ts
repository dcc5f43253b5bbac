import { ClusteredLightContainer } from '@babylonjs/core/Lights/Clustered/clusteredLightContainer.js';
import '@babylonjs/core/Lights/Clustered/clusteredLightingSceneComponent.js';
import type { DirectionalLight } from '@babylonjs/core/Lights/directionalLight.js';
import { PointLight } from '@babylonjs/core/Lights/pointLight.js';
import { ShadowGenerator } from '@babylonjs/core/Lights/Shadows/shadowGenerator.js';
import '@babylonjs/core/Lights/Shadows/shadowGeneratorSceneComponent.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { LAMPS, type Position, SHADOWS } from '../stage.js';

/** Returns the list of casters. */
export function addShadowsAndLamps(scene: Scene, positions: readonly Position[]): AbstractMesh[] {
  const { radius, mapSize } = SHADOWS;
  const sun = scene.getLightByName('sun') as DirectionalLight;
  sun.position = sun.direction.normalizeToNew().scale(-2 * radius);
  // A fixed box spares it measuring every caster in each frame.
  sun.shadowFrustumSize = 2 * radius;
  sun.shadowMinZ = radius;
  sun.shadowMaxZ = 3 * radius;
  const shadows = new ShadowGenerator(mapSize, sun);
  shadows.usePercentageCloserFiltering = true;
  shadows.normalBias = 0.05;
  shadows.bias = 0.001;

  const container = new ClusteredLightContainer('lamps', [], scene);
  for (const position of positions) {
    const lamp = new PointLight('', new Vector3(...position), scene, true);
    lamp.intensity = LAMPS.strength * Math.PI;
    lamp.range = LAMPS.range;
    container.addLight(lamp);
  }
  return shadows.getShadowMap()?.renderList as AbstractMesh[];
}
