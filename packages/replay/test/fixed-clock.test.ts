import { AnimatedNode, AnimationClip, AnimationPlayer, stopTweens, tween } from '@tickwork/animation';
import { Snapshot } from '@tickwork/replay';
import { defineService, SceneNode } from '@tickwork/scene';
import { expect, test } from 'vitest';
import { CUBE, startGame, withCode } from './support/game.js';

const FIXED = { clock: 'fixed', duration: 0.25 };
const createClip = (name, height) =>
  new AnimationClip({
    name,
    tracks: [{ node: 'arm', property: 'position', times: [0, 0.3], values: [0, 0, 0, 1, height, 0] }],
    events: [{ name: 'hit', time: 0.1 }],
  });

/** Tweens and clips begin, take over from each other and end, on things that are no state in their own right. */
async function startShow() {
  const game = await startGame({ solver: 'deterministic' });
  const { app, replay, scene, box } = game;
  const { random } = replay;
  const lift = box(0, 1, { type: 'kinematic', collider: CUBE }).node;
  box(0, 2);
  const door = scene.add(new SceneNode({ name: 'door' }));
  const hero = scene.add(new AnimatedNode({ name: 'hero', clips: [createClip('walk', 1), createClip('jump', 3)] }));
  const arm = hero.add(new SceneNode({ name: 'arm' })).setPosition(0, 0, 5);
  const score = { hits: 0, arrivals: 0, glow: 0 };
  const onFinished = () => score.arrivals++;
  replay.addObject('score', score);
  replay.define('onFinished', onFinished);
  replay.define('score', score);
  hero.animation.onEvent.add(() => score.hits++);
  tween(lift, { y: 1.5 }, { ...FIXED, loop: 'ping-pong', easing: 'in-out-sine' });
  const animate = () => Object.assign(hero.animation, { clock: 'fixed' });
  const pick = () => (random.next() < 0.5 ? 'walk' : 'jump');
  const moves = [
    () => tween(door, { x: random.next() }, { ...FIXED, onFinished }),
    () => tween(door, { position: [random.next(), 1, 2] }, { ...FIXED, delay: 0.05, easing: 'out-elastic' }),
    () => tween(score, { glow: random.next() }, { ...FIXED, owner: door }),
    () => stopTweens(door),
    () => animate().play(pick(), { fadeIn: 0.1, loop: random.next() < 0.5 }),
    () => animate().blend(pick(), { weight: 0.5, onFinished, loop: 'ping-pong', repetitions: 2 }),
    () => animate().addLayer({ additive: true }).fadeTo(0.3, 0.2).play(pick()),
    () => animate().removeLayer(hero.animation.layers.at(-1)),
    () => animate().stop(0.1),
  ];
  animate();
  app.on('fixedUpdate', () => random.next() < 0.3 && moves[Math.floor(random.next() * moves.length)]());
  const look = () => [replay.checksum(), { ...score }, ...[lift, door, arm].map((node) => node.getPosition())];
  return { ...game, look };
}

async function runUnbroken(steps) {
  const { replay, run, look } = await startShow();
  const history = [];
  for (let step = 0; step <= steps; step++) {
    history.push({ seen: look(), bytes: step % 15 === 0 && replay.snapshot().toBytes() });
    run(1);
  }
  return history;
}

test('tweens and clips go back and forth with snapshots as if nothing had happened', async () => {
  const history = await runUnbroken(120);
  expect(history[120].seen[1].hits).toBeGreaterThan(2);
  const { replay, run, look } = await startShow();
  const snapshots = [replay.snapshot()];
  for (let step = 1; step <= 120; step++) {
    run(1);
    snapshots.push(replay.snapshot());
    const earlier = Math.max(0, step - ((step * 7) % 23));
    replay.restore(snapshots[earlier]);
    expect(look()).toEqual(history[earlier].seen);
    if (step % 2 === 0) replay.resimulate({ to: step });
    else replay.restore(snapshots[step]);
    expect(look()).toEqual(history[step].seen);
  }
});

test('they pass through bytes to a game that has only been set up', async () => {
  const history = await runUnbroken(120);
  for (const step of [15, 45, 60, 90]) {
    const { replay, run, look } = await startShow();
    replay.restore(Snapshot.fromBytes(history[step].bytes));
    expect(look()).toEqual(history[step].seen);
    run(120 - step);
    expect(look()).toEqual(history[120].seen);
  }
});

test('what began after a snapshot stops, and what has ended since comes back as itself', async () => {
  const { replay, scene, run } = await startGame();
  const node = scene.add(new SceneNode({ name: 'arm' }));
  const player = new AnimationPlayer(node, { clips: [createClip('walk', 1)], clock: 'fixed' });
  const older = [tween(node, { scale: 2 }, FIXED), player.play('walk', { loop: false })];
  const snapshot = replay.snapshot();
  run(30);
  const newer = [tween(node, { rotation: [0, 1, 0, 0] }, FIXED), player.play('walk')];
  run(3);
  expect(older.map(({ playing }) => playing)).toEqual([false, false]);
  replay.restore(snapshot);
  expect([...older, ...newer].map(({ playing }) => playing)).toEqual([true, true, false, false]);
  expect([player.current === older[1], node.getRotation(), node.getScale()]).toEqual([true, [0, 0, 0, 1], [1, 1, 1]]);
  run(30);
  expect(await Promise.all([...older, ...newer].map(({ finished }) => finished))).toEqual([true, true, false, false]);
});

test('a callback that another process could not find is refused', async () => {
  const { replay, scene, run } = await startGame();
  const door = scene.add(new SceneNode({ name: 'door' }));
  run(1);
  tween(door, { x: 1 }, { ...FIXED, onFinished: () => {} });
  expect(() => replay.snapshot().toBytes()).toThrow(withCode('UNFINDABLE_OBJECT'));
});

test('a service of the game is in snapshots and checksums, also one that is made later', async () => {
  class Tide {
    level = 0;
    state = { save: () => this.level, load: (level) => (this.level = level ?? 0) };
    fixedUpdate() {
      this.level++;
    }
  }
  const TIDE = defineService('tide', () => new Tide());
  const { app, replay, scene, run } = await startGame();
  const before = replay.snapshot();
  app.once('update', () => TIDE.of(scene));
  const checksum = run(4);
  const bytes = replay.snapshot().toBytes();
  replay.restore(before);
  expect([TIDE.of(scene).level, replay.checksum() === checksum]).toEqual([0, false]);

  const other = await startGame();
  other.replay.restore(Snapshot.fromBytes(bytes));
  expect([TIDE.find(other.scene).level, other.replay.checksum()]).toEqual([3, checksum]);
});

/** Spawned and pooled nodes that come with animations of their own, and leave in the middle of them. */
async function startSwarm() {
  const game = await startGame();
  const { app, replay, scene } = game;
  const clip = createClip('walk', 1);
  const build = (height) => {
    const node = new SceneNode();
    node.add(new SceneNode({ name: 'arm' }));
    new AnimationPlayer(node, { clips: [clip], clock: 'fixed' }).play('walk');
    tween(node, { y: height }, { ...FIXED, loop: true });
    return node;
  };
  scene.keep(clip);
  const spawn = replay.createSpawner('bee', build);
  const pool = replay.createPool('wasps', () => build(2));
  const [bees, wasps] = [[], []];
  replay.addObject('swarm', { bees, wasps });
  app.on('fixedUpdate', ({ simulationStep }) => {
    if (simulationStep % 3 === 0) bees.push(scene.add(spawn(replay.random.next())));
    if (simulationStep % 4 === 0) wasps.push(scene.add(pool.acquire()));
    if (bees.length > 2) bees.shift().removeFromParent();
    if (simulationStep % 11 === 0) for (const wasp of wasps.splice(0)) pool.release(wasp);
  });
  const look = () => [replay.checksum(), ...[...bees, ...wasps].map((node) => node.firstChild.getWorldPosition())];
  return { ...game, look };
}

test('animations of spawned and pooled nodes survive rollbacks, bytes and another frame rate', async () => {
  const unbroken = await startSwarm();
  unbroken.run(23);
  const bytes = unbroken.replay.snapshot().toBytes();
  unbroken.run(25);
  const expected = unbroken.look();

  const loaded = await startSwarm();
  loaded.replay.restore(Snapshot.fromBytes(bytes));
  for (let frame = 0; frame < 5; frame++) loaded.app.step(5 / 60);
  expect(loaded.look()).toEqual(expected);

  const { replay, run, look } = await startSwarm();
  for (let round = 0; round < 8; round++) {
    const from = replay.snapshot();
    run(6);
    replay.resimulate({ from });
    from.dispose();
  }
  expect(look()).toEqual(expected);
});
