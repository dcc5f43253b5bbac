import { flushPendingDisposals } from '@tickwork/lifetime';
import { createBounds, isEmptyBounds, Mesh, PointLight, raycast, Scene, SceneNode } from '@tickwork/scene';
import { describe, expect, test, vi } from 'vitest';
import { $transforms } from '../src/keys.js';
import { createCube, errorWith, expectClose, resolvedMatrix, settledMemory } from './support.js';

const named = (name) => new SceneNode({ name });
const namesOf = (nodes) => nodes.map((node) => node.name).join(' ');

/** root holds a and b, and a holds c. */
function createTree() {
  const root = named('root');
  const [a, b] = [root.add(named('a')), root.add(named('b'))];
  return { root, a, b, c: a.add(named('c')) };
}

function listen(node, events) {
  node.onEnter.add(() => events.push(`enter ${node.name}`));
  node.onExit.add(() => events.push(`exit ${node.name}`));
}

test('children are in order of adding, and adding one again moves it to the end', () => {
  const { root, a } = createTree();
  root.add(named('d'));
  root.add(a);
  expect(namesOf(root.children)).toBe('b d a');
});

test('a loop over the children may remove them', () => {
  const { root } = createTree();
  for (const child of root.children) expect(root.remove(child)).toBe(true);
  expect([root.children, root.firstChild]).toEqual([[], null]);
});

test('find, findAll and traverse go parents first and stay within the subtree', () => {
  const { root, a, c } = createTree();
  expect(namesOf(root.findAll(() => true))).toBe('root a c b');
  expect([root.find('c'), a.find('b'), root.find((node) => node.parent === a)]).toEqual([c, null, c]);
  const visited = [];
  root.traverse((node) => visited.push(node.removeFromParent()));
  expect(namesOf(visited)).toBe('root a c b');
});

test('a cycle, a scene as a child and what is no node are refused, and change nothing', () => {
  const { root, a, c } = createTree();
  expect(() => c.add(root)).toThrow(errorWith('INVALID_HIERARCHY', 'its own ancestor'));
  expect(() => c.attach(c)).toThrow(errorWith('INVALID_HIERARCHY', 'its own ancestor'));
  expect(() => a.add(new Scene())).toThrow(errorWith('INVALID_HIERARCHY', 'always a root'));
  expect(() => a.add(Promise.resolve(c))).toThrow(errorWith('INVALID_ARGUMENT', 'await'));
  expect(() => a.add(Object.create(null))).toThrow(errorWith('INVALID_ARGUMENT', 'SceneNode'));
  expect(root.remove(c)).toBe(false);
  expect(namesOf(root.findAll(() => true))).toBe('root a c b');
});

test('arguments in a row are refused instead of ignored', () => {
  expect(() => new PointLight(0xff0000, 2)).toThrow(errorWith('INVALID_ARGUMENT', 'new PointLight'));
});

test('layers take any mask of 32 bits, and nothing else', () => {
  const node = new SceneNode();
  expect(Object.assign(node, { layers: -1 }).layers).toBe(0xffff_ffff);
  for (const layers of [0.5, 2 ** 32, '1']) expect(() => Object.assign(node, { layers })).toThrow(RangeError);
});

test('attach keeps the world transform, and listeners already find it kept', () => {
  const parent = new Scene().add(new SceneNode()).setPosition(1, 2, 3).setEuler(1, 0.5, 2).setScale(-2, 2, 2);
  const child = new SceneNode().setPosition(4, 5, 6).setEuler(0.3, 0.2, 0.1).setScale(1, 2, 3);
  const world = child.getWorldMatrix();
  const onEnter = vi.fn(() => child.getWorldMatrix());
  child.onEnter.add(onEnter);
  parent.attach(child);
  expectClose(onEnter.mock.results[0].value, world);
  expect(() => new SceneNode().setScale(0).attach(child)).toThrow(errorWith('INVALID_HIERARCHY', 'scale of 0'));
  expectClose(child.getWorldMatrix(), world);
});

test('world bounds hold every mesh of the subtree, hidden or not, and are empty without one', () => {
  const { root, a, b, c } = createTree();
  root.setScale(2);
  c.add(createCube()).setPosition(3, 0, 0).visible = false;
  a.add(createCube()).setEuler(0, 0, Math.PI / 4);
  const { min, max } = a.getWorldBounds();
  expectClose([...min, ...max], [-Math.SQRT2, -Math.SQRT2, -1, 7, Math.SQRT2, 1]);
  expect(isEmptyBounds(b.getWorldBounds({ min, max }))).toBe(true);
});

describe('clone', () => {
  test('copies the subtree and its settings, shares resources, and leaves listeners behind', () => {
    const { root, c } = createTree();
    const cube = Object.assign(c.add(createCube({ name: 'cube' })), { layers: 4, visible: false, renderOrder: 2 });
    cube.setPosition(1, 2, 3).userData.score = 7;
    cube.onEnter.add(() => {});
    const copy = root.clone();
    const twin = copy.find('cube');
    expect(namesOf(copy.findAll(() => true))).toBe('root a c cube b');
    expect([twin.layers, twin.visible, twin.renderOrder, twin.onEnter.count]).toEqual([4, false, 2, 0]);
    expect(twin.primitive).toBe(cube.primitive);
    expect(twin.userData).toEqual({ score: 7 });
    expect([twin.getPosition(), twin.setPosition(0, 0, 0).x, cube.x]).toEqual([[1, 2, 3], 0, 1]);
  });

  test('keeps the class of a mesh, and its present material', () => {
    const { primitive, material } = createCube();
    class Crate extends Mesh {
      constructor() {
        super(primitive, material);
      }
    }
    const crate = Object.assign(new Crate(), { material: material.clone() });
    expect(crate.clone()).toBeInstanceOf(Crate);
    expect(crate.clone().material).toBe(crate.material);
  });

  test('leaks nothing when a node cannot be copied', () => {
    const before = settledMemory();
    class Unique extends SceneNode {
      createCopy = () => expect.fail('unique');
    }
    const root = createCube();
    root.add(createCube()).add(new Unique());
    expect(() => root.clone()).toThrow('unique');
    root.dispose();
    expect(settledMemory()).toEqual(before);
  });
});

describe('onEnter and onExit', () => {
  test('are sent at once, parents first, for a change of scene and not for a move within one', () => {
    const { root, a, b, c } = createTree();
    const events = [];
    for (const node of [a, c]) listen(node, events);
    new Scene().add(root);
    expect([events.splice(0), c.inScene]).toEqual([['enter a', 'enter c'], true]);
    b.add(a);
    expect(events).toEqual([]);
    new Scene().add(c);
    expect(events.splice(0)).toEqual(['exit c', 'enter c']);
    root.removeFromParent();
    expect([events, a.inScene, a.disposed]).toEqual([['exit a'], false, false]);
  });

  test('come in turns to every listener, even when an earlier one removes the node', () => {
    const node = named('n');
    const events = [];
    node.onEnter.add(() => node.removeFromParent());
    listen(node, events);
    new Scene().add(node);
    expect([events, node.inScene]).toEqual([['enter n', 'exit n'], false]);
  });

  test('reach every node before a listener’s error is thrown', () => {
    const { root, a, b } = createTree();
    const events = [];
    a.onEnter.add(() => expect.fail('listener'));
    listen(b, events);
    expect(() => new Scene().add(root)).toThrow('listener');
    expect([events, b.inScene]).toEqual([['enter b'], true]);
  });

  test('tell a node of its exit before its disposal, even when an ancestor’s listener disposes it', () => {
    const { root, a, c } = createTree();
    new Scene().add(root);
    const events = [];
    listen(c, events);
    c.onDisposed.add(() => events.push('disposed'));
    a.onExit.add(() => c.removeFromParent().dispose());
    root.removeFromParent();
    expect(events).toEqual(['exit c', 'disposed']);
  });

  test('give an error instead of a hang when they undo each other', () => {
    const [scene, node] = [new Scene(), named('n')];
    node.onEnter.add(() => scene.remove(node));
    node.onExit.add(() => scene.add(node));
    expect(() => scene.add(node)).toThrow(errorWith('INVALID_HIERARCHY', 'keep moving it'));
  });
});

test('a hierarchy 100,000 deep can be built, drawn, searched, picked, copied, hidden and freed', () => {
  const before = settledMemory();
  const scene = new Scene();
  const top = scene.add(new SceneNode());
  let end = top;
  for (let depth = 0; depth < 100_000; depth++) end = end.add(new SceneNode()).setPosition(1, 0, 0);
  const cube = end.add(createCube({ name: 'cube' }));
  scene[$transforms].resolve(null);
  top.y = 2;
  scene[$transforms].resolve(null);
  expect([resolvedMatrix(cube).slice(12, 15), cube.getWorldPosition()]).toEqual(Array(2).fill([100_000, 2, 0]));
  expect(scene.getWorldBounds(createBounds()).max).toEqual([100_000.5, 2.5, 0.5]);
  expect(raycast(scene, { origin: [100_000, 2, 5], direction: [0, 0, -1] }).node === cube).toBe(true);

  const copy = top.clone();
  expect(copy.find('cube').getWorldPosition()).toEqual([100_000, 2, 0]);
  copy.dispose();
  top.visible = false;
  expect(cube.shown).toBe(false);
  scene.remove(top);
  flushPendingDisposals();
  expect([cube.disposed, settledMemory()]).toEqual([true, before]);
});
