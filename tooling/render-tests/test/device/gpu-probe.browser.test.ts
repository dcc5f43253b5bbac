// Other tests pass when the probe reports nothing, so these show that it does report.
import { installGpuProbe } from '@tickwork/testing/gpu-probe';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';

let probe: ReturnType<typeof installGpuProbe>;
let gl: WebGL2RenderingContext;
let device: GPUDevice;

const alive = () => Object.fromEntries(Object.entries(probe.liveObjects()).filter(([, count]) => count !== 0));

beforeEach(async () => {
  // From its text, as Playwright injects it.
  probe = new Function(`return (${installGpuProbe})()`)();
  gl = new OffscreenCanvas(1, 1).getContext('webgl2');
  device = await (await navigator.gpu.requestAdapter()).requestDevice();
});

afterEach(() => {
  device.destroy();
  probe.uninstall();
});

it('counts each object until its first deletion', () => {
  const [buffer, sync] = [gl.createBuffer(), gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0), gl.createBuffer()];
  const texture = device.createTexture({ size: [1, 1], format: 'rgba8unorm', usage: GPUTextureUsage.COPY_DST });
  device.createBuffer({ size: 4, usage: GPUBufferUsage.COPY_DST });
  expect(alive()).toEqual({ buffers: 2, syncs: 1, GPUDevice: 1, GPUTexture: 1, GPUBuffer: 1 });
  for (let round = 0; round < 2; round++) {
    gl.deleteBuffer(buffer);
    gl.deleteSync(sync);
    texture.destroy();
  }
  expect(alive()).toEqual({ buffers: 1, GPUDevice: 1, GPUBuffer: 1 });
  device.destroy();
  expect(alive()).toEqual({ buffers: 1 });
});

it('counts uploaded bytes', () => {
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, 64, gl.STATIC_DRAW);
  gl.bufferSubData(gl.ARRAY_BUFFER, 0, new Float32Array(8), 5);
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, new ImageData(5, 5));
  expect(probe.uploadedBytes()).toBe(12 + 100);

  const buffer = device.createBuffer({ size: 64, usage: GPUBufferUsage.COPY_DST });
  device.queue.writeBuffer(buffer, 0, new Uint16Array(8), 2, 4);
  const usage = GPUTextureUsage.COPY_DST | GPUTextureUsage.RENDER_ATTACHMENT;
  const texture = device.createTexture({ size: [5, 5], format: 'rgba8unorm', usage });
  device.queue.copyExternalImageToTexture({ source: new ImageData(5, 5) }, { texture }, { width: 5, height: 5 });
  expect(probe.uploadedBytes()).toBe(112 + 8 + 100);
});

it('reports each error once, caught by the page or not', async () => {
  gl.enable(0);
  gl.getError();
  gl.lineWidth(-1);
  device.pushErrorScope('validation');
  device.createBuffer({ label: 'caught', size: 4, usage: 0 });
  device.popErrorScope();
  device.createBuffer({ label: 'loose', size: 4, usage: 0 });
  const expected = ['INVALID_ENUM', 'caught', 'loose', 'INVALID_VALUE'].map((text) => expect.stringContaining(text));
  expect(await probe.takeErrors()).toEqual(expected);
  expect(await probe.takeErrors()).toEqual([]);
});

it('reports errors from just before a context or device was given up', async () => {
  gl.enable(0);
  gl.getExtension('WEBGL_lose_context').loseContext();
  device.createBuffer({ label: 'last words', size: 4, usage: 0 });
  device.destroy();
  expect(await probe.takeErrors()).toEqual(['WebGL2: INVALID_ENUM', expect.stringContaining('last words')]);
});

it('loses the GPU as a reset would, and restores only the contexts that ask', async () => {
  const asking = new OffscreenCanvas(1, 1).getContext('webgl2');
  asking.canvas.addEventListener('webglcontextlost', (event) => event.preventDefault());
  asking.createTexture();
  await probe.loseGpu();
  expect((await device.lost).reason).toBe('unknown');
  await vi.waitFor(() => expect(asking.isContextLost()).toBe(false), { timeout: 30_000 });
  expect(gl.isContextLost()).toBe(true);
  expect(alive()).toEqual({});
});

it('puts the browser’s functions back', () => {
  probe.uninstall();
  expect(`${gl.createBuffer} ${device.createBuffer}`.match(/native code/g)).toHaveLength(2);
});
