import { bytesAllocatedPerCall } from '@tickwork/checks/allocation';
import { createFullscreenViewport, createViewport, PerspectiveCamera, SceneNode } from '@tickwork/scene';
import { expect, test } from 'vitest';
import { fakeRenderer, startApp } from './support.js';

/** Systems of many shapes in both registries, so that calls to them are not simply inlined. */
function addSystems(app, count) {
  const runs = new Float64Array(count);
  const phases = ['preFrame', 'fixedUpdate', 'update', 'draw'];
  for (let index = 0; index < count; index++) {
    const run = (time) => {
      runs[index] += time.deltaTime;
    };
    const registry = index % 3 ? app.systems : app.scene.systems;
    registry.add({ [`field${index % 10}`]: index, order: index * 10, [phases[index % 4]]: run });
  }
  return runs;
}

test('a headless loop with 100 systems allocates nothing', async () => {
  const app = await startApp();
  const runs = addSystems(app, 100);
  for (const type of ['fixedUpdate', 'update', 'render']) app.on(type, () => {});
  expect(bytesAllocatedPerCall(() => app.step(0.021))).toBe(0);
  expect(Math.min(...runs)).toBeGreaterThan(0);
});

test('nor does a frame with a renderer, fitted views and a moving tracked node', async () => {
  let frames = 0;
  const app = await startApp({ renderer: fakeRenderer({ render: () => void frames++ }), width: 300.5, height: 200 });
  app.views.push(createFullscreenViewport(new PerspectiveCamera()));
  app.views.push(createViewport(new PerspectiveCamera(), { width: 0.3, fitCamera: true }));
  const node = app.poses.track(app.scene.add(new SceneNode()));
  app.on('fixedUpdate', (time) => void node.setPosition(time.simulationStep & 7, 0, 0));
  expect(bytesAllocatedPerCall(() => app.step(0.021))).toBe(0);
  expect(frames).toBe(app.time.frame);
});
