import { Application } from '@tickwork/app';
import { AssetManager } from '@tickwork/assets';
import { PhysicsWorld } from '@tickwork/physics';
import { createFullscreenViewport, PerspectiveCamera } from '@tickwork/scene';

export const SIZE = 64;
/** One square sheet, in every encoding that has a decoder of its own. */
export const SHEETS = ['plain', 'draco', 'meshopt', 'uastc', 'etc1s'];

export const nextSignal = (signal) => new Promise((resolve) => signal.once(resolve));

export function addCanvas() {
  return document.body.appendChild(Object.assign(document.createElement('canvas'), { width: SIZE, height: SIZE }));
}

/** A running application with physics, assets and a camera that looks at the origin from +Z. */
export async function openWorld(canvas, renderer, { baseUrl, ...options } = {}) {
  const app = new Application({
    canvas,
    renderer,
    antialias: false,
    width: SIZE,
    height: SIZE,
    assets: new AssetManager({ baseUrl }),
    physics: ({ poses }) => new PhysicsWorld({ poses }),
    ...options,
  });
  await app.initialize();
  const camera = app.scene.add(new PerspectiveCamera()).setPosition(0, 0, 6);
  app.views.push(createFullscreenViewport(camera, { clearColor: '#123' }));
  app.start();
  return app;
}

/** @param source A URL or the bytes of a file. */
export async function addModel(app, source) {
  const model = await (typeof source === 'string' ? app.assets.fetchModel(source) : app.assets.parseModel(source));
  const instance = app.scene.add(model.instantiate());
  model.dispose();
  return instance;
}
