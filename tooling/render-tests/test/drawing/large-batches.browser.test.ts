// Whichever shortcut a large batch takes, the picture is that of the same meshes in small batches, where each is tested.
import { createBox, DirectionalLight, Mesh, PbrMaterial, PerspectiveCamera, Scene, Shadows } from '@tickwork/scene';
import { afterEach, expect, test, vi } from 'vitest';
import { onEachBackend } from '../support/stage.js';

function createField(stage) {
  let state = 5;
  const number = (low, high) => {
    state = (state * 48271) % 2147483647;
    return low + ((high - low) * state) / 2147483647;
  };
  const [box, paint] = [createBox({ width: 0.8 }), new PbrMaterial()];
  const meshes = Array.from({ length: 3000 }, () => {
    const mesh = stage.add(new Mesh(box, paint));
    mesh.tint = [number(0.2, 1), number(0.2, 1), number(0.2, 1)];
    return mesh;
  });
  const scatter = () => {
    for (const mesh of meshes)
      mesh.setPosition(number(-60, 60), number(0, 3), number(-60, 60)).setScale(number(0.5, 2));
  };
  scatter();
  stage.add(new DirectionalLight({ intensity: 3 })).lookAt(-1, -2, -1);
  stage.view.camera = stage.add(new PerspectiveCamera({ far: 40 }).setPosition(0, 12, 10).lookAt(0, 0, 0));
  return { meshes, scatter };
}

async function expectPlainPicture(stage) {
  const picture = await stage.shoot();
  const twin = new Scene();
  twin.shadows = stage.scene.shadows;
  for (const [index, node] of stage.scene.children.entries()) {
    const copy = twin.add(node.clone());
    if (copy instanceof Mesh) copy.layers = 1 << (index % 8);
  }
  const views = stage.views;
  stage.views = views.map((view) => ({ ...view, scene: twin }));
  const expected = await stage.shoot();
  stage.views = views;
  twin.dispose();
  expect(new Set(expected.bytes).size).toBeGreaterThan(100);
  expect(picture.bytes.every((value, at) => value === expected.bytes[at])).toBe(true);
}

afterEach(() => vi.restoreAllMocks());

onEachBackend(
  'a large batch',
  (rig) => {
    test('looks the same while all of it moves, in two views and with shadows', async () => {
      const { stage, backend } = rig;
      const { meshes, scatter } = createField(stage);
      stage.scene.shadows = new Shadows();
      const camera = stage.add(new PerspectiveCamera({ far: 40 }).setPosition(30, 9, 0).lookAt(40, 0, 0));
      stage.views.push({ ...stage.view, camera, width: 0.5, height: 0.5, clearColor: '#123' });
      await stage.renderer.prepare(stage.scene, stage.views);
      await stage.shoot();
      const indirectDraws = vi.spyOn(GPURenderPassEncoder.prototype, 'drawIndexedIndirect');
      for (let round = 0; round < 3; round++) {
        scatter();
        for (const mesh of meshes.splice(0, 100)) mesh.removeFromParent();
        await expectPlainPicture(stage);
      }
      expect(indirectDraws.mock.calls.length > 0).toBe(backend === 'webgpu');
    });

    test('looks the same once it has come to rest', async () => {
      const { stage } = rig;
      const { meshes } = createField(stage);
      await stage.renderer.prepare(stage.scene, stage.views);
      for (let frame = 0; frame < 12; frame++) stage.frame();
      meshes[7].setPosition(0, 5, 3);
      expect(stage.frame().instances).toBeLessThan(600);
      await expectPlainPicture(stage);
    });
  },
  { size: 96 },
);
