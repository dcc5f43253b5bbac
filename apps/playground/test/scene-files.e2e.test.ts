import { IS_LONG } from '@tickwork/testing/long';
import { expect, test } from 'vitest';
import { EXAMPLES, useSite } from './harness.js';

const site = useSite();

const SAMPLE = ['tower'];

test.each(IS_LONG ? EXAMPLES : SAMPLE)(
  '%s survives save, load and save with one text and one picture',
  async (example) => {
    const visit = await site.open(`example=${example}&backend=webgl2&robots=50&meshes=1000&particles=5000`, {
      deviceScaleFactor: 0.5,
    });
    const { page } = visit;
    await visit.step(1 / 60);
    const draw = () =>
      page.evaluate(async () => {
        const { app } = playground;
        // Where faces coincide, the order in which nodes entered decides, so both pictures are drawn in a new scene.
        // A game's level cannot enter twice.
        const { scene } = app;
        const hasLevel = scene.find((node) => node.constructor.schema.name === 'Level');
        const stage = hasLevel ? scene : scene.keep(new scene.constructor());
        const children = hasLevel ? [] : scene.children;
        for (const name of ['fog', 'shadows', 'environment']) stage[name] = scene[name];
        for (const child of children) stage.add(child);
        await app.renderer.prepare(stage, app.views);
        app.renderer.render(stage, app.views);
        await app.renderer.finish();
        for (const child of children) scene.add(child);
      });
    // Live particles belong to a moment and not to a file, so on both sides new emitters run for the same time.
    const runEmitters = (startsAnew) =>
      page.evaluate((isRenewed) => {
        for (const old of playground.app.scene.findAll((each) => 'burst' in each)) {
          const emitter = isRenewed ? old.parent.insertBefore(old.clone(), old) : old;
          if (isRenewed) old.removeFromParent();
          emitter.advance(0.5).burst(20).advance(0.1);
        }
      }, startsAnew);
    await page.evaluate(async () => {
      const { scene, physics } = playground.app;
      const assets = playground.app.assets ?? new (await playground.importAssets()).AssetManager();
      const { saveScene } = await playground.importSceneFiles();
      const url = new URL('saved.json', document.baseURI).href;
      globalThis.saving = { assets, url, text: await saveScene(scene, { assets, physics, url }) };
    });
    await runEmitters(true);
    await draw();
    const before = await visit.look();
    expect(before.coverage).toBeGreaterThan(0.05);

    const { first, second } = await page.evaluate(async () => {
      const { ENGINE_TYPES, SCENE_FILE, saveScene } = await playground.importSceneFiles();
      const { scene, physics, views } = playground.app;
      const { assets, url, text } = saving;
      const own = new Set(scene.findAll(() => true).map((node) => node.constructor));
      const isDescribed = (type) => type.schema.type === type && type.schema.name !== 'ModelInstance';
      const types = [ENGINE_TYPES, [...own].filter(isDescribed)];
      const file = await assets.fetch(SCENE_FILE, url, { text, types });

      const listCameras = () =>
        scene.findAll((node) => node instanceof Object.getPrototypeOf(views[0].camera.constructor));
      const cameras = listCameras();
      for (const child of scene.children) scene.keep(child).removeFromParent();
      scene.fog = scene.shadows = scene.environment = null;
      file.instantiate({ into: scene, physics });
      for (const view of views.filter(({ camera }) => cameras.includes(camera))) {
        const camera = listCameras()[cameras.indexOf(view.camera)];
        // Its size follows from its view, and so is in no file.
        camera.setSurfaceSize?.(view.camera.width, view.camera.height);
        if ('aspect' in camera) camera.aspect = view.camera.aspect;
        view.camera = camera;
      }
      return { first: text, second: await saveScene(scene, { assets, physics, url }) };
    });
    expect(second).toBe(first);
    expect(await visit.messages()).toEqual([]);
    await runEmitters(false);
    await draw();
    expect((await visit.look()).differenceFrom(before, 1)).toBe(0);
    await visit.expectNoErrors();
  },
);
