import { flushPendingDisposals } from '@tickwork/lifetime';
import {
  createBox,
  createFullscreenViewport,
  getDetailLevels,
  Mesh,
  OrthographicCamera,
  PerspectiveCamera,
  Scene,
  setDetailLevels,
  UnlitMaterial,
} from '@tickwork/scene';
import { expect, test } from 'vitest';
import { RecordingRenderer } from './support/recording-device.js';

/** Its bounding sphere has radius 1. */
const named = (name) => Object.assign(createBox({ width: 2 / Math.sqrt(3) }), { name });

/** At 90 degrees, a mesh at distance d covers 1 / d of the height. */
async function createRoad(distances, materialOptions) {
  const scene = new Scene();
  const fine = setDetailLevels(named('fine'), [
    { primitive: null, screenSize: 1 / 100 },
    { primitive: named('medium'), screenSize: 1 / 10 },
    { primitive: named('coarse'), screenSize: 1 / 30 },
  ]);
  const paint = new UnlitMaterial(materialOptions);
  const meshes = distances.map((distance) => scene.add(new Mesh(fine, paint)).setPosition(0, 0, -distance));
  const camera = scene.add(new PerspectiveCamera({ fov: Math.PI / 2, far: 1000 }));
  const views = [createFullscreenViewport(camera)];
  const { renderer, device } = await RecordingRenderer.open();
  await renderer.prepare(scene, views);
  const drawn = () => {
    flushPendingDisposals();
    renderer.render(scene, views);
    const bySlot = new Map(device.drawn.map(({ slot, geometry }) => [slot, geometry]));
    expect(bySlot.size).toBe(device.drawn.length);
    return meshes.map((mesh) => bySlot.get(mesh.transformIndex) ?? null);
  };
  return { scene, fine, meshes, camera, views, renderer, device, drawn };
}

test.each(['opaque', 'blend'])('%s meshes are drawn at the level that their size calls for', async (alphaMode) => {
  const { camera, meshes, drawn } = await createRoad([9, 11, 29, 31, 99, 101], { alphaMode });
  expect(drawn()).toEqual(['fine', 'medium', 'medium', 'coarse', 'coarse', null]);
  camera.z = -5;
  meshes[4].setScale(10);
  expect(drawn()).toEqual(['fine', 'fine', 'medium', 'medium', 'fine', 'coarse']);
});

test('each level is one draw, also once the batch has a tree', async () => {
  const distances = Array.from({ length: 3000 }, (_, index) => 2.025 + ((index * 7) % 3000) / 20);
  const { renderer, drawn } = await createRoad(distances);
  const expected = distances.map((far) => (far < 10 ? 'fine' : far < 30 ? 'medium' : far < 100 ? 'coarse' : null));
  for (let frame = 0; frame < 12; frame++) expect(drawn()).toEqual(expected);
  expect(renderer.frameCounts.drawCalls).toBe(3);
});

test('in an orthographic view distance does not count', async () => {
  const { scene, views, drawn } = await createRoad([5, 200]);
  views[0].camera = scene.add(new OrthographicCamera({ left: -20, right: 20, top: 20, bottom: -20, far: 500 }));
  expect(drawn()).toEqual(['medium', 'medium']);
});

test('levels can be replaced and removed, and are freed with their primitive', async () => {
  const { scene, fine, renderer, device, drawn } = await createRoad([20]);
  const [medium] = getDetailLevels(fine);
  expect(drawn()).toEqual(['medium']);
  const other = named('other');
  setDetailLevels(fine, [{ primitive: other, screenSize: 0.5 }]);
  expect(drawn()).toEqual(['other']);
  expect(medium.primitive.disposed).toBe(true);
  setDetailLevels(fine, []);
  expect(drawn()).toEqual(['fine']);

  const last = named('last');
  setDetailLevels(fine, [{ primitive: last, screenSize: 0.5 }]);
  expect(drawn()).toEqual(['last']);
  scene.dispose();
  flushPendingDisposals();
  expect([other.disposed, last.disposed]).toEqual([true, true]);
  renderer.dispose();
  expect(device.live.size).toBe(0);
});

test('bad levels are refused, and the old ones stay', async () => {
  const { fine } = await createRoad([20]);
  const levels = getDetailLevels(fine);
  expect(() => setDetailLevels(fine, [{ primitive: null, screenSize: 0 }])).toThrow(/screenSize is 0/);
  expect(() => setDetailLevels(fine, [{ primitive: fine, screenSize: 1 }])).toThrow(/levels of its own/);
  expect(() => setDetailLevels(fine, null)).toThrow(/array of levels/);
  expect(getDetailLevels(fine)).toBe(levels);
});
