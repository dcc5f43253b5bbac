import { Application } from '@tickwork/app';
import { bytesAllocatedPerCall } from '@tickwork/checks/allocation';
import { Input, TouchControls } from '@tickwork/input';
import { Recording, Replay } from '@tickwork/replay';
import { expect, test } from 'vitest';
import { ACTIONS, STEP, startGame, story, tap } from './support.js';

const withCode = (code) => expect.objectContaining({ code });

test('a press and release between two steps is seen by exactly one, in frames of 0 and 3 steps', async () => {
  const { app, input, steps, frames } = await startGame();
  tap(input, 'Space');
  app.step(STEP / 4);
  app.step(STEP / 4);
  app.step(STEP * 3);
  expect(story(steps, 'jump')).toBe('P R .');
  expect(story(frames, 'jump')).toBe('P R .');
});

test('two taps between steps take a step each, and a held button is pressed once', async () => {
  const { input, steps, run } = await startGame();
  tap(input, 'Space');
  input.setControl('Space', 1);
  input.setControl('Space', 1);
  run(3);
  input.setControl('Space', 0);
  run(2);
  expect(story(steps, 'jump')).toBe('P RP D R .');
});

test.each([
  ['a pause', (app) => app.pause(), (app) => app.resume()],
  ['a time scale of 0', (app) => (app.scheduler.timeScale = 0), (app) => (app.scheduler.timeScale = 1)],
])('during %s frames hear presses, and the steps afterwards hear none of them', async (_, stop, go) => {
  const { app, input, steps, frames, run } = await startGame();
  tap(input, 'Space');
  stop(app);
  tap(input, 'Escape');
  input.setControl('MouseMoveX', 50);
  input.setControl('KeyD', 1);
  run();
  expect(frames[0].pause.pressed).toBe(true);
  // This click closes the menu in its own handler, and is still held afterwards.
  input.setControl('MouseLeft', 1);
  go(app);
  run(2);
  input.setControl('MouseLeft', 0);
  tap(input, 'MouseLeft');
  run();
  expect(['fire', 'jump', 'pause'].map((name) => story(steps, name))).toEqual(['. . P', '. . .', '. . .']);
  expect(steps[0]).toMatchObject({ look: { x: 0 }, move: { x: 1 } });
});

test('a button that is let go during a pause is released once on resuming', async () => {
  const { app, input, steps, run } = await startGame();
  input.press('jump');
  run();
  app.pause();
  input.release('jump');
  run(3);
  app.resume();
  run(2);
  expect(story(steps, 'jump')).toBe('P R .');
});

test('diagonals have length 1, two bindings are no faster than one, and a tap moves for a step', async () => {
  const { input, run } = await startGame();
  const diagonal = { x: expect.closeTo(-Math.SQRT1_2, 12), y: expect.closeTo(Math.SQRT1_2, 12) };
  for (const [keys, expected] of [
    [['KeyW', 'KeyA'], diagonal],
    [['KeyW', 'ArrowLeft'], diagonal],
    [['KeyW', 'ArrowUp'], { x: 0, y: 1 }],
    [['KeyW', 'ArrowDown'], { x: 0, y: 0 }],
  ]) {
    for (const key of keys) input.setControl(key, 1);
    expect(run().move).toEqual(expected);
    for (const key of keys) input.setControl(key, 0);
  }
  tap(input, 'KeyQ');
  expect([run().lean.value, run().lean.value]).toEqual([-1, 0]);
});

test.each([30, 60, 144])(
  'at %i Hz, steps and frames each get all the motion, and a stick turns by the second',
  async (rate) => {
    const { app, input, steps, frames } = await startGame();
    input.setControl('GamepadRightStickY', 1);
    for (let frame = 0; frame < rate; frame++) {
      input.setControl('MouseMoveX', 720 / rate);
      app.step(1 / rate);
    }
    for (const readings of [steps, frames]) {
      const total = (part) => readings.reduce((sum, { look }) => sum + look[part], 0);
      expect([total('x'), total('y')]).toEqual([expect.closeTo(720, 9), expect.closeTo(-60, 9)]);
    }
  },
);

test('fingers press, drag and pinch, and the pointer is the first of them', async () => {
  const { input, run } = await startGame();
  const touch = (type, id, x, y) => input.sendPointer({ type, id, x, y, device: 'touch' });
  touch('down', 1, 50, 50);
  touch('move', 1, 50, 40);
  expect(run()).toMatchObject({ fire: { pressed: true }, look: { x: 0, y: 10 }, target: { x: -0.5, y: 0.6 } });
  touch('down', 2, 100, 40);
  touch('move', 2, 130, 40);
  touch('up', 1, 50, 40);
  expect(run()).toMatchObject({ fire: { pressed: true }, zoom: { value: 30 }, look: { x: 15 } });
  expect(input.pointer).toMatchObject({ x: 130, y: 40, inside: true });
  touch('cancel', 2, 130, 40);
  expect(run().fire.released).toBe(true);
  expect(input.device).toBe('touch');
});

test('bindings survive JSON, and rebinding a held button releases it', async () => {
  const { input, steps, run } = await startGame();
  const saved = JSON.stringify(input.bindings);
  expect(JSON.parse(saved)).toEqual(ACTIONS);
  input.setControl('Space', 1);
  run();
  input.rebind({ buttons: { jump: ['KeyJ'] } });
  run();
  input.setControl('Space', 0);
  tap(input, 'Space');
  run();
  tap(input, 'KeyJ');
  run(2);
  input.rebind(JSON.parse(saved));
  tap(input, 'Space');
  run();
  expect(story(steps, 'jump')).toBe('P R . P R P');
});

test('nextControl takes one press from the actions, and gives null when it is called off', async () => {
  const { app, input, run } = await startGame();
  const next = input.nextControl();
  input.setControl('KeyD', 1);
  expect([await next, run().move.x]).toEqual(['KeyD', 0]);
  input.setControl('KeyD', 0);
  input.setControl('KeyD', 1);
  expect(run().move.x).toBe(1);
  expect(await input.nextControl({ signal: AbortSignal.abort() })).toBeNull();
  const abandoned = [input.nextControl(), input.nextControl()];
  app.dispose();
  expect(await Promise.all(abandoned)).toEqual([null, null]);
});

test('bad names and numbers are refused, and a refused rebinding changes nothing', async () => {
  const { input } = await startGame();
  for (const map of [
    { buttons: { jump: ['space'] } },
    { buttons: { jump: ['WheelY'] } },
    { axes: { lean: [{ negative: 'KeyQ' }] } },
    { vectors: { move: ['Key'] } },
    { vectors: { move: [null] } },
  ]) {
    expect(() => new Input(map)).toThrow(withCode('UNKNOWN_CONTROL'));
    expect(() => input.rebind({ ...map, buttons: { fire: [], ...map.buttons } })).toThrow(withCode('UNKNOWN_CONTROL'));
  }
  expect(() => input.rebind({ jump: ['KeyJ'] })).toThrow(withCode('INVALID_ARGUMENT'));
  expect(() => input.rebind({ axes: { jump: [] } })).toThrow(withCode('UNKNOWN_ACTION'));
  expect(input.bindings).toEqual(ACTIONS);
  expect(() => input.tap('move')).toThrow('Pass one of the buttons: jump, fire');
  expect(() => new TouchControls(input, { stick: 'walk' })).toThrow(withCode('UNKNOWN_ACTION'));
  expect(() => new Input({ buttons: { go: [] }, axes: { go: [] } })).toThrow(withCode('DUPLICATE_ACTION'));
  expect(() => new Input({ buttons: { go: 'Space' } })).toThrow(withCode('INVALID_ARGUMENT'));
  expect(() => input.set('move', Number.NaN)).toThrow(RangeError);
  expect(() => new Input({ deadZone: 1 })).toThrow(RangeError);
  expect(() => new Input({ players: 0 })).toThrow(RangeError);
});

test('replay records the actions by itself, and plays them at another rate under other bindings', async () => {
  const start = async (options) => {
    const replay = new Replay();
    return { replay, ...(await startGame(options, { plugins: (input) => [replay, new TouchControls(input, {})] })) };
  };
  const live = await start();
  live.replay.record();
  for (let frame = 0; frame < 144; frame++) {
    if (frame % 20 === 0) tap(live.input, 'Space');
    live.input.setControl('KeyW', frame % 50 < 25 ? 1 : 0);
    live.input.setControl('WheelY', frame % 7);
    live.app.step(1 / 144);
  }
  const played = await start({ buttons: { ...ACTIONS.buttons, jump: ['KeyJ'] } });
  played.replay.play(Recording.fromBytes(live.replay.stopRecording().toBytes()));
  for (let frame = 0; frame < 30; frame++) {
    tap(played.input, 'KeyJ');
    played.app.step(1 / 30);
  }
  expect(live.steps.filter((step) => step.jump.pressed)).toHaveLength(8);
  expect(played.steps).toEqual(live.steps);
  expect(played.frames[3].jump.pressed).toBe(true);
});

test('sampling allocates nothing', async () => {
  const input = new Input(ACTIONS);
  const app = new Application({ plugins: [input] });
  await app.initialize();
  for (const control of ['KeyW', 'KeyD', 'Space']) input.setControl(control, 1);
  const bytes = bytesAllocatedPerCall(() => {
    app.systems.run('preFrame', app.time);
    app.systems.run('fixedUpdate', app.time);
  });
  expect([bytes, input.step.jump.down]).toEqual([0, true]);
  app.disposeAll();
});

test('a refused value that holds a cycle is named, not printed', async () => {
  const { input } = await startGame();
  const cycle = {};
  cycle.self = cycle;
  expect(() => input.rebind({ buttons: { jump: [cycle] } })).toThrow(withCode('UNKNOWN_CONTROL'));
  expect(() => input.press(input)).toThrow(withCode('UNKNOWN_ACTION'));
});
