import { flushPendingDisposals } from '@tickwork/lifetime';
import { NodePool, PoseStore, Scene, SceneNode } from '@tickwork/scene';
import { expect, test, vi } from 'vitest';
import { captureLog, createCube, errorWith, fixedStep, settledMemory } from './support.js';

test('a node taken from a pool many frames later is alive, and does not streak from its old place', () => {
  const scene = new Scene();
  const poses = new PoseStore();
  poses.alpha = 0.5;
  const pool = new NodePool(() => poses.track(createCube()));
  const bullet = pool.acquire(scene);
  fixedStep(poses, () => bullet.setPosition(100, 0, 0));
  fixedStep(poses, () => pool.release(bullet));
  expect(bullet.inScene).toBe(false);
  for (let frame = 0; frame < 100; frame++) {
    flushPendingDisposals();
    fixedStep(poses);
  }

  fixedStep(poses, () => expect(pool.acquire(scene).setPosition(-5, 0, 0)).toBe(bullet));
  expect([bullet.disposed, bullet.primitive.disposed, bullet.inScene]).toEqual([false, false, true]);
  expect(poses.getDrawnPosition(bullet, [])).toEqual([-5, 0, 0]);
  fixedStep(poses, () => bullet.setPosition(-3, 0, 0));
  expect(poses.getDrawnPosition(bullet, [])).toEqual([-4, 0, 0]);
});

test('a pool holds its idle nodes only, and frees them when its own holder goes', () => {
  const before = settledMemory();
  const scene = new Scene();
  const level = scene.add(new SceneNode());
  const pool = level.keep(new NodePool(createCube)).prewarm(3);
  const [removed, neverAdded] = [pool.acquire(level).removeFromParent(), pool.acquire()];
  flushPendingDisposals();
  expect([removed.disposed, neverAdded.disposed, pool.idleCount]).toEqual([true, true, 1]);
  scene.remove(level);
  expect(settledMemory()).toEqual(before);
  expect(pool.disposed).toBe(true);
});

test('prewarm makes only what is missing, and acquire then makes nothing', () => {
  const create = vi.fn(() => new SceneNode());
  const pool = new NodePool(create).prewarm(2).prewarm(3);
  expect(new Set([pool.acquire(), pool.acquire(), pool.acquire()]).size).toBe(3);
  expect(create).toHaveBeenCalledTimes(3);
});

test('what comes back past the limit, or to a disposed pool, leaves the scene and is freed', () => {
  const scene = new Scene();
  const pool = new NodePool(() => new SceneNode(), { limit: 1 });
  const [first, second, third] = [pool.acquire(scene), pool.acquire(scene), pool.acquire(scene)];
  pool.release(first);
  pool.release(second);
  flushPendingDisposals();
  expect([first.disposed, second.disposed]).toEqual([false, true]);
  pool.dispose();
  pool.release(third);
  flushPendingDisposals();
  expect([first.disposed, third.disposed, scene.children]).toEqual([true, true, []]);
});

test('reset runs after the node has left, and a node whose reset throws is freed', () => {
  const scene = new Scene();
  const reset = vi.fn((node) => node.inScene);
  const pool = new NodePool(() => new SceneNode(), { reset });
  pool.release(pool.acquire(scene));
  expect(reset).toHaveLastReturnedWith(false);
  const node = pool.acquire(scene);
  reset.mockImplementation(() => expect.fail('reset'));
  expect(() => pool.release(node)).toThrow('reset');
  flushPendingDisposals();
  expect([node.disposed, pool.idleCount]).toEqual([true, 0]);
});

test('onExit may release the node, whichever way it leaves', () => {
  captureLog();
  const scene = new Scene();
  const pool = new NodePool(() => {
    const node = new SceneNode();
    node.onExit.add(() => pool.release(node));
    return node;
  });
  scene.remove(pool.acquire(scene));
  expect(pool.idleCount).toBe(1);
  pool.release(pool.acquire(scene));
  expect(pool.idleCount).toBe(1);
  pool.acquire(scene).dispose();
  expect(pool.idleCount).toBe(0);
});

test('an idle node that was disposed directly is never handed out', () => {
  captureLog();
  const pool = new NodePool(() => new SceneNode());
  const node = pool.acquire();
  pool.release(node);
  node.dispose();
  expect(pool.acquire().disposed).toBe(false);
});

test('misuse is refused clearly', () => {
  const pool = new NodePool(() => new SceneNode(), { name: 'bullets', limit: 2 });
  const node = pool.acquire();
  pool.release(node);
  expect(() => pool.release(node)).toThrow(errorWith('NOT_ACQUIRED', 'already back in NodePool "bullets"'));
  expect(() => pool.release(new SceneNode())).toThrow(errorWith('NOT_ACQUIRED', 'does not come from'));
  expect(() => pool.prewarm(3)).toThrow(RangeError);
  expect(() => new NodePool(() => node, { limit: -1 })).toThrow(RangeError);
  expect(() => new NodePool(node)).toThrow(errorWith('INVALID_ARGUMENT', 'a function'));
  expect(() => new NodePool(async () => node).acquire()).toThrow(errorWith('INVALID_ARGUMENT', 'Promise'));
  expect(() => new NodePool(() => node).prewarm(2)).toThrow(errorWith('INVALID_ARGUMENT', 'new SceneNode each time'));
  pool.dispose();
  expect(() => pool.acquire()).toThrow(errorWith('DISPOSED', 'pool.acquire'));
});
