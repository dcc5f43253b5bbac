import { rendererRegistry } from '@tickwork/app';
import { defineCapability, EVENTS, REDUCED_MOTION, SCHEDULER, SURFACE, SYSTEMS } from '@tickwork/core';
import { RENDERER } from '@tickwork/render';
import { POSES, SCENE, VIEWS } from '@tickwork/scene';
import { expect, onTestFinished, test, vi } from 'vitest';
import { coded, createApp, FakeWorld, failWith, fakeRenderer, STEP, startApp } from './support.js';

const PHYSICS = defineCapability('physics');
const ASSETS = defineCapability('assets');

/** Starts an application with a plugin that looks up `tokens`. */
async function lookUp(tokens, options = {}) {
  let values = null;
  const install = (context) => {
    values = tokens.map((token) => context.get(token));
  };
  const app = await startApp({ ...options, plugins: [{ name: 'reader', install }] });
  return { app, values };
}

test('it provides SYSTEMS, SCHEDULER, EVENTS, SCENE, VIEWS and POSES', async () => {
  const { app, values } = await lookUp([SYSTEMS, SCHEDULER, EVENTS, SCENE, VIEWS, POSES]);
  const expected = [app.systems, app.scheduler, app, app.scene, app.views, app.poses];
  expect(values.map((value) => expected.indexOf(value))).toEqual([0, 1, 2, 3, 4, 5]);
});

test('it provides RENDERER, PHYSICS and ASSETS only where it has them', async () => {
  const options = { renderer: fakeRenderer(), physics: new FakeWorld(), assets: {} };
  const { values } = await lookUp([RENDERER, PHYSICS, ASSETS], options);
  expect(values.map((value) => Object.values(options).indexOf(value))).toEqual([0, 1, 2]);

  const bare = await lookUp([RENDERER, PHYSICS, ASSETS]);
  expect(bare.values).toEqual([undefined, undefined, undefined]);
  expect(bare.app.pluginContext.capabilities).not.toContain(RENDERER.name);
});

test('plugins get a renderer that was chosen by name, initialized and sized', async () => {
  const renderer = fakeRenderer();
  onTestFinished(rendererRegistry.register('mine', () => renderer));
  const install = vi.fn((context) => {
    expect(context.require(RENDERER)).toBe(renderer);
    expect(renderer.initialize).toHaveBeenCalledOnce();
    expect(renderer.resize.mock.calls).toEqual([[30, 20, 1]]);
  });
  await startApp({ renderer: 'mine', width: 30, height: 20, plugins: [{ name: 'reader', install }] });
  expect(install).toHaveBeenCalledOnce();
});

test('SURFACE and REDUCED_MOTION stay current', async () => {
  let reduce = false;
  const canvas = {};
  const { app, values } = await lookUp([SURFACE, REDUCED_MOTION], { canvas, reducedMotionSource: () => reduce });
  const [surface, reducedMotion] = values;
  const listener = vi.fn();
  surface.onResize.add(listener);
  app.resize(30, 20, 2);
  expect(surface.canvas).toBe(canvas);
  expect(surface).toMatchObject({ width: 30, height: 20, resolution: 2 });
  expect(listener.mock.calls).toEqual([[30, 20, 2]]);
  expect(reducedMotion()).toBe(false);
  reduce = true;
  expect(reducedMotion()).toBe(true);
});

test('pluginContext is null until the plugins are installed, and then sealed and readable', async () => {
  const plugins = [
    { name: 'game', dependencies: ['input'], install() {} },
    { name: 'input', install: (context) => context.provide(defineCapability('keys'), {}) },
  ];
  const app = createApp({ plugins });
  expect(app.pluginContext).toBeNull();
  await app.initialize();
  expect(app.pluginContext.plugins.map(({ name }) => name)).toEqual(['input', 'game']);
  expect(app.pluginContext.capabilities).toEqual(expect.arrayContaining(['keys', SCENE.name]));
  for (const method of ['get', 'require', 'provide', 'addSystem']) {
    expect(() => app.pluginContext[method](SCENE)).toThrow(coded('CONTEXT_SEALED'));
  }
});

test.each([undefined, []])('pluginContext is null for ever with no plugins (%o)', async (plugins) => {
  expect((await startApp({ plugins })).pluginContext).toBeNull();
});

test("a plugin's system runs in the frame, and is destroyed once, after the plugin's signal aborts", async () => {
  let signal = null;
  const system = { update: vi.fn(), destroy: vi.fn(() => signal.aborted) };
  const install = (context) => {
    signal = context.signal;
    context.addSystem(system);
  };
  const app = await startApp({ plugins: [{ name: 'mine', install }] });
  app.step(STEP);
  app.dispose();
  expect(system.update).toHaveBeenCalledOnce();
  expect(system.destroy.mock.results).toEqual([{ type: 'return', value: true }]);
});

test('an install that throws is named, and takes the systems of earlier plugins with it', async () => {
  const system = { update() {}, destroy: vi.fn() };
  const plugins = [
    { name: 'good', install: (context) => void context.addSystem(system) },
    { name: 'bad', install: failWith('broken') },
  ];
  const app = createApp({ plugins });
  await expect(app.initialize()).rejects.toEqual(coded('PLUGIN_INSTALL_FAILED', '"bad"'));
  expect(app.systems.has(system)).toBe(false);
  app.dispose();
  expect(system.destroy).toHaveBeenCalledOnce();
});
