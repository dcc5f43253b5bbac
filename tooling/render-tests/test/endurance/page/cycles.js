import { createBox, Mesh, OrbitControls, Texture, UnlitMaterial } from '@tickwork/scene';
import { addCanvas, addModel, openWorld, SHEETS } from './world.js';

/** Returns a function that loads, simulates, draws and unloads a model a number of times, and counts the draws. */
export async function openLoadCycles(backend) {
  const app = await openWorld(addCanvas(), backend, { driver: 'manual' });
  app.resize(8, 8);
  // Out of sight, these keep the pipelines, which would otherwise be compiled in every cycle.
  for (const name of SHEETS) (await addModel(app, `${name}.glb`)).setPosition(0, 0, 100);
  const files = await Promise.all(SHEETS.map(async (name) => (await fetch(`${name}.glb`)).arrayBuffer()));
  let serial = 0;
  return async (cycles) => {
    const drawsBefore = gpuProbe.drawCalls();
    for (let cycle = 0; cycle < cycles; cycle++) {
      const sheet = serial++ % SHEETS.length;
      // Downloads are slow, so there are few. Each has an address of its own, and shares nothing with an earlier one.
      const instance = await addModel(app, serial % 7 ? files[sheet] : `${SHEETS[sheet]}.glb?${serial}`);
      app.physics.addBody(instance, { collider: 'box' });
      app.step(1 / 60);
      instance.removeFromParent();
    }
    const draws = gpuProbe.drawCalls() - drawsBefore;
    app.step(1 / 60);
    await app.renderer.readPixels();
    return draws;
  };
}

let sharedCanvas;
const disposed = [];

/** Makes, runs and disposes applications, in turn on a canvas that stays and on new ones. Counts their draws. */
export async function cycleApplications(backend, cycles) {
  sharedCanvas ??= addCanvas();
  const drawsBefore = gpuProbe.drawCalls();
  for (let cycle = 0; cycle < cycles; cycle++) {
    const canvas = cycle % 4 ? sharedCanvas : addCanvas();
    const app = await openWorld(canvas, backend);
    app.systems.add(new OrbitControls(app.views[0].camera, canvas));
    const colorMap = new Texture({ width: 64, height: 64, data: new Uint8Array(64 * 64 * 4) }, { mipmaps: false });
    app.physics.addBody(app.scene.add(new Mesh(createBox(), new UnlitMaterial({ colorMap }))));
    app.step(1 / 60);
    // The automatic driver is attached again, so that disposal has it to stop.
    app.stop();
    app.start();
    app.disposeAll();
    disposed.push(new WeakRef(app), new WeakRef(app.scene));
    if (canvas !== sharedCanvas) canvas.remove();
  }
  return gpuProbe.drawCalls() - drawsBefore;
}

globalThis.countUncollected = () => disposed.splice(0).filter((reference) => reference.deref()).length;
