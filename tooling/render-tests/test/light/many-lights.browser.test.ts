import {
  AmbientLight,
  createSphere,
  DirectionalLight,
  Mesh,
  PbrMaterial,
  PerspectiveCamera,
  PhysicalMaterial,
  PointLight,
  Shadows,
  SpotLight,
} from '@tickwork/scene';
import { $lighting } from '@tickwork/scene/internal';
import { expect, test, vi } from 'vitest';
import { expectAlike, OWN_GPU, onEachBackend } from '../support/stage.js';

onEachBackend('many lights', (rig) => {
  const scatterLights = (count) => {
    let seed = 7;
    const random = () => {
      seed = (seed * 48271) % 2147483647;
      return seed / 2147483647;
    };
    for (let index = 0; index < count; index++) {
      const options = { color: [random(), random(), random()], intensity: 0.01, range: 0.1 + 0.5 * random() ** 4 };
      const light = rig.stage.add(index % 3 ? new PointLight(options) : new SpotLight(options));
      light.setPosition(3 * random() - 1.5, 3 * random() - 1.5, 0.08);
    }
  };

  test.each(['orthographic', 'perspective'])('300 binned lights look as they do unbinned, in %s', async (kind) => {
    const { stage } = rig;
    stage.addPane(new PbrMaterial(), 4);
    stage.add(new DirectionalLight({ intensity: 0.05 }));
    stage.add(new PointLight({ intensity: 0.1 })).z = 2;
    scatterLights(300);
    // Low and among the lights, so that some surround the eye and some are behind it.
    if (kind === 'perspective')
      stage.view.camera = stage
        .add(new PerspectiveCamera({ fov: 1.4, near: 0.01 }))
        .setPosition(0, -0.8, 0.25)
        .lookAt(0.2, 0, 0);
    const binned = await stage.shoot();
    // Told that there are no lights, the feature brings its shader and makes no bins.
    const clustering = stage.scene[$lighting];
    const { plan } = clustering;
    const binning = vi
      .spyOn(clustering, 'plan')
      .mockImplementation((planner) =>
        plan({ lightCount: 0, shadeWith: planner.shadeWith.bind(planner), lightHeaderRow: 0 }),
      );
    const unbinned = await stage.shoot();
    binning.mockRestore();
    expectAlike(binned, unbinned, { share: 1, tolerance: 0 });
    expect(new Set(binned.bytes).size).toBeGreaterThan(100);
  });

  test.each([0, 1, 6])('%i suns and two lamps look the same once the scene is clustered', OWN_GPU, async (count) => {
    const { stage } = rig;
    stage.scene.shadows = new Shadows();
    stage.addPane(new PbrMaterial());
    stage.add(new Mesh(createSphere({ radius: 0.4 }), new PhysicalMaterial({ clearcoat: 1 }))).z = 0.5;
    stage.add(new AmbientLight({ color: '#204', groundColor: '#420' }));
    for (let index = 0; index < count; index++) {
      const sun = new DirectionalLight({ color: [1, index / 6, 0.5], intensity: 2 / count, castShadow: index === 0 });
      stage.add(sun).lookAt(Math.cos(index), Math.sin(index), -1);
    }
    stage.frame();
    stage.add(new PointLight({ range: 3, castShadow: true })).setPosition(0.6, 0, 1.2);
    stage.add(new SpotLight({ color: '#0f0' })).setPosition(-0.6, 0, 1.2);
    const plain = await stage.shoot();
    const pipelines = rig.probe.pipelinesCreated();
    for (let index = 0; index < 3; index++) stage.add(new PointLight()).visible = false;
    const clustered = await stage.shoot();
    expect(rig.probe.pipelinesCreated()).toBeGreaterThan(pipelines + 1);
    expectAlike(plain, clustered, { share: 1, tolerance: 1 });
  });

  test(
    'the 300th light shines, and adding them all to a scene that began with one compiles nothing',
    OWN_GPU,
    async () => {
      const { stage } = rig;
      stage.addPane(new PbrMaterial());
      stage.add(new PointLight()).visible = false;
      stage.frame();
      const pipelines = rig.probe.pipelinesCreated();
      for (let index = 0; index < 299; index++) stage.add(new PointLight({ range: 0.1 })).setPosition(-0.9, 0.9, 0.05);
      stage.add(new PointLight({ color: '#0f0', range: 0.5 })).setPosition(0.5, -0.5, 0.2);
      stage.frame();
      expect(rig.probe.pipelinesCreated()).toBe(pipelines);
      const picture = await stage.shoot();
      expect([picture.at(0.75, 0.75), picture.at(0.75, 0.25)]).toEqual([
        [0, 255, 0],
        [0, 0, 0],
      ]);
    },
  );
});
