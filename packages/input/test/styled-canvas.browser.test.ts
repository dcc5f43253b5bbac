// Each style is checked against the browser's own picture: a screenshot says where the canvas's marks are shown.
import { NodeEvents, TouchControls } from '@tickwork/input';
import {
  createBox,
  createFullscreenViewport,
  createViewport,
  getPointerPosition,
  Mesh,
  OrbitControls,
  PerspectiveCamera,
  UnlitMaterial,
} from '@tickwork/scene';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { cdp } from 'vitest/browser';
import { startGame } from './support.js';

const SIZE = { width: 120, height: 80 };
let holder: HTMLElement;
let canvas: HTMLCanvasElement;

beforeEach(() => {
  holder = document.body.appendChild(document.createElement('div'));
  holder.style.cssText = 'position: absolute; left: 40px; top: 40px; width: 200px';
  canvas = holder.appendChild(Object.assign(document.createElement('canvas'), SIZE));
  canvas.style.display = 'block';
});
afterEach(() => {
  holder.remove();
  scrollTo(0, 0);
});

const start = (options = {}) => startGame({}, { canvas, ...SIZE, autoResize: false, ...options });

/** Tests run in a frame that may be scaled, and input is sent to the page around it. */
function frameBox() {
  const { left, top, width } = window.frameElement.getBoundingClientRect();
  return { left, top, scale: width / window.innerWidth };
}

async function mouse(type, [x, y]) {
  const { left, top, scale } = frameBox();
  const press = {
    button: 'left',
    buttons: Number(type !== 'mouseReleased'),
    clickCount: Number(type !== 'mouseMoved'),
  };
  await cdp().send('Input.dispatchMouseEvent', { type, x: left + x * scale, y: top + y * scale, ...press });
}

async function drag(...points) {
  await mouse('mousePressed', points[0]);
  for (const point of points.slice(1)) await mouse('mouseMoved', point);
  await mouse('mouseReleased', points.at(-1));
}

/** Paints a red mark at (50, 30) and a green one at (70, 50), and gives the client points that show them. */
async function findMarks() {
  const paint = canvas.getContext('2d');
  paint.fillRect(0, 0, SIZE.width, SIZE.height);
  Object.assign(paint, { fillStyle: '#f00' }).fillRect(46, 26, 8, 8);
  Object.assign(paint, { fillStyle: '#0f0' }).fillRect(66, 46, 8, 8);
  const { left, top, scale } = frameBox();
  const clip = { x: left, y: top, width: 320 * scale, height: 320 * scale, scale: 1 / scale };
  const { data } = await cdp().send('Page.captureScreenshot', { clip, optimizeForSpeed: true });
  const image = await createImageBitmap(await (await fetch(`data:image/png;base64,${data}`)).blob());
  const reader = new OffscreenCanvas(320, 320).getContext('2d');
  reader.drawImage(image, 0, 0, 320, 320);
  const pixels = reader.getImageData(0, 0, 320, 320).data;
  return [0, 1].map((channel) => {
    let [x, y, count] = [0, 0, 0];
    for (let at = 0; at < 320 * 320; at++) {
      if (pixels[4 * at + channel] - pixels[4 * at + 1 - channel] < 128) continue;
      [x, y, count] = [x + (at % 320) + 0.5, y + Math.floor(at / 320) + 0.5, count + 1];
    }
    return [x / count, y / count];
  });
}

function orbit(app, element, options = {}) {
  const camera = app.scene.add(new PerspectiveCamera()).setPosition(0, 0, 5);
  app.views.push(createFullscreenViewport(camera));
  return app.systems.add(new OrbitControls(camera, element, { damping: 0, ...options }));
}

const near = (value, within) => ({ asymmetricMatch: (got) => Math.abs(got - value) <= within, value });

test.each([
  ['padding: 9px 5% 3px 30px; border: solid; border-width: 4px 0 0 11px; box-sizing: border-box; width: 210px', ''],
  ['zoom: 1.25; padding: 12px; border: 4px solid', 'zoom: 1.2'],
  ['rotate: 30deg; scale: -1.2 1; padding: 10px', 'transform: rotate(70deg)'],
  ['transform: rotateY(35deg) rotateX(20deg); padding: 10px', 'perspective: 300px'],
  ['width: 200px; height: 200px; object-fit: contain', ''],
  ['width: 150px; height: 200px; object-fit: cover; object-position: right 10px bottom', ''],
  ['width: 170px; height: 100px; object-fit: none; object-position: 20% -8px; zoom: 1.25', ''],
  ['width: 200px; height: 200px; object-fit: scale-down; contain: size', ''],
  [
    'width: 160px; height: 200px; object-fit: contain; object-view-box: xywh(25% 10px 70px 65px); object-position: min(9px, 50%) max(1px, 60% - 5px)',
    '',
  ],
  ['margin: 300px 0 2000px', 'height: 1500px; overflow: auto'],
])('pointers and orbiting follow the picture under "%s" in "%s"', async (canvasStyle, holderStyle) => {
  canvas.style.cssText += canvasStyle;
  holder.style.cssText += holderStyle;
  if (holderStyle.includes('overflow')) for (const scroller of [holder, window]) scroller.scrollTo(0, 140);
  const { app, input, run } = await start();
  const controls = orbit(app, canvas);
  // Only the part about the first mark takes a press.
  controls.viewport = createViewport(controls.camera, { x: 46, y: 26, width: 8, height: 80, normalized: false });
  const [red, green] = await findMarks();
  expect(getPointerPosition({ clientX: red[0], clientY: red[1] }, canvas)).toEqual({ x: near(50, 1), y: near(30, 1) });
  controls.rotateSpeed = 0.5;
  await drag(red, green);
  run();
  expect(input.pointer).toMatchObject({ x: near(70, 1), y: near(50, 1) });
  expect([controls.azimuthAngle, controls.polarAngle]).toEqual([near(-Math.PI / 4, 0.05), near(Math.PI / 4, 0.05)]);
});

test('a canvas in a shadow tree is measured too', () => {
  holder.attachShadow({ mode: 'closed' }).append(canvas);
  canvas.style.padding = '10px';
  expect(getPointerPosition({ clientX: 70.5, clientY: 60 }, canvas)).toEqual({ x: 20.5, y: 10 });
});

test('controls on a wrapper leave clicks and fields to its children, and follow a drag that leaves it', async () => {
  holder.insertAdjacentHTML(
    'beforeend',
    '<p style="margin:0;height:20px;user-select:none">Label</p><input type="range" value="0" style="display:block;margin:0;height:20px">',
  );
  const [, label, slider] = holder.children;
  const { app, run } = await start();
  const controls = orbit(app, holder);
  label.onclick = canvas.onclick = vi.fn();
  await drag([60, 60]);
  await drag([60, 130]);
  await drag([50, 150], [150, 150]);
  run();
  expect(label.onclick.mock.calls.map(([event]) => event.target)).toEqual([canvas, label]);
  expect([Number(slider.value) > 50, controls.azimuthAngle]).toEqual([true, 0]);
  await drag([50, 130], [30, 130]);
  expect([run().fire.down, controls.azimuthAngle, controls.dragging]).toEqual([false, near(Math.PI / 2, 0.01), false]);
});

test.each([
  ['down', 0],
  ['dragStart', 0],
  ['drag', 0],
  ['click', -Math.PI / 2],
])('when a node consumes "%s", a drag on it turns the camera by %d', async (type, angle) => {
  const events = new NodeEvents();
  const { app, run } = await start({ plugins: () => [events] });
  const controls = orbit(app, canvas);
  const box = app.scene.add(new Mesh(createBox(), new UnlitMaterial()));
  events.on(box, 'drag', () => {});
  events.on(box, type, (event) => event.consume());
  run();
  await drag([100, 80], [102, 80], [110, 80], [120, 80]);
  run();
  expect(controls.azimuthAngle).toBeCloseTo(angle, 2);
  await drag([45, 45], [65, 45]);
  run();
  expect(controls.azimuthAngle).toBeCloseTo(angle - Math.PI / 2, 2);
});

test.each(['translate: 10% 20px; transform: scale(2); transform-origin: 0 0', 'zoom: 2; margin: 5px'])(
  'touch controls cover a canvas with "%s", at their own size',
  async (style) => {
    canvas.style.cssText += style;
    const options = { buttons: { jump: 'A' }, stick: 'move', show: 'always' };
    const { run } = await start({ plugins: (input) => [new TouchControls(input, options)] });
    run();
    const boxOf = (selector) => holder.querySelector(selector).getBoundingClientRect().toJSON();
    expect(boxOf('.tickwork-touch')).toEqual(boxOf('canvas'));
    expect(boxOf('.tickwork-touch-button').width).toBe(76);
    const { left, bottom } = boxOf('canvas');
    await mouse('mousePressed', [left + 20, bottom - 20]);
    await mouse('mouseMoved', [left + 48, bottom - 20]);
    expect(run().move.x).toBeCloseTo((0.5 - 0.12) / 0.88, 1);
    await mouse('mouseReleased', [left + 48, bottom - 20]);
  },
);
