// The events come from the browser's own input pipeline, so focus, capture and default actions are a user's.
import { TouchControls } from '@tickwork/input';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { cdp, userEvent } from 'vitest/browser';
import { startGame, story } from './support.js';

let holder: HTMLElement;
let canvas: HTMLCanvasElement;

beforeEach(async () => {
  holder = document.body.appendChild(document.createElement('div'));
  holder.innerHTML =
    '<canvas style="position:fixed;left:0;top:100px;width:300px;height:200px"></canvas><input><button>Go</button>';
  canvas = holder.querySelector('canvas');
  await userEvent.click(canvas);
});
afterEach(() => holder.remove());

const start = (options = {}) => startGame({}, { canvas, width: 300, height: 200, autoResize: false, ...options });

/** Tests run in a frame that may be scaled, and input is sent to the page around it. */
function onPage(x, y) {
  const frame = window.frameElement.getBoundingClientRect();
  const scale = frame.width / window.innerWidth;
  return { x: frame.left + x * scale, y: frame.top + (y + 100) * scale };
}

async function send(method, parameters) {
  await cdp().send(`Input.${method}`, parameters);
  for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
}

const mouse = (type, x, y, details = {}) => send('dispatchMouseEvent', { type, ...onPage(x, y), ...details });
const touch = (type, ...points) =>
  send('dispatchTouchEvent', { type, touchPoints: points.map(([x, y], id) => ({ ...onPage(x, y), id })) });

test('a key that is held when the window loses focus is released once, and repeats do not press it again', async () => {
  const { steps, run } = await start();
  await userEvent.keyboard('[Space>3]');
  run(2);
  window.dispatchEvent(new Event('blur'));
  run();
  await send('dispatchKeyEvent', { type: 'rawKeyDown', code: 'Space', key: ' ', autoRepeat: true });
  await userEvent.keyboard('[/Space]');
  run();
  expect(story(steps, 'jump')).toBe('P D R .');
});

test('typing in a field is left alone, but a key that was held before is still released', async () => {
  const { steps, run } = await start();
  const field = holder.querySelector('input');
  await userEvent.keyboard('[KeyD>]');
  expect(run().move.x).toBe(1);
  field.focus();
  await userEvent.keyboard('[/KeyD]w a');
  expect([field.value, run().move]).toEqual(['w a', { x: 0, y: 0 }]);
  holder.querySelector('button').focus();
  await userEvent.keyboard('[Space][KeyW]');
  expect([run().move.y, story(steps, 'jump')]).toEqual([1, '. . .']);
});

test('only bound keys are kept from the page, and none in a shortcut or after disposal', async () => {
  const { app, run } = await start();
  const prevented = [];
  const listeners = new AbortController();
  window.addEventListener('keydown', (event) => event.defaultPrevented && prevented.push(event.code), listeners);
  await userEvent.keyboard('[Space][KeyZ][ControlLeft>][KeyA][/ControlLeft]');
  expect(run().move.x).toBe(0);
  app.dispose();
  await userEvent.keyboard('[ArrowUp]');
  listeners.abort();
  expect([prevented, canvas.style.touchAction]).toEqual([['Space'], '']);
});

test('two mouse buttons work together, a release outside the canvas is heard, and the wheel counts notches', async () => {
  const { input, steps, run } = await start();
  await mouse('mousePressed', 150, 100, { button: 'left', buttons: 1, clickCount: 1 });
  await mouse('mousePressed', 150, 100, { button: 'right', buttons: 3, clickCount: 1 });
  await mouse('mouseMoved', 180, 80, { button: 'left', buttons: 3 });
  expect(run().look).toEqual({ x: expect.closeTo(30, 0), y: expect.closeTo(20, 0) });
  expect(input.pointer).toMatchObject({ x: expect.closeTo(180, 0), inside: true });
  await mouse('mouseReleased', 180, 80, { button: 'left', buttons: 2, clickCount: 1 });
  run();
  await mouse('mouseReleased', 350, 80, { button: 'right', buttons: 0, clickCount: 1 });
  run();
  expect([story(steps, 'fire'), story(steps, 'aim')]).toEqual(['P R .', 'P D R']);
  canvas.dispatchEvent(new WheelEvent('wheel', { deltaY: -6, deltaMode: 1 }));
  expect(run()).toMatchObject({ zoom: { value: 2 }, next: { pressed: true } });
});

test('the on-screen stick and a button work at once, and show only for fingers', async () => {
  const plugins = (input) => [new TouchControls(input, { stick: 'move', buttons: { jump: 'A' } })];
  const { app, run } = await start({ plugins });
  const isShown = () => holder.querySelector('.tickwork-touch')?.checkVisibility() ?? false;
  run();
  expect(isShown()).toBe(false);
  await touch('touchStart', [200, 20]);
  await touch('touchEnd');
  run(2);
  await touch('touchStart', [60, 180]);
  await touch('touchMove', [60, 100]);
  await touch('touchStart', [60, 100], [238, 106]);
  expect(run()).toMatchObject({ move: { y: expect.closeTo(1) }, jump: { pressed: true }, fire: { down: false } });
  await touch('touchEnd');
  expect(run()).toMatchObject({ move: { x: 0, y: 0 }, jump: { released: true } });
  await userEvent.keyboard('[KeyW]');
  run();
  expect(isShown()).toBe(false);
  app.dispose();
  expect(holder.querySelector('.tickwork-touch')).toBeNull();
});

test('a locked mouse stays in the middle and still moves', async () => {
  const { input, run } = await start();
  const locks = [];
  input.onPointerLockChange.add((locked) => locks.push(locked));
  const granted = new Promise((resolve) => (canvas.onclick = () => resolve(input.lockPointer())));
  await userEvent.click(canvas);
  expect(await granted).toBe(true);
  run();
  canvas.dispatchEvent(new PointerEvent('pointermove', { movementX: 500, movementY: 3 }));
  expect(run().look).toEqual({ x: 500, y: -3 });
  expect(input.pointer).toEqual({ x: 150, y: 100, inside: true, locked: true });
  input.unlockPointer();
  await vi.waitFor(() => expect(locks).toEqual([true, false]));
});

test('on a touch screen the device is a finger before any press', async () => {
  expect((await start()).input.device).toBeNull();
  const media = vi.spyOn(window, 'matchMedia').mockReturnValue({ matches: true });
  const { input } = await start();
  media.mockRestore();
  expect(input.device).toBe('touch');
});

test('hiding the page lets go of an on-screen button', async () => {
  const plugins = (input) => [new TouchControls(input, { buttons: { jump: 'A' }, show: 'always' })];
  const { steps, run } = await start({ plugins });
  run();
  holder.querySelector('.tickwork-touch-button').dispatchEvent(new PointerEvent('pointerdown'));
  run();
  document.dispatchEvent(new Event('visibilitychange'));
  run();
  expect(story(steps, 'jump')).toBe('. P R');
});

test('small turns of the wheel add up to a press, and a turn the other way starts afresh', async () => {
  const { steps, run } = await start();
  for (const deltaY of [-30, -30, -30, 40, -30, -30]) {
    canvas.dispatchEvent(new WheelEvent('wheel', { deltaY }));
    run();
  }
  expect(story(steps, 'next')).toBe('. P R . . P');
});

test('letting go of Meta releases the keys, whose own releases macOS does not report', async () => {
  const { input, run } = await start();
  for (const control of ['Space', 'MouseLeft']) input.setControl(control, 1);
  run();
  window.dispatchEvent(new KeyboardEvent('keyup', { code: 'MetaLeft' }));
  expect(run()).toMatchObject({ jump: { released: true }, fire: { down: true } });
});
