import { Application } from '@tickwork/app';
import { setLogSink } from '@tickwork/core';
import { Levels } from '@tickwork/levels';
import { PhysicsWorld } from '@tickwork/physics';
import { Recording, Replay } from '@tickwork/replay';
import { SceneNode } from '@tickwork/scene';
import { expect, onTestFinished, test } from 'vitest';

const STEP = 1 / 60;
const withCode = (code) => expect.objectContaining({ code });

/** Each level asks for the next after ten steps, and takes `loadingTurns` promise jobs to build. */
async function startGame(loadingTurns) {
  const replay = new Replay({ keyframeInterval: 4 });
  const build = (next, count) => async (level) => {
    for (let turn = 0; turn < loadingTurns; turn++) await null;
    const collider = { type: 'sphere', radius: 0.5 };
    const bodies = Array.from({ length: count }, (_, x) =>
      app.physics.addBody(level.add(new SceneNode()).setPosition(x * 0.9, 0, 0), { collider }),
    );
    const state = { steps: 0 };
    level.onEnter.add(() => level.scope.track(replay.addObject(level.name, state)));
    level.addSystem({
      fixedUpdate() {
        bodies[state.steps % count].applyImpulse(replay.random.next(), 0, 0);
        if (++state.steps >= 10 && next) levels.open(next);
      },
    });
  };
  const levels = new Levels({ docks: build('caves', 2), caves: build('peak', 3), peak: build(null, 4) });
  const app = new Application({ physics: () => new PhysicsWorld(), plugins: [levels, replay] });
  onTestFinished(() => app.disposeAll());
  await app.initialize();
  await levels.open('docks');
  app.start();
  const runTo = async (step, stepsInFrame = 1) => {
    while (replay.step < step) {
      app.step(STEP * Math.min(stepsInFrame, step - replay.step));
      for (let turn = 0; turn < 3; turn++) await null;
    }
  };
  return { app, replay, levels, runTo };
}

async function record() {
  const messages = [];
  const previous = setLogSink((_, message) => messages.push(message));
  onTestFinished(() => setLogSink(previous));
  const game = await startGame(12);
  const checksums = [];
  game.replay.onStep.add((step) => (checksums[step] = game.replay.checksum()));
  game.replay.record();
  await game.runTo(50);
  expect(game.levels.current.name).toBe('peak');
  return { ...game, recording: game.replay.stopRecording(), checksums: [...checksums], messages };
}

test.each([0, 60])('a recording spans swaps, and plays where levels take %i turns to load', async (turns) => {
  const { recording, checksums, messages } = await record();
  const { replay, levels, runTo } = await startGame(turns);
  replay.play(Recording.fromBytes(recording.toBytes()));
  await runTo(50, 3);
  expect([replay.divergence, replay.checksum(), levels.current.name, messages]).toEqual([
    null,
    checksums[50],
    'peak',
    [],
  ]);
});

test('seekAsync crosses swaps both ways, and seek refuses to', async () => {
  const { recording, checksums, replay, levels, messages } = await record();
  await levels.open('docks');
  replay.play(recording);
  expect(() => replay.seek(50)).toThrow(withCode('NEEDS_LOADING'));
  for (const [step, name] of [
    [50, 'peak'],
    [47, 'peak'],
    [5, 'docks'],
    [22, 'caves'],
  ]) {
    expect(await replay.seekAsync(step)).toBe(true);
    expect([replay.checksum(), levels.current.name]).toEqual([checksums[step], name]);
  }
  expect([replay.divergence, messages]).toEqual([null, []]);
});

test('stopping a playback lets the swap that it held back take place', async () => {
  const { recording } = await record();
  const { app, replay, levels, runTo } = await startGame(0);
  replay.play(Recording.fromBytes(recording.toBytes()));
  await runTo(12);
  await new Promise((resolve) => setTimeout(resolve));
  expect([levels.current.name, levels.opening]).toEqual(['docks', 'caves']);
  replay.stopPlaying();
  await levels.open('caves');
  expect([levels.current.name, app.scheduler.waiting]).toEqual(['caves', false]);
});

test('a recording cannot be taken back across a swap', async () => {
  const { replay, runTo } = await startGame(0);
  replay.record();
  const from = replay.snapshot();
  await runTo(18);
  expect(() => replay.resimulate({ from })).toThrow(withCode('ALREADY_RECORDING'));
});
