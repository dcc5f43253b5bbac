import { expect, it, vi } from 'vitest';
import { describeBackend, describeBothBackends, fullscreenShader, hideExtension } from './rig.js';
import { createScene, SCENE_PICTURE } from './scene.js';

/** The names of the methods of `prototype` that `action` calls, in order. */
function recordCalls(prototype, action) {
  const calls = [];
  const methods = Object.entries(Object.getOwnPropertyDescriptors(prototype)).filter(
    ([name, { value }]) => typeof value === 'function' && name !== 'constructor',
  );
  for (const [name, { value }] of methods) {
    prototype[name] = function (...parameters) {
      calls.push(name);
      return value.apply(this, parameters);
    };
  }
  try {
    action();
  } finally {
    for (const [name, { value }] of methods) prototype[name] = value;
  }
  return calls;
}

async function openScene(rig) {
  await rig.openCanvas(2, 2);
  return createScene(rig);
}

const waitFor = (check) => vi.waitFor(check, { timeout: 30_000, interval: 10 });

describeBothBackends('frames', (rig) => {
  it('that are steady make no object or pipeline, and submit only what they were given', async () => {
    const scene = await openScene(rig);
    scene.draw(true);
    const { probe } = rig;
    const count = () => [probe.liveObjects(), probe.pipelinesCreated(), probe.drawCalls(), probe.uploadedBytes()];
    const [objects, pipelines, draws, bytes] = count();
    for (let frame = 0; frame < 20; frame++) scene.draw(true);
    expect(count()).toEqual([objects, pipelines, draws + 20 * 3, bytes + 20 * 32]);
    expect(scene.picture()).toEqual(SCENE_PICTURE);
  });

  it('are not measured unless they ask', async () => {
    (await openScene(rig)).draw(false);
    await rig.device.finish();
    expect(rig.device.gpuFrameTime).toBeNaN();
    expect(rig.probe.liveObjects()).toMatchObject({ queries: 0, GPUQuerySet: 0 });
  });

  it('are measured in seconds, again and again', async () => {
    const pipeline = rig.pipeline({ code: fullscreenShader('return sin(position);') });
    const target = rig.target(rig.texture(256, 256));
    const start = performance.now();
    // More frames than the ring has room for, so its entries must come back.
    for (let frame = 0; frame < 6; frame++) {
      const previous = rig.device.gpuFrameTime;
      await waitFor(async () => {
        rig.frame(target, () => rig.draw(pipeline), { timed: true });
        await rig.device.finish();
        expect(rig.device.gpuFrameTime).not.toBe(previous);
      });
      expect(rig.device.gpuFrameTime).toBeGreaterThan(0);
      expect(rig.device.gpuFrameTime).toBeLessThan((performance.now() - start) / 1000);
    }
  });

  it('may be timed and empty, end in mid-pass, or follow one that was abandoned', async () => {
    const scene = await openScene(rig);
    rig.device.beginFrame(true);
    rig.device.endFrame();
    rig.device.beginFrame(true);
    rig.device.beginPass(null, 0, new Float32Array(4));
    rig.device.endFrame();
    rig.device.beginFrame(true);
    rig.device.beginPass(null, 0, new Float32Array(4));
    scene.draw(true);
    expect(scene.picture()).toEqual(SCENE_PICTURE);
  });
});

describeBackend('webgl2', 'frames', (rig) => {
  it('ask the driver nothing, and between two draws change only what differs', async () => {
    const scene = await openScene(rig);
    scene.draw();
    const calls = recordCalls(WebGL2RenderingContext.prototype, () => scene.draw());
    expect(calls.filter((name) => /^(get|is|check|read|finish|clientWait|create)/.test(name))).toEqual([]);
    expect(calls.slice(calls.indexOf('drawElementsInstanced') + 1, calls.lastIndexOf('drawElementsInstanced'))).toEqual(
      ['vertexAttribIPointer'],
    );
  });

  it('that repeat the last one set no state but the framebuffer, whose binding cannot be trusted', () => {
    const pipeline = rig.pipeline({ code: fullscreenShader('return vec4f(1.0);') });
    const target = rig.target(rig.texture(1, 1));
    const draw = () => rig.frame(target, () => rig.draw(pipeline));
    draw();
    expect(recordCalls(WebGL2RenderingContext.prototype, draw)).toEqual([
      'bindFramebuffer',
      'clearBufferfv',
      'drawArraysInstanced',
    ]);
  });

  it('have no time without the timer extension', async () => {
    hideExtension('EXT_disjoint_timer_query_webgl2');
    (await openScene(rig)).draw(true);
    await rig.device.finish();
    expect(rig.device.gpuFrameTime).toBeNaN();
  });

  it('have no time when the clock was disturbed, and have one again afterwards', async () => {
    const scene = await openScene(rig);
    scene.draw(true);
    await waitFor(() => expect(rig.device.gpuFrameTime).not.toBeNaN());
    vi.spyOn(WebGL2RenderingContext.prototype, 'getParameter').mockReturnValueOnce(true);
    scene.draw(true);
    scene.draw(true);
    await waitFor(() => expect(rig.device.gpuFrameTime).toBeNaN());
    await rig.device.finish();
    expect(rig.device.gpuFrameTime).toBeNaN();
    scene.draw(true);
    await waitFor(() => expect(rig.device.gpuFrameTime).not.toBeNaN());
  });
});

describeBackend('webgpu', 'frames', (rig) => {
  it('set nothing twice between two draws', async () => {
    const scene = await openScene(rig);
    const calls = recordCalls(GPURenderPassEncoder.prototype, () => scene.draw());
    expect(calls.lastIndexOf('drawIndexed')).toBe(calls.indexOf('drawIndexed') + 1);
  });

  it('have no time without timestamp queries', async () => {
    vi.spyOn(GPUAdapter.prototype, 'features', 'get').mockReturnValue(new Set());
    (await openScene(rig)).draw(true);
    await rig.device.finish();
    expect(rig.device.gpuFrameTime).toBeNaN();
  });
});
