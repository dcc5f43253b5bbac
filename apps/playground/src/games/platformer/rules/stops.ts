// What the hero stands on.
import type { BodyOptions, Character, PhysicsWorld } from '@tickwork/physics';
import { StrictMath } from '@tickwork/replay';
import type { SceneNode } from '@tickwork/scene';
import type { Ferry, Island, Slab } from '../courses.js';
import type { Run } from '../run.js';

/** Seconds after a slab is stepped on. */
const CRUMBLE = { drops: 0.7, returns: 2.6, isBack: 3.4 };
const DROP_DEPTH = 30;

/** A round collider whose top is at its node's origin. */
export function disc(radius: number, height: number): BodyOptions['collider'] {
  return { type: 'cylinder', radius, height, position: [0, -height / 2, 0] };
}

export function addStops(run: Run, world: PhysicsWorld, hero: Character): void {
  for (const [number, stop] of run.course.stops.entries()) {
    run.state.crumbledAt.push(null);
    if (stop.type === 'island') run.stops.push(addIsland(run, world, stop));
    else if (stop.type === 'ferry') run.stops.push(addFerry(run, world, stop));
    else run.stops.push(addSlab(run, world, hero, stop, number));
  }
}

export function addIsland(run: Run, world: PhysicsWorld, { at, radius }: Pick<Island, 'at' | 'radius'>): SceneNode {
  const node = run.copy(`Island${radius}`).setPosition(...at);
  world.addBody(node, { type: 'fixed', collider: disc(radius + 0.1, 1.8) });
  return node;
}

function addFerry(run: Run, world: PhysicsWorld, { at, to, seconds }: Ferry): SceneNode {
  const node = run.copy('Ferry').setPosition(...at);
  world.addBody(node, { type: 'kinematic', collider: disc(1.68, 0.5) });
  run.level.addSystem({
    name: 'ferry',
    order: -1,
    fixedUpdate() {
      const share = (1 - StrictMath.cos((run.state.clock / seconds) * 2 * Math.PI)) / 2;
      node.setPosition(
        at[0] + (to[0] - at[0]) * share,
        at[1] + (to[1] - at[1]) * share,
        at[2] + (to[2] - at[2]) * share,
      );
    },
  });
  return node;
}

function addSlab(run: Run, world: PhysicsWorld, hero: Character, { at: [x, y, z] }: Slab, number: number): SceneNode {
  const { state } = run;
  const node = run.copy('Slab').setPosition(x, y, z);
  const body = world.addBody(node, { type: 'kinematic', collider: disc(1.5, 0.5) });
  run.level.addSystem({
    name: 'slab',
    order: -1,
    fixedUpdate() {
      if (hero.ground === body && state.crumbledAt[number] === null) {
        state.crumbledAt[number] = state.clock;
        run.events.emit('crumble', node);
      }
      const crumbledAt = state.crumbledAt[number];
      if (crumbledAt === null) return;
      const age = Math.min(state.clock - crumbledAt, CRUMBLE.isBack);
      node.setPosition(age < CRUMBLE.drops ? x + 0.04 * StrictMath.sin(age * 70) : x, y - depthAt(age), z);
      if (age === CRUMBLE.isBack) state.crumbledAt[number] = null;
    },
  });
  return node;
}

function depthAt(age: number): number {
  const { drops, returns, isBack } = CRUMBLE;
  const share = age < returns ? Math.max(0, age - drops) / (returns - drops) : (isBack - age) / (isBack - returns);
  return DROP_DEPTH * share * share;
}
