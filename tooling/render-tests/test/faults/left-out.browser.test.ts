import {
  Bloom,
  createPlane,
  DirectionalLight,
  Environment,
  FrameBuffer,
  Mesh,
  PbrMaterial,
  PostEffect,
  Shadows,
  Texture,
  UnlitMaterial,
} from '@tickwork/scene';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { BLACK, expectAlike, GREEN, onBothBackends, RED, WHITE } from '../support/stage.js';
import { intercept, refuseMemory } from './sabotage.js';

const greenPixels = (size) => ({
  width: size,
  height: size,
  data: new Uint8Array(
    Array(size * size)
      .fill([...GREEN, 255])
      .flat(),
  ),
});

/** Adds `rig.expectReports(code, ...names)`: each was signalled and logged once, and nothing else was. */
function watchReports(rig) {
  let errors = [];
  beforeEach(() => {
    errors = [];
    rig.stage.renderer.onError.add((error) => errors.push(error));
  });
  // The browser's own errors are what these tests cause.
  afterEach(() => rig.probe.takeErrors());
  rig.expectReports = async (code, ...names) => {
    for (let frame = 0; frame < 2; frame++) await rig.stage.shoot();
    await rig.probe.takeErrors();
    await rig.stage.shoot();
    expect(await rig.probe.takeErrors(), 'errors go on').toEqual([]);
    expect(errors.map((error) => [error.code, error.message])).toEqual(
      names.map((name) => [code, expect.stringContaining(name)]),
    );
    expect(rig.logs.splice(0)).toEqual(errors.map(({ message }) => `error: ${message}`));
  };
}

onBothBackends('out of memory', (rig) => {
  watchReports(rig);
  const addRedCorner = () => rig.stage.addPane(new UnlitMaterial({ color: '#f00' }), 0.5).setPosition(-0.75, 0.75, 1);

  test('a texture is left out by name, and tried again when it changes', async () => {
    const colorMap = new Texture(greenPixels(13), { name: 'moss' });
    rig.stage.addPane(new UnlitMaterial({ colorMap }));
    addRedCorner();
    refuseMemory(rig.backend, ({ width }) => width === 13);
    const picture = await rig.stage.shoot();
    expect([picture.at(), picture.at(0.1, 0.1)]).toEqual([WHITE, RED]);
    await rig.expectReports('OUT_OF_MEMORY', '"moss"');
    colorMap.update(greenPixels(2));
    expect((await rig.stage.shoot()).at()).toEqual(GREEN);
  });

  test('a host that drew one frame is told, and gets that frame again', async () => {
    rig.stage.addPane(new UnlitMaterial({ colorMap: new Texture(greenPixels(13), { name: 'moss' }) }));
    refuseMemory(rig.backend, ({ width }) => width === 13);
    rig.stage.frame();
    const draws = rig.probe.drawCalls();
    await vi.waitFor(() => expect(rig.probe.drawCalls()).toBeGreaterThan(draws), { timeout: 30_000 });
    await rig.expectReports('OUT_OF_MEMORY', '"moss"');
  });

  test("a mesh whose vertices got none is left out under its primitive's name", async () => {
    const terrain = Object.assign(createPlane({ width: 2, widthSegments: 40, heightSegments: 40 }), {
      name: 'terrain',
    });
    rig.stage.add(new Mesh(terrain, new UnlitMaterial()));
    addRedCorner();
    refuseMemory(rig.backend, ({ byteLength }) => byteLength > 15_000 && byteLength < 60_000);
    const picture = await rig.stage.shoot();
    expect([picture.at(), picture.at(0.1, 0.1)]).toEqual([BLACK, RED]);
    await rig.expectReports('OUT_OF_MEMORY', '"terrain"');
  });

  test('a view into a frame buffer that got none is skipped', async () => {
    const { stage } = rig;
    const target = stage.scene.keep(new FrameBuffer({ width: 13, height: 13, antialias: true, name: 'mirror' }));
    stage.views.unshift({ ...stage.view, target });
    addRedCorner();
    refuseMemory(rig.backend, ({ width }) => width === 13);
    expect((await stage.shoot()).at(0.1, 0.1)).toEqual(RED);
    await rig.expectReports('OUT_OF_MEMORY', '"mirror"');
  });

  test('shadows and effects are left out until the next resize, and an environment of that frame is whole', async () => {
    const { stage } = rig;
    stage.addPane(new PbrMaterial());
    stage.addPane(new PbrMaterial(), 0.5).z = 1;
    stage.add(new DirectionalLight({ castShadow: true })).lookAt(1, 0, -2);
    const panorama = stage.scene.keep(new Texture(greenPixels(4)));
    stage.scene.environment = new Environment(panorama);
    stage.scene.shadows = new Shadows();
    stage.view.effects = [new Bloom({ threshold: 0 })];
    const stop = refuseMemory(rig.backend, ({ width }) => width >= 2048 || width === 16);
    const bare = await stage.shoot();
    await rig.expectReports('OUT_OF_MEMORY', '"shadows"', '"bloom"');
    stop();
    stage.renderer.resize(32, 32);
    expect((await stage.shoot()).bytes).not.toEqual(bare.bytes);

    stage.scene.shadows = null;
    stage.view.effects = [];
    stage.scene.environment = new Environment(panorama);
    expectAlike(bare, await stage.shoot(), { share: 1, tolerance: 0 });
  });

  test('the picture is halved until it fits', async () => {
    rig.stage.addPane(new UnlitMaterial({ color: '#0f0' }));
    rig.stage.renderer.resize(100, 60);
    refuseMemory(rig.backend, ({ width }) => width === 100 || width === 50);
    const picture = await rig.stage.shoot();
    expect([picture.width, picture.height, picture.at()]).toEqual([25, 15, GREEN]);
    await rig.expectReports('OUT_OF_MEMORY', '"surface"');
  });

  test('without memory for what every draw needs, the renderer starts over, and in the end gives up', async () => {
    rig.stage.addPane(new UnlitMaterial({ color: '#0f0' }));
    const isTable = ({ byteLength }) => byteLength === 1024;
    rig.stage.renderer.onLost.once(refuseMemory(rig.backend, isTable));
    expect((await rig.stage.shoot()).at()).toEqual(GREEN);
    refuseMemory(rig.backend, isTable);
    await rig.probe.loseGpu();
    await expect(rig.stage.shoot()).rejects.toMatchObject({ code: 'DEVICE_LOST' });
    const errors = rig.logs.splice(0).filter((line) => line.startsWith('error'));
    expect(errors.slice(0, -1)).toContainEqual(expect.stringContaining('no memory'));
    expect(new Set(errors).size).toBe(errors.length);
  });

  test.runIf(rig.backend === 'webgl2')(
    'a drawing buffer smaller than asked for still shows the whole picture',
    async () => {
      const { stage } = rig;
      const gl = stage.canvas.getContext('webgl2');
      Object.defineProperty(gl, 'drawingBufferWidth', { get: () => Math.min(stage.canvas.width, 50) });
      stage.renderer.resize(80, 40);
      expect([stage.canvas.width, stage.renderer.pixelWidth, stage.renderer.pixelHeight]).toEqual([45, 45, 23]);
    },
  );
});

onBothBackends('a compressed texture', (rig) => {
  watchReports(rig);

  test('that is no whole number of blocks is left out by name', async () => {
    const transcode = () => ({ format: 'bc1-rgba-unorm', levels: [new Uint8Array(32)] });
    const colorMap = new Texture({ width: 6, height: 6, levelCount: 1, bytesPerPixel: 1, transcode }, { name: 'odd' });
    rig.stage.addPane(new UnlitMaterial({ colorMap }));
    expect((await rig.stage.shoot()).at()).toEqual(WHITE);
    await rig.expectReports('UPLOAD_FAILED', '"odd"');
  });

  test.for([
    ['bc1-rgba-unorm', [8, 16], 'level 1 has 16 bytes, not 8'],
    ['bc7-rgba-unorm', [8, 16], 'level 0 has 8 bytes, not 16'],
    ['rgba8unorm', [64], 'level 1 has 0 bytes, not 16'],
  ])('in %s with levels of %j bytes is left out, and says why', async ([format, lengths, reason]) => {
    const transcode = () => ({ format, levels: lengths.map((length) => new Uint8Array(length)) });
    const colorMap = new Texture({ width: 4, height: 4, levelCount: 2, bytesPerPixel: 1, transcode });
    rig.stage.addPane(new UnlitMaterial({ colorMap }));
    expect((await rig.stage.shoot()).at()).toEqual(WHITE);
    await rig.expectReports('UPLOAD_FAILED', reason);
  });
});

// The shader is spoiled after the engine's own check, which production on WebGPU leaves out.
onBothBackends('a shader that only the GPU refuses', (rig) => {
  watchReports(rig);
  beforeEach(() => {
    const spoil = (code) => code.replace('0.123', 'missingName');
    intercept('GPUDevice', 'createShaderModule', (call, [{ code }]) => call([{ code: spoil(code) }]));
    intercept('WebGL2RenderingContext', 'shaderSource', (call, [shader, code]) => call([shader, spoil(code)]));
  });

  test('in an effect is reported once, a loss included, and the picture passes through', async () => {
    const { stage } = rig;
    stage.addPane(new UnlitMaterial({ color: '#0f0' }));
    const code = 'fn effect(pixel: Pixel, parameters: Parameters) -> vec4f { return vec4f(0.123); }';
    stage.view.effects = [stage.scene.keep(new PostEffect({ effect: { name: 'haze.wgsl', code } }))];
    expect((await stage.shoot()).at()).toEqual(GREEN);
    await rig.probe.loseGpu();
    expect((await stage.shoot()).at()).toEqual(GREEN);
    rig.logs = rig.logs.filter((line) => !line.startsWith('warn: The GPU was lost'));
    await rig.expectReports('SHADER_INVALID', 'haze.wgsl');
  });
});
