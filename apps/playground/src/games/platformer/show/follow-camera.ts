import { PRIORITY_CAMERA } from '@tickwork/core';
import type { PerspectiveCamera, PoseStore } from '@tickwork/scene';
import type { Run } from '../run.js';

/** From the hero to the camera, and how far above the hero it looks. */
const PLAYING = { up: 4.9, back: 8.6, aim: 2.5 };
const WON = { up: 2.6, back: 7, aim: 1.6 };

/** The camera always faces -Z, so up on the stick is the same way throughout. */
export function followHero({ level, state, hero }: Run, camera: PerspectiveCamera, poses: PoseStore): void {
  const drawn = [0, 0, 0];
  const focus = hero.node.getPosition();
  const shot = { ...PLAYING };
  let groundHeight = focus[1];

  level.addSystem({
    name: 'follow camera',
    order: PRIORITY_CAMERA,
    update({ deltaTime }) {
      const approach = (from: number, to: number, rate: number): number =>
        to + (from - to) * Math.exp(-rate * deltaTime);
      poses.getDrawnPosition(hero.node, drawn);
      // It does not bob with each jump, but follows a spring up and a fall down.
      groundHeight = hero.grounded ? drawn[1] : Math.min(Math.max(groundHeight, drawn[1] - 2.2), drawn[1] + 0.5);
      focus[0] = approach(focus[0], drawn[0], 5);
      focus[1] = approach(focus[1], groundHeight, 5);
      focus[2] = approach(focus[2], drawn[2], 7);
      for (const key of ['up', 'back', 'aim'] as const)
        shot[key] = approach(shot[key], (state.wonAt === null ? PLAYING : WON)[key], 2);

      // An upright phone needs a wider lens to see the next stop.
      camera.fov = camera.aspect < 1 ? 1.25 : 0.9;
      camera
        .setPosition(focus[0], focus[1] + shot.up, focus[2] + shot.back)
        .lookAt(focus[0], focus[1] + shot.aim, focus[2]);
    },
  });
}
