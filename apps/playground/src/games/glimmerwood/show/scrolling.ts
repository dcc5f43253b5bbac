import { PRIORITY_CAMERA } from '@tickwork/core';
import type { Character2D } from '@tickwork/physics-2d';
import type { PoseStore, ScreenCamera } from '@tickwork/scene';
import { SCREEN, type Trip } from '../trip.js';

/** How many seconds of running the view looks ahead. */
const LOOK_AHEAD = 0.5;
/** The rate at which the view catches up, per second. */
const EASE = 4;

export function scrollWith(
  { level, map, state }: Trip,
  fox: Character2D,
  camera: ScreenCamera,
  poses: PoseStore,
): void {
  const drawn = [0, 0, 0];
  const within = (value: number, most: number): number => Math.min(Math.max(value, 0), most);

  function approach(share: number): void {
    const [x, y] = poses.getDrawnPosition(fox.node, drawn);
    const left = within(x + state.fox.speed * LOOK_AHEAD - SCREEN.width / 2, map.area.width - SCREEN.width);
    const top = within(y - SCREEN.height * 0.55, map.area.height - SCREEN.height);
    camera.setPosition(camera.x + (left - camera.x) * share, camera.y + (top - camera.y) * share, 0);
  }

  level.onEnter.add(() => approach(1));
  level.addSystem({
    name: 'scrolling',
    order: PRIORITY_CAMERA,
    update: ({ deltaTime }) => approach(1 - Math.exp(-EASE * deltaTime)),
  });
}
