// A user's program with no set-up for any decoder, under a policy that forbids eval.
import { AssetManager } from '@tickwork/assets';
import { WebGL2Renderer } from '@tickwork/render-webgl2';
import { WebGPURenderer } from '@tickwork/render-webgpu';
import { createFullscreenViewport, DirectionalLight, OrthographicCamera, Scene, SceneNode } from '@tickwork/scene';
import { installGpuProbe } from '@tickwork/testing/gpu-probe';

const SIZE = 96;

/** Draws a model large and small, before and after a lost GPU. */
globalThis.draw = async (backend, url, offered) => {
  const probe = installGpuProbe();
  const renderer = new (backend === 'webgpu' ? WebGPURenderer : WebGL2Renderer)({ antialias: false });
  await renderer.initialize({ canvas: document.createElement('canvas') });
  renderer.resize(SIZE, SIZE);
  const scene = new Scene();
  const camera = scene.add(new OrthographicCamera({ far: 20 })).setPosition(0, 0, 10);
  scene.add(new DirectionalLight({ intensity: 3 })).lookAt(-1, -0.3, -1);
  const model = scene.keep(await new AssetManager().fetchModel(url));
  scene.add(model.instantiate());
  // In the quarter that the mask cuts out, and small enough to show the smaller levels.
  scene.add(model.instantiate()).setPosition(0.5, -0.5, 0).setScale(0.2, 0.2, 0.2);

  // This GPU has every format, so one with fewer is played by withholding the others.
  const formats = new Set();
  for (const { source } of model.textures.map(({ image }) => image).filter((image) => image.source.transcode)) {
    const transcode = source.transcode.bind(source);
    source.transcode = (available, levelCount) => {
      const result = transcode(
        available.filter((format) => new RegExp(offered).test(format)),
        levelCount,
      );
      formats.add(result.format);
      return result;
    };
  }

  const shoot = async () => {
    const views = [createFullscreenViewport(camera, { toneMapping: 'none' })];
    await renderer.prepare(scene, views);
    renderer.render(scene, views);
    return [...(await renderer.readPixels())];
  };
  const before = await shoot();
  const errors = await probe.takeErrors();
  await Promise.all([new Promise((resolve) => renderer.onRestored.once(resolve)), probe.loseGpu()]);
  const after = await shoot();
  errors.push(...(await probe.takeErrors()));
  scene.dispose();
  renderer.dispose();
  probe.uninstall();
  return { before, after, errors, formats: [...formats].sort() };
};

/** How far a box falls in a second, and whether this module may compile code from text. */
globalThis.drop = async (solver) => {
  const { PhysicsWorld } = await import('@tickwork/physics');
  const world = new PhysicsWorld({ solver });
  await world.initialize();
  const scene = new Scene();
  const box = scene.add(new SceneNode());
  world.addBody(box, { collider: { type: 'box', width: 1, height: 1, depth: 1 } });
  for (let step = 0; step < 60; step++) world.step(1 / 60);
  const mayEval = await Promise.resolve('return true')
    .then((code) => new Function(code)())
    .catch(() => false);
  return { fall: -box.y, mayEval };
};
