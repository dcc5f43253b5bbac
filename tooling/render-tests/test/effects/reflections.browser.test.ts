import {
  AmbientLight,
  Bloom,
  createBox,
  createPlane,
  createStudioEnvironment,
  createViewport,
  Fog,
  Mesh,
  NORMAL_OUTPUT,
  NORMAL_SHADER,
  OrderIndependentTransparency,
  OrthographicCamera,
  PbrMaterial,
  PerspectiveCamera,
  PhysicalMaterial,
  ScreenSpaceReflections,
  srgbToLinear,
  TemporalAntialiasing,
  UnlitMaterial,
} from '@tickwork/scene';
import { byLength, IS_LONG } from '@tickwork/testing/long';
import { expect, test } from 'vitest';
import { saveSheet, toSrgbByte } from '../support/picture.js';
import { expectAlike, expectColor, OWN_GPU, onEachBackend } from '../support/stage.js';

const SKY = [0.1, 0.2, 0.4];
/** Within the red box's reflection, and on the floor where nothing is reflected. */
const IN_REFLECTION = [0.33, 0.6];
const IN_THE_OPEN = [0.5, 0.95];

/** Two boxes on a mirror under an even sky, and their hidden copies below it. */
function buildHall(stage, { x = 0, scale = 1, orthographic = false } = {}) {
  const camera = orthographic
    ? new OrthographicCamera({ zoom: 0.5 })
    : new PerspectiveCamera({ fov: 0.65, aspect: 1, near: scale / 10, far: scale * 100 });
  stage
    .add(camera)
    .setPosition(x, 1.5 * scale, 6 * scale)
    .lookAt(x, 0, 0);
  const reflections = new ScreenSpaceReflections();
  Object.assign(stage.view, { camera, clearColor: SKY, effects: [reflections] });
  const ambient = stage.add(new AmbientLight({ color: SKY, intensity: 1 }));
  const material = new PbrMaterial({ metallic: 1, roughness: 0 });
  const floor = stage.add(new Mesh(createPlane({ width: 30 * scale, facing: '+y' }), material)).setPosition(x, 0, 0);
  const addBoxes = (side) =>
    [
      [-0.7, 1.2, 0.4, [0.9, 0.1, 0]],
      [0.8, 0.8, -0.3, [0, 0.7, 0.1]],
    ].map(([across, height, turn, color]) =>
      stage
        .add(new Mesh(createBox(), new UnlitMaterial({ color })))
        .setScale(0.8 * scale, height * scale, 0.8 * scale)
        .setPosition(x + across * scale, (side * height * scale) / 2, 0)
        .setEuler(0, turn, 0),
    );
  addBoxes(1);
  const copies = addBoxes(-1);
  for (const copy of copies) copy.visible = false;
  const shootCopy = () => {
    floor.visible = reflections.enabled = false;
    for (const copy of copies) copy.visible = true;
    return stage.shoot();
  };
  return { ambient, floor, material, reflections, shootCopy };
}

/** The pixels that are more than 3 of 255 outside the range which the reference has within one pixel of there. */
function countStrays(picture, reference) {
  const { width, height } = picture;
  const at = (source, x, y) => source.at((x + 0.5) / width, (y + 0.5) / height);
  let count = 0;
  for (let y = 1; y < height - 1; y++) {
    for (let x = 1; x < width - 1; x++) {
      const near = [-1, 0, 1].flatMap((down) => [-1, 0, 1].map((across) => at(reference, x + across, y + down)));
      const isStray = (value, channel) =>
        near.every((other) => value < other[channel] - 3) || near.every((other) => value > other[channel] + 3);
      if (at(picture, x, y).some(isStray)) count++;
    }
  }
  return count;
}

for (const antialias of byLength([true], [false, true])) {
  onEachBackend(
    `screen-space reflections, antialias ${antialias},`,
    (rig) => {
      test.each([
        ['in perspective', {}],
        ['under an orthographic camera', { orthographic: true }],
        ['far from the origin', { x: 6e6 }],
        ['in a tiny scene', { scale: 1e-3 }],
      ])('a mirror floor matches a mirrored copy %s', async (name, options) => {
        const { stage } = rig;
        const { shootCopy } = buildHall(stage, options);
        const pictures = [await stage.shoot(), await shootCopy()];
        await saveSheet(`mirror-${name.split(' ').at(-1)}-${rig.backend}-${antialias}`, pictures);
        // The reflections cover about 1,000 pixels.
        expect(countStrays(...pictures)).toBeLessThanOrEqual(10);
      });

      test('a hit replaces the environment, by the reflectance and colour of the surface, and a miss keeps it', async () => {
        const { stage } = rig;
        const { ambient, material, reflections } = buildHall(stage);
        ambient.intensity = 0;
        stage.scene.environment = createStudioEnvironment({ rotation: 1 });
        material.color = [1, 0.5, 0.25];
        const picture = await stage.shoot();
        reflections.enabled = false;
        const without = await stage.shoot();
        expectColor(picture.at(...IN_THE_OPEN), without.at(...IN_THE_OPEN));
        // Schlick's share, for the cosine of 0.3 at which this pixel is seen.
        const green = 0.5 + 0.5 * 0.7 ** 5;
        expectColor(picture.at(...IN_REFLECTION), [0.9, 0.1 * green, 0].map(toSrgbByte), 3);
      });

      test('a rough floor blurs them, and a rougher one has none', async () => {
        const { stage } = rig;
        const { material, reflections } = buildHall(stage);
        const steepest = (picture) => {
          const reds = Array.from({ length: 48 }, (_, x) => srgbToLinear(picture.at(x / 96, 0.66)[0] / 255));
          return Math.max(...reds.slice(1).map((red, x) => Math.abs(red - reds[x])));
        };
        const sharp = await stage.shoot();
        material.roughness = 0.3;
        const blurred = await stage.shoot();
        expect(steepest(blurred)).toBeLessThan(0.4 * steepest(sharp));
        expect(blurred.at(...IN_REFLECTION)[0]).toBeGreaterThan(200);
        material.roughness = 0.65;
        const rough = await stage.shoot();
        reflections.enabled = false;
        expectAlike(rough, await stage.shoot(), { share: 1, tolerance: 1 });
      });

      if (!antialias) return;
      test.runIf(IS_LONG)('they are tone mapped, with or without bloom, and fog hides them', async () => {
        const { stage } = rig;
        const { reflections } = buildHall(stage);
        const box = stage.scene.children.find((node) => node.material instanceof UnlitMaterial);
        box.material.toneMapped = true;
        Object.assign(stage.view, { toneMapping: 'aces', exposure: 0.8 });
        const picture = await stage.shoot();
        expectColor(picture.at(...IN_REFLECTION), picture.at(0.33, 0.4), 2);
        stage.view.effects = [reflections, new Bloom()];
        expectAlike(picture, await stage.shoot(), { share: 1, tolerance: 1 });
        stage.scene.fog = new Fog({ color: '#888', near: 0, far: 3 });
        expectColor((await stage.shoot()).at(...IN_REFLECTION), [136, 136, 136]);
      });

      test.runIf(IS_LONG)('they show through glass, beside temporal antialiasing and bloom', async () => {
        const { stage } = rig;
        const { reflections } = buildHall(stage);
        stage.addPane(new UnlitMaterial({ color: '#00f', opacity: 0.5 }), 4).z = 3;
        const others = [new TemporalAntialiasing(), new Bloom()];
        stage.view.toneMapping = 'aces';
        stage.view.effects = [reflections];
        const plain = await stage.shoot();
        stage.view.effects = [reflections, new OrderIndependentTransparency(), ...others];
        stage.frame();
        expectColor((await stage.shoot()).at(...IN_REFLECTION), plain.at(...IN_REFLECTION), 2);
        expect(plain.at(...IN_REFLECTION)[0]).toBeGreaterThan(150);
      });

      test.runIf(IS_LONG)('each half of a split screen has its own, also after a lost GPU', OWN_GPU, async () => {
        const { stage } = rig;
        buildHall(stage);
        const whole = await stage.shoot();
        await Promise.all([new Promise((resolve) => stage.renderer.onRestored.once(resolve)), rig.probe.loseGpu()]);
        expect(rig.logs.splice(0)).toEqual([expect.stringMatching(/GPU was lost/)]);
        stage.renderer.resize(192, 96);
        const { camera, effects, clearColor, toneMapping } = stage.view;
        stage.views = [0, 0.5].map((x) => createViewport(camera, { x, width: 0.5, effects, clearColor, toneMapping }));
        const split = await stage.shoot();
        for (let x = 0.5; x < 192; x++) expectColor(split.at(x / 192, 0.6), whole.at((x % 96) / 96, 0.6));
      });

      test("the normal output has a clear coat's layer, and an unlit mesh's geometry", async () => {
        const { stage } = rig;
        const coated = new PhysicalMaterial({ roughness: 0.9, clearcoat: 1, clearcoatRoughness: 0.2 });
        stage.addPane(coated, 0.8).setPosition(-0.5, 0, 0).setEuler(0, 0.3, 0);
        stage.addPane(new UnlitMaterial(), 0.8).setPosition(0.5, 0, 0).setEuler(0, 0.6, 0);
        const code = `fn filterPixel(pixel: Pixel) -> vec4f {
          let stored = textureLoad(normals, vec2i(pixel.position), 0);
          return vec4f(decodeNormal(stored.xy).x, stored.zw, 1.0);
        }`;
        const SHOW = { name: 'show', shader: [NORMAL_SHADER, { name: 'show', code }], inputs: { normals: 'linear' } };
        const show = {
          plan(planner) {
            planner.obtainOutput(NORMAL_OUTPUT);
            planner.insert('display', show);
          },
          draw: (planner) => planner.filter(SHOW, 0, [planner.obtainOutput(NORMAL_OUTPUT)]),
        };
        stage.view.effects = [show];
        const picture = await stage.shoot();
        expectColor(picture.at(0.25), [Math.sin(0.3), 0.2, 0.04].map(toSrgbByte));
        expectColor(picture.at(0.75), [Math.sin(0.6), 1, 0].map(toSrgbByte));
      });
    },
    { antialias, size: 96 },
  );
}
