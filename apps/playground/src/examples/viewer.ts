// Model viewer
// Drop a .glb, or a .gltf with its files or folder, or an .hdr to light it. Drag to orbit.
import { Application, prefersReducedMotion } from '@tickwork/app';
import {
  AssetManager,
  findModelPaths,
  type LocalFile,
  type ModelInstance,
  type ModelLoadOptions,
} from '@tickwork/assets';
import type { DestroyScope } from '@tickwork/core';
import { hold } from '@tickwork/lifetime';
import {
  AmbientLight,
  type Bounds,
  createFullscreenViewport,
  createStudioEnvironment,
  DirectionalLight,
  Light,
  Mesh,
  OrbitControls,
  PerspectiveCamera,
  SceneNode,
  Shadows,
} from '@tickwork/scene';
import orreryUrl from '../../generated/orrery.glb?url';
import robotUrl from '../../generated/robot.glb?url';
import type { Page } from '../kit/index.js';
import { Library } from '../viewer/library.js';
import { contentOf, type LocalModel, pathOf, supplyFiles } from '../viewer/model-files.js';

const ORRERY = 'Orrery';
const BUILT_IN = new Map([
  [ORRERY, orreryUrl],
  ['Robot', robotUrl],
]);
const STUDIO = 'Studio';
const NONE = '(none)';
/** It is round, so it can be seen from nearer than the corners of its real bounds allow. */
const ORRERY_BOUNDS: Bounds = { min: [-2, -1, -1.1], max: [2, 1.4, 1.1] };

const isPanorama = (file: LocalFile): boolean => /\.hdr$/i.test(pathOf(file));

/** A file's clips may have no name, or the same one. */
function labelClip({ name }: { name: string }, index: number, clips: readonly { name: string }[]): string {
  return name && clips.findIndex((clip) => clip.name === name) === index ? name : `${name || 'Clip'} (${index + 1})`;
}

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
  const view = createFullscreenViewport(camera, { clearColor: '#141824' });
  app.views.push(view);
  const studio = app.scene.keep(createStudioEnvironment({ skyBlur: 0.3 }));
  const shadows = new Shadows({ cascades: 1 });
  const sun = app.scene.add(new DirectionalLight({ color: '#fff4e4' })).lookAt(1.3, -1.4, -1);
  const rim = app.scene.add(new DirectionalLight({ color: '#a8c0ff', intensity: 1.2, castShadow: false }));
  rim.lookAt(-1, -0.35, 0.8);
  const fill = app.scene.add(new AmbientLight({ color: '#f0f3ff', groundColor: '#6a5c58' }));

  const stand = app.scene.add(new SceneNode());
  let subject: Bounds | SceneNode = stand;
  let shown: ModelInstance | null = null;
  let clipLabels: string[] = [];
  let framedDistance = 1;
  let showsSky = false;
  let localModel: LocalModel | null = null;
  let gears: SceneNode[] = [];
  let halos: SceneNode[] = [];

  function frame(): void {
    orbit.frame(subject, { direction: [-0.4, -0.45, -1], margin: clipLabels.length > 0 ? 1.2 : 1.02 });
    framedDistance = orbit.distance;
  }

  async function showModel(path: string, files: readonly LocalFile[], load: DestroyScope): Promise<void> {
    const options: ModelLoadOptions = {
      scope: load,
      textures: 'optional',
      onProgress: ({ fraction }) => ui.progress(fraction),
    };
    const url = BUILT_IN.get(path);
    // A manager gives each warning once, and the user should hear each time what a model still lacks.
    const assets = url ? app.assets : load.track(new AssetManager());
    const model = await (url ? assets.fetchModel(url, options) : assets.openModel(files, { ...options, path }));
    const root = hold(load, model.instantiate());
    await app.renderer?.prepare(root, app.views);
    if (load.destroyed) return;

    // The last model's GPU memory frees itself.
    shown = stand.removeChildren().add(root);
    localModel = url ? null : { path, files, images: model.textures.map(({ image }) => image.name) };
    clipLabels = model.clips.map(labelClip);
    clips.setOptions([...clipLabels, NONE]);
    variants.setOptions([NONE, ...model.variants]);
    subject = path === ORRERY ? ORRERY_BOUNDS : root;
    frame();
    balanceLight();
    // A glTF node's extras are its userData.
    gears = root.findAll((node) => Number.isFinite(node.userData.spin));
    halos = root.findAll((node) => node.userData.facesCamera === true);
    for (const mesh of root.findAll((node) => node instanceof Mesh))
      mesh.castShadow = mesh.material.alphaMode !== 'blend';
    ui.status(model.primitives.length > 0 ? path : `${path} has nothing to draw`);
  }

  async function showEnvironment(path: string, files: readonly LocalFile[], load: DestroyScope): Promise<void> {
    const file = files.find((panorama) => pathOf(panorama) === path);
    const loaded = file ? await app.assets.fetchEnvironment(contentOf(file), { scope: load }) : null;
    if (load.destroyed) return;
    app.scene.environment = path === STUDIO ? studio : loaded;
    balanceLight();
  }

  /** Gives a model the buffers or textures that it lacks. Resolves to whether there were any. */
  async function completeModel(offered: readonly LocalFile[]): Promise<boolean> {
    for (const model of [models.failed, localModel]) {
      const files = model && (await supplyFiles(model, offered));
      if (!files) continue;
      await models.offer(files, [model.path]);
      return true;
    }
    return false;
  }

  async function takeFiles(given: readonly LocalFile[], isRepeat: boolean): Promise<LocalFile[]> {
    const panoramas = given.filter(isPanorama);
    const others = given.filter((file) => !isPanorama(file));
    if (isRepeat) {
      models.restore(others);
      environments.restore(panoramas);
    } else {
      if (findModelPaths(others).length > 0) await models.offer(others);
      else if (!(await completeModel(others)) && panoramas.length === 0)
        throw new Error('There is no .glb or .gltf among those files, no .hdr, and nothing that the model lacks.');
      await environments.offer(panoramas);
    }
    return [...models.files, ...environments.files];
  }

  /** Our own lights make room for those of a model or a panorama. */
  function balanceLight(): void {
    const { environment } = app.scene;
    const share = stand.find((node) => node instanceof Light) ? 0.6 : 1;
    studio.intensity = 0.85 * share;
    fill.intensity = environment ? 0 : share;
    sun.intensity = environment && environment !== studio ? 0.6 : 2.6;
    rim.visible = !environment || environment === studio;
    if (environment) environment.sky = showsSky;
  }

  function playClip(label: string): void {
    if (clipLabels.includes(label)) shown?.animation.play(clipLabels.indexOf(label));
    else if (clipLabels.length > 0) shown?.animation.stop();
  }

  app.on('update', ({ deltaTime }) => {
    for (const gear of gears) gear.rotate(0, Number(gear.userData.spin) * deltaTime, 0);
  });
  app.on('render', () => {
    for (const halo of halos) halo.lookAt(camera.x, camera.y, camera.z);
    // To just behind the model, whatever its size.
    shadows.distance = orbit.distance + 0.6 * framedDistance;
  });

  // On a phone, so many controls would leave no room for the picture.
  Object.assign(ui.bar.style, { maxHeight: '32dvh', overflowY: 'auto' });
  const models = new Library(ui, scope, {
    label: 'Model',
    builtIn: [...BUILT_IN.keys()],
    list: findModelPaths,
    show: showModel,
  });
  const clips = ui.select('Clip', [NONE], playClip);
  const variants = ui.select('Variant', [NONE], (name) => {
    if (shown) shown.variant = name === NONE ? null : name;
  });
  const environments = new Library(ui, scope, {
    label: 'Environment',
    builtIn: [STUDIO, NONE],
    list: (files) => files.map(pathOf),
    show: showEnvironment,
  });
  ui.slider('Exposure', { min: -4, max: 4, step: 0.1, value: 0 }, (stops) => (view.exposure = 2 ** stops));
  ui.toggle('Sky', false, (isOn) => {
    showsSky = isOn;
    balanceLight();
  });
  ui.toggle('Shadows', true, (isOn) => (app.scene.shadows = isOn ? shadows : null));
  ui.toggle('Motion', !app.reducedMotion, (moves) => (moves ? app.resume() : app.pause()));
  ui.files('Drop a .glb, a .gltf with its files or folder, or an .hdr', takeFiles);
  ui.button('Reset view', frame);
  app.start();
}
