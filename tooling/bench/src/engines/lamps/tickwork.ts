import { PointLight, type Scene, Shadows } from '@tickwork/scene';
import { LAMPS, type Position, SHADOWS } from '../stage.js';

export function addShadowsAndLamps(scene: Scene, positions: readonly Position[]): void {
  scene.shadows = new Shadows({ cascades: 1, mapSize: SHADOWS.mapSize, distance: SHADOWS.distance });
  for (const position of positions) {
    scene.add(new PointLight({ intensity: LAMPS.strength * Math.PI, range: LAMPS.range })).setPosition(...position);
  }
}
