// How the hero looks: its clips, the way it faces, and a spot on the ground that shows where it will land.
import { tween } from '@tickwork/animation';
import type { ModelInstance } from '@tickwork/assets';
import { type PhysicsWorld, QueryHit } from '@tickwork/physics';
import type { SceneNode } from '@tickwork/scene';
import { TOP_SPEED } from '../rules/hero.js';
import type { Run } from '../run.js';

const TURN = 2 * Math.PI;
const DOWN = [0, -1, 0];

export function animateRobot({ level, state, events, hero }: Run): void {
  const robot = hero.node.find('robot') as ModelInstance;
  const squash = robot.parent as SceneNode;
  let facing = 0;
  robot.animation.onEvent.add(() => events.emit('footfall', hero.node));

  function chooseClip(speed: number): string {
    if (!hero.grounded) return hero.verticalSpeed > 0 && state.hurtAt === null ? 'Jump' : 'Fall';
    if (state.wonAt !== null) return 'Cheer';
    return speed > 0.5 ? 'Run' : 'Idle';
  }

  level.addSystem({
    name: 'robot',
    update({ deltaTime }) {
      const { speedX, speedZ } = state.hero;
      const speed = Math.hypot(speedX, speedZ);
      const clip = chooseClip(speed);
      robot.animation.play(clip, { fadeIn: 0.12 }).speed = clip === 'Run' ? 0.4 + (0.7 * speed) / TOP_SPEED : 1;

      const wanted = speed > 0.5 ? Math.atan2(speedX, speedZ) : clip === 'Cheer' ? 0 : facing;
      const turn = wanted - facing - TURN * Math.round((wanted - facing) / TURN);
      facing += state.hurtAt === null ? turn * (1 - Math.exp(-16 * deltaTime)) : 20 * deltaTime;
      robot.setEuler(0, facing, 0);
    },
  });

  const springBack = (width: number, height: number) => () =>
    tween(squash, { scale: 1 }, { from: { scale: [width, height, width] }, duration: 0.3, easing: 'out-back' });
  for (const happening of ['jump', 'doubleJump', 'spring'] as const) events.on(happening, springBack(0.8, 1.25));
  events.on('land', springBack(1.25, 0.72));
}

export function moveLandingSpot({ level, hero }: Run, world: PhysicsWorld): void {
  const spot = hero.node.find('landing spot') as SceneNode;
  const hit = new QueryHit();
  const feet = [0, 0, 0];
  const options = { maxDistance: 14, exclude: hero };
  level.addSystem({
    name: 'landing spot',
    update() {
      spot.visible = !hero.grounded && Boolean(world.raycast(hero.node.getPosition(feet), DOWN, options, hit));
      if (spot.visible)
        spot.y = hit.point[1] + 0.04 - (level.scene?.poses?.getDrawnPosition(hero.node, feet) ?? feet)[1];
    },
  });
}
