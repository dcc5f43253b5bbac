// A kinematic body carries its load however its node is moved, at any frame rate.
import { AnimationClip, AnimationPlayer, animationPlugin, tween } from '@tickwork/animation';
import { Application } from '@tickwork/app';
import { PhysicsWorld } from '@tickwork/physics';
import { Replay, Snapshot } from '@tickwork/replay';
import { SceneNode } from '@tickwork/scene';
import { expect, onTestFinished, test } from 'vitest';
import { expectNear } from '../../physics/test/support/stage.js';

async function createRaft() {
  const replay = new Replay();
  const app = new Application({ physics: () => new PhysicsWorld(), plugins: [animationPlugin(), replay] });
  onTestFinished(() => app.disposeAll());
  await app.initialize();
  const { scene, physics } = app;
  const place = (x, y) => scene.add(new SceneNode()).setPosition(x, y, 0);
  const river = place(0, 0);
  const raft = river.add(new SceneNode({ name: 'raft' }));
  const body = physics.addBody(raft, { type: 'kinematic', collider: { type: 'box', width: 6, height: 0.2, depth: 6 } });
  const crate = physics.addBody(place(1, 0.6), { collider: { type: 'box', width: 1, height: 1, depth: 1 } });
  const hero = physics.addCharacter(place(-1, 1), { height: 1.8, radius: 0.4 });
  app.start();
  const run = (seconds, frameTime = (_frame) => 1 / 60) => {
    for (let frame = 0, time = 0; time < seconds - 1e-6; time += frameTime(frame++)) app.step(frameTime(frame));
  };
  run(0.2);
  const edge = () => physics.raycast([99, 0, 0], [-1, 0, 0]).point[0] - 3;
  return { app, replay, river, raft, body, crate, hero, run, edge };
}

/** From 0 to 1 in three seconds, starting and stopping gently. */
const ease = (time) => (1 - Math.cos((Math.PI * Math.min(time, 3)) / 3)) / 2;

const FRAMES = {
  '24 Hz': () => 1 / 24,
  '144 Hz': () => 1 / 144,
  'uneven frames': (frame) => 0.025 + 0.02 * Math.sin(frame * frame),
  hitches: (frame) => (frame % 40 === 39 ? 0.15 : 1 / 60),
};

const onClock = (event, field, move) => (stage) => {
  let time = 0;
  stage.app.on(event, (clocks) => {
    time += clocks[field];
    move(stage, 4 * ease(time));
  });
};

const MOVERS = {
  'a tween': ({ raft }) => tween(raft, { x: 4, y: 4 }, { duration: 3 }),
  'a clip': ({ river }) => {
    const times = Array.from({ length: 91 }, (_, key) => key / 30);
    const values = times.flatMap((time) => [4 * ease(time), 4 * ease(time), 0]);
    const clip = new AnimationClip({ name: 'ride', tracks: [{ node: 'raft', property: 'position', times, values }] });
    new AnimationPlayer(river, { clips: [clip] }).play('ride');
  },
  'its parent in update': onClock('update', 'deltaTime', ({ river }, far) => river.setPosition(far, far, 0)),
  'both update and fixedUpdate': (stage) => {
    onClock('update', 'deltaTime', ({ raft }, far) => raft.setPosition(far, 0, 0))(stage);
    onClock('fixedUpdate', 'fixedDeltaTime', ({ river }, far) => river.setPosition(0, far, 0))(stage);
  },
};

test.each(Object.keys(MOVERS).flatMap((mover) => Object.keys(FRAMES).map((frames) => [mover, frames])))(
  'moved by %s at %s, it carries a crate and a character',
  async (mover, frames) => {
    const stage = await createRaft();
    const { raft, body, crate, hero, run } = stage;
    let partings = 0;
    body.onContactEnd.add(() => partings++);
    MOVERS[mover](stage);
    run(2.5, FRAMES[frames]);
    const [x, y] = raft.getWorldPosition();
    expect(x).toBeGreaterThan(3);
    // A clip would begin again.
    const lag = mover === 'a clip' ? 0.3 : 0.05;
    if (mover !== 'a clip') run(1, FRAMES[frames]);
    const [endX, endY] = mover === 'a clip' ? [x, y] : [4, 4];
    expectNear([crate.node.x - 1, crate.node.y - 0.6, hero.node.x + 1, hero.node.y - 1], [endX, endY, endX, endY], lag);
    expectNear(crate.node.x - hero.node.x, 2, 0.05);
    expect(partings).toBe(0);
  },
);

test.each([30, 144])('at %d Hz it has the speed and the spin of its node in every step', async (rate) => {
  const { app, raft, body, run } = await createRaft();
  app.on('update', ({ deltaTime }) => raft.setPosition(raft.x + 2 * deltaTime, 0, 0).rotate(0, deltaTime, 0));
  run(0.5, () => 1 / rate);
  app.on('fixedUpdate', () => expectNear([body.getVelocity()[0], body.getAngularVelocity()[1]], [2, 1], 0.01));
  run(0.5, () => 1 / rate);
});

test('one move never takes it beyond its node, and a teleport or a new type ends its way there', async () => {
  const { app, raft, body, run, edge } = await createRaft();
  const moveInUpdate = (x) => {
    app.once('update', () => raft.setPosition(x, 0, 0));
    app.step(1 / 30);
  };
  moveInUpdate(10);
  const path = [];
  const stop = app.on('fixedUpdate', () => path.push(edge()));
  app.step(5 / 60);
  stop();
  expectNear([Math.max(...path), edge()], [10, 10]);

  moveInUpdate(20);
  body.teleport(40, 0, 0);
  run(1 / 60);
  expectNear([edge(), raft.x], [40, 40]);

  moveInUpdate(50);
  body.type = 'fixed';
  run(0.1);
  expectNear(edge(), 50);
});

test('a snapshot holds its way to its node', async () => {
  const { app, replay, raft, run, edge } = await createRaft();
  app.once('update', () => raft.setPosition(1, 0, 0));
  app.step(4 / 60);
  run(1 / 60);
  const bytes = replay.snapshot().toBytes();
  run(1 / 60);
  expectNear(edge(), 0.5);
  const checksum = replay.checksum();
  const other = await createRaft();
  other.replay.restore(Snapshot.fromBytes(bytes));
  other.run(1 / 60);
  expect(other.replay.checksum()).toBe(checksum);
  other.run(0.1);
  expectNear(other.edge(), 1);
});

test.each([30, 144])('at %d Hz a turntable keeps its load where it stands', async (rate) => {
  const { app, raft, crate, hero, run } = await createRaft();
  let time = 0;
  app.on('update', ({ deltaTime }) => {
    time += deltaTime;
    raft.setEuler(0, (Math.PI / 2) * ease(time), 0);
  });
  run(3.2, () => 1 / rate);
  expectNear([crate.node.x, crate.node.z, hero.node.x, hero.node.z], [0, -1, 0, 1], 0.02);
});

test.each([
  ['in update', '10 Hz'],
  ['in update', 'uneven frames'],
  ['between frames', 'uneven frames'],
  ['between frames', 'hitches'],
])('moved %s at %s, nearly as hard as friction allows, it keeps its load', async (when, frames) => {
  const { app, raft, crate } = await createRaft();
  const frameTime = FRAMES[frames] ?? (() => 0.1);
  let time = 0;
  // At 10 Hz the scheduler drops a sixth of the steps, so the same move is that much harder.
  const move = () => raft.setPosition((frames === '10 Hz' ? 5.5 : 7.5) * ease(time), 0, 0);
  if (when === 'in update') app.on('update', move);
  for (let frame = 0; time < 3.6; frame++) {
    time += frameTime(frame);
    if (when === 'between frames') move();
    app.step(frameTime(frame));
  }
  expectNear(crate.node.x - raft.x, 1, 0.03);
});
