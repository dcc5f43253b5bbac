import { createSphere, Environment, Mesh, PbrMaterial, Texture, UnlitMaterial } from '@tickwork/scene';
import { IS_LONG } from '@tickwork/testing/long';
import { describe, expect, test, vi } from 'vitest';
import { BACKENDS, expectAlike, GREEN, onBothBackends, RED, Stage, watchGpu } from '../support/stage.js';
import { beforeEachCall, intercept } from './sabotage.js';

const EXACTLY = { share: 1, tolerance: 0 };
const nextSignal = (signal) => new Promise((resolve) => signal.once(resolve));
const solid = (color, size = 4) => ({
  width: size,
  height: size,
  data: new Uint8Array(
    Array(size * size)
      .fill([...color, 255])
      .flat(),
  ),
});
const withoutLossWarnings = (logs) => logs.filter((line) => !line.startsWith('warn: The GPU was lost'));

/** Calls that change nothing but state, or that the probe makes itself, are no stage of their own. */
const STAGE_CALL =
  /\.(create|get(?!Error)|configure|write|copy|begin|submit|map|compile|link|tex(Sub|Sto)|buffer|draw|blit|read|fence)/;

describe.each(BACKENDS)('on %s', (backend) => {
  const watch = watchGpu();

  /** Starts up, compiles in the background, uploads, draws and reads back. */
  async function live() {
    const stage = await Stage.open(backend, { size: 8, antialias: true });
    try {
      stage.addPane(new UnlitMaterial({ colorMap: new Texture(solid(GREEN)) }));
      await stage.renderer.prepare(stage.scene, stage.views);
      return await stage.shoot();
    } finally {
      stage.close();
    }
  }

  test.runIf(IS_LONG || backend === 'webgl2')(
    'a loss just before any kind of call, from start-up to readback, ends in the same pixels',
    async () => {
      const calls = new Set();
      const stopListing = beforeEachCall(backend, (name) => STAGE_CALL.test(name) && calls.add(name));
      const expected = await live();
      stopListing();
      expect(expected.at()).toEqual(GREEN);
      expect(calls.size).toBeGreaterThan(15);

      for (const call of calls) {
        let loss = null;
        const stop = beforeEachCall(backend, (name) => {
          if (name !== call) return;
          stop();
          loss = watch.probe.loseGpu();
        });
        const picture = await live();
        expect(loss, call).not.toBeNull();
        await loss;
        expect(picture.bytes, call).toEqual(expected.bytes);
        expect([await watch.probe.takeErrors(), withoutLossWarnings(watch.logs.splice(0))], call).toEqual([[], []]);
      }
    },
  );

  test('a device that arrives lost at start-up is replaced', async () => {
    const [className, name] =
      backend === 'webgpu' ? ['GPUAdapter', 'requestDevice'] : ['HTMLCanvasElement', 'getContext'];
    const stop = intercept(className, name, (call) => {
      stop();
      const result = call();
      if (backend === 'webgpu') return result.finally(() => watch.probe.loseGpu());
      watch.probe.loseGpu();
      return result;
    });
    expect((await live()).at()).toEqual(GREEN);
    watch.logs = withoutLossWarnings(watch.logs);
  });
});

onBothBackends('recovery', (rig) => {
  const signalsOf = (renderer) => {
    const heard = [];
    for (const name of ['onLost', 'onRestored', 'onGivenUp']) renderer[name].add(() => heard.push(name));
    return heard;
  };

  test('twice brings back drawn text, a compressed texture and a filtered environment', async () => {
    const { stage } = rig;
    const text = new OffscreenCanvas(32, 16);
    Object.assign(text.getContext('2d'), { fillStyle: '#fff', font: '16px sans-serif' }).fillText('GPU', 0, 14);
    const redBlock = new Uint8Array([0, 0xf8, 0, 0xf8, 0, 0, 0, 0]);
    const transcode = vi.fn((formats) => {
      expect(formats).toContain('bc1-rgba-unorm');
      return { format: 'bc1-rgba-unorm', levels: [redBlock] };
    });
    const compressed = new Texture({ width: 4, height: 4, levelCount: 1, bytesPerPixel: 0.5, transcode });
    stage.addPane(new UnlitMaterial({ colorMap: new Texture(text) }), 1).setPosition(-0.5, 0.5, 0);
    stage.addPane(new UnlitMaterial({ colorMap: compressed }), 1).setPosition(0.5, 0.5, 0);
    stage.add(new Mesh(createSphere({ radius: 0.5 }), new PbrMaterial())).y = -0.5;
    stage.scene.environment = new Environment(new Texture(solid(GREEN)));
    const before = await stage.shoot();
    expect(before.at(0.75, 0.25)).toEqual(RED);
    expect(before.at(0.5, 0.75)[1]).toBeGreaterThan(100);
    for (let loss = 0; loss < 2; loss++) {
      await rig.probe.loseGpu();
      expectAlike(before, await stage.shoot(), EXACTLY);
    }
    expect(transcode).toHaveBeenCalledTimes(3);
    rig.logs = withoutLossWarnings(rig.logs);
  });

  test('draws the last frame again without being asked', async () => {
    const { stage } = rig;
    stage.addPane(new UnlitMaterial());
    stage.frame();
    const draws = rig.probe.drawCalls();
    await Promise.all([nextSignal(stage.renderer.onRestored), rig.probe.loseGpu()]);
    await vi.waitFor(() => expect(rig.probe.drawCalls()).toBe(2 * draws));
    rig.logs = withoutLossWarnings(rig.logs);
  });

  test('survives losses of the GPUs that it is still getting, and signals once', async () => {
    const { stage } = rig;
    stage.addPane(new UnlitMaterial());
    const before = await stage.shoot();
    const heard = signalsOf(stage.renderer);
    let losses = 0;
    const loseAgain = async (result) => {
      if (losses++ < 2) await rig.probe.loseGpu();
      return result;
    };
    stage.canvas.addEventListener('webglcontextrestored', loseAgain);
    intercept('GPUAdapter', 'requestDevice', (call) => call().then(loseAgain));
    await rig.probe.loseGpu();
    expectAlike(before, await stage.shoot(), EXACTLY);
    expect([losses, heard]).toEqual([3, ['onLost', 'onRestored']]);
    rig.logs = withoutLossWarnings(rig.logs);
  });

  test('goes on through any number of losses that the scene did not cause', async () => {
    rig.stage.addPane(new UnlitMaterial({ color: '#0f0' }));
    for (let loss = 0; loss < 12; loss++) {
      await rig.probe.loseGpu();
      expect((await rig.stage.shoot()).at()).toEqual(GREEN);
    }
    rig.logs = withoutLossWarnings(rig.logs);
  });

  test('gives up on a scene that brings down every GPU, and frames then do no harm', async () => {
    const { stage } = rig;
    stage.addPane(new UnlitMaterial());
    const heard = signalsOf(stage.renderer);
    beforeEachCall(rig.backend, (name) => /\.draw(Indexed|ElementsInstanced)$/.test(name) && rig.probe.loseGpu());
    await expect(stage.shoot()).rejects.toMatchObject({ code: 'DEVICE_LOST' });
    expect(heard).toEqual([...Array(8).fill(['onLost', 'onRestored']).flat(), 'onLost', 'onGivenUp']);
    expect(stage.frame().drawCalls).toBe(0);
    expect(withoutLossWarnings(rig.logs.splice(0))).toEqual([expect.stringContaining('did not come back')]);
  });
});
