import {
  createBox,
  createPlane,
  createSphere,
  DirectionalLight,
  Material,
  Mesh,
  PbrMaterial,
  PointLight,
  SceneNode,
  SpotLight,
  Texture,
  UnlitMaterial,
} from '@tickwork/scene';
import { expect, test, vi } from 'vitest';
import { BLACK, BLUE, expectColor, GREEN, OWN_GPU, onEachBackend, RED, WHITE } from '../support/stage.js';

const solid = (size, rgb) => ({
  width: size,
  height: size,
  data: new Uint8Array(
    Array(size * size)
      .fill([...rgb, 255])
      .flat(),
  ),
});

onEachBackend('what a frame costs', (rig) => {
  const uploadedBy = (change) => {
    rig.stage.frame();
    const before = rig.probe.uploadedBytes();
    change();
    rig.stage.frame();
    return rig.probe.uploadedBytes() - before;
  };
  const crowd = (count) => {
    const primitives = [createBox({ width: 0.1 }), createSphere({ radius: 0.05, segments: 4, rings: 2 })];
    const materials = Array.from({ length: 8 }, (_, index) => new PbrMaterial({ roughness: index / 8 }));
    return Array.from({ length: count }, (_, index) =>
      rig.stage.add(new Mesh(primitives[index % 2], materials[(index >> 1) % 8])),
    );
  };

  test('meshes that differ only in material values share a draw, and the counts are those the GPU saw', () => {
    const meshes = crowd(1000);
    const before = rig.probe.drawCalls();
    const triangles = 500 * (meshes[0].primitive.triangleCount + meshes[1].primitive.triangleCount);
    expect(rig.stage.frame()).toEqual({ drawCalls: 2, instances: 1000, triangles });
    const drawsToShowThePicture = 1;
    expect(rig.probe.drawCalls() - before).toBe(2 + drawsToShowThePicture);
  });

  test('meshes outside the view, hidden or on other layers are not submitted', () => {
    const meshes = crowd(10);
    meshes[0].x = 1.2;
    meshes[1].y = -1.2;
    meshes[2].z = 10.2;
    meshes[3].z = -10.2;
    meshes[4].visible = false;
    meshes[5].layers = 2;
    meshes[6].x = 1.04;
    rig.stage.view.layers = 1;
    expect(rig.stage.frame().instances).toBe(4);
  });

  test('a still frame uploads nothing, and a change uploads only itself', () => {
    const meshes = crowd(5000);
    rig.stage.add(new DirectionalLight());
    expect(uploadedBy(() => {})).toBe(0);
    // A large batch that stays calm uploads its sorted slots, once.
    for (let frame = 0; frame < 10; frame++) rig.stage.frame();
    expect(uploadedBy(() => {})).toBe(0);
    expect(uploadedBy(() => meshes[1234].setPosition(0.5, 0, 0))).toBe(48);
    expect(uploadedBy(() => meshes[10].setScale(2) && meshes[4000].setScale(2))).toBe(96);
    expect(uploadedBy(() => Object.assign(meshes[0].material, { roughness: 1 }))).toBeLessThanOrEqual(256);
    expect(uploadedBy(() => meshes[0].primitive.update('normal', [0, 1, 0], 3))).toBe(12);
  });

  test('toggling lights, fading and spawning known prefabs compile nothing after warm-up', OWN_GPU, () => {
    const { stage } = rig;
    const prefab = stage.scene.keep(new Mesh(createBox(), new PbrMaterial()));
    const first = stage.add(prefab.clone());
    stage.frame();
    prefab.material.alphaMode = 'blend';
    stage.frame();
    const before = rig.probe.pipelinesCreated();
    stage.scene.remove(first);
    for (const Light of [DirectionalLight, PointLight, SpotLight]) {
      stage.frame();
      const [light, copy] = [stage.add(new Light()), stage.add(prefab.clone())];
      prefab.material.alphaMode = Light === PointLight ? 'blend' : 'opaque';
      expect(stage.frame().drawCalls).toBe(1);
      light.visible = false;
      stage.scene.remove(copy);
    }
    expect(rig.probe.pipelinesCreated()).toBe(before);
  });

  test(
    'after prepare, a subtree that was not attached yet compiles nothing and uploads only its rows',
    OWN_GPU,
    async () => {
      const { stage } = rig;
      stage.frame();
      const level = new SceneNode().setScale(-1, 1, 1);
      level.add(new Mesh(createPlane(), new UnlitMaterial({ colorMap: new Texture(solid(64, GREEN)) })));
      level.add(new Mesh(createSphere(), new PbrMaterial())).setPosition(0, 0, -2);
      await stage.renderer.prepare(level, stage.views);
      const before = rig.probe.pipelinesCreated();
      expect(uploadedBy(() => stage.add(level))).toBeLessThan(500);
      expect(rig.probe.pipelinesCreated()).toBe(before);
      expect((await stage.shoot()).at()).toEqual(GREEN);
    },
  );

  test('the GPU timer runs only once it has been read', async () => {
    crowd(10);
    rig.stage.frame();
    await rig.stage.renderer.finish();
    expect(rig.stage.renderer.lastGpuFrameTimeSeconds).toBeNaN();
    await vi.waitFor(
      () => {
        rig.stage.frame();
        expect(rig.stage.renderer.lastGpuFrameTimeSeconds).toBeGreaterThan(0);
      },
      { timeout: 30_000 },
    );
  });
});

onEachBackend('changing resources', (rig) => {
  const centre = async () => (await rig.stage.shoot()).at();

  test('a texture shows a source of a new size, a redrawn canvas, and leaves its clone alone', async () => {
    const colorMap = new Texture(solid(2, RED));
    const { material } = rig.stage.addPane(new UnlitMaterial({ colorMap }));
    const clone = rig.stage.scene.keep(colorMap.clone());
    expect(await centre()).toEqual(RED);
    colorMap.update(solid(4, GREEN));
    expect(await centre()).toEqual(GREEN);
    const canvas = new OffscreenCanvas(8, 8);
    const context = canvas.getContext('2d', { willReadFrequently: true });
    colorMap.update(canvas);
    await centre();
    Object.assign(context, { fillStyle: '#00f' }).fillRect(0, 0, 8, 8);
    colorMap.update();
    expect(await centre()).toEqual(BLUE);
    material.colorMap = clone;
    expect(await centre()).toEqual(RED);
  });

  test('culling follows vertices that move into view, and a draw range limits what is drawn', async () => {
    const pane = rig.stage.addPane(new UnlitMaterial()).setPosition(10, 0, 0);
    expect(rig.stage.frame().instances).toBe(0);
    const { data } = pane.primitive.getAttribute('position').buffer;
    pane.primitive.update(
      'position',
      data.map((value, at) => (at % 3 === 0 ? value - 10 : value)),
    );
    expect(await centre()).toEqual(WHITE);
    pane.primitive.setDrawRange(0, 3);
    expect(rig.stage.frame().triangles).toBe(1);
    pane.primitive.setDrawRange(0).set({ color: Array(4).fill([0, 0, 1]).flat() });
    expect(await centre()).toEqual(BLUE);
    pane.primitive.set({ position: [], normal: null, uv: null, color: null, indices: null });
    expect(await centre()).toEqual(BLACK);
  });

  test('vertex 65535 is drawn, though WebGL2 reads that 16-bit index as a restart', async () => {
    const position = new Float32Array(65_536 * 3);
    position.set([-3, -1, 0, 3, -1, 0, 0, 3, 0], 65_533 * 3);
    const { primitive } = rig.stage.addPane(new UnlitMaterial());
    primitive.set({ position, normal: null, uv: null, indices: new Uint16Array([65_533, 65_534, 65_535]) });
    expect(await centre()).toEqual(WHITE);
  });

  test('a texture that is too large is reported once and left out', async () => {
    const huge = new Texture({ width: 40_000, height: 1, data: new Uint8Array(160_000) }, { name: 'panorama' });
    rig.stage.addPane(new UnlitMaterial({ color: '#0f0', colorMap: huge }));
    expect(await centre()).toEqual(GREEN);
    expect(rig.logs.splice(0)).toEqual([expect.stringMatching(/^error: .*"panorama" is 40000 x 1/)]);
  });

  test("a material of the user's own is drawn like a built-in one", async () => {
    const code = `fn shade(fragment: Fragment, material: Material) -> vec4f {
      return vec4f(select(material.left, material.right, fragment.uv.x > material.split), 1.0);
    }`;
    const parameters = { split: 0.5, left: [1, 0, 0], right: [0, 0, 1] };
    const material = new Material({ name: 'Halves', parameters, maps: {}, shader: [{ name: 'halves.wgsl', code }] });
    rig.stage.addPane(material.setParameter('split', 0.25).setColor('right', '#0f0'));
    const picture = await rig.stage.shoot();
    expectColor(picture.at(0.2), RED);
    expectColor(picture.at(0.3), GREEN);
  });

  test('a shader with a mistake is reported once, at its line, and the rest of the scene is drawn', async () => {
    const code = 'fn shade(fragment: Fragment, material: Material) -> vec4f {\n  return missing;\n}';
    rig.stage.addPane(
      new Material({ name: 'Broken', parameters: {}, maps: {}, shader: [{ name: 'broken.wgsl', code }] }),
    );
    rig.stage.addPane(new UnlitMaterial({ color: '#0f0' })).z = -1;
    expect(await centre()).toEqual(GREEN);
    expect(rig.logs.splice(0)).toEqual([expect.stringMatching(/^error: .*"Broken".*broken\.wgsl\D+2\b/)]);
  });
});
