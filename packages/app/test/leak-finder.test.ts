// The finder is tested here because this is the lowest package that has both it and the scene's classes.
import { Application } from '@tickwork/app';
import { DestroyScope } from '@tickwork/core';
import { LeakFinder } from '@tickwork/diagnostics';
import { Disposable, DRef, DWeakRef, hold, release, retain } from '@tickwork/lifetime';
import { createBox, Mesh, PbrMaterial, Scene, SceneNode, Texture } from '@tickwork/scene';
import { afterEach, beforeEach, expect, test } from 'vitest';

let scene: Scene;
let finder: LeakFinder;

beforeEach(() => {
  scene = new Scene({ name: 'level' });
  finder = new LeakFinder();
});
afterEach(() => finder.dispose());

const labels = (objects) => objects.map(({ label }) => label);
const createTexture = (name = '') =>
  new Texture({ width: 16, height: 16, data: new Uint8Array(1024) }, { name, mipmaps: false });

function spawnCrate() {
  return new Mesh(createBox(), new PbrMaterial({ colorMap: createTexture() }), { name: 'crate' });
}

test('what was freed, or is due to be, and what is older than the mark are no leaks', () => {
  scene.remove(scene.add(spawnCrate()));
  expect(finder.count).toBeGreaterThan(5);
  finder.assertNoLeaks();
  expect(String(finder.report())).toBe('Nothing is alive since the mark.');
  spawnCrate();
  finder.mark();
  finder.assertNoLeaks();
});

test('a forgotten mesh is one root, with its holder, its place and the size of all that it keeps alive', () => {
  const crate = scene.add(spawnCrate());
  const { alive, roots, cycles, byteLength } = finder.report();
  const buffers = ['position', 'normal', 'uv'].map((name) => crate.primitive.getAttribute(name).buffer);
  const geometryBytes = [...new Set([...buffers, crate.primitive.indices])].map(({ data }) => data.byteLength);
  expect(byteLength).toBe(geometryBytes.reduce((sum, bytes) => sum + bytes, 1024));
  expect([roots.map(({ object }) => object), cycles]).toEqual([[crate], []]);
  expect(labels(roots[0].holders)).toEqual(['Scene "level"']);
  expect(roots[0].madeAt).toMatch(/^spawnCrate .*leak-finder\.test/);
  expect(roots[0].keepsAlive).toHaveLength(alive.length - 1);
  expect(() => finder.assertNoLeaks()).toThrow(
    expect.objectContaining({
      code: 'LEAKED',
      message: expect.stringMatching(/Mesh "crate", [\d.]+ KiB: held by Scene "level"\n.*\n {2}made\n +at spawnCrate/),
    }),
  );
});

test('objects that were never counted are found, and those from one place are one group', () => {
  for (let index = 0; index < 3; index++) createTexture();
  const report = finder.report();
  expect(report.roots.map(({ holders }) => holders)).toEqual([[], [], []]);
  expect(String(report)).toContain('3 × Texture, 3.0 KiB: never held');
});

test('a DRef, a scope, a keeping node and a bare retain each show, with where they took hold', () => {
  const texture = createTexture();
  const node = scene.add(new SceneNode({ name: 'keeper' }));
  const [ref, scope] = [new DRef(), new DestroyScope()];
  function takeHold() {
    ref.set(texture);
    hold(scope, texture);
    node.keep(texture);
    retain(texture);
  }
  takeHold();
  new DRef(texture).dispose();
  const holders = () => finder.report().alive.find(({ object }) => object === texture).holders;
  expect(holders().map(({ object }) => object)).toEqual([ref, scope, node, null]);
  for (const { heldAt } of holders()) expect(heldAt).toEqual([expect.stringContaining('takeHold')]);
  scope.destroy();
  release(texture);
  expect(labels(holders())).toEqual(['DRef', 'SceneNode "keeper"']);
});

class WithPrivateRef extends Disposable {
  readonly #friend: DRef<Disposable>;
  constructor(friend) {
    super();
    new Mesh(createBox(), new PbrMaterial()).dispose();
    this.#friend = new DRef(friend);
  }
  onDispose() {
    this.#friend.dispose();
  }
}

class Plain extends Disposable {}

test.each([
  ['a DRef in a public field', (holder, held) => (holder.refs = [new DRef(held)])],
  ['a retained public field', (holder, held) => (holder.friend = retain(held))],
  ['a retain that names its holder', (holder, held) => retain(held, holder)],
])('a cycle through a private DRef and %s is one root', (_, link) => {
  const plain = new Plain();
  link(plain, new WithPrivateRef(plain));
  const report = finder.report();
  expect(report.cycles.map((cycle) => labels(cycle).sort())).toEqual([['Plain', 'WithPrivateRef']]);
  expect(report.roots).toHaveLength(1);
  expect(String(report)).toContain('in a cycle of');
});

test('a child that keeps its own parent is a cycle, and a field that only points back is not', () => {
  const parent = scene.add(new SceneNode({ name: 'parent' }));
  const child = parent.add(new SceneNode({ name: 'child' }));
  child.userData.owner = parent;
  expect(finder.report().cycles).toEqual([]);
  child.keep(parent);
  scene.remove(parent);
  expect(finder.report().cycles.map((cycle) => labels(cycle).sort())).toEqual([
    ['SceneNode "child"', 'SceneNode "parent"'],
  ]);
});

test('an object of any class shows while it is counted', () => {
  const socket = { name: 'socket', dispose() {} };
  new DWeakRef(socket);
  finder.assertNoLeaks();
  const ref = new DRef(socket);
  expect(labels(finder.report().alive)).toEqual(['Object "socket"']);
  ref.dispose();
  finder.assertNoLeaks();
});

test('an application holds its scene, and leaves nothing after disposeAll', () => {
  const app = new Application();
  app.scene.add(spawnCrate());
  expect(finder.report().roots.map(({ holders }) => holders[0].object)).toEqual([app]);
  app.disposeAll();
  finder.assertNoLeaks();
});

test('finders have marks of their own, and a disposed one says so', () => {
  new Plain();
  const later = new LeakFinder();
  new Plain();
  expect([finder.count, later.count]).toEqual([2, 1]);
  later.dispose();
  later.dispose();
  new Plain();
  expect(finder.count).toBe(3);
  expect(() => later.report()).toThrow(expect.objectContaining({ code: 'DISPOSED' }));
});

test('a hierarchy 20,000 deep is one root', () => {
  let node = new SceneNode();
  for (let depth = 1; depth < 20_000; depth++) node = node.add(new SceneNode());
  expect(finder.report().roots.map(({ keepsAlive }) => keepsAlive.length)).toEqual([19_999]);
});
