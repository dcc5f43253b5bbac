import { expect, test, vi } from 'vitest';
import { createGamepad, startGame, story } from './support.js';

test('each gamepad goes to the first free player when it is used, and unplugging releases it', async () => {
  const pads = [createGamepad(0), createGamepad(1), createGamepad(2)];
  const { input, run } = await startGame({ players: 2, gamepads: () => pads });
  const changes = [];
  input.onGamepadChange.add((...change) => changes.push(change));
  const jumps = () => input.players.map((player) => story([player.step], 'jump'));
  for (const [index, expected] of [
    [1, ['P', '.']],
    [0, ['D', 'P']],
    [2, ['D', 'D']],
  ]) {
    pads[index].buttons[0].value = 1;
    run();
    expect(jumps()).toEqual(expected);
  }
  pads[1] = null;
  run();
  expect(jumps()).toEqual(['R', 'D']);
  input.gamepad = 0;
  expect(changes).toEqual([
    [0, 1],
    [1, 0],
    [0, null],
    [1, null],
    [0, 0],
  ]);
});

test("the keyboard is the first player's until a rebinding shares it", async () => {
  const { input, run } = await startGame({ players: 2 });
  const second = input.players[1];
  input.setControl('KeyW', 1);
  run();
  expect([input.step.move.y, second.step.move.y]).toEqual([1, 0]);
  second.rebind({ buttons: { jump: ['Enter'] } });
  input.setControl('Enter', 1);
  run();
  expect([input.step.jump.down, second.step.jump.down]).toEqual([false, true]);
});

test('a stick has a round dead zone, starts from 0 and ends at length 1, with y up', async () => {
  const pad = createGamepad(0);
  const { input, run } = await startGame({ deadZone: 0.2, gamepads: () => [pad] });
  const push = (x, y) => {
    pad.axes = [x, y, 0, 0];
    return Object.values(run().move).map((value) => Number(value.toFixed(6)));
  };
  expect(push(1, -1)).toEqual([expect.closeTo(Math.SQRT1_2, 5), expect.closeTo(Math.SQRT1_2, 5)]);
  expect(push(0.1, 0.1)).toEqual([0, 0]);
  expect(push(0, 0.6)).toEqual([0, -0.5]);
  expect(input.device).toBe('gamepad');
  input.enabled = false;
  expect(push(1, 0)).toEqual([0, 0]);
});

test('a trigger that trembles at its threshold is one press', async () => {
  const pad = createGamepad(0);
  const { steps, run } = await startGame({ gamepads: () => [pad] });
  for (const value of [0.3, 0.52, 0.48, 0.52, 0.1]) {
    pad.buttons[7].value = value;
    run();
  }
  expect(story(steps, 'fire')).toBe('. P D D R');
});

test('someone who plays alone may pick up another gamepad, and that one rumbles', async () => {
  const playEffect = vi.fn(() => Promise.reject(new Error('hidden')));
  const pads = [createGamepad(0), { ...createGamepad(1), vibrationActuator: { playEffect } }];
  const { input, run } = await startGame({ gamepads: () => pads });
  for (const pad of pads) {
    pad.buttons[0].value = 1;
    run(2);
    expect(input.gamepad).toBe(pad.index);
  }
  input.rumble(0.5, 0.2);
  expect(playEffect).toHaveBeenCalledWith('dual-rumble', { duration: 200, strongMagnitude: 0.5, weakMagnitude: 0.5 });
});

test('each direction of the right stick is a button of its own', async () => {
  const pad = createGamepad(0);
  const directions = ['Right', 'Left', 'Up', 'Down'];
  const buttons = Object.fromEntries(directions.map((name) => [name, [`GamepadRightStick${name}`]]));
  const { run } = await startGame({ buttons, gamepads: () => [pad] });
  const push = (x, y) => {
    pad.axes = [0, 0, x, y];
    const step = run();
    return directions.filter((name) => step[name].down).join();
  };
  expect([push(1, 0), push(-1, 0), push(0, -1), push(0, 1)]).toEqual(directions);
});

test('a trigger is pressed from exactly a half', async () => {
  const { input, steps, run } = await startGame();
  for (const value of [0.49, 0.5]) {
    input.setControl('GamepadRightTrigger', value);
    run();
  }
  expect(story(steps, 'fire')).toBe('. P');
});

test('a gamepad that rests with an axis at its end does not take the seat back', async () => {
  const pads = [createGamepad(0), createGamepad(1)];
  const { input, run } = await startGame({ gamepads: () => pads });
  pads[1].axes[0] = -1;
  run();
  pads[0].buttons[0].value = 1;
  run(2);
  expect([input.gamepad, input.step.move.x]).toEqual([0, 0]);
});

test('a step that runs again does not rumble', async () => {
  const playEffect = vi.fn(() => Promise.resolve());
  const pad = { ...createGamepad(0), vibrationActuator: { playEffect } };
  const { app, input } = await startGame({ gamepads: () => [pad] });
  input.gamepad = 0;
  app.scheduler.resimulate(() => input.rumble(1, 1));
  expect(playEffect).not.toHaveBeenCalled();
});

test('a rumble is no stronger than 1', async () => {
  const playEffect = vi.fn(() => Promise.resolve());
  const { input } = await startGame({ gamepads: () => [{ ...createGamepad(0), vibrationActuator: { playEffect } }] });
  input.gamepad = 0;
  input.rumble(3, 1);
  expect(playEffect).toHaveBeenCalledWith('dual-rumble', { duration: 1000, strongMagnitude: 1, weakMagnitude: 1 });
});

test('a device with no standard layout gives nothing untouched, and then only its main stick and buttons', async () => {
  const pad = { ...createGamepad(0), mapping: '', axes: [0, 1, -1, -1, 1.28] };
  pad.buttons[0].value = 1;
  const { input, run } = await startGame({ gamepads: () => [pad] });
  run(40);
  // A pedal goes through the middle and back, and an unknown button is pressed.
  for (const value of [0, -1, 0, 1]) {
    pad.axes[1] = pad.axes[2] = value;
    pad.buttons[7].value = 1;
    run();
  }
  expect([input.gamepad, input.device]).toEqual([null, null]);
  pad.axes[0] = 1;
  expect(run()).toMatchObject({
    move: { x: 1, y: 0 },
    look: { x: 0, y: 0 },
    jump: { down: false },
    fire: { down: false },
  });
  pad.buttons[0].value = pad.axes[0] = pad.axes[1] = 0;
  run(30);
  pad.buttons[0].value = pad.axes[1] = 1;
  expect(run()).toMatchObject({ move: { x: 0, y: -1 }, jump: { pressed: true } });
});

test('what was learnt of a device with no layout goes with it', async () => {
  const pads = [{ ...createGamepad(0), mapping: '' }];
  const { input, run } = await startGame({ gamepads: () => pads });
  run();
  pads.pop();
  run();
  pads.push({ ...createGamepad(0), mapping: '', axes: [-1, -1] });
  expect([run().move, input.gamepad]).toEqual([{ x: 0, y: 0 }, null]);
});

test.each([
  ['plays in pieces that browsers take', () => {}, [5000, 5000, 2500]],
  ['gives way to the next', ({ input }) => input.rumble(1, 1), [5000, 1000]],
  ['ends with its application', ({ app }) => app.disposeAll(), [5000]],
])('a long rumble %s', async (_, interrupt, durations) => {
  const playEffect = vi.fn(async () => 'complete');
  const game = await startGame({ gamepads: () => [{ ...createGamepad(0), vibrationActuator: { playEffect } }] });
  game.input.gamepad = 0;
  game.input.rumble(1, 12.5);
  interrupt(game);
  await new Promise((resolve) => setTimeout(resolve));
  expect(playEffect.mock.calls.map(([, effect]) => effect.duration)).toEqual(durations);
});
