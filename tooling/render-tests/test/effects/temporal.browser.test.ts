import { createMorphTable, deformMesh, MorphWeights, Skeleton } from '@tickwork/animation';
import {
  Bloom,
  createFullscreenViewport,
  Mesh,
  PerspectiveCamera,
  PoseStore,
  Primitive,
  SceneNode,
  TemporalAntialiasing,
  Texture,
  UnlitMaterial,
  VELOCITY,
} from '@tickwork/scene';
import { Sprite, SpriteLayer } from '@tickwork/sprites';
import { expect, test } from 'vitest';
import { Picture, saveSheet, toSrgbByte } from '../support/picture.js';
import { expectColor, OWN_GPU, onEachBackend } from '../support/stage.js';

const SIZE = 32;
/** In the world. */
const PIXEL = 2 / SIZE;

const toLight = (byte) => (byte <= 10 ? byte / 255 / 12.92 : ((byte / 255 + 0.055) / 1.055) ** 2.4);
const channels = ({ bytes }) => [...bytes].filter((_, at) => at % 4 < 3);
const differences = (first, second) => {
  const others = channels(second);
  return channels(first).map((byte, at) => Math.abs(byte - others[at]));
};
const rootMeanSquare = (numbers) => Math.hypot(...numbers) / Math.sqrt(numbers.length);

/** Draws one frame and reads it. `readPixels` would draw another, in which nothing moves. */
function grab(stage) {
  stage.frame();
  const { width, height } = stage.canvas;
  const context = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true });
  context.drawImage(stage.canvas, 0, 0);
  return new Picture(context.getImageData(0, 0, width, height).data, width, height);
}

function run(stage, frames, step = () => {}) {
  for (let frame = 1; frame < frames; frame++) {
    step();
    stage.frame();
  }
  step();
  return grab(stage);
}

/** The mean of 4 x 4 samples of each pixel, in linear light. */
function supersample(stage) {
  stage.renderer.resize(4 * SIZE, 4 * SIZE);
  // Multisampling would make it more than 16.
  const plain = {
    plan(planner) {
      planner.multisamples = false;
      planner.insert('resolve', { draw() {} });
    },
  };
  stage.view.effects = [plain];
  const large = grab(stage).bytes;
  stage.renderer.resize(SIZE, SIZE);
  stage.view.effects = [];
  const bytes = Uint8Array.from({ length: 4 * SIZE * SIZE }, (_, at) => {
    const corner = Math.floor(at / 4 / SIZE) * 16 * SIZE + ((at >> 2) % SIZE) * 4;
    let sum = 0;
    for (let each = 0; each < 16; each++)
      sum += toLight(large[4 * (corner + (each >> 2) * 4 * SIZE + (each & 3)) + (at & 3)]);
    return toSrgbByte(sum / 16);
  });
  return new Picture(bytes, SIZE, SIZE);
}

/** Slanted edges, and a star of wires, most of them thinner than a pixel. */
function addEdges(stage) {
  const white = new UnlitMaterial();
  stage.view.clearColor = '#234';
  stage
    .addPane(new UnlitMaterial({ color: '#f80' }), 0.9)
    .setPosition(-0.4, 0.35, 0)
    .setEuler(0, 0, 0.2);
  for (let index = 0; index < 7; index++) {
    const wire = stage.addPane(white, 1).setPosition(0.35, -0.39, 1);
    wire.setScale(1.2, PIXEL * (0.35 + index * 0.15), 1).setEuler(0, 0, (index * Math.PI) / 7);
  }
}

/** Black and white squares of two pixels: a trail between those colours would get past a limit to them. */
function addChequers(stage) {
  const data = Uint8Array.from({ length: 1024 }, (_, at) => (at % 4 === 3 || ((at >> 2) + (at >> 6)) % 2 ? 255 : 0));
  const colorMap = new Texture({ width: 16, height: 16, data }, { magFilter: 'nearest', minFilter: 'nearest' });
  return stage.addPane(new UnlitMaterial({ colorMap }));
}

const SHOW = {
  name: 'show velocity',
  inputs: { moved: 'linear' },
  shader: [
    {
      name: 'show.wgsl',
      code: `fn filterPixel(pixel: Pixel) -> vec4f {
        return vec4f(textureLoad(moved, vec2i(pixel.position), 0).xyz / 16.0 + 0.25, 1.0);
      }`,
    },
  ],
};
const showVelocity = {
  plan(planner) {
    planner.obtainOutput(VELOCITY);
    planner.insert('display', showVelocity);
  },
  draw: (planner) => planner.filter(SHOW, 0, [planner.obtainOutput(VELOCITY)]),
};

/** Halfway down the view: x, y, and the speed that is not due to the camera. */
const readVelocity = (picture, x) => picture.at(x).map((byte) => (toLight(byte) - 0.25) * 16);

function expectVelocity(stage, expected, x = 0.5) {
  const picture = grab(stage);
  expectColor(readVelocity(picture, x), expected, 0.1);
  return picture;
}

onEachBackend('velocity', (rig) => {
  test('follows meshes and the camera, but no jump', () => {
    const { stage } = rig;
    stage.view.effects = [showVelocity];
    const parent = stage.add(new SceneNode());
    const pane = parent.add(stage.addPane(new UnlitMaterial(), 0.8));
    const twin = stage.add(pane.clone()).setPosition(0.8, 0, -1);
    expect(stage.frame().drawCalls).toBe(1);
    pane.setPosition(2 * PIXEL, PIXEL, 0);
    expectVelocity(stage, [2, -1, Math.sqrt(5)]);
    twin.x -= PIXEL;
    expectVelocity(stage, [-1, 0, 1], 0.9);
    expectVelocity(stage, [0, 0, 0], 0.9);
    stage.camera.x += PIXEL;
    expectVelocity(stage, [-1, 0, 0]);

    const jumps = [
      () => new PoseStore().teleport(parent),
      () => parent.add(pane.removeFromParent() ?? pane),
      () => {
        pane.visible = false;
        stage.frame();
        pane.visible = true;
      },
    ];
    for (const jump of jumps) {
      jump();
      parent.x -= PIXEL;
      expectVelocity(stage, [0, 0, 0]);
      parent.x += PIXEL;
      expectVelocity(stage, [1, 0, 1]);
    }
  });

  test('follows skins, morphs and solid sprites, also as the anchor moves', () => {
    const { stage } = rig;
    stage.view.effects = [showVelocity];
    const corners = [0, 1, 2];
    const primitive = new Primitive({
      position: [-0.4, -0.4, 0, 0.4, -0.4, 0, 0, 0.5, 0],
      joints: corners.flatMap(() => [0, 0, 0, 0]),
      weights: corners.flatMap(() => [1, 0, 0, 0]),
      vertexTable: createMorphTable(3, [{ position: corners.flatMap(() => [0, PIXEL, 0]) }]),
    });
    const root = stage.add(new SceneNode());
    const joint = root.add(new SceneNode());
    const morphWeights = new MorphWeights(1);
    deformMesh(root.add(new Mesh(primitive, new UnlitMaterial())), { skeleton: new Skeleton([joint]), morphWeights });
    const texture = new Texture({ width: 1, height: 1, data: Uint8Array.of(255, 255, 255, 255) });
    const sprite = root
      .add(new SpriteLayer({ space: 'world', alphaCutoff: 0.5 }))
      .add(new Sprite(texture, { width: 0.4, height: 0.4 }))
      .setPosition(0.7, 0, 0);
    stage.frame();
    joint.x += 2 * PIXEL;
    morphWeights.set(0, 1);
    expectVelocity(stage, [2, -1, Math.sqrt(5)]);
    expectVelocity(stage, [0, 0, 0]);
    sprite.x -= PIXEL;
    expectVelocity(stage, [-1, 0, 1], 0.85);

    // This camera keeps the origin as its anchor for 2,048 m.
    root.x = stage.camera.x = 2048 - PIXEL;
    stage.frame();
    stage.camera.x += 2 * PIXEL;
    sprite.x -= PIXEL;
    joint.x += PIXEL;
    const picture = expectVelocity(stage, [-1, 0, 1]);
    expectColor(readVelocity(picture, 0.75), [-3, 0, 1], 0.1);
    joint.x += PIXEL;
    expectVelocity(stage, [1, 0, 1]);
  });
});

onEachBackend(
  'temporal antialiasing',
  (rig) => {
    test('a still picture is closer to a 16x supersampled one than 4x multisampling is', async () => {
      const { stage } = rig;
      addEdges(stage);
      const reference = supersample(stage);
      const multisampled = grab(stage);
      stage.view.effects = [new TemporalAntialiasing()];
      const pictures = [run(stage, 32), run(stage, 5), run(stage, 6)];
      await saveSheet(`temporal-still-${rig.backend}`, [reference, multisampled, ...pictures]);
      const errorOf = (picture) => rootMeanSquare(differences(picture, reference));
      for (const picture of pictures) expect(errorOf(picture)).toBeLessThan(0.85 * errorOf(multisampled));
    });

    test.each(['opaque', 'blend'])('a moving mesh leaves no trail: %s', async (alphaMode) => {
      const { stage } = rig;
      addChequers(stage);
      stage.view.effects = [new TemporalAntialiasing()];
      const empty = run(stage, 16);
      const pane = stage.addPane(new UnlitMaterial({ color: '#bbb', alphaMode }), 0.5).setPosition(-1, 0, 0.01);
      const moved = run(stage, 16, () => (pane.x += 1.5 * PIXEL));
      await saveSheet(`temporal-trail-${alphaMode}-${rig.backend}`, [empty, moved]);
      // It now starts at column 20. Behind it, the squares are as they were.
      const behind = (picture) =>
        Array.from({ length: 6 * 17 }, (_, at) => picture.at((at % 17) / SIZE, (13 + Math.floor(at / 17)) / SIZE));
      expectColor(behind(moved).flat(), behind(empty).flat(), 2);
      expectColor(moved.at(0.75), [0xbb, 0xbb, 0xbb]);
    });

    test('beside bloom, exact colours and their edges are as without it', () => {
      const { stage } = rig;
      addEdges(stage);
      stage.scene.traverse((node) => Object.assign(node.material ?? {}, { toneMapped: false }));
      const shoot = (...effects) => {
        stage.views = [createFullscreenViewport(stage.camera, { clearColor: '#234', effects })];
        return run(stage, 6);
      };
      const alone = shoot(new TemporalAntialiasing());
      const beside = shoot(new Bloom(), new TemporalAntialiasing());
      expectColor(beside.at(0.3, 0.3), [255, 136, 0], 0);
      expect(Math.max(...differences(alone, beside))).toBeLessThanOrEqual(1);
    });

    test('after a lost GPU it starts again', OWN_GPU, async () => {
      const { stage } = rig;
      addEdges(stage);
      stage.view.effects = [new TemporalAntialiasing()];
      const before = run(stage, 4);
      const restored = new Promise((resolve) => stage.renderer.onRestored.once(() => resolve(run(stage, 4))));
      await rig.probe.loseGpu();
      expect((await restored).bytes).toEqual(before.bytes);
      expect(rig.logs.splice(0)).toEqual([expect.stringContaining('The GPU was lost')]);
    });

    test('it follows a camera that moves past a wall', () => {
      const { stage } = rig;
      addChequers(stage).setScale(2);
      stage.view.effects = [new TemporalAntialiasing()];
      const still = run(stage, 8);
      // Whole pixels need no resampling, so following them blurs nothing.
      stage.camera.x -= 8 * PIXEL;
      run(stage, 8);
      const moving = run(stage, 8, () => (stage.camera.x += PIXEL));
      expect(Math.max(...differences(still, moving))).toBeLessThanOrEqual(2);
    });

    test('views of a split screen keep apart, and neither a cut nor a resize leaves anything behind', () => {
      const { stage } = rig;
      addChequers(stage).x = 10;
      addEdges(stage);
      const camera = stage.add(new PerspectiveCamera()).setPosition(10, 0, 1.5);
      const effects = [new TemporalAntialiasing()];
      const split = () =>
        [camera, stage.camera].map((each, index) =>
          Object.assign(createFullscreenViewport(each, { clearColor: '#234', effects }), { x: index / 2, width: 0.5 }),
        );
      const half = (picture, side) => channels(picture).filter((_, at) => Math.floor(at / 3 / (SIZE / 2)) % 2 === side);
      stage.views = split().slice(1);
      const alone = run(stage, 17);
      stage.views = split();
      run(stage, 16);
      camera.setPosition(0, 0, 3);
      const cut = grab(stage);
      expect(half(cut, 1)).toEqual(half(alone, 1));
      stage.renderer.resize(SIZE + 8, SIZE);
      stage.frame();
      stage.renderer.resize(SIZE, SIZE);
      const resized = run(stage, 1);
      expect(resized.at(0.02, 0.02)).toEqual([0x22, 0x33, 0x44]);
      stage.views = split();
      expect(half(cut, 0)).toEqual(half(grab(stage), 0));
    });
  },
  { antialias: true },
);

onEachBackend(
  'temporal antialiasing on demand',
  (rig) => {
    test('it settles after each change, and then rests', () => {
      const { stage } = rig;
      addEdges(stage);
      stage.view.effects = [new TemporalAntialiasing({ frames: 3 })];
      const countDrawn = () => Array.from({ length: 30 }, () => stage.frame().drawCalls).filter(Boolean).length;
      // The frame after a change differs too: its histories are drawn, or its motion is over.
      expect([countDrawn(), countDrawn()]).toEqual([13, 0]);
      stage.camera.x += PIXEL;
      expect([countDrawn(), countDrawn()]).toEqual([13, 0]);
    });
  },
  { drawOnDemand: true },
);
