// On WebGPU, a frame with many draws that repeat goes through render bundles.
import { createBox, DirectionalLight, Mesh, PbrMaterial, Shadows } from '@tickwork/scene';
import { afterEach, expect, test, vi } from 'vitest';
import { BLACK, onEachBackend } from '../support/stage.js';

afterEach(() => vi.restoreAllMocks());

onEachBackend(
  'many draws',
  (rig) => {
    test('look the same once they repeat, and follow moves, removals and a new size', async () => {
      const { stage, backend } = rig;
      stage.scene.shadows = new Shadows({ cascades: 2, mapSize: 64 });
      stage.add(new DirectionalLight({ intensity: 3 })).lookAt(1, -1, -2);
      const meshes = Array.from({ length: 289 }, (_, index) => {
        const paint = new PbrMaterial({ color: [index / 289, 0.5, 1 - index / 289] });
        const mesh = stage.add(new Mesh(createBox({ width: 0.12 }), paint));
        return mesh.setPosition(((index % 17) - 8) / 9, (Math.floor(index / 17) - 8) / 9, 0);
      });
      const bundles = vi.spyOn(GPURenderPassEncoder.prototype, 'executeBundles');
      async function expectSameOnceRepeated() {
        const first = await stage.shoot();
        await vi.dynamicImportSettled();
        for (let frame = 0; frame < 5; frame++) stage.frame();
        bundles.mockClear();
        stage.frame();
        expect(bundles.mock.calls.length > 0).toBe(backend === 'webgpu');
        expect((await stage.shoot()).bytes.join() === first.bytes.join()).toBe(true);
        return first;
      }

      expect((await expectSameOnceRepeated()).at()).not.toEqual(BLACK);
      meshes[144].y = 0.3;
      expect((await stage.shoot()).at()).toEqual(BLACK);
      meshes[145].x = 0;
      expect((await stage.shoot()).at()).not.toEqual(BLACK);
      meshes[145].removeFromParent();
      stage.renderer.resize(72, 72);
      expect((await expectSameOnceRepeated()).at()).toEqual(BLACK);
    });
  },
  { size: 64, antialias: true },
);
