import { bytesAllocatedPerCall } from '@tickwork/checks/allocation';
import { PluginHost, PRIORITY_INPUT, SCHEDULER, Scheduler, SYSTEMS, SystemRegistry } from '@tickwork/core';
import { REPLAY, RecordedInputs, Recording, Replay, Snapshot } from '@tickwork/replay';
import { describe, expect, test } from 'vitest';
import { captureLog, STEP, startGame, withCode } from './support/game.js';

/** A puck that a stick pushes, and a command that drops boxes. */
async function startPuck(options = {}) {
  const game = await startGame({ solver: 'deterministic', ...options });
  const { app, replay, box } = game;
  const device = { x: 0 };
  const score = { drops: 0 };
  const puck = box(0, 0.5);
  const stick = replay.addInput('stick', () => device);
  const spawn = replay.createSpawner('box', (x) => box(x, 3).node);
  const drop = replay.addCommand('drop', ({ x }) => spawn(x + replay.random.next()) && score.drops++);
  replay.addObject('score', score);
  app.systems.add({ fixedUpdate: () => puck.applyForce(stick.value.x, 0, 0) });
  return { ...game, device, score, puck, drop };
}

/** Records 100 steps at 144 Hz, after `lead` steps. Returns the checksums by step too. */
async function recordPuck(lead = 0, options = {}) {
  const game = await startPuck(options);
  const { app, replay, device, drop } = game;
  drop({ x: 5 });
  game.run(lead);
  const checksums = { [lead]: replay.checksum() };
  const unsubscribe = replay.onStep.add((step) => {
    checksums[step] = replay.checksum();
  });
  replay.record();
  for (let frame = 0; frame < 240; frame++) {
    device.x = frame < 100 ? 20 : -15;
    if (frame % 50 === 7) drop({ x: frame / 50 });
    app.step(1 / 144);
  }
  unsubscribe();
  return { ...game, checksums, recording: replay.stopRecording() };
}

describe('playback', () => {
  test.each([0, 30])(
    'of a file begun at step %d reaches the same checksum at another frame rate, whatever the live inputs',
    async (lead) => {
      const messages = captureLog();
      const { recording: original, checksums } = await recordPuck(lead);
      const recording = Recording.fromBytes(original.toBytes().buffer);
      expect([recording.firstStep, recording.lastStep, recording.checksum]).toEqual([
        lead,
        lead + 100,
        checksums[lead + 100],
      ]);
      expect(recording.versions).toEqual({ physics: 'rapier3d-deterministic 0.21.0' });

      const { app, replay, device, drop, score, run } = await startPuck({ replayOptions: { seed: 99 } });
      const ends = [];
      replay.onEnd.add(() => ends.push(replay.checksum()));
      replay.play(recording);
      device.x = 1000;
      while (replay.playing) {
        drop({ x: 0 });
        app.step(2 * STEP);
      }
      expect([ends, replay.divergence, score.drops, messages]).toEqual([[recording.checksum], null, 6, []]);
      drop({ x: 0 });
      run(1);
      expect(score.drops).toBe(7);
    },
  );

  test('seeks to any step, either way, while paused, and runs few steps to do so', async () => {
    const { app, replay, recording, checksums, run } = await recordPuck(0, { replayOptions: { keyframeInterval: 2 } });
    replay.play(recording);
    app.pause();
    const seen = [];
    app.on('fixedUpdate', () => seen.push(replay.seeking));
    for (const step of [100, 0, 57, 58, 13, 99, 13, 100]) {
      replay.seek(step);
      app.step(STEP);
      expect([replay.step, replay.checksum()]).toEqual([step, checksums[step]]);
    }
    expect([seen.length < 130, seen.every(Boolean), replay.seeking]).toEqual([true, true, false]);
    app.resume();
    run(5);
    replay.seek(90);
    expect([run(4), replay.playing, replay.divergence]).toEqual([checksums[94], true, null]);
    expect(() => replay.seek(101)).toThrow(RangeError);
    replay.stopPlaying();
    expect(() => replay.seek(0)).toThrow(withCode('NOT_PLAYING'));
  });

  test.each([
    ['physics', ({ puck }) => puck.applyImpulse(1e-4, 0, 0)],
    ['random', ({ replay }) => replay.random.next()],
    ['score', ({ score }) => score.drops++],
    ['steps', ({ replay }) => replay.steps.after(9, () => {})],
  ])('names the first step at which "%s" differs, once', async (part, meddle) => {
    const game = await recordPuck();
    const { app, replay, recording } = game;
    const divergences = [];
    replay.onDivergence.add((divergence) => divergences.push(divergence));
    app.on('fixedUpdate', ({ simulationStep }) => simulationStep === 41 && meddle(game));
    replay.play(recording);
    replay.seek(100);
    expect(divergences).toEqual([{ step: 41, part, parts: [part] }]);
  });

  test('logs a divergence that nobody listens for', async () => {
    const messages = captureLog();
    const { replay, recording, score, run } = await recordPuck();
    replay.play(recording);
    score.drops = 50;
    run(2);
    expect(messages).toEqual([expect.stringMatching(/step 1, in "score"/)]);
  });

  test('works when both games finish their set-up after the first step', async () => {
    async function setUpLate(frames) {
      const game = await startGame({ solver: 'deterministic' });
      game.run(frames);
      game.box(0, 5);
      return game;
    }
    const [recorder, player] = [await setUpLate(3), await setUpLate(8)];
    recorder.replay.record();
    const checksum = recorder.run(20);
    player.replay.play(Recording.fromBytes(recorder.replay.stopRecording().toBytes()));
    expect([player.run(20), player.replay.divergence]).toEqual([checksum, null]);
  });

  test('refuses what is out of turn', async () => {
    expect(() => new Replay().record()).toThrow(withCode('NOT_INSTALLED'));
    const { app, replay } = await startGame();
    const input = replay.addInput('key', () => 1);
    expect(() => replay.addInput('node', () => app.scene)).toThrow(withCode('INVALID_STATE'));
    expect(() => replay.stopRecording()).toThrow(withCode('NOT_RECORDING'));
    replay.record();
    expect(() => replay.restore(replay.snapshot())).toThrow(withCode('ALREADY_RECORDING'));
    app.step(STEP);
    const recording = replay.stopRecording();
    input.dispose();
    expect(() => replay.play(recording)).toThrow(withCode('MISSING_INPUT'));
    app.dispose();
    expect(() => replay.play(recording)).toThrow(withCode('DISPOSED'));
    expect(Recording.fromBytes(recording.toBytes()).lastStep).toBe(1);
  });
});

describe('plugins', () => {
  test('are recorded through the capability, with no code in the game', async () => {
    const createKeys = (held) => ({
      name: 'keys',
      dependencies: [{ name: 'replay', optional: true }],
      seen: [],
      install(context) {
        const input = context.require(REPLAY).addInput('keys', () => held);
        context.addSystem({ order: PRIORITY_INPUT, fixedUpdate: () => this.seen.push(input.value[0]) });
      },
    });
    const held = new Uint8Array(1);
    const [pressed, untouched] = [createKeys(held), createKeys(new Uint8Array(1))];
    const recorder = await startGame({ plugins: [pressed] });
    recorder.replay.record();
    for (const value of [0, 1, 1, 1, 0]) recorder.run(held.fill(value).length);
    const recording = Recording.fromBytes(recorder.replay.stopRecording().toBytes());
    expect(recording.inputs.tracks.get('keys').steps).toEqual([1, 2, 5]);

    const player = await startGame({ plugins: [untouched] });
    player.replay.play(recording);
    player.run(5);
    expect([pressed.seen, untouched.seen]).toEqual([
      [0, 1, 1, 1, 0],
      [0, 1, 1, 1, 0],
    ]);
  });

  test('it works in a bare host, where a steady step allocates nothing', async () => {
    const [scheduler, systems, replay] = [new Scheduler(), new SystemRegistry(), new Replay()];
    const host = new PluginHost([replay]);
    host.provide(SCHEDULER, scheduler);
    host.provide(SYSTEMS, systems);
    await host.install();
    const held = { buttons: new Uint8Array(4), pointer: 3 };
    replay.addInput('held', () => held);
    replay.addCommand('idle', () => {});
    const runs = new Int32Array(1);
    replay.steps.start({ fixedUpdate: () => void runs[0]++ });
    const step = () => {
      scheduler.time.simulationStep++;
      systems.run('fixedUpdate', scheduler.time);
    };
    expect([bytesAllocatedPerCall(step), runs[0] > 0]).toEqual([0, true]);
  });
});

describe('a recording warns, once each,', () => {
  test('of a fixed-step system that joins or leaves, but not of others or of a teardown', async () => {
    const messages = captureLog();
    const plugin = {
      name: 'late',
      dependencies: ['replay'],
      install: (context) => context.addSystem({ fixedUpdate() {} }),
    };
    const { app, replay, scene, run } = await startGame({ plugins: [plugin] });
    replay.record();
    app.systems.add({ name: 'hud', update() {} });
    const enemy = scene.systems.add({ name: 'enemy', fixedUpdate() {} });
    run(2);
    scene.systems.remove(enemy);
    run(2);
    app.dispose();
    expect(messages).toEqual([expect.stringMatching(/"enemy".*replay\.steps\.start/)]);
  });

  test('of state that changes outside a fixed step', async () => {
    const messages = captureLog();
    const { app, replay, puck, run } = await startPuck();
    replay.record();
    app.on('update', () => puck.applyImpulse(1, 0, 0));
    run(5);
    expect(messages).toEqual([expect.stringMatching(/"physics" changed outside a fixed step/)]);
  });
});

describe('files', () => {
  test('a change to any byte, or a cut anywhere, is refused, and past the inputs these stay readable', async () => {
    const { replay, run } = await startGame();
    replay.addInput('clock', () => replay.step);
    replay.record();
    run(3);
    const bytes = replay.stopRecording().toBytes();
    const inputsEnd = 20 + new DataView(bytes.buffer).getUint32(12, true);
    for (let at = 0; at < bytes.length; at++) {
      const code = at < 4 ? 'NOT_A_REPLAY_FILE' : at < 8 ? 'UNSUPPORTED_FORMAT' : 'DAMAGED_FILE';
      const [changed, cut] = [bytes.with(at, bytes[at] ^ 0x10), bytes.slice(0, at)];
      expect(() => Recording.fromBytes(changed)).toThrow(withCode(code));
      expect(() => Recording.fromBytes(cut)).toThrow(withCode(at < 8 ? 'NOT_A_REPLAY_FILE' : code));
      if (at >= inputsEnd)
        for (const damaged of [changed, cut]) expect(RecordedInputs.fromBytes(damaged).get('clock', 2)).toBe(2);
    }
  });

  test('an HTML page, or a file of the other kind, is named as such', async () => {
    const { replay } = await startGame();
    expect(() => Recording.fromBytes(new TextEncoder().encode('<!doctype html>'))).toThrow(/got HTML/);
    expect(() => Recording.fromBytes(replay.snapshot().toBytes())).toThrow(/"TWSN"/);
    expect(() => Snapshot.fromBytes('file.bin')).toThrow(withCode('INVALID_ARGUMENT'));
  });

  test('a file loads at each limit, and is refused by name just over it', async () => {
    const bytes = (await recordPuck()).recording.toBytes();
    const { firstStep, lastStep, start } = Recording.fromBytes(bytes);
    const snapshot = start.toBytes();
    const jsonBytes = new DataView(snapshot.buffer).getUint32(20, true);
    const nodes = JSON.parse(new TextDecoder().decode(snapshot.subarray(24, 24 + jsonBytes))).value.references.length;
    for (const [type, file, needs] of [
      [Recording, bytes, { fileBytes: bytes.length, steps: lastStep - firstStep, nodes }],
      [RecordedInputs, bytes, { fileBytes: bytes.length, steps: lastStep - firstStep }],
      [Snapshot, snapshot, { fileBytes: snapshot.length, jsonBytes, nodes }],
    ]) {
      expect(type.fromBytes(file, { limits: needs })).toBeInstanceOf(type);
      for (const [name, amount] of Object.entries(needs)) {
        const read = () => type.fromBytes(file, { limits: { [name]: amount - 1 } });
        expect(read).toThrow(withCode('LIMIT_EXCEEDED'));
        expect(read).toThrow(`needs ${amount}, but limits.${name} is ${amount - 1}`);
      }
    }
    expect(Recording.fromBytes(bytes, { limits: { steps: Infinity, nodes: undefined } }).lastStep).toBe(lastStep);
    expect(() => Recording.fromBytes(bytes, { limits: { step: 5 } })).toThrow(/"step". Pass one of fileBytes/);
    expect(() => Recording.fromBytes(bytes, { limits: { steps: Number.NaN } })).toThrow(RangeError);
  });

  test('a recording from another solver is refused, but its inputs play alone', async () => {
    const recording = Recording.fromBytes((await recordPuck()).recording.toBytes());
    const { replay, score } = await startPuck({ solver: 'simd' });
    expect(() => replay.play(recording)).toThrow(withCode('VERSION_MISMATCH'));
    replay.play(recording.inputs);
    replay.seek(100);
    expect([score.drops, replay.divergence, recording.inputs.get('stick', 100)]).toEqual([6, null, { x: -15 }]);
  });
});
