import { flushPendingDisposals } from '@tickwork/lifetime';
import { PerspectiveCamera, PoseStore, Scene, SceneNode } from '@tickwork/scene';
import fc from 'fast-check';
import { Euler, Quaternion } from 'three';
import { expect, test } from 'vitest';
import { $transforms } from '../src/keys.js';
import {
  between,
  errorWith,
  expectClose,
  expectSameRotation,
  fixedStep,
  resolvedMatrix,
  SEEDED,
  vectors,
} from './support.js';

/** A tracked node that has just moved from x = 0 to x = 8, and is drawn a quarter of the way. */
function createMover() {
  const scene = new Scene();
  const poses = Object.assign(new PoseStore(), { alpha: 0.25 });
  scene.poses = poses;
  const node = poses.track(scene.add(new SceneNode()));
  fixedStep(poses, () => node.setPosition(8, 0, 0));
  /** Checks that a renderer and the getters agree. */
  const drawnX = (subject = node) => {
    scene[$transforms].resolve(poses);
    expectClose(resolvedMatrix(subject), poses.getDrawnMatrix(subject), 1e-6);
    return poses.getDrawnPosition(subject)[0];
  };
  return { scene, poses, node, drawnX };
}

test('the store is empty until a node is tracked, and an untracked node is drawn where it is', () => {
  const poses = Object.assign(new PoseStore(), { alpha: 0.5 });
  const node = new SceneNode();
  fixedStep(poses, () => node.setPosition(8, 0, 0));
  expect([poses.size, poses.has(node), poses.untrack(node), poses.getDrawnPosition(node)[0]]).toEqual([
    0,
    false,
    false,
    8,
  ]);
  poses.track(poses.track(node));
  expect([poses.size, poses.has(node)]).toEqual([1, true]);
});

test('a tracked node is drawn between its last two poses, and is never written to', () => {
  const { poses, node, drawnX } = createMover();
  node.onTransform.add(() => expect.fail('written'));
  expect(drawnX()).toBe(2);
  poses.alpha = 0.75;
  expect([drawnX(), node.x, node.getWorldPosition()[0]]).toEqual([6, 8, 8]);
});

test('only the end of each step counts, and a node that stops comes to rest', () => {
  const { poses, node, drawnX } = createMover();
  fixedStep(poses, () => node.setPosition(999, 0, 0).setPosition(12, 0, 0));
  expect(drawnX()).toBe(9);
  fixedStep(poses);
  expect([drawnX(), poses.movingCount]).toEqual([12, 0]);
});

test('rotation is blended along the shorter arc, whatever the lengths of the quaternions', () => {
  const lengths = fc.constantFrom(1, -1, 0.1, 30);
  const property = fc.property(
    vectors(3),
    vectors(3),
    lengths,
    lengths,
    between(0, 1),
    (from, to, first, second, alpha) => {
      const { poses, node } = createMover();
      const [previous, current] = [from, to].map((angles) => new Quaternion().setFromEuler(new Euler(...angles)));
      node.setRotation(...previous.toArray().map((part) => part * first));
      fixedStep(poses, () => node.setRotation(...current.toArray().map((part) => part * second)));
      poses.alpha = alpha;
      expectSameRotation(poses.getDrawnRotation(node), previous.slerp(current, alpha).toArray(), 1e-6);
    },
  );
  fc.assert(property, SEEDED);
});

test.each([
  ['teleport', ({ poses, node }) => poses.teleport(node), 8],
  ['a write outside a fixed step', ({ node }) => node.setPosition(100, 0, 0), 100],
  ['such a write of the same place', ({ node }) => node.setPosition(8, 0, 0), 8],
  ['a new parent', ({ scene, node }) => scene.add(new SceneNode()).add(node), 8],
  ['leaving the scene and coming back', ({ scene, node }) => scene.add(node.removeFromParent()), 8],
  ['untrack', ({ poses, node }) => poses.untrack(node), 8],
  ['being tracked by another store', ({ node }) => new PoseStore().track(node), 8],
])('%s skips the blend', (_, act, expected) => {
  const mover = createMover();
  expect(mover.drawnX()).toBe(2);
  act(mover);
  expect(mover.drawnX()).toBe(expected);
});

test('a teleport inside a step covers writes before and after it, and the next step blends again', () => {
  const { poses, node, drawnX } = createMover();
  fixedStep(poses, () => {
    poses.teleport(node.setPosition(50, 0, 0));
    node.x = 100;
  });
  expect(drawnX()).toBe(100);
  fixedStep(poses, () => node.setPosition(104, 0, 0));
  expect(drawnX()).toBe(101);
});

test('turning a node outside a step shows at once, and leaves its walk smooth', () => {
  const { poses, node, drawnX } = createMover();
  node.setEuler(0, 1, 0);
  expect(drawnX()).toBe(2);
  expectSameRotation(poses.getDrawnRotation(node), node.getRotation());
});

test('descendants and cameras follow the drawn pose, in world space', () => {
  const { scene, node, drawnX } = createMover();
  scene.setScale(2);
  const camera = node.add(new SceneNode()).add(new PerspectiveCamera()).setPosition(1, 0, 0);
  expect([drawnX(camera), camera.getEyeMatrix()[12], camera.getEyeMatrix([], null)[12]]).toEqual([6, 6, 18]);
});

test('a disposed node leaves the store, and cannot be tracked again', () => {
  const { scene, poses, node } = createMover();
  scene.remove(node);
  flushPendingDisposals();
  expect([poses.size, poses.movingCount]).toEqual([0, 0]);
  expect(() => poses.track(node)).toThrow(errorWith('DISPOSED', 'poses.track'));
  expect(() => poses.track({})).toThrow(errorWith('INVALID_ARGUMENT', 'poses.track'));
});
