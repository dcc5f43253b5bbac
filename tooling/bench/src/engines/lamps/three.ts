import { type DirectionalLight, PointLight, type Scene } from 'three';
import { LAMPS, type Position, SHADOWS } from '../stage.js';

export function addShadowsAndLamps(scene: Scene, sun: DirectionalLight, positions: readonly Position[]): void {
  const { radius, mapSize } = SHADOWS;
  sun.castShadow = true;
  sun.position.setLength(2 * radius);
  sun.shadow.mapSize.setScalar(mapSize);
  sun.shadow.normalBias = 0.1;
  const box = { left: -radius, right: radius, bottom: -radius, top: radius, near: radius, far: 3 * radius };
  Object.assign(sun.shadow.camera, box);
  for (const position of positions) {
    const lamp = new PointLight(0xffffff, LAMPS.strength * Math.PI, LAMPS.range);
    lamp.position.set(...position);
    lamp.matrixAutoUpdate = false;
    lamp.updateMatrix();
    scene.add(lamp);
  }
}
