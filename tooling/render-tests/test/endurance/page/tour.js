// Uses each part of the engine that compiles, decodes or asks the platform for something.
import { ParticleEmitter } from '@tickwork/particles';
import { AmbientLight, createSphere, Fxaa, Mesh, UnlitMaterial } from '@tickwork/scene';
import { addModel, nextSignal, openWorld, SHEETS } from './world.js';

function isEvalRefused() {
  try {
    return new Function('return false')();
  } catch {
    return true;
  }
}

export async function tour(canvas, backend, baseUrl) {
  const app = await openWorld(canvas, backend, { baseUrl });
  await nextSignal({ once: (listener) => app.once('render', listener) });
  app.stop();

  const { scene, renderer } = app;
  scene.add(new AmbientLight({ intensity: 3 }));
  for (const [index, name] of SHEETS.entries()) {
    (await addModel(app, `${name}.glb`)).setPosition(index - (SHEETS.length - 1) / 2, 1.5, 0).setScale(0.45);
  }
  const ball = scene.add(new Mesh(createSphere(), new UnlitMaterial({ color: '#f00' })));
  app.physics.addBody(ball);
  scene.add(new ParticleEmitter({ rate: 60, seed: 1 })).setPosition(1.5, -1, 0);
  app.views[0].effects = [new Fxaa()];
  app.start();
  for (let step = 0; step < 6; step++) app.step(5 / 60);

  const pixels = [...(await renderer.readPixels())];
  await Promise.all([nextSignal(renderer.onRestored), gpuProbe.loseGpu()]);
  const pixelsAfterLoss = [...(await renderer.readPixels())];
  const result = { pixels, pixelsAfterLoss, fall: -ball.y, backend: renderer.backend, isEvalRefused: isEvalRefused() };
  return { ...result, errors: await gpuProbe.takeErrors() };
}
