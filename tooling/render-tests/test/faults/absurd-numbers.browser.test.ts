import {
  AmbientLight,
  Bloom,
  DirectionalLight,
  PbrMaterial,
  PointLight,
  Shadows,
  SpotLight,
  UnlitMaterial,
} from '@tickwork/scene';
import { expect, test } from 'vitest';
import { expectAlike, onEachBackend } from '../support/stage.js';

onEachBackend('one absurd number', (rig) => {
  test('leaves the rest of the picture as it was', async () => {
    const { stage } = rig;
    stage.view.effects = [new Bloom()];
    stage.scene.shadows = new Shadows({ cascades: 1, mapSize: 64, distance: 12 });
    stage.add(new DirectionalLight({ intensity: 2 }));
    stage.addPane(new PbrMaterial({ roughness: 1 }));
    const speck = () => stage.addPane(new UnlitMaterial(), 0.1).setPosition(0.9, 0.9, 1);
    const before = await stage.shoot();
    const culprits = {
      colour: () => Object.assign(speck(), { tint: [1e30, 1e39, 1e30] }),
      scale: () => speck().setScale(1e30),
      vertex() {
        const mesh = speck();
        const { buffer } = mesh.primitive.getAttribute('position');
        buffer.data.set([Number.NaN, 0, 0, -1e30, -1e30, 0]);
        return mesh;
      },
      lamp: () => stage.add(new PointLight()).setPosition(1e30, 0, 0),
      intensity: () => stage.add(new SpotLight({ intensity: 1e39, range: 0.1 })),
      ambient: () => stage.add(new AmbientLight({ intensity: 1e30 })),
      direction: () => stage.add(new DirectionalLight()).setScale(0),
    };
    for (const [name, add] of Object.entries(culprits)) {
      const culprit = add();
      const after = await stage.shoot();
      expect(after.at(0.8, 0.2), name).toEqual(before.at(0.8, 0.2));
      expectAlike(before, after, { share: 0.99, tolerance: 0 });
      culprit.removeFromParent();
    }
  });
});
