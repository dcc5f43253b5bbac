// The events come from the browser's own input pipeline, so capture, focus and touch-action act as they do for a user.
import { createViewport, OrbitControls, PerspectiveCamera, worldToViewport } from '@tickwork/scene';
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { cdp, userEvent } from 'vitest/browser';

const SIZE = 200;
const BUTTON_BITS = { left: 1, right: 2, middle: 4 };
let canvas: HTMLCanvasElement;

beforeEach(() => {
  canvas = document.body.appendChild(document.createElement('canvas'));
  canvas.style.cssText = `position: fixed; left: 0; top: 0; width: ${SIZE}px; height: ${SIZE}px; touch-action: pan-y`;
});
afterEach(() => canvas.remove());

function createControls(options = {}) {
  const controls = new OrbitControls(new PerspectiveCamera().setPosition(0, 0, 10), canvas, { damping: 0, ...options });
  onTestFinished(() => controls.destroy());
  return controls;
}

/** Moves are delivered once a frame. */
async function settle(controls) {
  for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
  controls.update({ unscaledDeltaTime: 1 / 60 });
  return controls;
}

/** Tests run in a frame that may be scaled, and input is sent to the page around it. */
function onPage(x, y) {
  const frame = window.frameElement.getBoundingClientRect();
  const scale = frame.width / window.innerWidth;
  return { x: frame.left + x * scale, y: frame.top + y * scale };
}

function mouse(type, [x, y], details = {}) {
  return cdp().send('Input.dispatchMouseEvent', { type, ...onPage(x, y), ...details });
}

async function drag(from, to, { button = 'left', modifiers = 0, midway = () => {} } = {}) {
  const held = { button, buttons: BUTTON_BITS[button], modifiers };
  await mouse('mousePressed', from, { ...held, clickCount: 1 });
  await mouse('mouseMoved', [from[0] + 1, from[1]], held);
  await midway();
  await mouse('mouseMoved', to, held);
  await mouse('mouseReleased', to, { button, clickCount: 1 });
}

function touch(type, ...points) {
  const touchPoints = points.map(([x, y], id) => ({ ...onPage(x, y), id }));
  return cdp().send('Input.dispatchTouchEvent', { type, touchPoints });
}

function pixelOfOrigin({ camera }) {
  const { x, y } = worldToViewport(createViewport(camera), [0, 0, 0], { width: SIZE, height: SIZE });
  return [Math.round(x), Math.round(y)];
}

test('the left button orbits, also once the pointer has left the element, until it is released', async () => {
  const controls = createControls();
  await drag([180, 100], [230, 125]);
  await mouse('mouseMoved', [20, 20]);
  await settle(controls);
  expect(controls.azimuthAngle).toBeCloseTo(-Math.PI / 2, 2);
  expect(controls.polarAngle).toBeCloseTo(Math.PI / 4, 2);
  expect(controls.dragging).toBe(false);
});

test.each([
  ['the right button', { button: 'right' }],
  ['a drag with Shift', { modifiers: 8 }],
])('%s pans, and the target stays under the pointer', async (_, how) => {
  const controls = createControls();
  await drag([100, 100], [140, 70], how);
  expect(pixelOfOrigin(await settle(controls))).toEqual([140, 70]);
  expect(controls.azimuthAngle).toBe(0);
});

test('the wheel and the middle button zoom, and the page keeps the wheel only when zoom is off', async () => {
  const controls = createControls();
  const prevented = [];
  canvas.addEventListener('wheel', (event) => prevented.push(event.defaultPrevented));
  await mouse('mouseWheel', [100, 100], { deltaX: 0, deltaY: -200 });
  await expect.poll(() => prevented).toEqual([true]);
  const { distance } = await settle(controls);
  expect(distance).toBeLessThan(9);

  controls.enableZoom = false;
  await mouse('mouseWheel', [100, 100], { deltaX: 0, deltaY: -200 });
  await expect.poll(() => prevented).toEqual([true, false]);
  expect((await settle(controls)).distance).toBe(distance);

  controls.enableZoom = true;
  await drag([100, 100], [100, 150], { button: 'middle' });
  expect((await settle(controls)).distance).toBeGreaterThan(2 * distance);
});

test('one finger orbits instead of scrolling the page, and a cancelled touch ends the drag', async () => {
  const controls = createControls();
  await settle(controls);
  await touch('touchStart', [100, 100]);
  await touch('touchMove', [100, 125]);
  await touch('touchMove', [150, 125]);
  await settle(controls);
  expect(controls.dragging).toBe(true);
  expect(controls.azimuthAngle).toBeCloseTo(-Math.PI / 2, 2);
  expect(controls.polarAngle).toBeCloseTo(Math.PI / 4, 2);
  await touch('touchCancel');
  expect((await settle(controls)).dragging).toBe(false);
});

test('two fingers pinch and pan without orbiting', async () => {
  const controls = createControls();
  await settle(controls);
  await touch('touchStart', [70, 100], [130, 100]);
  await touch('touchMove', [40, 130], [160, 130]);
  await settle(controls);
  await touch('touchEnd');
  await settle(controls);
  expect(controls.distance).toBeCloseTo(5, 2);
  expect(pixelOfOrigin(controls)).toEqual([100, 130]);
  expect([controls.azimuthAngle, controls.dragging]).toEqual([0, false]);
});

test('keys work once a click has given the element the focus', async () => {
  const controls = createControls();
  await userEvent.keyboard('{ArrowRight}');
  expect((await settle(controls)).azimuthAngle).toBe(0);
  await userEvent.click(canvas);
  await userEvent.keyboard('{ArrowRight}{ArrowUp}+{Control>}{ArrowLeft}{/Control}');
  await settle(controls);
  expect(controls.azimuthAngle).toBeCloseTo(Math.PI / 24, 6);
  expect(controls.polarAngle).toBeCloseTo(Math.PI / 2 - Math.PI / 24, 6);
  expect(controls.distance).toBeLessThan(9);
  await userEvent.keyboard('{Shift>}{ArrowUp}{/Shift}');
  expect(pixelOfOrigin(await settle(controls))).toEqual([100, 104]);
});

test('on a split screen a drag moves the camera of the half where it began', async () => {
  const [left, right] = [0, 0.5].map((x) => {
    const controls = createControls();
    controls.viewport = createViewport(controls.camera, { x, width: 0.5 });
    return controls;
  });
  await drag([80, 100], [130, 100]);
  expect((await settle(left)).azimuthAngle).toBeCloseTo(-Math.PI / 2, 2);
  expect((await settle(right)).azimuthAngle).toBe(0);
  left.destroy();
  expect(canvas.style.touchAction).toBe('none');
  right.destroy();
  expect(canvas.style.touchAction).toBe('pan-y');
});

test('the automatic turn waits for a drag, and disabling ends the drag and its capture', async () => {
  const controls = createControls({ autoRotate: true, enableRotate: false });
  const midway = async () => {
    expect((await settle(controls)).azimuthAngle).toBe(0);
    expect(canvas.hasPointerCapture(1)).toBe(true);
    controls.enabled = false;
    expect([canvas.hasPointerCapture(1), controls.dragging, canvas.style.touchAction]).toEqual([false, false, 'pan-y']);
  };
  await drag([100, 100], [150, 100], { midway });
  expect((await settle(controls)).azimuthAngle).toBeCloseTo(-0.3 / 60, 9);
});

test('destroy, and a refused option, leave no listener and the element as it was', () => {
  const markup = canvas.outerHTML;
  const added = vi.spyOn(EventTarget.prototype, 'addEventListener');
  const removed = vi.spyOn(EventTarget.prototype, 'removeEventListener');
  onTestFinished(() => void vi.restoreAllMocks());
  expect(() => createControls({ damping: -1 })).toThrow(RangeError);
  const controls = createControls();
  controls.destroy();
  controls.destroy();
  controls.enabled = true;
  const listOf = ({ mock }) => mock.calls.map(([type, listener], index) => [mock.contexts[index], type, listener]);
  expect(added).toHaveBeenCalled();
  expect(listOf(removed)).toEqual(listOf(added));
  expect(canvas.outerHTML).toBe(markup);
});
