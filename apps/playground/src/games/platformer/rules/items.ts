// What the hero runs into: cogs, burrs, springs, flags and the gate.
import type { Character, PhysicsWorld } from '@tickwork/physics';
import { StrictMath } from '@tickwork/replay';
import { SceneNode } from '@tickwork/scene';
import type { Island, Place, Stop } from '../courses.js';
import type { Run } from '../run.js';
import { launch } from './hero.js';
import { disc } from './stops.js';

const TURN = 2 * Math.PI;
const SPRING_SPEED = 19.5;
const HURT_SPEED = 10;
const DAIS_HEIGHT = 0.12;
const BURR_ORBIT = 2.7;
const BURR_SECONDS = 5;

const middleOf = (stop: Stop): number[] =>
  stop.type === 'ferry' ? stop.at.map((value, axis) => (value + stop.to[axis]) / 2) : [...stop.at];

export function addItems(run: Run, world: PhysicsWorld, hero: Character): void {
  const { level, state, events, course } = run;

  /** The model is a child of the sensor, so it can spin and bob without touching the simulation. */
  function addItem(
    model: string,
    [x, y, z]: readonly number[],
    radius: number,
    onTouch: (node: SceneNode) => void,
  ): SceneNode {
    const node = level.add(new SceneNode({ name: model.toLowerCase() })).setPosition(x, y, z);
    run.copy(model, node);
    const type = model === 'Burr' ? 'kinematic' : 'fixed';
    const sensor = world.addBody(node, { type, sensor: true, collider: { type: 'sphere', radius } });
    sensor.onTriggerEnter.add((other) => other === hero && onTouch(node));
    return node;
  }

  function addCog(x: number, y: number, z: number): void {
    run.allCogs++;
    addItem('Cog', [x, y, z], 0.65, (node) => {
      state.cogs++;
      events.emit('cog', node);
      node.removeFromParent();
    });
  }

  function addBurr([x, y, z]: Place, phase: number): void {
    const node = addItem('Burr', [x, y, z], 0.5, () => {
      if (state.hurtAt !== null || state.wonAt !== null) return;
      state.hurtAt = state.clock;
      launch(run, hero, HURT_SPEED);
      events.emit('hurt', hero.node);
    });
    const fixedUpdate = (): void => {
      const angle = (phase + state.clock / BURR_SECONDS) * TURN;
      node.setPosition(x + BURR_ORBIT * StrictMath.sin(angle), y + 0.6, z + BURR_ORBIT * StrictMath.cos(angle));
    };
    fixedUpdate();
    level.addSystem({ name: 'burr', fixedUpdate });
  }

  function furnish({ at, radius, has, cogs = 0, burrs = 0 }: Island, number: number): void {
    const reach = cogs > 1 ? radius * 0.55 : 0;
    for (let cog = 0; cog < cogs; cog++) {
      addCog(
        at[0] + reach * StrictMath.sin((cog / cogs) * TURN),
        at[1] + 0.8,
        at[2] + reach * StrictMath.cos((cog / cogs) * TURN),
      );
    }
    for (let burr = 0; burr < burrs; burr++) addBurr(at, burr / burrs);
    if (has === 'spring') {
      addItem('Spring', at, 0.85, (node) => {
        launch(run, hero, SPRING_SPEED);
        events.emit('spring', node);
      });
    } else if (has === 'flag') {
      const flag = addItem('Flag', at, radius - 0.6, (node) => {
        if (state.checkpoint >= number) return;
        state.checkpoint = number;
        events.emit('checkpoint', node);
      });
      flag.userData.stop = number;
    } else if (has === 'gate') {
      const dais = level.add(new SceneNode({ name: 'dais' })).setPosition(at[0], at[1] + DAIS_HEIGHT, at[2]);
      world.addBody(dais, { type: 'fixed', collider: disc(2, 0.5) });
      addItem('Gate', at, 0.8, (node) => {
        if (state.wonAt !== null || state.hurtAt !== null) return;
        state.wonAt = state.clock;
        events.emit('win', node);
      });
    }
  }

  for (const [number, stop] of course.stops.entries()) {
    const [x, y, z] = middleOf(stop);
    if (stop.type === 'island') furnish(stop, number);
    else addCog(x, y + 1, z);
    // One over each gap between islands shows the way.
    const next = course.stops[number + 1];
    if (stop.type !== 'island' || next?.type !== 'island') continue;
    const share = stop.radius / (stop.radius + next.radius);
    addCog(x + (next.at[0] - x) * share, next.at[1] + 1.9, z + (next.at[2] - z) * share);
  }
}
