// What rendering tests start from. Each fails on a GPU error, an unexpected log line, or anything left behind.
import { setLogSink } from '@tickwork/core';
import { flushPendingDisposals, liveMemory } from '@tickwork/lifetime';
import { WebGL2Renderer } from '@tickwork/render-webgl2';
import { WebGPURenderer } from '@tickwork/render-webgpu';
import { createFullscreenViewport, createPlane, Mesh, OrthographicCamera, Scene } from '@tickwork/scene';
import { installGpuProbe } from '@tickwork/testing/gpu-probe';
import { IS_LONG } from '@tickwork/testing/long';
import { afterAll, afterEach, beforeEach, describe, expect } from 'vitest';
import { GpuResources } from '../../../../packages/render/src/residency/gpu-resources.js';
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
    stage.size = size;
    return stage.reset();
  }

  /** Starts again with an empty scene. */
  reset() {
    this.renderer.resize(this.size, this.size);
    this.scene = new Scene();
    this.camera = this.scene.add(new OrthographicCamera({ far: 20 })).setPosition(0, 0, 10);
    this.view = createFullscreenViewport(this.camera, { toneMapping: 'none' });
    this.views = [this.view];
    return this;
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
    memoryBefore = startWatching(watch);
  });
  afterEach(async () => {
    const verdict = { ...(await uninstall(watch.probe)), logs: watch.logs };
    setLogSink(null);
    expect(verdict).toEqual({ errors: [], logs: [], left: [] });
    expect(memoryInUse()).toEqual(memoryBefore);
  });
  return watch;
}

function startWatching(watch) {
  flushPendingDisposals();
  Object.assign(watch, { logs: [], hasLogged: false });
  setLogSink((level, message) => {
    watch.logs.push(`${level}: ${message}`);
    watch.hasLogged = true;
  });
  return memoryInUse();
}

async function uninstall(probe) {
  const errors = await probe.takeErrors();
  const left = Object.entries(probe.liveObjects()).filter(([, count]) => count !== 0);
  probe.uninstall();
  return { errors, left };
}

/** The options of a test that needs a renderer which nothing has used, as one does that counts GPU objects or pipelines. */
export const OWN_GPU = { meta: { ownGpu: true } };

function refuseToCount() {
  throw new Error('Earlier tests have used this renderer. Give this test OWN_GPU, or its suite `ownGpu: true`.');
}

const { sweep } = GpuResources.prototype;

/**
 * Runs a suite once for each backend. `define` gets an object with a `probe`, and a `stage` and `logs` that are empty in
 * each test. Compiling shaders is most of what a test costs, so tests pass a renderer on, with its pipelines, until one
 * fails or logs. Under `npm run test:long` each has its own.
 * The quick run gives a suite one backend, chosen by its name. The device tests and the comparisons always have both.
 */
export function onEachBackend(name, define, { ownGpu = IS_LONG, onBoth = IS_LONG, ...options } = {}) {
  const quickBackend = BACKENDS[[...name].reduce((sum, letter) => sum + letter.charCodeAt(0), 0) % BACKENDS.length];
  describe.each(onBoth ? BACKENDS : [quickBackend])(`${name} on %s`, (backend) => {
    const rig = { backend };
    let gpu = null;
    let memoryBefore;

    const closeGpu = async () => {
      if (gpu === null) return;
      const { stage, probe } = gpu;
      gpu = null;
      GpuResources.prototype.sweep = sweep;
      stage.close();
      expect(await uninstall(probe)).toEqual({ errors: [], left: [] });
    };

    beforeEach(async ({ task }) => {
      const isShared = !(ownGpu || task.meta.ownGpu);
      if (!isShared) await closeGpu();
      memoryBefore = startWatching(rig);
      gpu?.stage.reset();
      gpu ??= { probe: installGpuProbe(), stage: await Stage.open(backend, options), isShared };
      rig.stage = gpu.stage;
      rig.probe = isShared ? { ...gpu.probe, liveObjects: refuseToCount, pipelinesCreated: refuseToCount } : gpu.probe;
      if (isShared) GpuResources.prototype.sweep = () => {};
    });

    afterEach(async ({ task }) => {
      const { stage, probe, isShared } = gpu;
      stage.scene.dispose();
      flushPendingDisposals();
      const errors = await probe.takeErrors();
      if (!isShared || rig.hasLogged || task.result.state === 'fail') await closeGpu();
      setLogSink(null);
      expect({ errors, logs: rig.logs }).toEqual({ errors: [], logs: [] });
      expect(memoryInUse()).toEqual(memoryBefore);
    });

    afterAll(closeGpu);
    define(rig);
  });
}

/** For what each backend does in a way of its own, such as losing its GPU. */
export function onBothBackends(name, define, options) {
  onEachBackend(name, define, { ...options, onBoth: true });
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
