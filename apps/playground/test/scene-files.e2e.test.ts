import { IS_LONG } from '@tickwork/testing/long';
import { expect, test } from 'vitest';
import { EXAMPLES, useSite } from './harness.js';

const site = useSite();

const SAMPLE = ['tower'];
/** What the examples have that is code, and so is refused by name. */
const LOSSES = {
  tower: [/^PhysicsDebugMesh/],
  platformer: [/^Scene: userData/, /clip events/],
  glimmerwood: [/^Scene: userData/, /no schema of its own/],
};

test.each(IS_LONG ? EXAMPLES : SAMPLE)(
  '%s survives save, load and save with one text and one picture',
  async (example) => {
    const visit = await site.open(`example=${example}&backend=webgl2&robots=50&meshes=1000`, {
      deviceScaleFactor: 0.5,
    });
    const { page } = visit;
    await visit.step(1 / 60);
    const draw = () =>
      page.evaluate(async () => {
        const { app } = playground;
        // Live particles are not saved, so emitters are compared by their text alone.
        for (const node of app.scene.findAll((each) => 'burst' in each)) node.visible = false;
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
    await draw();
    const before = await visit.look();
    expect(before.coverage).toBeGreaterThan(0.05);

    const { first, second, losses } = await page.evaluate(async () => {
      const { ENGINE_TYPES, SCENE_FILE, saveScene } = await playground.importSceneFiles();
      const { scene, physics, views } = playground.app;
      const assets = playground.app.assets ?? new (await playground.importAssets()).AssetManager();
      const url = new URL('saved.json', document.baseURI).href;
      const lost = [];
      const text = await saveScene(scene, { assets, physics, url, onLoss: (problem) => lost.push(problem) });
      const own = scene.findAll(() => true).map((node) => node.constructor);
      const types = [
        ENGINE_TYPES,
        [...new Set(own)].filter((type) => /^(Level|Course|Island|Ferry|Slab)$/.test(type.schema.name)),
      ];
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
      return { first: text, second: await saveScene(scene, { assets, physics, url, onLoss() {} }), losses: lost };
    });
    expect(losses.filter((loss) => !LOSSES[example]?.some((pattern) => pattern.test(loss)))).toEqual([]);
    expect(second).toBe(first);
    await draw();
    expect((await visit.look()).differenceFrom(before, 1)).toBe(0);
    await visit.expectNoErrors();
  },
);
