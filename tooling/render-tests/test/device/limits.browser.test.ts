// What the specifications let a GPU refuse, and the software GPU never would.
import { blockSizeOf, hasSrgbTwin } from '@tickwork/render/internal';
import { expect, it, vi } from 'vitest';
import { CullJob } from '../../../../packages/render/src/shortcuts/gpu-culling.js';
import { describeBackend, describeBothBackends } from './rig.js';

const OUT_OF_MEMORY = expect.objectContaining({ code: 'OUT_OF_MEMORY', message: expect.stringContaining('picture') });

function listShortages(rig) {
  return rig.onOutOfMemory.mock.calls.map(([{ label }]) => label);
}

describeBothBackends('a device', (rig) => {
  it('takes compressed levels that are not whole blocks', async () => {
    const { device } = rig;
    expect(device.limits.compressedFormats).toContain('bc1-rgba-unorm');
    for (const format of device.limits.compressedFormats.flatMap((linear) =>
      hasSrgbTwin(linear) ? [linear, `${linear}-srgb`] : linear,
    )) {
      const blockBytes = /^(bc[14]|etc2-rgb8|eac-r11)/.test(format) ? 8 : 16;
      const [width, height] = blockSizeOf(format);
      const texture = rig.texture(3 * width, 3 * height, { format, mipLevels: 4 });
      for (const [level, blocks] of [9, 4, 1, 1].entries()) {
        device.writeTexture(texture, new Uint8Array(blocks * blockBytes), { level });
      }
      expect([format, await rig.probe.takeErrors()]).toEqual([format, []]);
    }
  });
});

describeBackend('webgpu', 'a device', (rig) => {
  it('refuses a table that could be made but not bound', async () => {
    const { requestDevice } = GPUAdapter.prototype;
    vi.spyOn(GPUAdapter.prototype, 'requestDevice').mockImplementation(function () {
      return requestDevice.call(this);
    });
    const device = await rig.open();
    // By default a binding holds 128 MiB, and a buffer twice that.
    expect(device.limits.maxTableRows * 16).toBe(2 ** 27);
    device.createBuffer({ label: 'fits', usage: 'table', byteLength: 2 ** 27 });
    device.createBuffer({ label: 'too large', usage: 'table', byteLength: 2 ** 27 + 16 });
    await device.verify();
    expect(listShortages(rig)).toEqual(['too large']);
    expect(await rig.probe.takeErrors()).toEqual([expect.stringContaining('too large')]);
  });

  it("tells of each of the culler's buffers that gets no memory", async () => {
    const transforms = rig.buffer('table', new Float32Array(12));
    const slots = rig.buffer('storage', new Uint32Array(1));
    const { popErrorScope } = GPUDevice.prototype;
    const refusing = vi.spyOn(GPUDevice.prototype, 'popErrorScope').mockImplementation(async function () {
      await popErrorScope.call(this);
      return new GPUOutOfMemoryError('refused');
    });
    const batch = { count: 1, sphere: new Float64Array(4), geometry: { first: 0, count: 3 } };
    new CullJob(rig.device).prepare(transforms, slots, batch, new Float64Array(24));
    refusing.mockRestore();
    await rig.device.verify();
    expect(listShortages(rig).sort()).toEqual(['culled draw', 'culling job', 'culling tallies', 'visible slots']);
  });

  it('does not call it a loss when a texture holds more than the largest buffer', async () => {
    const texture = rig.texture(1, 1, { label: 'picture' });
    const { createBuffer } = GPUDevice.prototype;
    vi.spyOn(GPUDevice.prototype, 'createBuffer').mockImplementation(function (descriptor) {
      return createBuffer.call(this, { ...descriptor, size: this.limits.maxBufferSize + 4 });
    });
    await expect(rig.device.readTexture(texture)).rejects.toEqual(OUT_OF_MEMORY);
    // The copy into the refused buffer fails too.
    await rig.probe.takeErrors();
    await rig.device.finish();
    rig.logged.length = 0;
  });

  it('does not call it a loss when there is no memory to map a buffer', async () => {
    vi.spyOn(GPUBuffer.prototype, 'mapAsync').mockRejectedValue(new RangeError('refused'));
    await expect(rig.device.readTexture(rig.texture(1, 1, { label: 'picture' }))).rejects.toEqual(OUT_OF_MEMORY);
  });
});

describeBackend('webgl2', 'a device', (rig) => {
  it('returns no blank picture when there is no memory to read one', async () => {
    const texture = rig.texture(1, 1, { label: 'picture' });
    vi.spyOn(WebGL2RenderingContext.prototype, 'bufferData').mockImplementation(() => {});
    await expect(rig.device.readTexture(texture)).rejects.toEqual(OUT_OF_MEMORY);
    await rig.probe.takeErrors();
  });

  it('looks for memory that was refused without making a native object', async () => {
    const getError = vi.spyOn(WebGL2RenderingContext.prototype, 'getError');
    const fenceSync = vi.spyOn(WebGL2RenderingContext.prototype, 'fenceSync');
    rig.texture(1, 1);
    await vi.waitFor(() => expect(getError).toHaveBeenCalled(), 10_000);
    expect(fenceSync).not.toHaveBeenCalled();
  });

  it('does not block on that while it waits for the GPU', async () => {
    const { prototype } = WebGL2RenderingContext;
    const getError = vi.spyOn(prototype, 'getError');
    const busy = vi.spyOn(prototype, 'getSyncParameter').mockReturnValue(prototype.UNSIGNALED);
    rig.texture(1, 1);
    const finished = rig.device.finish();
    // Timers fire in order, so the device's own has fired by then.
    await new Promise((resolve) => setTimeout(resolve, 400));
    expect(getError).not.toHaveBeenCalled();

    busy.mockRestore();
    await finished;
    await vi.waitFor(() => expect(getError).toHaveBeenCalled(), 10_000);
  });
});
