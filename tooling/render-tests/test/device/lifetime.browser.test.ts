import { expect, it, vi } from 'vitest';
import {
  describeBackend,
  describeBothBackends,
  FACTORIES,
  fullscreenShader,
  pipelineDescriptor,
  WHITE,
} from './rig.js';
import { createScene, SCENE_PICTURE } from './scene.js';

const withCode = (code, text = '') => expect.objectContaining({ code, message: expect.stringContaining(text) });

/** Starts everything that ends in a promise. */
function startWork(device, scene) {
  const descriptor = pipelineDescriptor({ code: fullscreenShader('return vec4f(0.25);') });
  scene.draw(true);
  return Promise.allSettled([
    device.readTexture(scene.resolve),
    device.createPipelineAsync(descriptor),
    device.finish(),
  ]);
}

const INTERRUPTED_WORK = [
  { status: 'rejected', reason: withCode('DEVICE_LOST') },
  { status: 'rejected', reason: withCode('DEVICE_LOST') },
  { status: 'fulfilled', value: undefined },
];

/** Loses the canvas's WebGL2 context, and leaves its restoration to the test. */
async function loseContext(rig) {
  const control = rig.canvas.getContext('webgl2').getExtension('WEBGL_lose_context');
  control.loseContext();
  await vi.waitFor(() => expect(rig.onLost).toHaveBeenCalled(), { timeout: 30_000 });
  return control;
}

describeBothBackends('a device', (rig) => {
  it('is back where it began after its objects are made, drawn and destroyed, 20 times', async () => {
    await rig.openCanvas(2, 2);
    async function cycle() {
      const scene = createScene(rig);
      scene.draw(true);
      await rig.device.readTexture(scene.resolve);
      const during = rig.probe.liveObjects();
      scene.destroy();
      return during;
    }
    const during = await cycle();
    const atRest = rig.probe.liveObjects();
    expect(atRest).not.toEqual(during);
    expect(atRest).toMatchObject({ buffers: 0, textures: 0, renderbuffers: 0, samplers: 0, syncs: 0, GPUTexture: 0 });
    for (let round = 1; round < 20; round++) await cycle();
    expect(rig.probe.liveObjects()).toEqual(atRest);
  });

  it('draws the same picture after each of two losses', async () => {
    await rig.openCanvas(2, 2);
    for (let loss = 0; loss < 2; loss++) {
      expect(createScene(rig).picture()).toEqual(SCENE_PICTURE);
      const { device, onLost, canvas } = rig;
      await rig.probe.loseGpu();
      expect(onLost.mock.calls).toEqual([[expect.stringContaining('lost')]]);
      device.dispose();
      await rig.open({ canvas });
    }
    expect(createScene(rig).picture()).toEqual(SCENE_PICTURE);
    expect(rig.onLost).not.toHaveBeenCalled();
  });

  it('settles its promises when it is lost under them, and afterwards', async () => {
    const device = await rig.openCanvas(2, 2);
    const scene = createScene(rig);
    const work = startWork(device, scene);
    const losing = rig.probe.loseGpu();
    // Until the loss is announced, calls go to a GPU that is gone.
    createScene(rig).draw(true);
    await losing;
    const [read, compiled, finished] = await work;
    expect([read, finished]).toEqual([INTERRUPTED_WORK[0], INTERRUPTED_WORK[2]]);
    // The compiler may have been quicker than the loss.
    if (compiled.status === 'rejected') expect(compiled).toEqual(INTERRUPTED_WORK[1]);
    expect(await startWork(device, scene)).toEqual(INTERRUPTED_WORK);
  });

  it('does no harm to its successor once it is lost', async () => {
    const lost = await rig.openCanvas(2, 2);
    const lostScene = createScene(rig);
    await rig.probe.loseGpu();
    const madeWhileLost = createScene(rig);
    await rig.open({ canvas: rig.canvas });
    const scene = createScene(rig);
    expect(scene.picture()).toEqual(SCENE_PICTURE);

    for (const stale of [lostScene, madeWhileLost]) {
      stale.draw(true);
      stale.destroy();
    }
    lost.resizeSurface(9, 9);
    lost.dispose();
    expect(scene.picture()).toEqual(SCENE_PICTURE);
  });

  it('settles its promises when disposed, reports no loss, and leaves the canvas to a new device', async () => {
    const device = await rig.openCanvas(2, 2);
    const { onLost, canvas } = rig;
    const scene = createScene(rig);
    const work = startWork(device, scene);
    device.dispose();
    device.dispose();
    scene.destroy();
    expect(await work).toEqual(INTERRUPTED_WORK);

    await rig.open({ canvas });
    expect(createScene(rig).picture()).toEqual(SCENE_PICTURE);
    await rig.probe.loseGpu();
    expect(onLost).not.toHaveBeenCalled();
  });

  it('may be disposed after its successor has begun to draw', async () => {
    const first = await rig.openCanvas(2, 2);
    createScene(rig).draw();
    await rig.open({ canvas: rig.canvas });
    const pipeline = rig.pipeline({ code: fullscreenShader('return vec4f(1.0);'), colorFormat: 'surface' });
    rig.frame(null, () => rig.draw(pipeline));
    first.dispose();
    rig.frame(null, () => rig.draw(pipeline));
    expect(rig.readCanvas()).toEqual(Array(4).fill(WHITE));
  });

  it('leaves the canvas fit for a new device when disposed in the instant of a loss', async () => {
    const device = await rig.openCanvas(2, 2);
    const { onLost, canvas } = rig;
    const losing = rig.probe.loseGpu();
    device.dispose();
    await losing;
    await rig.open({ canvas });
    expect(createScene(rig).picture()).toEqual(SCENE_PICTURE);
    expect(onLost).not.toHaveBeenCalled();
  });

  it('is not made under a signal that has aborted, and the canvas stays untouched', async () => {
    const canvas = new OffscreenCanvas(1, 1);
    await expect(rig.open({ canvas, signal: AbortSignal.abort('enough') })).rejects.toBe('enough');
    expect(canvas.getContext('2d')).not.toBeNull();
  });

  it('is unavailable on a canvas that has another kind of context', async () => {
    const canvas = document.createElement('canvas');
    canvas.getContext('2d');
    await expect(rig.open({ canvas })).rejects.toEqual(withCode('BACKEND_UNAVAILABLE', 'context'));
  });
});

describeBackend('webgl2', 'a device', (rig) => {
  it('has a context with no antialiasing, depth or alpha', async () => {
    await rig.openCanvas(1, 1);
    const attributes = rig.canvas.getContext('webgl2').getContextAttributes();
    expect(attributes).toMatchObject({ antialias: false, depth: false, stencil: false, alpha: false });
  });

  it('leaves no listener on the canvas', async () => {
    const canvas = document.createElement('canvas');
    (await rig.open({ canvas })).dispose();
    const lateLoss = new Event('webglcontextlost', { cancelable: true });
    canvas.dispatchEvent(lateLoss);
    expect(lateLoss.defaultPrevented).toBe(false);
  });

  it('gives back a context of its own at once, so that a visible canvas is not evicted', async () => {
    await rig.openCanvas(2, 2);
    const { onLost } = rig;
    const scene = createScene(rig);
    for (let round = 0; round < 20; round++) {
      (await FACTORIES.webgl2({ canvas: null, signal: new AbortController().signal, onLost })).dispose();
    }
    expect(scene.picture()).toEqual(SCENE_PICTURE);
    await rig.device.finish();
    expect(onLost).not.toHaveBeenCalled();
  });

  it('gives back the contexts of discarded canvases, and gets one again if its canvas returns', async () => {
    await rig.openCanvas(2, 2);
    const { onLost } = rig;
    const scene = createScene(rig);
    const canvases = Array.from({ length: 20 }, () =>
      Object.assign(document.createElement('canvas'), { width: 2, height: 2 }),
    );
    for (const canvas of canvases) {
      (await FACTORIES.webgl2({ canvas, signal: new AbortController().signal, onLost })).dispose();
    }
    expect(scene.picture()).toEqual(SCENE_PICTURE);
    await rig.open({ canvas: canvases[0] });
    expect(createScene(rig).picture()).toEqual(SCENE_PICTURE);
    expect(onLost).not.toHaveBeenCalled();
  });

  it('waits for a lost context until the wait is aborted, or the context restored', async () => {
    await rig.openCanvas(2, 2);
    const control = await loseContext(rig);
    const abort = new AbortController();
    const abandoned = rig.open({ canvas: rig.canvas, signal: abort.signal });
    abort.abort('enough');
    await expect(abandoned).rejects.toBe('enough');

    const opening = rig.open({ canvas: rig.canvas });
    control.restoreContext();
    await opening;
    expect(createScene(rig).picture()).toEqual(SCENE_PICTURE);
  });

  it('gives up on a context that is never restored', async () => {
    await rig.openCanvas(2, 2);
    await loseContext(rig);
    vi.useFakeTimers();
    const opening = rig.open({ canvas: rig.canvas });
    vi.advanceTimersByTime(10_000);
    vi.useRealTimers();
    await expect(opening).rejects.toEqual(withCode('BACKEND_UNAVAILABLE', 'not restored'));
  });

  it('says so when the GPU cannot draw into half floats', async () => {
    vi.spyOn(WebGL2RenderingContext.prototype, 'getExtension').mockReturnValue(null);
    await rig.openCanvas(2, 2);
    const color = rig.texture(1, 1, { label: 'bloom', format: 'rgba16float' });
    expect(() => rig.target(color)).toThrow(withCode('FORMAT_UNSUPPORTED', 'bloom'));
    expect(createScene(rig).picture()).toEqual(SCENE_PICTURE);
  });
});

describeBackend('webgpu', 'a device', (rig) => {
  async function expectUnavailable(text) {
    const canvas = new OffscreenCanvas(1, 1);
    await expect(rig.open({ canvas })).rejects.toEqual(withCode('BACKEND_UNAVAILABLE', text));
    expect(canvas.getContext('webgl2')).not.toBeNull();
  }

  it('leaves the canvas to WebGL2 when there is no WebGPU', async () => {
    vi.spyOn(Navigator.prototype, 'gpu', 'get').mockReturnValue(undefined);
    await expectUnavailable('navigator.gpu');
  });

  it('leaves the canvas to WebGL2 when there is no adapter', async () => {
    vi.spyOn(GPU.prototype, 'requestAdapter').mockResolvedValue(null);
    await expectUnavailable('no adapter');
  });

  it('leaves the canvas to WebGL2 when the device arrives lost', async () => {
    const { requestDevice } = GPUAdapter.prototype;
    vi.spyOn(GPUAdapter.prototype, 'requestDevice').mockImplementation(async function (descriptor) {
      const device = await requestDevice.call(this, descriptor);
      await rig.probe.loseGpu();
      return device;
    });
    await expectUnavailable('arrived lost');
  });

  it('that arrives after an abort is destroyed', async () => {
    const requestDevice = vi.spyOn(GPUAdapter.prototype, 'requestDevice');
    const abort = new AbortController();
    const opening = rig.open({ signal: abort.signal });
    abort.abort('enough');
    await expect(opening).rejects.toBe('enough');
    await vi.waitFor(() => expect(requestDevice).toHaveResolved(), { timeout: 30_000 });
    expect((await requestDevice.mock.settledResults[0].value.lost).reason).toBe('destroyed');
  });

  it('has the limits of its adapter', async () => {
    const { limits } = await navigator.gpu.requestAdapter();
    expect(rig.device.limits).toMatchObject({
      maxTextureSize: limits.maxTextureDimension2D,
      maxTableRows: Math.floor(Math.min(limits.maxStorageBufferBindingSize, limits.maxBufferSize) / 16),
    });
  });

  it('needs none of the globals that Node lacks', async () => {
    const globals = Object.getOwnPropertyNames(globalThis).filter((name) => name.startsWith('GPU'));
    for (const name of globals) vi.stubGlobal(name, undefined);
    await rig.openCanvas(2, 2);
    const scene = createScene(rig);
    scene.draw(true);
    expect(await rig.read(scene.resolve)).toHaveLength(4);
  });

  it('logs an error that nothing caught, once', async () => {
    const describeBadly = () => rig.sampler({ maxAnisotropy: 4 });
    describeBadly();
    describeBadly();
    expect(await rig.probe.takeErrors()).toHaveLength(2);
    expect(rig.logged.splice(0)).toEqual([expect.stringContaining('anisotrop')]);
  });
});
