import { ParticleEmitter } from '@tickwork/particles';
import { PerspectiveCamera, ScreenCamera, Texture } from '@tickwork/scene';
import { describe, expect, test } from 'vitest';
import { Picture, saveSheet, toSrgbByte } from '../support/picture.js';
import {
  BLACK,
  BLUE,
  expectAlike,
  expectColor,
  GREEN,
  onEachBackend,
  RED,
  Stage,
  WHITE,
  watchGpu,
} from '../support/stage.js';

const SIZE = 64;
const STILL = { form: 'square', speed: 0, size: 0.25, lifetime: 2, seed: 1 };

/** The middle of each lit pixel, in the stage's coordinates. */
function litPoints({ bytes, width, height }) {
  const points = [];
  for (let index = 0; index < width * height; index++) {
    if (bytes[index * 4] + bytes[index * 4 + 1] + bytes[index * 4 + 2] === 0) continue;
    points.push([(((index % width) + 0.5) / width) * 2 - 1, 1 - ((Math.floor(index / width) + 0.5) / height) * 2]);
  }
  return points;
}

/** Expects what is lit to fill a box, to within a pixel. */
function expectBox(picture, [x, y], [width, height] = [0.25, 0.25]) {
  const points = litPoints(picture);
  const edges = [0, 1].flatMap((axis) =>
    [Math.min, Math.max].map((pick) => pick(...points.map((point) => point[axis]))),
  );
  const expected = [x - width / 2, x + width / 2, y - height / 2, y + height / 2];
  const errors = edges.map((edge, index) => Math.abs(edge - expected[index]));
  expect(Math.max(...errors), `[${edges}] should be [${expected}]`).toBeLessThanOrEqual(2 / SIZE + 1e-6);
}

function createStorm(options) {
  return new ParticleEmitter({
    seed: 7,
    rate: 150,
    lifetime: [0.5, 1.5],
    shape: { type: 'sphere', radius: 0.2 },
    spread: 0.8,
    speed: [0.4, 1],
    gravity: [0, -0.8, 0],
    drag: 0.6,
    wind: [0.3, 0, 0],
    swirl: 2,
    turbulence: 0.08,
    size: [0.05, 0.12],
    sizeOverLife: [0.3, 1, 0.5],
    spin: [-3, 3],
    palette: ['#f80', '#0af', '#fff'],
    opacityOverLife: [1, 1, 0],
    ...options,
  });
}

onEachBackend(
  'particles',
  (rig) => {
    const add = (options) => rig.stage.add(new ParticleEmitter({ ...STILL, ...options }));

    test('a particle is where stepping its forces in small steps puts it, also days into a game', async () => {
      for (const [drag, head] of [
        [0, 0],
        [0.2, 1023.5],
        [3, 400_000],
      ]) {
        const [gravity, wind] = [
          [0, -2],
          [-0.4, 0],
        ];
        const emitter = add({ direction: [3, 4], speed: 1, gravity, drag, wind })
          .advance(head)
          .burst(1)
          .advance(1);
        const [position, velocity] = [
          [0, 0],
          [0.6, 0.8],
        ];
        for (let step = 0; step < 2000; step++) {
          for (const axis of [0, 1]) {
            velocity[axis] += (gravity[axis] + (wind[axis] - velocity[axis]) * drag) / 2000;
            position[axis] += velocity[axis] / 2000;
          }
        }
        expectBox(await rig.stage.shoot(), position);
        emitter.removeFromParent();
      }
    });

    test('size, colour, opacity and spin follow their curves, and the particle then goes', async () => {
      const emitter = add({
        aspect: 2,
        sizeOverLife: (life) => life * 4,
        colorOverLife: ['#f00', '#00f'],
        opacityOverLife: [
          { at: 0.25, value: 1 },
          { at: 0.75, value: 0 },
        ],
        spin: Math.PI,
        spinOverLife: [0, 2],
      });
      emitter.burst(1).advance(1);
      const picture = await rig.stage.shoot();
      expectBox(picture, [0, 0], [0.5, 1]);
      expectColor(picture.at(), [toSrgbByte(0.25), 0, toSrgbByte(0.25)]);
      emitter.advance(1);
      expect(litPoints(await rig.stage.shoot())).toEqual([]);
    });

    test('world particles stay behind and are drawn when their emitter is out of sight; local ones go along', async () => {
      const inWorld = add().setPosition(-0.5, 0, 0).burst(1).setPosition(50, 0, 0).advance(0.1);
      expectBox(await rig.stage.shoot(), [-0.5, 0]);
      inWorld.removeFromParent();
      const local = add({ space: 'local', direction: [1, 0], speed: 0.25 })
        .burst(1)
        .advance(1);
      local
        .setPosition(0.25, 0, 0)
        .setEuler(0, 0, Math.PI / 2)
        .setScale(2);
      expectBox(await rig.stage.shoot(), [0.25, 0.5], [0.5, 0.5]);
      local.x = 50;
      expect(rig.stage.frame().drawCalls).toBe(0);
    });

    test('a particle is born where the emitter was at that moment, with a share of its velocity', async () => {
      const emitter = add({ bursts: [{ count: 1, time: 0.25 }], inheritVelocity: 0.5 });
      emitter.setPosition(-0.5, 0, 0).advance(0).setPosition(0.5, 0, 0).advance(1);
      expectBox(await rig.stage.shoot(), [-0.25 + 0.5 * 0.75, 0]);
    });

    test('living particles keep their births when more are born than there was room for', async () => {
      const emitter = add().burst(60, [-0.5, -0.5]).advance(1).burst(1, [0.5, 0.5]).advance(1.5);
      emitter.burst(200, [0.5, 0]);
      expectBox(await rig.stage.shoot(), [0.5, 0.25], [0.25, 0.75]);
    });

    test('a mirrored emitter throws the other way, and a streak lies along its motion', async () => {
      add({ direction: [1, 0], speed: 0.5, facing: 'motion', stretch: 0.5 })
        .setScale(-1, 1, 1)
        .burst(1)
        .advance(1);
      expectBox(await rig.stage.shoot(), [-0.5, 0], [0.5, 0.25]);
    });

    test('births fill their shape', async () => {
      const emitter = add({ size: 0.04, flat: true, shape: { type: 'circle', radius: 0.8, innerRadius: 0.6 } });
      emitter.burst(3000);
      const radii = litPoints(await rig.stage.shoot()).map((point) => Math.hypot(...point));
      expect(Math.min(...radii)).toBeCloseTo(0.6, 1);
      expect(Math.max(...radii)).toBeCloseTo(0.8, 1);
      expect(radii.length).toBeGreaterThan(Math.PI * (0.8 ** 2 - 0.6 ** 2) * (SIZE / 2) ** 2);
      emitter.set({ shape: { type: 'box', width: 1, height: 0.5 } });
      expectBox(await rig.stage.shoot(), [0, 0], [1.04, 0.54]);
    });

    test('no particle leaves the sphere by which it is culled', async () => {
      const storm = rig.stage.add(
        createStorm({ facing: 'motion', stretch: 0.2, inheritVelocity: 0.3, form: 'square' }),
      );
      storm.setScale(0.25);
      for (let frame = 0; frame < 40; frame++) storm.setPosition(frame / 100, 0, 0).advance(0.05);
      const [x, y, , radius] = storm.deformer.computeWorldSphere(storm, null, new Float32Array(4));
      const distances = litPoints(await rig.stage.shoot()).map((point) => Math.hypot(point[0] - x, point[1] - y));
      expect(Math.max(...distances)).toBeLessThan(radius);
      expect(Math.max(...distances)).toBeGreaterThan(radius / 5);
    });

    test('a flip-book plays over life and stands upright under a screen camera, on whole pixels', async () => {
      const { stage } = rig;
      stage.view.camera = stage.add(new ScreenCamera({ width: SIZE, height: SIZE }));
      // Two frames side by side, each one texel wide and two high.
      const data = new Uint8Array([RED, BLUE, GREEN, WHITE].flatMap((color) => [...color, 255]));
      const colorMap = new Texture({ data, width: 2, height: 2 }, { magFilter: 'nearest', mipmaps: false });
      const emitter = add({ colorMap, flipBook: { columns: 2 }, size: 15, pixelSize: 4, flat: true });
      emitter.burst(1, [33, 31]).advance(0.5);
      const first = await stage.shoot();
      expectBox(first, [0, 0], [0.5, 0.5]);
      expect(litPoints(first)).toHaveLength(16 * 16);
      emitter.advance(1);
      const second = await stage.shoot();
      expect([first, second].flatMap((shot) => [shot.at(0.5, 0.45), shot.at(0.5, 0.55)])).toEqual([
        RED,
        GREEN,
        BLUE,
        WHITE,
      ]);
    });

    test('a swirl and an angle both turn counter-clockwise', async () => {
      const emitter = add({ flat: true, direction: [1, 0], speed: 0.5, swirl: Math.PI / 2 });
      emitter.burst(1).advance(1);
      expectBox(await rig.stage.shoot(), [0, 0.5]);
      emitter.set({ speed: 0, aspect: 6, angle: Math.PI / 4 });
      const picture = await rig.stage.shoot();
      expect([picture.at(0.7, 0.3), picture.at(0.7, 0.7)]).toEqual([WHITE, BLACK]);
    });

    test('a flat spread fans out to both sides of the direction', async () => {
      add({ flat: true, spread: Math.PI / 2, speed: 0.5 })
        .burst(500)
        .advance(1);
      expectBox(await rig.stage.shoot(), [0, 0.25], [1.25, 0.75]);
    });

    test('particles draw every colour of the palette, times the colour, and a disc has no corners', async () => {
      const emitter = add({ color: '#ff0', palette: ['#f0f', '#0ff'], blendMode: 'additive', size: 1 });
      emitter.set({ form: 'disc' }).burst(20);
      const picture = await rig.stage.shoot();
      expect([picture.at(), picture.at(0.72, 0.72)]).toEqual([[255, 255, 0], BLACK]);
    });

    test('a flip-book is read in rows, and loops over its frameCount at framesPerSecond', async () => {
      const data = new Uint8Array([RED, GREEN, BLUE, WHITE].flatMap((color) => [...color, 255]));
      const colorMap = new Texture({ data, width: 2, height: 2 }, { magFilter: 'nearest', mipmaps: false });
      const emitter = add({ colorMap, flipBook: { columns: 2, rows: 2, frameCount: 3, framesPerSecond: 4 } });
      emitter.burst(1).advance(0.125);
      const colors = [];
      for (let frame = 1; frame <= 3; frame++) {
        emitter.advance(0.25);
        colors.push((await rig.stage.shoot()).at());
      }
      expect(colors).toEqual([GREEN, BLUE, RED]);
    });

    test('additive particles add up', async () => {
      add({ blendMode: 'additive', color: [0.1, 0.2, 0] }).burst(3);
      const picture = await rig.stage.shoot();
      expectColor(picture.at(), [toSrgbByte(0.3), toSrgbByte(0.6), 0], 2);
      expect(picture.at(0, 0)).toEqual(BLACK);
    });

    test('the picture is the same at any frame rate, and after the GPU is lost', async () => {
      const { stage } = rig;
      const atOnce = stage.add(createStorm()).advance(2.5);
      const expected = await stage.shoot();
      atOnce.removeFromParent();
      const stepped = stage.add(createStorm());
      for (let frame = 0; frame < 20; frame++) {
        stepped.advance(0.125);
        stage.frame();
      }
      const before = await stage.shoot();
      expectAlike(expected, before, { share: 1, tolerance: 1 });
      await Promise.all([new Promise((resolve) => stage.renderer.onRestored.once(resolve)), rig.probe.loseGpu()]);
      expectAlike(before, await stage.shoot(), { share: 1, tolerance: 0 });
      expect(rig.logs.splice(0)).toHaveLength(1);
    });
  },
  { size: SIZE },
);

describe('particles on both backends', () => {
  watchGpu();

  test('agree', async () => {
    const size = 128;
    const [stage, other] = await Promise.all(['webgpu', 'webgl2'].map((backend) => Stage.open(backend, { size })));
    stage.view.camera = stage
      .add(new PerspectiveCamera({ fov: 1 }))
      .setPosition(1, 1, 2)
      .lookAt(0, 0, 0);
    stage
      .add(createStorm({ form: 'disc' }))
      .setPosition(-0.6, 0, 0)
      .advance(2);
    stage
      .add(createStorm({ facing: 'motion', stretch: 0.3, blendMode: 'additive' }))
      .setPosition(0.5, 0, 0)
      .advance(2);
    stage
      .add(createStorm({ facing: 'ground', form: 'square', direction: 'outward' }))
      .setPosition(0, -0.6, 0)
      .advance(1);
    const first = await stage.shoot();
    other.renderer.render(stage.scene, stage.views);
    const second = new Picture(await other.renderer.readPixels(), size, size);
    stage.close();
    other.close();
    await saveSheet('particles', [first, second]);
    expectAlike(first, second);
  });
});
