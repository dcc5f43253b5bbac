import {
  AmbientLight,
  createBox,
  createPlane,
  createSphere,
  DirectionalLight,
  Material,
  Mesh,
  PbrMaterial,
  PerspectiveCamera,
  PhysicalMaterial,
  PointLight,
  SceneNode,
  ShaderMaterial,
  Shadows,
  SpotLight,
  srgbToLinear,
  Texture,
  UnlitMaterial,
} from '@tickwork/scene';
import { describe, expect, test } from 'vitest';
import { compare, Picture, saveSheet } from '../support/picture.js';
import { BLACK, expectAlike, OWN_GPU, onEachBackend, Stage, watchGpu } from '../support/stage.js';

onEachBackend('shadows', (rig) => {
  /** A wall that fills the view, and a caster 1 in front of it that the camera cannot see. */
  const setUp = (casterMaterial = new UnlitMaterial()) => {
    const { stage } = rig;
    stage.scene.shadows = new Shadows({ cascades: 1, mapSize: 256, lampMapSize: 128, distance: 3 });
    stage.camera.z = 0.5;
    const wall = stage.addPane(new PbrMaterial({ roughness: 1 }), 8);
    const caster = stage.addPane(casterMaterial, 0.5).setPosition(0, 0, 1);
    return { stage, wall, caster };
  };
  /** Which of the wall's points, in world units, are dark. */
  const darkAt = async (...points) => {
    const picture = await rig.stage.shoot();
    return points.map(([x, y]) => picture.at(0.5 + x / 2, 0.5 - y / 2)[0] < 5);
  };

  test(
    "a sun's shadow falls where its rays say, from a caster that is out of view, and obeys every switch",
    OWN_GPU,
    async () => {
      const { stage, wall, caster } = setUp();
      const sun = stage.add(new DirectionalLight({ intensity: 3 })).lookAt(0.5, 0.25, -1);
      const points = [
        [0.5, 0.25],
        [0.33, 0.42],
        [0.15, 0.25],
        [0.5, -0.1],
      ];
      expect(await darkAt(...points)).toEqual([true, true, false, false]);
      const pipelines = rig.probe.pipelinesCreated();
      for (const [object, property] of [
        [caster, 'castShadow'],
        [caster, 'visible'],
        [wall, 'receiveShadow'],
        [sun, 'castShadow'],
      ]) {
        object[property] = false;
        stage.frame();
        object[property] = true;
      }
      expect(rig.probe.pipelinesCreated()).toBe(pipelines);
      for (const [object, property] of [
        [caster, 'castShadow'],
        [wall, 'receiveShadow'],
        [sun, 'castShadow'],
      ]) {
        object[property] = false;
        expect(await darkAt(points[0])).toEqual([false]);
        object[property] = true;
      }
    },
  );

  test.each([
    ['point', () => new PointLight({ intensity: 20, castShadow: true })],
    ['spot', () => new SpotLight({ intensity: 20, castShadow: true, range: 10, innerConeAngle: 0.7 })],
  ])("a %s light's shadow grows with distance", async (_, createLight) => {
    setUp().stage.add(createLight()).setPosition(0, 0, 2);
    expect(await darkAt([0.38, 0.38], [-0.38, 0], [0.62, 0], [0, -0.62])).toEqual([true, true, false, false]);
  });

  test('a point light casts through the sides of its cube too', async () => {
    const { stage, caster } = setUp();
    stage.add(new PointLight({ intensity: 20, castShadow: true })).setPosition(0, 0, 0.2);
    caster.visible = false;
    const sides = [
      [1, 0],
      [-1, 0],
      [0, 1],
      [0, -1],
    ];
    for (const [x, y] of sides)
      stage.add(new Mesh(createBox({ width: 0.15 }), caster.material)).setPosition(0.3 * x, 0.3 * y, 0.14);
    expect(await darkAt(...sides.map(([x, y]) => [0.8 * x, 0.8 * y]), [0.7, 0.7])).toEqual([
      true,
      true,
      true,
      true,
      false,
    ]);
  });

  test('light passes through the holes of a masked caster', async () => {
    const colorMap = new Texture(
      { width: 2, height: 1, data: new Uint8Array([0, 0, 0, 255, 0, 0, 0, 0]) },
      { magFilter: 'nearest' },
    );
    setUp(new UnlitMaterial({ colorMap, alphaMode: 'mask' })).stage.add(new DirectionalLight({ intensity: 3 }));
    expect(await darkAt([-0.12, 0], [0.12, 0])).toEqual([true, false]);
  });

  test('a fence that is finer than the map lets its share of light through', async () => {
    const data = Uint8Array.from({ length: 4096 }, (_, at) => ((at >> 2) % 8 < 3 ? 255 : 0));
    const colorMap = new Texture({ width: 1024, height: 1, data });
    const { stage, caster } = setUp(new UnlitMaterial({ colorMap, alphaMode: 'mask' }));
    stage.add(new DirectionalLight({ intensity: 3 }));
    const meanLight = async () => {
      const reds = (await stage.shoot()).bytes.filter((_, at) => at % 4 === 0);
      return reds.reduce((sum, red) => sum + srgbToLinear(red / 255), 0) / reds.length;
    };
    caster.setScale(4);
    const shaded = await meanLight();
    caster.visible = false;
    expect(shaded / (await meanLight())).toBeCloseTo(5 / 8, 1);
  });

  test('what a shader discards casts no shadow', async () => {
    const surface = `fn surface(fragment: Fragment, material: Material) -> Surface {
      if (fragment.uv.x > 0.5) { discard; }
      return createSurface(fragment);
    }`;
    setUp(new ShaderMaterial({ surface })).stage.add(new DirectionalLight({ intensity: 3 }));
    expect(await darkAt([-0.12, 0], [0.12, 0])).toEqual([true, false]);
  });

  test('clear glass lets the sun through, and dark glass does not', async () => {
    const glass = new PhysicalMaterial({ transmission: 1 });
    setUp(glass).stage.add(new DirectionalLight({ intensity: 3 }));
    expect(await darkAt([0, 0])).toEqual([false]);
    glass.color = '#444';
    expect(await darkAt([0, 0])).toEqual([true]);
  });

  test('a displaced caster throws its shadow from where its shader puts it', async () => {
    const shader = [
      { name: 'shade.wgsl', code: 'fn shade(fragment: Fragment, material: Material) -> vec4f { return vec4f(1.0); }' },
      {
        name: 'displace.wgsl',
        code: 'fn displace(model: Model, material: Material) -> Vertex { var moved = model.vertex; moved.position.x += model.custom.x; return moved; }',
      },
    ];
    const { stage, caster } = setUp(
      new Material({ name: 'Shifted', parameters: {}, maps: {}, shader }, { boundsMargin: 30 }),
    );
    caster.setPosition(-20, 0, 1).setCustomValues(20.6);
    stage.add(new DirectionalLight({ intensity: 3 }));
    expect(await darkAt([0.6, 0], [0, 0])).toEqual([true, false]);
  });

  test('a surface does not shadow itself, at any slant or softness', async () => {
    const { stage, caster } = setUp();
    caster.visible = false;
    const sun = stage.add(new DirectionalLight({ intensity: 3 }));
    const lamp = stage.add(new PointLight({ castShadow: true })).setPosition(0.3, 0.2, 0.15);
    for (const [slant, softness] of [
      [0, 0],
      [0.8, 1],
      [1.45, 2.5],
    ]) {
      sun.setEuler(0.6 * slant, slant, 0);
      stage.scene.shadows.softness = softness;
      sun.castShadow = lamp.castShadow = true;
      const shadowed = await stage.shoot();
      sun.castShadow = lamp.castShadow = false;
      expectAlike(shadowed, await stage.shoot(), { share: 1, tolerance: 1 });
    }
  });

  test('a coarse shadow does not shimmer as the camera moves', async () => {
    const { stage, caster } = setUp();
    stage.scene.shadows.mapSize = 32;
    caster.setEuler(0, 0, 0.5);
    stage.add(new DirectionalLight({ intensity: 3 })).lookAt(0.1, 0.2, -1);
    const before = await stage.shoot();
    const pixel = 2 / 32;
    stage.camera.setPosition(3 * pixel, pixel, 0.47);
    const after = await stage.shoot();
    const rowOf = (picture, left, y) => Array.from({ length: 24 }, (_, x) => picture.at((left + x) / 32, y / 32)[0]);
    expect(new Set(rowOf(before, 3, 14)).size).toBeGreaterThan(4);
    for (let y = 4; y < 28; y++) {
      const moved = rowOf(after, 0, y + 1);
      expect(Math.max(...rowOf(before, 3, y).map((value, x) => Math.abs(value - moved[x])))).toBeLessThanOrEqual(2);
    }
  });

  test('the atlas goes when the shadows do, and comes back after a lost GPU', OWN_GPU, async () => {
    const { stage } = setUp();
    stage.add(new DirectionalLight({ intensity: 3 }));
    const before = await stage.shoot();
    expect(before.at()).toEqual(BLACK);
    await Promise.all([new Promise((resolve) => stage.renderer.onRestored.once(resolve)), rig.probe.loseGpu()]);
    expectAlike(before, await stage.shoot(), { share: 1, tolerance: 0 });
    const countTextures = () => rig.probe.liveObjects().textures + rig.probe.liveObjects().GPUTexture;
    const withShadows = countTextures();
    stage.scene.shadows = null;
    stage.frame();
    expect(countTextures()).toBe(withShadows - 1);
    expect(rig.logs.splice(0)).toHaveLength(1);
  });

  test("prepare compiles the casters' pipelines too", OWN_GPU, async () => {
    const { stage } = setUp();
    stage.add(new DirectionalLight());
    await stage.renderer.prepare(stage.scene, stage.views);
    const pipelines = rig.probe.pipelinesCreated();
    expect(stage.frame().drawCalls).toBe(3);
    expect(rig.probe.pipelinesCreated()).toBe(pipelines);
  });
});

onEachBackend(
  'a closed room with thin walls',
  (rig) => {
    test('is dark, whatever shines on it', async () => {
      const { stage } = rig;
      stage.scene.shadows = new Shadows({ mapSize: 512, distance: 20 });
      stage.view.camera = stage.add(new PerspectiveCamera()).setPosition(3, 1.5, 3).lookAt(-4, 1.5, -4);
      const plaster = new PbrMaterial({ roughness: 1 });
      const addBox = (width, height, depth) => stage.add(new Mesh(createBox({ width, height, depth }), plaster));
      addBox(50, 1, 50).y = -0.5;
      const roof = addBox(8.1, 0.1, 8.1).setPosition(0, 3.05, 0);
      for (const side of [-4, 4]) {
        addBox(0.1, 3, 8.1).setPosition(side, 1.5, 0);
        addBox(8.1, 3, 0.1).setPosition(0, 1.5, side);
      }
      const brightest = async () => Math.max(...(await stage.shoot()).bytes.filter((_, at) => at % 4 === 0));
      const lamp = stage
        .add(new SpotLight({ intensity: 300, castShadow: true }))
        .setPosition(-8, 4, -6)
        .lookAt(0, 0, 0);
      expect(await brightest()).toBeLessThan(8);
      lamp.removeFromParent();
      const sun = stage.add(new DirectionalLight({ intensity: 3 }));
      for (const direction of [
        [1, -1, 0.6],
        [-1, -0.3, 0.5],
        [-1, -1, -0.6],
      ]) {
        sun.lookAt(...direction);
        expect(await brightest(), `${direction}`).toBeLessThan(8);
      }
      roof.visible = false;
      expect(await brightest()).toBeGreaterThan(100);
    });

    test('is dark where a pixel reaches past a wall or the roof', async () => {
      const { stage } = rig;
      stage.scene.shadows = new Shadows({ mapSize: 1024, cascades: 1, distance: 12 });
      stage.view.camera = stage.add(new PerspectiveCamera()).setPosition(15, 1.5, 15).lookAt(-20, 1.5, -20);
      const plaster = new PbrMaterial({ roughness: 1 });
      const addBox = (width, height, depth) => room.add(new Mesh(createBox({ width, height, depth }), plaster));
      const room = stage.add(new SceneNode());
      addBox(300, 1, 300).y = -0.5;
      addBox(40.2, 0.2, 40.2).y = 8.1;
      for (const side of [-20, 20]) {
        addBox(0.2, 8, 40.2).setPosition(side, 4, 0);
        addBox(40.2, 8, 0.2).setPosition(0, 4, side);
      }
      const brightest = async () => Math.max(...(await stage.shoot()).bytes.filter((_, at) => at % 4 === 0));
      const lamp = stage.add(new PointLight({ intensity: 700, castShadow: true })).setPosition(-31, 8, -6);
      expect(await brightest(), 'lamp').toBeLessThan(8);
      lamp.removeFromParent();
      room.setScale(0.2, 0.3, 0.2);
      room.children[1].setScale(1, 0.3, 1).y = 8.03;
      stage.view.camera.setPosition(3, 1.5, 3);
      stage.add(new DirectionalLight({ intensity: 3 })).lookAt(-1, -1, -0.6);
      expect(await brightest(), 'sun').toBeLessThan(8);
    });
  },
  { size: 64, antialias: true },
);

describe('shadows on both backends', () => {
  watchGpu();

  test('agree in a scene with cascades, a spot light and a point light', async () => {
    const size = 256;
    const stage = await Stage.open('webgpu', { size, antialias: true });
    const other = await Stage.open('webgl2', { size, antialias: true });
    stage.view.camera = stage.add(new PerspectiveCamera()).setPosition(3, 3, 7).lookAt(0, 0, -1);
    stage.add(new AmbientLight({ intensity: 0.1 }));
    stage.add(new DirectionalLight({ intensity: 1.5 })).lookAt(1, -1, 0.3);
    stage.add(new PointLight({ color: '#f80', intensity: 6, range: 8, castShadow: true })).setPosition(1, 1.2, 2);
    stage
      .add(new SpotLight({ color: '#48f', intensity: 60, castShadow: true }))
      .setPosition(2, 4, -3)
      .lookAt(0, 0, -2);
    const clay = new PbrMaterial({ roughness: 0.8 });
    stage.add(new Mesh(createPlane({ width: 200 }), clay)).setEuler(-Math.PI / 2, 0, 0);
    const shapes = [createBox(), createSphere()];
    for (let index = 0; index < 16; index++)
      stage.add(new Mesh(shapes[index % 2], clay)).setPosition(-0.7 * index, 0.5, 2 - 2 * index);
    const plain = await stage.shoot();
    stage.scene.shadows = new Shadows({ mapSize: 512, lampMapSize: 256 });
    const first = await stage.shoot();
    other.renderer.render(stage.scene, stage.views);
    const second = new Picture(await other.renderer.readPixels(), size, size);
    stage.close();
    other.close();
    await saveSheet('shadows', [first, second]);
    expectAlike(first, second);
    expect(compare(first, plain).agreement).toBeLessThan(0.95);
  });
});
