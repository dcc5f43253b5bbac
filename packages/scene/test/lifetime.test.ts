import { DestroyScope } from '@tickwork/core';
import { DRef, flushPendingDisposals, hold } from '@tickwork/lifetime';
import { createBox, DataBuffer, FrameBuffer, Mesh, PbrMaterial, Scene, SceneNode } from '@tickwork/scene';
import { expect, test, vi } from 'vitest';
import { captureLog, createCube, createTexture, errorWith, pixels, settledMemory } from './support.js';

const createCrate = (colorMap = createTexture()) => new Mesh(createBox(), new PbrMaterial({ colorMap }));
const disposedOf = (...objects) => objects.map((object) => object.disposed);

test.each([
  ['Scene', () => new Scene()],
  ['SceneNode', () => new SceneNode()],
  ['Material', () => new PbrMaterial()],
  ['Primitive', () => createBox()],
  ['Texture', () => createTexture()],
  ['DataBuffer', () => new DataBuffer(new Float32Array(3))],
  ['FrameBuffer', () => new FrameBuffer({ width: 2, height: 2 })],
])('a %s is counted: left alone until it has been held, then freed at the flush after its release', (_, create) => {
  const before = settledMemory();
  const object = create();
  const onDisposed = vi.fn();
  object.onDisposed.add(onDisposed);
  flushPendingDisposals();
  new DRef(object).dispose();
  expect(object.disposed).toBe(false);
  expect(settledMemory()).toEqual(before);
  object.dispose();
  expect([object.disposed, onDisposed.mock.calls.length]).toEqual([true, 1]);
});

test('removing a subtree frees all that only it used, in one flush', () => {
  const scene = new Scene();
  const shared = createTexture();
  const survivor = scene.add(createCrate(shared));
  const before = settledMemory();
  const level = scene.add(new SceneNode());
  const [own, sharing] = [level.add(createCrate()), level.add(new SceneNode()).add(createCrate(shared))];
  const ownTexture = own.material.colorMap;
  scene.remove(level);
  expect([own.inScene, own.disposed]).toEqual([false, false]);
  expect(settledMemory()).toEqual(before);
  expect(disposedOf(own, own.primitive, own.material, ownTexture, sharing)).toEqual(Array(5).fill(true));
  expect(survivor.material.colorMap).toBe(shared);
});

test('moving a node to another parent never frees it, nor does putting it back before the next frame', () => {
  const scene = new Scene();
  const [moved, returned] = [scene.add(createCube()), scene.add(createCube())];
  const oldParent = scene.add(new SceneNode());
  scene.add(oldParent.add(moved));
  scene.remove(oldParent);
  scene.add(returned.removeFromParent());
  flushPendingDisposals();
  expect(disposedOf(oldParent, moved, returned)).toEqual([true, false, false]);
});

test('remove on a disposed parent does nothing, and a held child outlives it', () => {
  const parent = new SceneNode();
  const ref = new DRef(parent.add(createCube()));
  parent.dispose();
  expect(parent.remove(ref.get())).toBe(false);
  flushPendingDisposals();
  expect(ref.get().parent).toBeNull();
});

test('a mesh lets go of what it is given in exchange, and assigning the same again is harmless', () => {
  const mesh = createCrate();
  const { primitive, material } = mesh;
  Object.assign(mesh, { primitive: createBox(), material });
  flushPendingDisposals();
  expect(disposedOf(primitive, material)).toEqual([true, false]);
});

test('keep holds a prefab for the life of a node, while it is spawned on and off', () => {
  const scene = new Scene();
  const level = scene.add(new SceneNode());
  const prefab = createCube();
  expect(level.keep(prefab)).toBe(prefab);
  level.remove(level.add(prefab));
  flushPendingDisposals();
  expect(prefab.disposed).toBe(false);
  scene.remove(level);
  flushPendingDisposals();
  expect(prefab.disposed).toBe(true);
});

test('hold keeps a node for a scope', () => {
  const scope = new DestroyScope();
  const node = hold(scope, new Scene().add(new SceneNode())).removeFromParent();
  flushPendingDisposals();
  expect(node.disposed).toBe(false);
  scope.destroy();
  flushPendingDisposals();
  expect(node.disposed).toBe(true);
});

test('a node’s scope is destroyed with it, and what comes too late goes at once', () => {
  const [early, late] = [vi.fn(), vi.fn()];
  const [node, bare] = [new SceneNode(), new SceneNode()];
  node.scope.track(early);
  node.dispose();
  bare.dispose();
  bare.scope.track(late);
  const texture = bare.keep(createTexture());
  flushPendingDisposals();
  expect([early.mock.calls.length, late.mock.calls.length, texture.disposed]).toEqual([1, 1, true]);
});

test('a scene destroys its systems, and its nodes leave at once', () => {
  const scene = new Scene();
  const system = scene.systems.add({ update() {}, destroy: vi.fn() });
  const node = scene.add(new SceneNode());
  scene.dispose();
  expect([system.destroy.mock.calls.length, node.inScene]).toEqual([1, false]);
});

test('disposing a held node warns, and takes it out of its parent and scene', () => {
  const log = captureLog();
  const scene = new Scene();
  const node = scene.add(createCube());
  node.dispose();
  expect([scene.children, node.inScene]).toEqual([[], false]);
  expect(log).toHaveBeenCalledExactlyOnceWith('warn', expect.stringContaining('Mesh'));
});

test('a freed node cannot be used again, and the error says where it was released and how to keep it', () => {
  const scene = new Scene();
  const node = scene.add(createCube());
  flushPendingDisposals();
  (function despawnEnemy() {
    scene.remove(node);
  })();
  flushPendingDisposals();
  expect(() => scene.add(node)).toThrow(/node\.keep[\s\S]*despawnEnemy/);
  for (const use of [
    () => node.add(new SceneNode()),
    () => node.clone(),
    () => Object.assign(node, { primitive: createBox() }),
  ]) {
    expect(use).toThrow(errorWith('DISPOSED'));
  }
});

test('listeners and scopes that throw during disposal keep nothing from being freed', () => {
  const log = captureLog();
  const before = settledMemory();
  const scene = new Scene();
  const mesh = scene.add(createCrate());
  const fail = () => expect.fail('listener');
  const child = mesh.add(createCrate());
  for (const signal of [mesh.onExit, mesh.onDisposed, child.onExit, mesh.material.onDisposed]) signal.add(fail);
  const later = vi.fn();
  for (const signal of [mesh.onDisposed, mesh.material.onDisposed]) signal.add(later);
  mesh.keep(createTexture());
  mesh.scope.track(fail);
  expect(() => scene.dispose()).toThrow(AggregateError);
  expect(settledMemory()).toEqual(before);
  expect([log.mock.calls.length, later.mock.calls.length]).toEqual([2, 2]);
});

test('a mesh or material that is refused neither holds nor frees what it was given', () => {
  const [primitive, texture, gone] = [createBox(), createTexture(), new PbrMaterial()];
  gone.dispose();
  expect(() => new Mesh(primitive, gone)).toThrow(errorWith('DISPOSED'));
  expect(() => new Mesh(gone, primitive)).toThrow(errorWith('INVALID_ARGUMENT', 'Primitive'));
  expect(() => new PbrMaterial({ colorMap: texture, roughness: 2 })).toThrow(RangeError);
  expect(() => new PbrMaterial({ colorMap: texture, normalMap: pixels(1) })).toThrow(errorWith('INVALID_ARGUMENT'));
  flushPendingDisposals();
  expect(disposedOf(primitive, texture)).toEqual([false, false]);
  new Mesh(primitive, new PbrMaterial({ colorMap: texture })).dispose();
  flushPendingDisposals();
  expect(disposedOf(primitive, texture)).toEqual([true, true]);
});

test('one of two owners of a texture lets go, and the last release frees it once', () => {
  const texture = createTexture();
  const onDisposed = vi.fn();
  texture.onDisposed.add(onDisposed);
  const [first, second] = [0, 1].map(() => new PbrMaterial({ colorMap: texture, emissiveMap: texture }));
  first.dispose();
  second.colorMap = null;
  flushPendingDisposals();
  expect(second.emissiveMap).toBe(texture);
  second.dispose();
  flushPendingDisposals();
  expect(onDisposed).toHaveBeenCalledOnce();
});

test('scene, primitive, material and texture can be disposed in all 24 orders, each twice', () => {
  captureLog();
  const ordersOf = (items) =>
    items.length === 0
      ? [[]]
      : items.flatMap((item) => ordersOf(items.filter((other) => other !== item)).map((rest) => [item, ...rest]));
  const before = settledMemory();
  for (const order of ordersOf([0, 1, 2, 3])) {
    const { scene, primitive, material } = new Scene().add(createCrate());
    const objects = [scene, primitive, material, material.colorMap];
    for (const index of [...order, ...order]) objects[index].dispose();
    expect(settledMemory()).toEqual(before);
  }
});
