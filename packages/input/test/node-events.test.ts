import { NodeEvents } from '@tickwork/input';
import {
  createBox,
  createFullscreenViewport,
  Mesh,
  PerspectiveCamera,
  Scene,
  SceneNode,
  UnlitMaterial,
  worldToViewport,
} from '@tickwork/scene';
import { expect, test } from 'vitest';
import { startGame } from './support.js';

const TYPES = ['enter', 'leave', 'down', 'up', 'click', 'dragStart', 'drag', 'dragEnd'];
const addBox = (parent) => parent.add(new Mesh(createBox(), new UnlitMaterial()));
const addView = (scene) => createFullscreenViewport(scene.add(new PerspectiveCamera()).setPosition(0, 0, 5), { scene });

/** A box in a group, in the middle of 200 by 200 pixels, and what the group has heard. */
async function startScene(options) {
  const events = new NodeEvents(options);
  const game = await startGame({}, { plugins: () => [events] });
  game.app.views.push(addView(game.app.scene));
  const group = game.app.scene.add(new SceneNode());
  const heard = [];
  for (const type of TYPES) events.on(group, type, () => heard.push(type));
  game.run();
  const send = (type, x = 100, y = 100, rest = {}) => game.input.sendPointer({ type, x, y, ...rest });
  const click = (rest = {}) => ['down', 'up'].map((type) => send(type, 100, 100, rest));
  return { ...game, events, group, box: addBox(group), send, click, take: () => heard.splice(0).join(' ') };
}

test('a mesh that is drawn over a nearer sprite gets the click', async () => {
  const stacking = { isBlended: true, renderOrder: 0, depthTest: true, depthWrite: false, distance: 1, slot: 0 };
  const sprite = { node: new SceneNode(), point: [0, 0, 4], distance: 1, stacking };
  const { box, click, take } = await startScene({ pickers: [() => sprite] });
  click();
  expect(take()).toBe('');
  box.material.alphaMode = 'blend';
  box.renderOrder = 1;
  click();
  expect(take()).toBe('enter down up click');
});

test('a group hears hovers and clicks on its meshes, also while paused', async () => {
  const { app, send, click, take } = await startScene();
  app.pause();
  send('move', 5, 5);
  click();
  send('leave');
  expect(take()).toBe('enter down up click leave');
  click({ device: 'touch' });
  expect(take()).toBe('enter down up click leave');
  send('down');
  send('cancel');
  expect(take()).toBe('enter down leave');
});

test("a picker's node gets the events unless a mesh is nearer", async () => {
  const found = { node: new SceneNode(), point: [1, 2, 3], distance: 0 };
  const { events, click, take } = await startScene({ pickers: [() => found] });
  const clicks = [];
  events.on(found.node, 'click', ({ hit, point }) => clicks.push([hit, point]));
  click();
  expect([take(), clicks]).toEqual(['', [[null, [1, 2, 3]]]]);
  found.distance = 9;
  click();
  expect([take(), clicks.length]).toEqual(['enter down up click', 1]);
});

test('a node that moves under a still pointer, or is removed from under it, is entered and left', async () => {
  const { box, group, send, run, take } = await startScene();
  send('move');
  for (const change of [() => (box.x = 3), () => (box.x = 0), () => group.removeFromParent()]) {
    change();
    run();
  }
  expect(take()).toBe('enter leave enter leave');
});

test('a drag keeps the grabbed point under the pointer, past the node, and is no click', async () => {
  const { app, events, box, send, take } = await startScene();
  let point = null;
  events.on(box, 'drag', (event) => (point = event.point));
  send('down');
  send('move', 102, 100);
  send('move', 260, 20);
  send('up', 260, 20);
  expect(take()).toBe('enter down leave dragStart drag dragEnd');
  expect(point[2]).toBeCloseTo(0.5, 6);
  expect(worldToViewport(app.views[0], point, app)).toMatchObject({ x: expect.closeTo(260), y: expect.closeTo(20) });
});

test('a nearer mesh, a later view and stopPropagation each keep a click from a node', async () => {
  const { app, events, box, run, click, take } = await startScene();
  const wall = addBox(app.scene).setPosition(0, 0, 2);
  click();
  wall.removeFromParent();
  const hud = app.scene.keep(new Scene());
  const button = addBox(hud);
  app.views.push(addView(hud));
  run();
  take();
  click();
  expect(take()).not.toContain('click');
  button.visible = false;
  const stop = events.on(box, 'click', (event) => event.stopPropagation());
  click();
  expect(take()).toBe('enter down up');
  stop();
  click();
  expect(take()).toBe('down up click');
});

test('a consumed press fires no action, and a listener that throws leaves no button stuck', async () => {
  const { events, box, send, click, run } = await startScene();
  const stop = events.on(box, 'down', (event) => event.consume());
  click();
  click({ device: 'touch' });
  expect(run().fire.pressed).toBe(false);
  stop();
  events.on(box, 'up', () => expect.fail('the listener'));
  send('down');
  expect(run().fire.down).toBe(true);
  expect(() => send('up')).toThrow('the listener');
  expect(run().fire.down).toBe(false);
});

test('listening does not hold a node', async () => {
  const { group, run } = await startScene();
  group.removeFromParent();
  run();
  expect(group.disposed).toBe(true);
});

test('a mesh that changes groups under a still pointer leaves the one and enters the other', async () => {
  const { app, box, group, send, run, take } = await startScene();
  send('move');
  take();
  app.scene.add(box);
  run();
  expect(take()).toBe('leave');
  group.add(box);
  run();
  expect(take()).toBe('enter');
});

test("a finger's drag ends when input is disabled, also if its press was consumed", async () => {
  const { input, events, box, send, take } = await startScene();
  events.on(box, 'down', (event) => event.consume());
  send('down', 100, 100, { device: 'touch' });
  send('move', 112, 100, { device: 'touch' });
  input.enabled = false;
  expect(take()).toBe('enter down dragStart drag leave dragEnd');
});

test.each([
  ['mouse', 4],
  ['touch', 10],
])('a %s press is a drag from %i pixels, which starts where it came down', async (device, pixels) => {
  const { events, box, send } = await startScene();
  const heard = [];
  for (const type of ['dragStart', 'drag']) events.on(box, type, ({ x }) => heard.push([type, x]));
  send('down', 100, 100, { device });
  send('move', 100 + pixels - 0.5, 100, { device });
  send('move', 100 + pixels, 100, { device });
  expect(heard).toEqual([
    ['dragStart', 100],
    ['drag', 100 + pixels],
  ]);
});

test("another button's release does not end a drag", async () => {
  const { send, take } = await startScene();
  send('down');
  send('move', 105, 100);
  take();
  for (const type of ['down', 'up']) send(type, 105, 100, { button: 2 });
  expect(take()).toBe('down up');
  send('up', 105, 100);
  expect(take()).toBe('up dragEnd');
});

test('a press on one mesh and a release on another click only their group', async () => {
  const { events, box, group, send, run, take } = await startScene();
  send('down');
  const other = addBox(group).setPosition(0, 0, 2);
  const clicked = [];
  for (const mesh of [box, other]) events.on(mesh, 'click', () => clicked.push(mesh));
  run();
  send('up');
  expect([take(), clicked.length]).toEqual(['enter down up click', 0]);
});

test('a later view that clears hides the nodes of earlier ones', async () => {
  const { app, run, click, take } = await startScene();
  app.views.push({ ...addView(app.scene.keep(new Scene())), clearColor: [0, 0, 0, 1] });
  run();
  click();
  expect(take()).toBe('');
});
