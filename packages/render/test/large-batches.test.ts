// A renderer that has watched a large batch for a while takes shortcuts. A new renderer tests each mesh in its first frame.
import { flushPendingDisposals } from '@tickwork/lifetime';
import { createBox, createFullscreenViewport, Mesh, PerspectiveCamera, Scene, UnlitMaterial } from '@tickwork/scene';
import { expect, test, vi } from 'vitest';
import * as treeWalk from '../src/shortcuts/tree-walk.js';
import { RecordingRenderer } from './support/recording-device.js';

async function createCity(count) {
  let state = 11;
  const number = (low, high) => {
    state = (state * 48271) % 2147483647;
    return low + ((high - low) * state) / 2147483647;
  };
  const scene = new Scene();
  const [box, paint] = [scene.keep(createBox()), scene.keep(new UnlitMaterial())];
  const spawn = () => scene.add(new Mesh(box, paint)).setPosition(number(-100, 100), number(0, 3), number(-100, 100));
  const meshes = Array.from({ length: count }, spawn);
  const camera = new PerspectiveCamera().setPosition(0, 400, 0).lookAt(0, 0, 0);
  const views = [createFullscreenViewport(camera)];
  const { renderer, device } = await RecordingRenderer.open();
  await renderer.prepare(scene, views);
  const frames = (frameCount) => {
    for (let frame = 0; frame < frameCount; frame++) {
      flushPendingDisposals();
      device.keepsDraws = frame === frameCount - 1;
      renderer.render(scene, views);
    }
  };
  return { scene, meshes, camera, views, renderer, device, number, spawn, frames };
}

const slotsOf = (device) =>
  Int32Array.from(device.drawn, ({ slot }) => slot)
    .sort()
    .join();

async function drawPlainly(scene, views) {
  const { renderer, device } = await RecordingRenderer.open();
  renderer.render(scene, views);
  renderer.dispose();
  return device;
}

test('through moves, spawns, removals, layers and busy spells, trees change nothing about what is drawn', async () => {
  const { scene, meshes, camera, views, renderer, device, number, spawn, frames } = await createCity(6000);
  const pick = () => Math.floor(number(0, meshes.length));
  const edits = [
    () => meshes[pick()].setPosition(number(-150, 150), 0, number(-150, 150)),
    () => meshes[pick()].setScale(number(1, 30)),
    () => meshes.push(spawn()),
    () => meshes.splice(pick(), 1)[0].removeFromParent(),
    () => Object.assign(meshes[pick()], { layers: 2 }),
    () => Object.assign(meshes[pick()], { visible: number(0, 1) < 0.5 }),
  ];
  const walks = vi.spyOn(treeWalk, 'walkTree');
  let roundsWithTree = 0;
  for (let round = 0; round < 48; round++) {
    frames(70);
    const editCount = round % 7 === 6 ? 1500 : 120;
    for (let edit = 0; edit < editCount; edit++) edits[round % edits.length]();
    camera.setPosition(number(-90, 90), number(5, 150), number(-90, 90)).lookAt(number(-50, 50), 0, number(-50, 50));
    views[0].layers = [1, 2, 3][round % 5];
    walks.mockClear();
    frames(1);
    roundsWithTree += Number(walks.mock.calls.length > 0);
    expect(slotsOf(device) === slotsOf(await drawPlainly(scene, views)), `round ${round}`).toBe(true);
  }
  expect(roundsWithTree).toBeGreaterThan(30);
  expect(roundsWithTree).toBeLessThan(48);
  renderer.dispose();
  expect(device.live.size).toBe(0);
});

test('a moving camera over a still scene that is all in view uploads only its own matrices', async () => {
  const { camera, renderer, device, frames } = await createCity(20_000);
  frames(10);
  const writes = vi.spyOn(device, 'writeBuffer');
  camera.x = 1;
  frames(1);
  expect(renderer.frameCounts).toMatchObject({ drawCalls: 1, instances: 20_000 });
  expect(new Set(writes.mock.calls.map(([buffer]) => buffer.label))).toEqual(new Set(['view']));
});

test('a batch that is drawn whole goes back to being culled when the camera comes near', async () => {
  const { scene, camera, views, renderer, device, frames } = await createCity(3000);
  frames(2);
  expect(renderer.frameCounts.instances).toBe(3000);
  camera.y = 50;
  frames(1);
  expect(renderer.frameCounts.instances).toBeLessThan(300);
  expect(slotsOf(device)).toBe(slotsOf(await drawPlainly(scene, views)));
});

test('a batch that is drawn whole follows spawns and removals', async () => {
  const { scene, meshes, views, device, number, spawn, frames } = await createCity(3000);
  for (let round = 0; round < 12; round++) {
    for (let edit = 0; edit < 400; edit++) {
      if (number(0, 1) < (round < 6 ? 0.2 : 0.8)) meshes.push(spawn());
      else meshes.splice(Math.floor(number(0, meshes.length)), 1)[0].removeFromParent();
    }
    frames(1);
    expect(slotsOf(device) === slotsOf(await drawPlainly(scene, views)), `round ${round}`).toBe(true);
  }
});
