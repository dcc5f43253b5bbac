import { beforeEach, expect, it, vi } from 'vitest';
import { describeBackend, describeBothBackends, fullscreenShader, hideExtension, pipelineDescriptor } from './rig.js';

const WHITE_SHADER = fullscreenShader('return vec4f(1.0);');
const BROKEN = {
  label: 'broken material',
  shader: [
    { name: 'engine.wgsl', code: fullscreenShader('return shade();') },
    { name: 'mine.wgsl', code: 'fn shade() -> vec4f {\n  return missingName;\n}' },
  ],
};
const invalidShader = (text) =>
  expect.objectContaining({ code: 'SHADER_INVALID', message: expect.stringContaining(text) });

describeBothBackends('pipelines', (rig) => {
  it('made asynchronously draw like any other', async () => {
    const pipeline = await rig.device.createPipelineAsync(pipelineDescriptor({ code: WHITE_SHADER }));
    expect(await rig.picture(1, 1, () => rig.draw(pipeline))).toEqual(['W']);
  });

  it('can be made at once while the same shader is compiling, and outlive that twin', async () => {
    const compiling = rig.device.createPipelineAsync(pipelineDescriptor({ code: WHITE_SHADER }));
    const pipeline = rig.pipeline({ code: WHITE_SHADER });
    expect(await rig.picture(1, 1, () => rig.draw(pipeline))).toEqual(['W']);
    rig.device.destroy(await compiling);
    expect(await rig.picture(1, 1, () => rig.draw(pipeline))).toEqual(['W']);
  });

  it('can be made in mid-pass without disturbing it', async () => {
    const pipeline = rig.pipeline({ code: WHITE_SHADER });
    const draw = (device) => {
      rig.draw(pipeline);
      rig.pipeline({ code: fullscreenShader('return vec4f(0.5);') });
      device.draw(0, 3, 0, 1);
    };
    expect(await rig.picture(2, 1, draw)).toEqual(['WW']);
  });

  it('refuse a bad shader by its chunk and line, and leave nothing behind', async () => {
    const before = rig.probe.liveObjects();
    const place = expect.objectContaining({
      code: 'SHADER_INVALID',
      message: expect.stringMatching(/mine\.wgsl\D+2\b/),
    });
    expect(() => rig.pipeline(BROKEN)).toThrow(place);
    await expect(rig.device.createPipelineAsync(pipelineDescriptor(BROKEN))).rejects.toEqual(place);
    expect(rig.probe.liveObjects()).toEqual(before);
  });
});

describeBackend('webgpu', 'pipelines that only the browser refuses', (rig) => {
  const REFUSED = {
    label: 'refused material',
    shader: [
      { name: 'engine.wgsl', code: fullscreenShader('return shade();') },
      { name: 'mine.wgsl', code: 'fn shade() -> vec4f {\n  return vec4f(0.125);\n}' },
    ],
  };

  // The shader is spoiled after the engine's own check, which production leaves out.
  beforeEach(() => {
    const { createShaderModule } = GPUDevice.prototype;
    vi.spyOn(GPUDevice.prototype, 'createShaderModule').mockImplementation(function (descriptor) {
      return createShaderModule.call(this, { ...descriptor, code: descriptor.code.replace('0.125', 'missingName') });
    });
  });

  it('reject with the chunk and line', async () => {
    await expect(rig.device.createPipelineAsync(pipelineDescriptor(REFUSED))).rejects.toEqual(
      invalidShader('mine.wgsl:2'),
    );
    expect(await rig.probe.takeErrors()).not.toEqual([]);
  });

  it('are logged once when made at once, and then spoil no frame', async () => {
    const broken = rig.pipeline(REFUSED);
    const working = rig.pipeline({ code: WHITE_SHADER });
    await vi.waitFor(() => expect(rig.logged).toHaveLength(1), { timeout: 30_000 });
    expect(await rig.probe.takeErrors()).not.toEqual([]);
    const draw = () => {
      rig.draw(working);
      rig.draw(broken);
    };
    expect(await rig.picture(1, 1, draw)).toEqual(['W']);
    expect(rig.logged.splice(0)).toEqual([expect.stringMatching(/refused material.*mine\.wgsl:2/)]);
  });
});

describeBackend('webgl2', 'programs', (rig) => {
  it('are shared by pipelines with the same text, and freed with the last', () => {
    const first = rig.pipeline({ code: WHITE_SHADER });
    const second = rig.pipeline({ code: WHITE_SHADER, cullMode: 'back' });
    expect(rig.probe.pipelinesCreated()).toBe(1);
    rig.device.destroy(first);
    rig.device.destroy(first);
    expect(rig.probe.liveObjects().programs).toBe(1);
    rig.device.destroy(second);
    expect(rig.probe.liveObjects()).toMatchObject({ programs: 0, shaders: 0 });
  });

  it('that the driver refuses give its reason, and are freed', async () => {
    const { shaderSource } = WebGL2RenderingContext.prototype;
    vi.spyOn(WebGL2RenderingContext.prototype, 'shaderSource').mockImplementation(function (shader, source) {
      shaderSource.call(this, shader, `${source}\nunknownType value;`);
    });
    const descriptor = pipelineDescriptor({ code: WHITE_SHADER });
    expect(() => rig.device.createPipeline(descriptor)).toThrow(invalidShader('unknownType'));
    await expect(rig.device.createPipelineAsync(descriptor)).rejects.toEqual(invalidShader('unknownType'));
    expect(rig.probe.liveObjects()).toMatchObject({ programs: 0, shaders: 0 });
  });

  it('are not asked for their link status until a parallel compile is complete', async () => {
    // The software GPU has no KHR_parallel_shader_compile, so the test plays its part.
    const COMPLETION_STATUS_KHR = 0x91b1;
    const { getExtension, getProgramParameter, LINK_STATUS } = WebGL2RenderingContext.prototype;
    vi.spyOn(WebGL2RenderingContext.prototype, 'getExtension').mockImplementation(function (name) {
      return name === 'KHR_parallel_shader_compile' ? { COMPLETION_STATUS_KHR } : getExtension.call(this, name);
    });
    const asked = [];
    vi.spyOn(WebGL2RenderingContext.prototype, 'getProgramParameter').mockImplementation(function (program, name) {
      asked.push(name);
      return name === COMPLETION_STATUS_KHR ? asked.length === 3 : getProgramParameter.call(this, program, name);
    });
    await rig.open();
    await rig.device.createPipelineAsync(pipelineDescriptor({ code: WHITE_SHADER }));
    expect(asked).toEqual([COMPLETION_STATUS_KHR, COMPLETION_STATUS_KHR, COMPLETION_STATUS_KHR, LINK_STATUS]);
  });

  it('compile asynchronously without that extension too', async () => {
    hideExtension('KHR_parallel_shader_compile');
    await rig.open();
    const pipeline = await rig.device.createPipelineAsync(pipelineDescriptor({ code: WHITE_SHADER }));
    expect(await rig.picture(1, 1, () => rig.draw(pipeline))).toEqual(['W']);
  });
});
