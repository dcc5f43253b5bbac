// Model viewer
// Drop a .glb, or a .gltf with its files or folder. Drag to orbit.
import { Application, prefersReducedMotion } from '@tickwork/app';
import { AssetManager, findModelPaths, type LocalFile, type ModelLoadOptions } from '@tickwork/assets';
import { DestroyScope } from '@tickwork/core';
import { hold } from '@tickwork/lifetime';
import {
  AmbientLight,
  type Bounds,
  createFullscreenViewport,
  DirectionalLight,
  Light,
  OrbitControls,
  PerspectiveCamera,
  SceneNode,
} from '@tickwork/scene';
import orreryUrl from '../../generated/orrery.glb?url';
import type { Page } from '../kit/index.js';

const ORRERY = 'Orrery';
/** It is round, so it can be seen from nearer than the corners of its real bounds allow. */
const ORRERY_BOUNDS: Bounds = { min: [-2, -1, -1.1], max: [2, 1.4, 1.1] };

export default async function viewer({ canvas, backend, ui, scope, attach }: Page): Promise<void> {
  const app = new Application({
    canvas,
    renderer: backend,
    assets: scope.track(new AssetManager()),
    stats: true,
    reducedMotionSource: prefersReducedMotion,
  });
  await attach(app).initialize();

  const camera = app.scene.add(new PerspectiveCamera({ fov: 0.5 }));
  const orbit = app.systems.add(new OrbitControls(camera, canvas));
  app.views.push(createFullscreenViewport(camera, { clearColor: '#141824' }));
  const sky = app.scene.add(new AmbientLight({ color: '#f0f3ff', groundColor: '#6a5c58' }));
  app.scene.add(new DirectionalLight({ color: '#fff4e4', intensity: 2 })).lookAt(0.7, -1.5, -1.5);
  app.scene.add(new DirectionalLight({ color: '#a8c0ff', intensity: 1.2 })).lookAt(-1, -0.35, 0.8);

  const stand = app.scene.add(new SceneNode());
  let subject: Bounds | SceneNode = stand;
  const frame = (): unknown => orbit.frame(subject, { direction: [-0.4, -0.45, -1], margin: 1.02 });
  let files: LocalFile[] = [];
  let gears: SceneNode[] = [];
  let halos: SceneNode[] = [];
  let latestLoad = new DestroyScope();
  scope.track(() => latestLoad.destroy());

  async function open(path: string): Promise<void> {
    // Destroying a load's scope cancels it, and frees whatever it has made so far.
    latestLoad.destroy();
    const load = new DestroyScope();
    latestLoad = load;
    const options: ModelLoadOptions = {
      scope: load,
      textures: 'optional',
      onProgress: ({ fraction }) => ui.progress(fraction),
    };
    const model = await (path === ORRERY
      ? app.assets.fetchModel(orreryUrl, options)
      : app.assets.openModel(files, { ...options, path }));
    const root = hold(load, model.instantiate());
    await app.renderer?.prepare(root, app.views);
    if (load.destroyed) return;

    // The last model's GPU memory frees itself.
    stand.removeChildren().add(root);
    subject = path === ORRERY ? ORRERY_BOUNDS : root;
    frame();
    sky.intensity = root.find((node) => node instanceof Light) ? 0.6 : 1;
    // A glTF node's extras are its userData.
    gears = root.findAll((node) => Number.isFinite(node.userData.spin));
    halos = root.findAll((node) => node.userData.facesCamera === true);
    ui.status(model.primitives.length > 0 ? path : `${path} has nothing to draw`);
  }

  app.on('update', ({ deltaTime }) => {
    for (const gear of gears) gear.rotate(0, Number(gear.userData.spin) * deltaTime, 0);
  });
  app.on('render', () => {
    for (const halo of halos) halo.lookAt(camera.x, camera.y, camera.z);
  });

  const models = ui.select('Model', [ORRERY], open);
  ui.files('Drop a .glb, or a .gltf with its files or folder', (dropped) => {
    const paths = findModelPaths(dropped);
    if (paths.length === 0) throw new Error('There is no .glb or .gltf file among those files.');
    files = dropped;
    models.setOptions([...paths, ORRERY]);
  });
  ui.button('Reset view', frame);
  ui.toggle('Motion', !app.reducedMotion, (moves) => (moves ? app.resume() : app.pause()));
  app.start();
}
