import { PRIORITY_CAMERA, Scheduler, SystemRegistry } from '@tickwork/core';
import {
  createViewport,
  OrbitControls,
  OrthographicCamera,
  PerspectiveCamera,
  SceneNode,
  ScreenCamera,
  worldToViewport,
} from '@tickwork/scene';
import { expect, test, vi } from 'vitest';
import { createCube, errorWith, expectClose } from './support.js';

function createControls(options = {}, camera = new PerspectiveCamera()) {
  const controls = new OrbitControls(camera.setPosition(0, 0, 10), null, { damping: 0, ...options });
  const run = (frames = 1, rate = 60) => {
    for (let frame = 0; frame < frames; frame++) controls.update({ unscaledDeltaTime: 1 / rate });
    return camera.getWorldPosition();
  };
  const pixelOf = (point) => {
    const { x, y } = worldToViewport(createViewport(camera), point, { width: 100, height: 100 });
    return [x, y];
  };
  return { camera, controls, run, pixelOf };
}

test('the controls are a system at PRIORITY_CAMERA that works while paused', () => {
  const { camera, controls } = createControls({ damping: 0.1 });
  const [scheduler, systems] = [new Scheduler(), new SystemRegistry()];
  scheduler.onUpdate = (time) => systems.run('update', time);
  scheduler.paused = true;
  systems.add(controls).zoom(Math.E);
  scheduler.step(0.1);
  expect(controls.order).toBe(PRIORITY_CAMERA);
  expect(camera.z).toBeCloseTo(10 / Math.exp(1 - 1 / Math.E), 9);
});

test('a glide and the automatic turn are the same at any frame rate', () => {
  const [slow, ...others] = [30, 60, 144].map((rate) => {
    const { controls, run } = createControls({ damping: 0.4, autoRotate: true });
    controls.rotate(1, -0.5).zoom(2);
    return run(rate / 2, rate);
  });
  for (const position of others) expectClose(position, slow);
  expect(slow[0]).toBeGreaterThan(1);
});

test('a glide makes the whole move, comes to rest, and then neither writes nor signals', () => {
  const { camera, controls, run } = createControls({ damping: 0.08 });
  const listener = vi.fn();
  controls.onChange.add(listener);
  camera.onTransform.add(listener);
  controls.rotate(Math.PI / 2, 0);
  expectClose(run(120), [10, 0, 0]);
  expect(listener).toHaveBeenCalledWith(controls);
  listener.mockClear();
  run(10);
  expect(listener).not.toHaveBeenCalled();
});

test.each([PerspectiveCamera, OrthographicCamera])('zoom and pan act on the picture as they say, with %o', (Kind) => {
  const { controls, run, pixelOf } = createControls({}, new Kind());
  const [before] = pixelOf([0.1, 0, 0]);
  controls.zoom(2);
  run();
  expectClose(pixelOf([0.1, 0, 0]), [50 + (before - 50) * 2, 50]);
  controls.rotate(1, -1).pan(0.25, 0.1);
  run();
  expectClose(pixelOf([0, 0, 0]), [25, 60]);
  expectClose(pixelOf(controls.target), [50, 50]);
});

test('limits hold against moves, direct placing and their own change', () => {
  const limits = { minDistance: 4, maxDistance: 8, minAzimuthAngle: -1, maxAzimuthAngle: 1, maxPolarAngle: 2 };
  const { camera, controls, run } = createControls(limits);
  expect(camera.z).toBe(8);
  controls.rotate(9, 9).zoom(100);
  run();
  expect([controls.azimuthAngle, controls.polarAngle, controls.distance]).toEqual([1, 2, 4]);
  camera.setPosition(0, 0, 50);
  expectClose(run(), [0, 0, 8]);
  controls.maxDistance = 5;
  expectClose(run(), [0, 0, 5]);

  const flat = createControls({ minZoom: 0.5, maxZoom: 2 }, new OrthographicCamera());
  flat.controls.zoom(100);
  flat.run();
  expect(flat.camera.zoom).toBe(2);
});

test('azimuth limits may lie across the back of the target', () => {
  const { camera, controls, run } = createControls({ minAzimuthAngle: 2, maxAzimuthAngle: 4.5 });
  camera.setPosition(-5, 0, -5);
  expectClose(run(), [-5, 0, -5]);
  expect(controls.azimuthAngle).toBeCloseTo(1.25 * Math.PI, 9);
});

test('the pole is reached exactly, and left at the same azimuth', () => {
  const { camera, controls, run, pixelOf } = createControls();
  controls.rotate(Math.PI / 2, -9);
  expectClose(run(), [0, 10, 0]);
  expect(pixelOf([1, 0, 0])[1]).toBeGreaterThan(60);
  camera.setPosition(0, 20, 0);
  controls.rotate(0, Math.PI / 2);
  expectClose(run(), [20, 0, 0]);
});

test('endless zooming stops at the planes', () => {
  const { camera, controls, run } = createControls();
  controls.zoom(1e300).zoom(1e300);
  expectClose(run(), [0, 0, camera.near]);
  controls.zoom(1e-300).zoom(1e-300);
  expectClose(run(), [0, 0, camera.far]);
});

test('a new target turns the camera where it stands, under a parent too', () => {
  const { camera, controls, run, pixelOf } = createControls();
  new SceneNode().setEuler(1, 2, 3).setScale(1, -2, 3).add(camera);
  const position = camera.getWorldPosition();
  controls.target[0] = 3;
  expectClose(run(), position);
  expectClose(pixelOf([3, 0, 0]), [50, 50]);
  expectClose([pixelOf([3, 1, 0])[0]], [50]);
});

test('a camera that stands on its target backs away', () => {
  const { camera } = new OrbitControls(new PerspectiveCamera(), null);
  expectClose(camera.getPosition(), [0, 0, 1]);
});

test('frame ends a glide and orbits the middle of a node', () => {
  const { camera, controls, run } = createControls({ damping: 1 });
  const listener = vi.fn();
  controls.onChange.add(listener);
  controls.rotate(3, 0).frame(createCube().setPosition(5e4, 0, 0).setScale(1e4));
  const position = camera.getPosition();
  expect(controls.target).toEqual([5e4, 0, 0]);
  expect(camera.far).toBeGreaterThan(controls.distance + 5e3);
  expect(run(5)).toEqual(position);
  expect(listener).toHaveBeenCalledOnce();
});

test('frame keeps a small model in sight when a limit holds the camera back', () => {
  const { camera, controls } = createControls({ minDistance: 5 });
  controls.frame(createCube().setScale(1e-4));
  expect([controls.distance, camera.far > 5.0001]).toEqual([5, true]);
});

test('after destroy, or with a disposed camera, nothing moves', () => {
  for (const end of [({ controls }) => controls.destroy(), ({ camera }) => camera.dispose()]) {
    const rig = createControls({ autoRotate: true });
    const position = rig.run();
    end(rig);
    expect(rig.run()).toEqual(position);
  }
});

test('bad settings and arguments are refused', () => {
  const { controls, run } = createControls();
  expect(() => new OrbitControls(new ScreenCamera(), null)).toThrow(errorWith('INVALID_ARGUMENT', 'ScreenCamera'));
  expect(() => new OrbitControls(controls.camera)).toThrow(errorWith('INVALID_ARGUMENT', 'an element'));
  expect(() => createControls({ enableDamping: true })).toThrow(errorWith('INVALID_ARGUMENT', 'damping'));
  expect(() => createControls({ maxPolarAngle: 90 })).toThrow(/maxPolarAngle is 90/);
  expect(() => createControls({ target: [0, 0] })).toThrow(RangeError);
  expect(() => controls.zoom(0)).toThrow(RangeError);
  expect(() => controls.update(0.016)).toThrow(errorWith('INVALID_ARGUMENT', 'app.systems'));
  controls.damping = -1;
  expect(run).toThrow(/damping is -1/);
});
