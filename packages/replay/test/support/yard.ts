// A busy scene that uses everything which could depend on the frame rate, written as a game would write it.
import { Application } from '@tickwork/app';
import { PhysicsWorld } from '@tickwork/physics';
import { Random, Replay, StrictMath } from '@tickwork/replay';
import { createBox, createCapsule, createSphere, Mesh, SceneNode, UnlitMaterial } from '@tickwork/scene';

/** The checksum after step 600. It changes only with the solver, or with a deliberate change to the engine's rules. */
export const PINNED_CHECKSUM = 'e4a0efab';

export async function createYard({ seed = 7, solver = 'deterministic', steer = true } = {}) {
  const replay = new Replay({ seed });
  const app = new Application({
    physics: ({ poses }) => new PhysicsWorld({ poses, solver }),
    plugins: [replay],
    poseInterpolation: true,
  });
  await app.initialize();
  const { scene, physics: world, time } = app;
  const { random, steps } = replay;
  const material = scene.keep(new UnlitMaterial());
  const cube = scene.keep(createBox({ width: 1 }));
  const ball = scene.keep(createSphere({ radius: 0.3 }));
  const game = { hits: 0, visits: 0, partings: 0, spawned: 0, fired: 0, removed: 0, crates: [], trail: 0 };
  replay.addObject('game', game);
  const add = (primitive, x, y, z, parent = scene) => parent.add(new Mesh(primitive, material)).setPosition(x, y, z);

  world.addBody(add(cube, 0, -0.5, 0).setScale(80, 1, 80), { type: 'fixed' });
  const heap = scene.add(new SceneNode({ name: 'heap' })).setEuler(0, 0.3, 0);
  for (let index = 0; index < 480; index++) {
    const [x, y, z] = [index % 12, Math.floor(index / 120), Math.floor(index / 12) % 10];
    const node = add(index % 7 === 0 ? ball : cube, x * 1.6 - 9, y * 1.3 + 0.6, z * 1.6 - 8, heap);
    world.addBody(node.setEuler(random.range(-0.2, 0.2), random.range(0, 3), 0));
  }

  let previous = null;
  for (let link = 0; link < 16; link++) {
    const body = world.addBody(add(ball, link * 0.7 + 0.7, 14, 0));
    const type = link % 2 ? 'spherical' : 'revolute';
    world.addJoint(body, previous, { type, anchor: [link * 0.7, 14, 0], axis: [0, 0, 1] });
    previous = body;
  }
  const paddle = world.addBody(add(cube, 14, 0.6, 0).setScale(8, 1, 0.4), { mass: 50 });
  const motor = world.addJoint(paddle, null, { type: 'revolute', axis: [0, 1, 0], motor: { velocity: 1 } });
  const lift = add(cube, -16, 0.3, 0).setScale(5, 0.4, 5);
  world.addBody(lift, { type: 'kinematic' });
  const gate = world.addBody(add(cube, 0, 2, 0).setScale(6, 4, 6), { type: 'fixed', sensor: true });
  gate.onTriggerEnter.add(() => game.visits++);
  const walker = world.addCharacter(add(scene.keep(createCapsule({ radius: 0.4, height: 1.8 })), -16, 2, 0));
  // Sensitive to the order of events, as game code is.
  world.onContactEnd.add((first, second) => {
    game.partings++;
    game.trail = (game.trail * 31 + Number(first.simulated) + 2 * Number(second.type === 'fixed')) % 1_000_003;
  });

  const shots = scene.keep(
    replay.createPool('shots', () => {
      const node = new Mesh(ball, material);
      world.addBody(node, { mass: 3, continuous: true }).onContactBegin.add(() => {
        game.hits++;
        if (random.chance(0.4)) shots.release(node);
      });
      return node;
    }),
  );
  shots.prewarm(3);
  const spawnDumbbell = replay.createSpawner('dumbbell', (size) => {
    const group = new SceneNode();
    const ends = [-1, 1].map((side) => world.addBody(add(cube, side * size, 0, 0, group).setScale(size)));
    world.addJoint(ends[0], ends[1], { type: 'spring', stiffness: 30, damping: 0.5 });
    return group;
  });
  const debris = scene.add(new SceneNode({ name: 'debris' }));
  const fire = replay.addCommand('fire', ({ x }) => {
    const shot = shots.acquire(scene).setPosition(x, 8, 14);
    world.getBody(shot).setVelocity(0, -9, -25);
    game.fired++;
  });

  const removeCrate = (crate) => {
    crate.removeFromParent();
    game.crates.splice(game.crates.indexOf(crate), 1);
    game.removed++;
  };
  replay.define('removeCrate', removeCrate);
  steps.every(0.2, () => {
    const crate = debris.add(spawnDumbbell(random.range(0.4, 0.8)));
    crate.setPosition(random.range(-8, 8), 9, random.range(-8, 8));
    game.crates.push(crate);
    game.spawned++;
    steps.after(random.range(1, 3), removeCrate, crate);
  });
  const wind = { fixedUpdate: () => previous.applyForce(0, 0, 2) };
  replay.define('wind', wind);
  steps.every(1.5, () => {
    if (!steps.stop(wind)) steps.start(wind);
    motor.setMotor({ velocity: random.range(-2, 2) });
  });

  // A stand-in for a player: it is outside the simulation, and in playback it is ignored.
  const stick = replay.addInput('stick', () =>
    steer && replay.step > 200 ? [2, StrictMath.sin(replay.step >> 4)] : [0, 0],
  );
  replay.onStep.add((step) => steer && step % 7 === 2 && fire({ x: (step % 17) - 8 }));
  app.systems.add({
    fixedUpdate() {
      lift.setPosition(-16, 1.3 - StrictMath.cos(time.simulationTime), 2 * StrictMath.sin(time.simulationTime));
      walker.walk(stick.value[0], stick.value[1]);
      if (time.simulationStep % 100 === 0) walker.jump(4);
    },
  });
  // After physics, so that at some frame rates the flush comes before the next step, and at others after it.
  app.on('fixedUpdate', ({ simulationStep }) => {
    if (simulationStep % 10 !== 0) return;
    random.pick(heap.children).removeFromParent();
    game.removed++;
    if (simulationStep % 50 === 0) scene.attach(heap.firstChild);
  });
  // What a rendered game does in each frame, none of which may matter.
  app.on('update', () => {
    world.raycast([0, 20, 0], [0, -1, 0]);
    walker.node.setEuler(0, time.realTime, 0);
  });
  app.start();
  return { app, replay, world, game, shots };
}

export const FEEDS = {
  '30 Hz': () => () => 1 / 30,
  '59.94 Hz': () => () => 1 / 59.94,
  '60 Hz': () => () => 1 / 60,
  '144 Hz': () => () => 1 / 144,
  'seeded jitter': () => {
    const jitter = new Random('jitter');
    return () => jitter.range(0.001, 0.07);
  },
};

/** Feeds frames until a step has run, and returns what `read` gave right after that step. */
export function runTo({ app, replay }, lastStep, feed = FEEDS['60 Hz'](), read = () => replay.checksum()) {
  let result;
  const unsubscribe = replay.onStep.add((step) => {
    if (step === lastStep) result = read();
  });
  while (replay.step < lastStep) app.step(feed());
  unsubscribe();
  return result;
}
