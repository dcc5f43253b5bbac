// What rendering tests start from. Each fails on a GPU error, an unexpected log line, or anything left behind.
import { setLogSink } from '@tickwork/core';
import { flushPendingDisposals, liveMemory } from '@tickwork/lifetime';
import { WebGL2Renderer } from '@tickwork/render-webgl2';
import { WebGPURenderer } from '@tickwork/render-webgpu';
import { createFullscreenViewport, createPlane, Mesh, OrthographicCamera, Scene } from '@tickwork/scene';
import { installGpuProbe } from '@tickwork/testing/gpu-probe';
import { afterEach, beforeEach, describe, expect } from 'vitest';
import { compare, Picture } from './picture.js';

export const RENDERERS = { webgpu: WebGPURenderer, webgl2: WebGL2Renderer };
export const BACKENDS = Object.keys(RENDERERS);

export const BLACK = [0, 0, 0];
export const WHITE = [255, 255, 255];
export const RED = [255, 0, 0];
export const GREEN = [0, 255, 0];
export const BLUE = [0, 0, 255];

/** A renderer and a scene, seen from +Z through a camera that shows x and y from -1 to 1, with no tone mapping. */
export class Stage {
  static async open(backend, { size = 32, antialias = false, drawOnDemand = false } = {}) {
    const stage = new Stage();
    stage.backend = backend;
    stage.canvas = document.createElement('canvas');
    stage.renderer = new RENDERERS[backend]({ antialias, drawOnDemand });
    await stage.renderer.initialize({ canvas: stage.canvas });
    stage.renderer.resize(size, size);
    stage.scene = new Scene();
    stage.camera = stage.scene.add(new OrthographicCamera({ far: 20 })).setPosition(0, 0, 10);
    stage.view = createFullscreenViewport(stage.camera, { toneMapping: 'none' });
    stage.views = [stage.view];
    return stage;
  }

  add(node) {
    return this.scene.add(node);
  }

  /** Adds a square that faces the camera; by default it fills the view. */
  addPane(material, size = 2) {
    return this.add(new Mesh(createPlane({ width: size }), material));
  }

  /** A frame, as an application would run it. Returns what it submitted. */
  frame(options) {
    flushPendingDisposals();
    this.renderer.render(this.scene, this.views, options);
    return { ...this.renderer.frameCounts };
  }

  async shoot(options) {
    this.frame(options);
    const bytes = await this.renderer.readPixels();
    return new Picture(bytes, this.renderer.pixelWidth, this.renderer.pixelHeight);
  }

  close() {
    this.scene.dispose();
    this.renderer.dispose();
    flushPendingDisposals();
  }
}

export function memoryInUse() {
  return { texture: liveMemory('texture'), buffer: liveMemory('buffer') };
}

/** Watches each test of the suite. Returns `{ probe, logs }`; a test takes the lines that it expects out of `logs`. */
export function watchGpu() {
  const watch = { probe: null, logs: [] };
  let memoryBefore;
  beforeEach(() => {
    watch.probe = installGpuProbe();
    watch.logs = [];
    memoryBefore = memoryInUse();
    setLogSink((level, message) => watch.logs.push(`${level}: ${message}`));
  });
  afterEach(async () => {
    const errors = await watch.probe.takeErrors();
    const left = Object.entries(watch.probe.liveObjects()).filter(([, count]) => count !== 0);
    watch.probe.uninstall();
    setLogSink(null);
    expect({ errors, logs: watch.logs, left }).toEqual({ errors: [], logs: [], left: [] });
    expect(memoryInUse()).toEqual(memoryBefore);
  });
  return watch;
}

/** Runs a suite once for each backend. `define` gets an object whose `stage`, `probe` and `logs` are fresh in each test. */
export function onEachBackend(name, define, options) {
  describe.each(BACKENDS)(`${name} on %s`, (backend) => {
    const rig = watchGpu();
    rig.backend = backend;
    beforeEach(async () => {
      rig.stage = await Stage.open(backend, options);
    });
    afterEach(() => rig.stage.close());
    define(rig);
  });
}

export function expectColor(actual, expected, tolerance = 1) {
  const difference = Math.max(...actual.map((channel, index) => Math.abs(channel - expected[index])));
  expect(difference, `[${actual}] should be [${expected}]`).toBeLessThanOrEqual(tolerance);
}

/** Two pictures that are not blank and agree on at least `share` of what either covers. */
export function expectAlike(first, second, { share = 0.99, ...options } = {}) {
  const { covered, agreement } = compare(first, second, options);
  expect(covered).toBeGreaterThan(20);
  expect(agreement).toBeGreaterThanOrEqual(share);
}
