import { flushPendingDisposals } from '@tickwork/lifetime';
import { AmbientLight, createBox, FrameBuffer, Mesh, PbrMaterial, Texture, UnlitMaterial } from '@tickwork/scene';
import { describe, expect, test } from 'vitest';
import { Picture } from '../support/picture.js';
import {
  BACKENDS,
  expectAlike,
  GREEN,
  memoryInUse,
  OWN_GPU,
  onEachBackend,
  RENDERERS,
  Stage,
  WHITE,
  watchGpu,
} from '../support/stage.js';

const green = () => new Texture({ width: 1, height: 1, data: new Uint8Array([...GREEN, 255]) });
const nextSignal = (signal) => new Promise((resolve) => signal.once(resolve));

function permutations(items) {
  if (items.length < 2) return [items];
  return items.flatMap((item, index) => permutations(items.toSpliced(index, 1)).map((rest) => [item, ...rest]));
}

onEachBackend('freeing', (rig) => {
  test('1,000 meshes with their own geometry, that share a living material, leave nothing behind', OWN_GPU, () => {
    const { stage } = rig;
    const { material } = stage.addPane(new PbrMaterial({ colorMap: green() }));
    stage.frame();
    const before = [rig.probe.liveObjects(), memoryInUse()];
    const meshes = Array.from({ length: 1000 }, () => stage.add(new Mesh(createBox({ width: 0.01 }), material)));
    expect(stage.frame().drawCalls).toBe(1001);
    expect(rig.probe.liveObjects()).not.toEqual(before[0]);
    for (const mesh of meshes) stage.scene.remove(mesh);
    stage.frame();
    expect([rig.probe.liveObjects(), memoryInUse()]).toEqual(before);
  });

  test('the last material of a kind takes its pipelines and samplers with it', OWN_GPU, () => {
    const { stage } = rig;
    stage.frame();
    const before = rig.probe.liveObjects();
    const pane = stage.addPane(new PbrMaterial({ normalMap: green() }));
    const target = pane.keep(new FrameBuffer({ width: 4, height: 4, antialias: true }));
    stage.views.unshift({ ...stage.view, target });
    stage.frame();
    stage.views.shift();
    stage.scene.remove(pane);
    stage.frame();
    expect(rig.probe.liveObjects()).toEqual(before);
  });

  test('when one of two owners lets go of a texture the other draws on, and the last frees it', async () => {
    const { stage } = rig;
    const colorMap = green();
    const [first, second] = [0, 1].map(() => stage.addPane(new UnlitMaterial({ colorMap })));
    stage.frame();
    stage.scene.remove(first);
    expect((await stage.shoot()).at()).toEqual(GREEN);
    second.material.colorMap = null;
    expect((await stage.shoot()).at()).toEqual(WHITE);
    expect(colorMap.disposed).toBe(true);
  });

  test.each([
    ['texture', (mesh) => mesh.material.colorMap, 1],
    ['image', (mesh) => mesh.material.colorMap.image, 1],
    ['material', (mesh) => mesh.material, 0],
    ['primitive', (mesh) => mesh.primitive, 0],
    ['vertex buffer', (mesh) => mesh.primitive.getAttribute('uv').buffer, 0],
  ])('a %s that is disposed while in use is simply not drawn', async (_, pick, drawCalls) => {
    const pane = rig.stage.addPane(new UnlitMaterial({ colorMap: green() }));
    rig.stage.frame();
    pick(pane).dispose();
    expect(rig.stage.frame().drawCalls).toBe(drawCalls);
    expect((await rig.stage.shoot()).at()).not.toEqual(GREEN);
    expect(rig.logs.splice(0)).toEqual([expect.stringMatching(/^warn: dispose/)]);
  });

  test('one scene is drawn by two renderers, and neither hides a change from the other', async () => {
    const { stage } = rig;
    const other = await Stage.open(BACKENDS.find((backend) => backend !== rig.backend));
    const pane = stage.addPane(new UnlitMaterial(), 1);
    const both = async () => {
      const first = await stage.shoot();
      other.renderer.render(stage.scene, stage.views);
      expectAlike(first, new Picture(await other.renderer.readPixels(), 32, 32), { share: 1 });
      return first;
    };
    await both();
    pane.setPosition(0.5, 0.5, 0).material.color = '#0f0';
    expect((await both()).at(0.9, 0.1)).toEqual(GREEN);
    other.close();
  });
});

onEachBackend('a lost GPU', (rig) => {
  const furnish = ({ stage }) => {
    const target = stage.scene.keep(new FrameBuffer({ width: 8, height: 8 }));
    stage.add(new AmbientLight({ groundColor: '#000' }));
    stage.add(new Mesh(createBox(), new PbrMaterial({ colorMap: green() }))).setEuler(0.5, 0.5, 0);
    stage.addPane(new UnlitMaterial({ colorMap: target.texture })).z = -2;
    stage.views.unshift({ ...stage.view, target, clearColor: '#c84' });
  };
  const expectLossWarnings = (count) =>
    expect(rig.logs.splice(0)).toEqual(Array(count).fill(expect.stringMatching(/GPU was lost/)));

  test('comes back twice with the same pixels, and frames in between do no harm', OWN_GPU, async () => {
    furnish(rig);
    const { renderer } = rig.stage;
    const before = await rig.stage.shoot();
    const objects = rig.probe.liveObjects();
    for (let loss = 0; loss < 2; loss++) {
      renderer.onLost.once(() => rig.stage.frame());
      await Promise.all([nextSignal(renderer.onLost), nextSignal(renderer.onRestored), rig.probe.loseGpu()]);
      expectAlike(before, await rig.stage.shoot(), { share: 1, tolerance: 0 });
      expect(rig.probe.liveObjects()).toEqual(objects);
    }
    expectLossWarnings(2);
  });

  test('a readback that it interrupts still resolves to the picture', async () => {
    furnish(rig);
    const before = await rig.stage.shoot();
    const restored = nextSignal(rig.stage.renderer.onRestored);
    const [after] = await Promise.all([rig.stage.shoot(), rig.probe.loseGpu(), restored]);
    expectAlike(before, after, { share: 1, tolerance: 0 });
    expectLossWarnings(1);
  });

  test('disposal ends the recovery, and what waits for it', async () => {
    const { renderer } = rig.stage;
    const reading = new Promise((resolve) =>
      renderer.onLost.once(() => {
        resolve(renderer.readPixels());
        renderer.dispose();
      }),
    );
    await Promise.all([expect(reading).rejects.toMatchObject({ code: 'DISPOSED' }), rig.probe.loseGpu()]);
    expectLossWarnings(1);
  });
});

describe.each(BACKENDS)("a renderer's life on %s", (backend) => {
  const watch = watchGpu();

  test('renderer, scene, material and texture can be disposed in any order, each twice', async () => {
    for (const order of permutations(['renderer', 'scene', 'material', 'texture'])) {
      const stage = await Stage.open(backend, { size: 2 });
      const texture = green();
      const { material } = stage.addPane(new UnlitMaterial({ colorMap: texture }));
      stage.frame();
      const parts = { ...stage, material, texture };
      for (const name of [...order, ...order]) parts[name].dispose();
      flushPendingDisposals();
      await watch.probe.settle();
      expect(Math.max(...Object.values(watch.probe.liveObjects()))).toBe(0);
    }
    watch.logs = watch.logs.filter((line) => !line.startsWith('warn: dispose'));
  });

  test('initialize is repeatable for one canvas and refuses another', async () => {
    const stage = await Stage.open(backend);
    await stage.renderer.initialize({ canvas: stage.canvas });
    const canvas = document.createElement('canvas');
    await expect(stage.renderer.initialize({ canvas })).rejects.toMatchObject({ code: 'CANVAS_MISMATCH' });
    stage.close();
  });

  test('disposal in mid-start rejects, and leaves the canvas to the next renderer', async () => {
    const canvas = document.createElement('canvas');
    const first = new RENDERERS[backend]();
    const starting = first.initialize({ canvas }).catch((error) => error);
    expect(() => first.render(null, [])).toThrow(expect.objectContaining({ code: 'NOT_INITIALIZED' }));
    first.dispose();
    const stage = await Stage.open(backend);
    stage.renderer.dispose();
    stage.renderer = new RENDERERS[backend]();
    await stage.renderer.initialize({ canvas });
    expect(await starting).toMatchObject({ code: 'DISPOSED' });
    stage.addPane(new UnlitMaterial());
    const picture = await stage.shoot();
    expect([picture.width, picture.height, picture.at()]).toEqual([300, 150, WHITE]);
    stage.close();
  });
});
