import { Fog, PbrMaterial, PerspectiveCamera, UnlitMaterial } from '@tickwork/scene';
import { expect, test } from 'vitest';
import { toSrgbByte } from '../support/picture.js';
import { expectColor, OWN_GPU, onEachBackend, WHITE } from '../support/stage.js';

const grey = (light) => [light, light, light].map(toSrgbByte);

onEachBackend('fog', (rig) => {
  test(
    'grows from near to far or by its density, compiles nothing when changed, and keeps to its layers',
    OWN_GPU,
    async () => {
      const { stage } = rig;
      const fog = new Fog({ color: '#000', near: 5, far: 15 });
      stage.scene.fog = fog;
      const pane = stage.addPane(new UnlitMaterial());
      expectColor((await stage.shoot()).at(0, 0), grey(0.5));
      pane.z = 6;
      expectColor((await stage.shoot()).at(), WHITE);
      const pipelines = rig.probe.pipelinesCreated();
      Object.assign(fog, { near: 1, density: 0.4 });
      stage.frame();
      expect(rig.probe.pipelinesCreated()).toBe(pipelines);
      expectColor((await stage.shoot()).at(), grey(Math.exp(-0.4 * 3)));
      stage.view.layers = pane.layers = 2;
      expectColor((await stage.shoot()).at(), WHITE);
    },
  );

  test('thins with height as the integral along the ray says', async () => {
    const { stage } = rig;
    stage.renderer.resize(33, 33);
    stage.scene.fog = new Fog({ color: '#000', density: 0.3, heightFalloff: 0.5, height: 1 });
    stage.view.camera = stage.add(new PerspectiveCamera({ fov: Math.PI / 2, aspect: 1 })).setPosition(0, 2, 4);
    stage.addPane(new UnlitMaterial(), 40);
    const picture = await stage.shoot();
    for (const row of [0, 16, 28]) {
      const rise = 4 * (1 - (row + 0.5) / 16.5);
      let thickness = 0;
      for (let step = 0.005; step < 1; step += 0.01) {
        thickness += 0.3 * Math.exp(-0.5 * (2 + rise * step - 1)) * Math.hypot(4, rise) * 0.01;
      }
      expectColor(picture.at(0.5, (row + 0.5) / 33), grey(Math.exp(-thickness)));
    }
  });

  test('makes a far mesh match the clear colour, whatever its blend mode and the tone mapping', async () => {
    const { stage } = rig;
    Object.assign(stage.view, { toneMapping: 'aces', exposure: 3, clearColor: '#4080c0' });
    stage.scene.fog = new Fog({ color: '#4080c0', far: 8 });
    stage.addPane(new PbrMaterial({ emissive: '#f00' }), 1).x = -0.5;
    stage.addPane(new UnlitMaterial({ blendMode: 'additive' }), 1).setPosition(0.5, 0.5, 0);
    stage.addPane(new UnlitMaterial({ color: '#333', blendMode: 'multiply' }), 1).setPosition(0.5, -0.5, 0);
    const picture = await stage.shoot();
    for (const [x, y] of [
      [0.25, 0.5],
      [0.75, 0.25],
      [0.75, 0.75],
    ])
      expectColor(picture.at(x, y), [0x40, 0x80, 0xc0]);
    stage.scene.fog.far = 1000;
    expectColor((await stage.shoot()).at(0.75, 0.25), WHITE);
  });
});
