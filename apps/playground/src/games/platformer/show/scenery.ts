// The sky, and all that is scattered by chance: plants on the islands, and far islands and clouds around them.
import type { PhysicsWorld } from '@tickwork/physics';
import { Random, StrictMath } from '@tickwork/replay';
import { type Environment, Mesh, PointLight, type SceneNode } from '@tickwork/scene';
import type { Island, Stop } from '../courses.js';
import { addIsland } from '../rules/stops.js';
import type { Run } from '../run.js';

const TURN = 2 * Math.PI;

/** Tree trunks are solid, so even scenery uses replay's seeded numbers and exact sines. */
export function addScenery(run: Run, world: PhysicsWorld, sky: Environment): void {
  const { level, course } = run;
  level.environment = sky;

  const random = new Random(course.title);
  for (const [number, stop] of course.stops.entries()) {
    if (stop.type !== 'island') continue;
    const neighbours = course.stops.filter((_, other) => Math.abs(other - number) === 1);
    plantRim(run, world, random, stop, neighbours);
    plantLawn(run, random, stop);
  }
  addFarIslands(run, world, random);
  addClouds(run, random);
}

function plant(
  run: Run,
  model: string,
  { at: [x, y, z] }: Pick<Island, 'at'>,
  angle: number,
  reach: number,
  scale: number,
): SceneNode {
  return run
    .copy(model)
    .setPosition(x + reach * StrictMath.sin(angle), y, z + reach * StrictMath.cos(angle))
    .setEuler(0, angle * 7, 0)
    .setScale(scale);
}

/** Leaves the ways on and off the island clear, and keeps tall things from the camera's side. */
function plantRim(run: Run, world: PhysicsWorld, random: Random, island: Island, neighbours: Stop[]): void {
  const { at, radius } = island;
  const ways = neighbours.flatMap((stop) => (stop.type === 'ferry' ? [stop.at, stop.to] : [stop.at]));
  const slots = radius * 3;
  let lacksLantern = run.course.hasLanterns;
  for (let slot = 0; slot < slots; slot++) {
    const angle = ((slot + random.range(-0.2, 0.2)) / slots) * TURN;
    const isInTheWay = ways.some(([x, , z]) => {
      const [east, south] = [x - at[0], z - at[2]];
      return (
        east * StrictMath.sin(angle) + south * StrictMath.cos(angle) >
        (0.98 - 0.55 / radius) * Math.sqrt(east * east + south * south)
      );
    });
    if (isInTheWay) continue;
    const reach = radius - random.range(0.45, 0.8);
    const isAtTheSide = Math.abs(StrictMath.sin(angle)) > 0.6 && StrictMath.cos(angle) < 0.35;
    if (lacksLantern && isAtTheSide) {
      lacksLantern = radius === 5 && StrictMath.sin(angle) > 0 && random.chance(0.5);
      const lantern = plant(run, 'Lantern', island, angle, reach, 1);
      lantern.add(new PointLight({ color: '#ffb45c', intensity: 9, range: 7 })).setPosition(0, 1.65, 0);
    } else if (isAtTheSide && radius > 2 && random.chance(0.8)) {
      const tree = plant(
        run,
        random.pick(['Tree', 'Pine']),
        island,
        angle,
        reach,
        random.range(0.7, 0.75 + radius * 0.06),
      );
      world.addBody(tree, { type: 'fixed', collider: { type: 'capsule', radius: 0.3, height: 5 } });
    } else if (random.chance(0.6)) {
      plant(run, random.pick(['Bush', 'Bush', 'Boulder']), island, angle, reach, random.range(0.55, 1));
    }
  }
}

function plantLawn(run: Run, random: Random, island: Island): void {
  const { radius, has } = island;
  const clearing = has === 'gate' ? 2.3 : 1;
  for (let count = radius * radius * 2.4; count > 0; count--) {
    const model = random.pick(['Tuft', 'Tuft', 'Tuft', 'Daisy', 'Poppy']);
    const reach = clearing + (radius - clearing - 0.25) * Math.sqrt(random.next());
    castNoShadow(plant(run, model, island, random.range(0, TURN), reach, random.range(0.7, 1.25)));
  }
}

/** They are solid, since a bold jump reaches the nearest. */
function addFarIslands(run: Run, world: PhysicsWorld, random: Random): void {
  for (let number = 0; number < 16; number++) {
    const side = number % 2 === 0 ? 1 : -1;
    const z = -24 - number * 7;
    const at = [side * random.range(21, 26 + number * 2.5), -z * 0.1 + random.range(-6, 2), z] as const;
    const hasWindmill = number % 5 === 0;
    const radius = hasWindmill ? 5 : random.pick([2, 3, 3, 5] as const);
    addIsland(run, world, { at, radius }).setEuler(0, number * 7, 0);
    if (hasWindmill)
      run
        .copy('Windmill')
        .setPosition(...at)
        .setEuler(0, -side * 0.5, 0)
        .setScale(1.5);
    for (let tree = 1; tree < radius; tree++) {
      plant(run, random.pick(['Tree', 'Pine']), { at }, 0.6 + tree * 1.2, radius * 0.72, random.range(0.8, 1.2));
    }
  }
}

/** They lie well below the way, or far to its sides. */
function addClouds(run: Run, random: Random): void {
  for (let number = 0; number < 36; number++) {
    const [x, z] = [random.range(-1, 1) * (22 + number * 1.6), 2 - number * 3.8];
    const y = -z * 0.12 + (Math.abs(x) > 34 ? random.range(-12, 8) : random.range(-22, -13));
    const size = random.range(1.6, 2.4 + number * 0.06);
    castNoShadow(
      run
        .copy('Cloud')
        .setPosition(x, y, z)
        .setEuler(0, random.range(-0.7, 0.7), 0)
        .setScale(size * 1.2, size * 0.85, size),
    );
  }
}

function castNoShadow(model: SceneNode): void {
  for (const mesh of model.findAll((node) => node instanceof Mesh)) mesh.castShadow = false;
}
