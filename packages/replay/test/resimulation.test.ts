import { running } from '@tickwork/core';
import { Recording, Snapshot } from '@tickwork/replay';
import { SceneNode } from '@tickwork/scene';
import { expect, test } from 'vitest';
import { captureLog, STEP, startGame, withCode } from './support/game.js';

/** A ball that two players push. Its `remote` input is what the network is late with. */
async function startMatch(options = {}) {
  const game = await startGame({ solver: 'deterministic', ...options });
  const { app, replay, box } = game;
  const devices = { local: () => Math.floor(replay.step / 4) % 3, remote: () => 0 };
  const ball = box(0, 1);
  const kicks = [];
  replay.addObject('kicks', kicks);
  const local = replay.addInput('local', () => devices.local());
  const remote = replay.addInput('remote', () => devices.remote());
  const kick = replay.addCommand('kick', (force) => kicks.push([replay.step, force]));
  app.on('fixedUpdate', () => ball.applyImpulse(local.value * 0.1, 0, remote.value * 0.2));
  const snapshots = [replay.snapshot()];
  replay.onStep.add((step) => {
    snapshots[step]?.dispose();
    snapshots[step] = replay.snapshot();
  });
  return { ...game, devices, ball, kick, kicks, snapshots };
}

const truth = (step) => (step % 7 < 3 ? 1 : -1);

test.each([1, 5])('a game that is corrected %i steps late, from update, is the game that knew', async (lag) => {
  const knowing = await startMatch();
  knowing.devices.remote = () => truth(knowing.replay.step);
  const expected = knowing.run(30);

  const messages = captureLog();
  const { app, replay, snapshots, run } = await startMatch();
  replay.record();
  app.on('update', () => {
    const from = snapshots[Math.max(0, replay.step - lag)];
    replay.resimulate({ from, inputs: (step) => ({ remote: truth(step) }) });
  });
  expect(run(30)).toBe(expected);
  const bytes = replay.stopRecording().toBytes();

  const viewer = await startMatch();
  viewer.replay.play(Recording.fromBytes(bytes));
  viewer.replay.seek(30);
  expect([viewer.replay.divergence, viewer.replay.checksum(), messages]).toEqual([null, expected, []]);
});

test('commands run again as they were or as given, and live ones wait for a live step', async () => {
  const { replay, devices, kick, kicks, snapshots, run } = await startMatch();
  run(1);
  kick(1);
  run(4);
  kick(3);
  let samples = 0;
  devices.local = () => samples++;
  replay.resimulate({ from: snapshots[0], inputs: (step) => (step === 4 ? { kick: [2] } : null) });
  expect([kicks.flat(), samples]).toEqual([[2, 1, 4, 2], 0]);
  expect(replay.readInputs(4)).toEqual({ local: 1, remote: 0, kick: [2] });
  replay.resimulate({ from: snapshots[1], to: 3 });
  replay.resimulate({ to: 5 });
  run(1);
  expect([kicks.flat(), samples]).toEqual([[2, 1, 4, 2, 6, 3], 1]);
  expect(replay.readInputs(7)).toBe(null);
});

test('a command that a step sends is not sent twice', async () => {
  const { app, replay, kick, kicks, snapshots, run } = await startMatch();
  app.on('fixedUpdate', () => replay.step % 2 === 0 && kick(0));
  run(4);
  replay.resimulate({ from: snapshots[0] });
  run(1);
  expect(kicks.flat()).toEqual([3, 0, 5, 0]);
});

test('nothing but fixed steps runs, and they are told that they run again', async () => {
  const { app, replay, snapshots, run } = await startMatch();
  run(2);
  const seen = [];
  for (const type of ['fixedUpdate', 'update', 'render']) app.on(type, () => seen.push([type, running.resimulating]));
  const before = { ...app.time };
  replay.resimulate({ from: snapshots[1] });
  expect([seen, app.time, running.resimulating]).toEqual([[['fixedUpdate', true]], before, false]);
});

test('a refused resimulation changes nothing', async () => {
  const { app, replay, snapshots, run } = await startMatch({ replayOptions: { inputHistory: 4 } });
  const checksum = run(10);
  const from = snapshots[8];
  expect(() => replay.resimulate({ from: snapshots[5] })).toThrow(/"local" is no longer known for step 6/);
  expect(() => replay.resimulate({ from, inputs: () => ({ jump: 1 }) })).toThrow(withCode('MISSING_INPUT'));
  expect(() => replay.resimulate({ from, inputs: () => ({ kick: 1 }) })).toThrow(/an array/);
  expect(() => replay.resimulate({ from, to: 7 })).toThrow(RangeError);
  expect(() => replay.resimulate(from)).toThrow(withCode('INVALID_ARGUMENT'));
  expect([replay.step, replay.checksum()]).toEqual([10, checksum]);
  app.once('fixedUpdate', () => replay.resimulate({ from }));
  expect(() => run(1)).toThrow(withCode('REENTRANT_STEP'));
});

test('a recording moves its start back for an older snapshot, and refuses one of another history', async () => {
  const { replay, snapshots, run } = await startMatch();
  run(5);
  replay.record();
  run(5);
  const abandoned = replay.snapshot();
  replay.resimulate({ from: snapshots[3], inputs: () => ({ remote: 1 }) });
  expect(() => replay.resimulate({ from: abandoned })).toThrow(withCode('ALREADY_RECORDING'));
  replay.resimulate({ from: Snapshot.fromBytes(snapshots[8].toBytes()) });
  const checksum = run(2);
  const recording = replay.stopRecording();
  replay.play(recording);
  replay.seek(12);
  expect([recording.firstStep, replay.divergence, replay.checksum()]).toEqual([3, null, checksum]);
});

test('steps that are run between frames free memory as they go', async () => {
  const { app, replay, scene } = await startGame();
  let alive = 0;
  let most = 0;
  app.on('fixedUpdate', () => {
    scene
      .add(new SceneNode())
      .removeFromParent()
      .onDisposed.add(() => alive--);
    most = Math.max(most, ++alive);
  });
  replay.resimulate({ to: 100 });
  expect([replay.step, most]).toEqual([100, 1]);
});

test.each([0, 1, 3])('going back %i steps in every frame draws what an unbroken run draws', async (lag) => {
  const draw = async (rollsBack) => {
    const { app, replay, ball, snapshots } = await startMatch({ poseInterpolation: true });
    const drawn = [];
    app.on('update', () => rollsBack && replay.resimulate({ from: snapshots[Math.max(0, replay.step - lag)] }));
    app.on('render', () => drawn.push(app.poses.getDrawnPosition(ball.node)));
    for (let frame = 0; frame < 30; frame++) app.step(STEP / 2.4);
    return drawn;
  };
  const expected = await draw(false);
  expect(new Set(expected.map(String)).size).toBeGreaterThan(25);
  expect(await draw(true)).toEqual(expected);
});
