// A kinematic body carries its load however its node is moved, at any frame rate.
import { AnimationClip, AnimationPlayer, animationPlugin, tween } from '@tickwork/animation';
import { Application } from '@tickwork/app';
import { PhysicsWorld } from '@tickwork/physics';
import { PhysicsWorld2D } from '@tickwork/physics-2d';
import { Replay, Snapshot } from '@tickwork/replay';
import { SceneNode } from '@tickwork/scene';
import { expect, onTestFinished, test } from 'vitest';
import { expectNear } from '../../physics/test/support/stage.js';

async function createRaft(options = {}) {
  const replay = new Replay();
  const app = new Application({ physics: () => new PhysicsWorld(), plugins: [animationPlugin(), replay], ...options });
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
const SLOW_FRAMES = {
  '10 Hz': () => 0.1,
  '5 Hz': () => 0.2,
  'long hitches': (frame) => (frame % 40 === 39 ? 0.4 : 1 / 60),
};
const ALL_FRAMES = { ...FRAMES, ...SLOW_FRAMES };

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
  'code after the step': onClock('fixedUpdate', 'fixedDeltaTime', ({ raft }, far) => raft.setPosition(far, far, 0)),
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
  ['in update', '5 Hz'],
  ['in update', 'long hitches'],
  ['between frames', '10 Hz'],
  ['in update', 'uneven frames'],
  ['between frames', 'uneven frames'],
  ['between frames', 'hitches'],
])('moved %s at %s, nearly as hard as friction allows, it keeps its load', async (when, frames) => {
  const { app, raft, crate } = await createRaft();
  const frameTime = ALL_FRAMES[frames];
  let time = 0;
  const move = () => raft.setPosition(7.5 * ease(time), 0, 0);
  if (when === 'in update') app.on('update', move);
  for (let frame = 0; time < 3.6; frame++) {
    time += frameTime(frame);
    if (when === 'between frames') move();
    app.step(frameTime(frame));
  }
  for (let frame = 0; frame < 10; frame++) app.step(frameTime(frame));
  expectNear(crate.node.x - raft.x, 1, 0.02);
});

/** Moves the raft at 3 m/s along an axis, from a standstill to a dead stop. */
function shove({ app, raft }, axis, seconds) {
  let time = 0;
  app.on('update', ({ deltaTime }) => {
    time += deltaTime;
    raft[axis] = 3 * Math.min(time, seconds);
  });
}

test.each([
  ['5 Hz', 2],
  ['10 Hz', 2],
  ['uneven frames', 3],
])('at %s a load slides as far for a dead stop as for a sudden start', async (frames, seconds) => {
  const stage = await createRaft();
  stage.hero.dispose();
  shove(stage, 'x', seconds);
  stage.run(seconds + 4, ALL_FRAMES[frames]);
  expectNear(stage.crate.node.x - stage.raft.x, 1, 0.05);
});

test.each(['10 Hz', 'hitches'])('at %s a lift that stops dead tosses its load v² / 2g high', async (frames) => {
  const stage = await createRaft();
  stage.hero.dispose();
  shove(stage, 'y', 2);
  let top = 0;
  stage.app.on('fixedUpdate', () => {
    top = Math.max(top, stage.crate.node.y);
  });
  stage.run(3.5, ALL_FRAMES[frames]);
  expectNear(top - 6.6, 9 / (2 * 9.81), 0.05);
});

const BLENDED = { poseInterpolation: true };

/** Where a node is drawn as seen from another. */
function drawnFrom({ poses }, origin, node) {
  const [from, to] = [origin, node].map((each) => poses.getDrawnPosition(each));
  return to.map((value, axis) => value - from[axis]);
}

test.each([
  ...Object.keys(ALL_FRAMES).map((frames) => ['its parent in update', frames]),
  ['a clip', '24 Hz'],
  ['code after the step', '144 Hz'],
  ['both update and fixedUpdate', '144 Hz'],
])('moved by %s at %s, its loads are drawn in their places on it in every frame', async (mover, frames) => {
  const stage = await createRaft(BLENDED);
  const { app, raft, crate, hero, run } = stage;
  app.poses.track(stage.river);
  const top = app.scene.add(new SceneNode()).setPosition(1, 1.2, 0);
  app.physics.addBody(top, { collider: { type: 'box', width: 0.8, height: 0.2, depth: 0.8 } });
  run(0.2);
  const places = () => [crate.node, top, hero.node].flatMap((node) => drawnFrom(app, raft, node));
  const before = places();
  MOVERS[mover](stage);
  app.on('render', () => expectNear(places(), before, 0.015));
  run(mover === 'a clip' ? 2.5 : 4, ALL_FRAMES[frames]);
  expect(raft.getWorldPosition()[0]).toBeGreaterThan(3);
});

test('on a turntable a load is drawn turned with it, also under a turned and scaled parent', async () => {
  const { app, raft, crate, run } = await createRaft(BLENDED);
  app.scene.add(new SceneNode()).setEuler(0.4, 1, 0).setScale(2).attach(crate.node);
  run(0.1);
  let time = 0;
  app.on('update', ({ deltaTime }) => {
    time += deltaTime;
    raft.setEuler(0, 2 * ease(time), 0);
  });
  app.on('render', () => {
    const angle = 2 * ease(time);
    expectNear(app.poses.getDrawnPosition(crate.node), [Math.cos(angle), 0.6, -Math.sin(angle)], 0.015);
    expectNear(app.poses.getDrawnRotation(crate.node), raft.getRotation(), 0.005);
  });
  run(3.2, () => 1 / 30);
});

test('a character is drawn without a jump as it walks off, and at last where it is', async () => {
  const { app, raft, crate, hero, run } = await createRaft(BLENDED);
  crate.dispose();
  app.on('update', ({ deltaTime }) => raft.setPosition(raft.x + 4 * deltaTime, 0, 0));
  run(0.5, () => 1 / 30);
  hero.walk(0, 5);
  let last = app.poses.getDrawnPosition(hero.node)[0];
  for (let frame = 0; frame < 45; frame++) {
    app.step(1 / 30);
    const [x] = app.poses.getDrawnPosition(hero.node);
    expectNear(x - last, 4 / 30, 0.03);
    last = x;
  }
  expect(hero.grounded).toBe(false);
  expectNear(last, hero.node.x - 4 / 60, 0.001);
});

test('a load that a wall holds back, or that a leap leaves behind, is drawn where it is', async () => {
  const { app, raft, crate, run } = await createRaft(BLENDED);
  const wall = app.scene.add(new SceneNode()).setPosition(2, 0.7, 0);
  app.physics.addBody(wall, { type: 'fixed', collider: { type: 'box', width: 1, height: 1, depth: 1 } });
  run(0.1);
  const stop = app.on('update', ({ deltaTime }) => raft.setPosition(raft.x + deltaTime, 0, 0));
  const check = () => expectNear(app.poses.getDrawnPosition(crate.node)[0], crate.node.x, 0.001);
  run(0.5, () => 1 / 30);
  check();
  stop();
  wall.removeFromParent();
  run(1);
  app.once('update', () => raft.setPosition(-50, 0, 0));
  app.step(1 / 30);
  check();
});

test('in pixels, a lift draws a crate and what hangs from it in their places', async () => {
  const physics = () => new PhysicsWorld2D({ space: 'screen', unitsPerMeter: 32 });
  const app = new Application({ physics, ...BLENDED });
  onTestFinished(() => app.disposeAll());
  await app.initialize();
  app.start();
  const [lift, crate, weight] = [0, -32, 90].map((y) =>
    app.physics.addBody(app.scene.add(new SceneNode()).setPosition(0, y, 2), {
      type: y ? 'dynamic' : 'kinematic',
      collider: { type: 'box', width: 64, height: 32 },
    }),
  );
  app.physics.addJoint(weight, lift, { type: 'revolute', anchor: [0, 20] });
  app.step(5 / 60);
  let time = 0;
  app.on('update', ({ deltaTime }) => {
    time += deltaTime;
    lift.node.y = -200 * ease(time);
  });
  while (time < 4) {
    app.step(1 / 20);
    expectNear(
      [crate, weight].flatMap(({ node }) => drawnFrom(app, lift.node, node)),
      [0, -32, 0, 0, 90, 0],
      0.3,
    );
  }
});
