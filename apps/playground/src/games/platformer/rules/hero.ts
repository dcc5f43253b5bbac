import type { Controls } from '../controls.js';
import type { Run } from '../run.js';

export const TOP_SPEED = 6.5;
const GRIP = { ground: 55, air: 28 };
const JUMP_SPEED = 11;
const SECOND_JUMP_SPEED = 10;
/** A jump that is let go of rises no faster than this. */
const SHORT_JUMP_SPEED = 5.5;
/** A jump still counts this long after running off an edge, and this long before landing. */
const GRACE = 0.12;
const HURT_SECONDS = 0.6;
/** How far below the checkpoint the hero is lost. */
const ABYSS = 11;
/** The hero comes back this far in front of an island's middle, clear of its flag. */
const START_OFFSET = 1;

export function steerHero(run: Run, controls: Controls): void {
  const { level, state, events, course, hero } = run;
  const { node } = hero;
  const checkpoint = [0, 0, 0];
  const findCheckpoint = (): number[] => course.way[state.checkpoint].getWorldPosition(checkpoint);

  function steer(x: number, z: number, seconds: number): void {
    const motion = state.hero;
    const [lackX, lackZ] = [x * TOP_SPEED - motion.speedX, z * TOP_SPEED - motion.speedZ];
    const lack = Math.sqrt(lackX * lackX + lackZ * lackZ);
    const share = Math.min(1, ((hero.grounded ? GRIP.ground : GRIP.air) * seconds) / lack);
    motion.speedX += lackX * share;
    motion.speedZ += lackZ * share;
    hero.walk(motion.speedX, motion.speedZ);
  }

  function jump(): void {
    const motion = state.hero;
    const { pressed, down } = controls.step.jump;
    if (pressed) motion.jumpAskedAt = state.clock;
    const isFromGround = state.clock - motion.groundedAt < GRACE;
    if (isFromGround ? state.clock - motion.jumpAskedAt < GRACE : pressed && motion.hasSecondJump) {
      hero.verticalSpeed = isFromGround ? JUMP_SPEED : SECOND_JUMP_SPEED;
      Object.assign(motion, { groundedAt: -1, jumpAskedAt: -1, hasSecondJump: isFromGround, isRising: true });
      events.emit(isFromGround ? 'jump' : 'doubleJump', node);
    } else if (motion.isRising && !down) {
      hero.verticalSpeed = Math.min(hero.verticalSpeed, SHORT_JUMP_SPEED);
      motion.isRising = false;
    }
  }

  function noteGround(): void {
    if (!hero.grounded || hero.verticalSpeed > 0) return;
    if (state.clock - state.hero.groundedAt > GRACE) events.emit('land', node);
    Object.assign(state.hero, { groundedAt: state.clock, hasSecondJump: true, isRising: false });
  }

  function returnToCheckpoint(): void {
    const [x, y, z] = findCheckpoint();
    hero.teleport(x, y + 1, z + START_OFFSET).setVelocity(0, 0, 0);
    state.hero.speedX = state.hero.speedZ = 0;
    state.hurtAt = null;
    state.falls++;
  }

  level.addSystem({
    name: 'hero',
    fixedUpdate({ fixedDeltaTime }) {
      const { move } = controls.step;
      const isInControl = state.wonAt === null && state.hurtAt === null;
      const hasStarted = state.stopwatch > 0 || move.x !== 0 || move.y !== 0;
      state.clock += fixedDeltaTime;
      if (hasStarted && state.wonAt === null) state.stopwatch += fixedDeltaTime;

      noteGround();
      steer(isInControl ? move.x : 0, isInControl ? -move.y : 0, fixedDeltaTime);
      if (isInControl) jump();

      const hasFallen = node.y < findCheckpoint()[1] - ABYSS;
      if (hasFallen) events.emit('fall', node);
      if (hasFallen || (state.hurtAt !== null && state.clock - state.hurtAt > HURT_SECONDS)) returnToCheckpoint();
    },
  });
}

/** Throws the hero upwards, with the second jump still to use. */
export function launch({ state, hero }: Run, speed: number): void {
  hero.verticalSpeed = speed;
  Object.assign(state.hero, { groundedAt: -1, hasSecondJump: true, isRising: false });
}
