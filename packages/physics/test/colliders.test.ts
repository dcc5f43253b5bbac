import { PhysicsDebugMesh } from '@tickwork/physics';
import { createCapsule, createCylinder, createPlane, Primitive, SceneNode } from '@tickwork/scene';
import { describe, expect, test } from 'vitest';
import { captureLog, createStage, expectNear, withCode } from './support/stage.js';

const DOWN = [0, -1, 0];
const heightAt = (world, x, z) => world.raycast([x, 50, z], DOWN)?.point[1] ?? null;

/** A V-shaped gutter along Z: 1 high at x = ±1, and 0 at x = 0. */
const GUTTER = {
  points: [-1, 1, -1, -1, 1, 1, 0, 0, -1, 0, 0, 1, 1, 1, -1, 1, 1, 1],
  indices: [0, 1, 2, 2, 1, 3, 2, 3, 4, 4, 3, 5],
};
const createGutter = () => new Primitive({ position: GUTTER.points, indices: GUTTER.indices });

describe('fitted colliders', () => {
  test('the built-in shapes get exact colliders, at their world scale', async () => {
    const { world, scene, mesh, cube, sphere } = await createStage();
    const group = scene.add(new SceneNode()).setScale(2);
    const volumes = [
      [cube, 1],
      [sphere, Math.PI / 6],
      [createCylinder({ radius: 0.5, height: 2 }), Math.PI / 2],
      [createCapsule({ radius: 0.5, height: 2 }), Math.PI / 4 + Math.PI / 6],
    ];
    for (const [primitive, volume] of volumes)
      expectNear(world.addBody(mesh(primitive, [0, 0, 0], group)).mass, volume * 8);
  });

  test('a stretched sphere becomes a hull within 1% of the ellipsoid', async () => {
    const { world, mesh, sphere } = await createStage();
    world.addBody(mesh(sphere).setScale(4, 2, 2), { type: 'fixed' });
    for (const x of [0, 0.7, 1.3]) expectNear(heightAt(world, x, 0.1), Math.sqrt(1 - (x / 2) ** 2 - 0.01), 0.01);
  });

  test('other meshes give triangles to a fixed body and a hull to a dynamic one, also after a change of type', async () => {
    const { world, mesh } = await createStage();
    const body = world.addBody(mesh(createGutter()), { type: 'fixed' });
    expectNear(heightAt(world, 0.25, 0), 0.25);
    body.type = 'dynamic';
    expectNear([heightAt(world, 0.25, 0), body.mass], [1, 2]);
  });

  test('a flat mesh can be dynamic, and a plane can be a floor', async () => {
    const { world, mesh, box, run } = await createStage();
    world.addBody(mesh(createPlane({ width: 20, height: 20, facing: '+y' })), { type: 'fixed' });
    const sheet = world.addBody(mesh(createPlane({ facing: '+y' }), [0, 1, 0]));
    const crate = box([3, 1, 0]);
    run(120);
    expectNear([sheet.node.y, crate.node.y], [0, 0.5], 0.01);
  });

  test('meshes of descendants make a compound, less those that get bodies of their own', async () => {
    const { world, scene, mesh, cube, run } = await createStage({ gravity: [0, 0, 0] });
    const root = scene.add(new SceneNode());
    const parts = [-2, 0, 2].map((x) => mesh(cube, [x, 0, 0], root));
    const body = world.addBody(root);
    expect([body.mass, heightAt(world, 1, 0), heightAt(world, 2, 0)]).toEqual([3, null, 0.5]);
    const wheel = world.addBody(parts[2]);
    run(10);
    expect([body.mass, world.overlapPoint([2, 0, 0]), parts[2].x]).toEqual([2, [wheel], 2]);
  });

  test.each([
    ['box', 4],
    ['sphere', (4 / 3) * Math.PI * 8],
    ['cylinder', Math.PI],
    ['capsule', Math.PI * 0.75 + Math.PI / 6],
    ['hull', 4],
  ])('"%s" puts one such shape around all the meshes', async (collider, volume) => {
    const { world, scene, mesh, cube } = await createStage();
    const root = scene.add(new SceneNode());
    for (const y of [0.5, 3.5]) mesh(cube, [7, y, 0], root);
    expectNear([world.addBody(root, { collider }).mass, heightAt(world, 7, 0)], [volume, 4], 0.001);
  });

  test('a collider follows a change of scale, from nothing on', async () => {
    const { world, box, run } = await createStage({ gravity: [0, 0, 0] });
    const body = box([0, 0, 0], {}, [0, 0, 0]);
    run(1);
    body.node.setScale(2, 4, 2);
    expectNear([heightAt(world, 0.9, 0), body.mass], [2, 16]);
  });
});

describe('given colliders', () => {
  test('a compound places its shapes, and shares a mass by volume', async () => {
    const { world, scene } = await createStage();
    const shapes = [
      { type: 'box', width: 1, height: 1, depth: 3, position: [-1, 0, 0] },
      {
        type: 'box',
        width: 1,
        height: 1,
        depth: 1,
        position: [3, 0, 0],
        rotation: [0, 0, Math.sin(Math.PI / 8), Math.cos(Math.PI / 8)],
      },
    ];
    const body = world.addBody(scene.add(new SceneNode()), {
      mass: 8,
      collider: { type: 'compound', shapes, position: [0, 1, 0] },
    });
    expectNear([heightAt(world, -1, 1), heightAt(world, 3, 0)], [1.5, 1 + Math.SQRT1_2]);
    body.applyImpulse(0, 8, 0, [0, 1, 0]);
    expectNear([...body.getVelocity(), ...body.getAngularVelocity()], [0, 1, 0, 0, 0, 0]);
  });

  test.each([1, -1])('a height field has rows along Z and columns along X, under an x scale of %d', async (sign) => {
    const { world, scene, ball, run } = await createStage();
    const collider = { type: 'heightField', heights: [1, 2, 3, 4, 5, 6], columns: 3, width: 20, depth: 10 };
    world.addBody(scene.add(new SceneNode()).setScale(sign, 2, 1), { type: 'fixed', collider });
    expectNear([heightAt(world, -5 * sign, -4), heightAt(world, 5 * sign, 4)], [3.6, 10.4], 0.001);
    const near = (y) => world.overlapShape({ type: 'sphere', radius: 0.5 }, [0, y, 0]).length;
    expect([near(7.4), near(8)]).toEqual([1, 0]);
    const body = ball([0, 9, 0]);
    run(60);
    expectNear(
      body.node.y - heightAt(world, body.node.x + 2, body.node.z) + 0.4 * sign,
      0.5 * Math.hypot(1, 0.2, 0.6),
      0.02,
    );
  });

  test('setCollider replaces a collider', async () => {
    const { world, box } = await createStage();
    box([0, 0, 0], { type: 'fixed' }).setCollider({ type: 'mesh', ...GUTTER });
    expectNear(heightAt(world, 0.75, 0), 0.75);
  });

  const cyclic = { type: 'compound', shapes: [] };
  cyclic.shapes.push(cyclic);
  test.each([
    ['no mesh to fit', 'auto', /no mesh/],
    ['an unknown type', { type: 'cone' }, /"cone"/],
    ['a missing size', { type: 'box', width: 1 }, /height is undefined/],
    ['a negative size', { type: 'sphere', radius: -1 }, /radius is -1/],
    ['a capsule shorter than its caps', { type: 'capsule', radius: 1, height: 1 }, /caps/],
    ['a point that is NaN', { type: 'hull', points: [0, 0, Number.NaN] }, /NaN/],
    ['no points', { type: 'hull', points: [] }, /0 numbers/],
    ['an index out of range', { type: 'mesh', points: GUTTER.points, indices: [0, 1, 6] }, /index is 6/],
    ['only empty triangles', { type: 'mesh', points: GUTTER.points, indices: [0, 1, 1] }, /area/],
    ['a ragged height field', { type: 'heightField', heights: [1, 2, 3], columns: 2, width: 1, depth: 1 }, /multiple/],
    ['triangles on a dynamic body', { type: 'mesh', ...GUTTER }, /no inside/],
    ['a compound that contains itself', cyclic, /itself/],
  ])('%s is refused', async (_, collider, message) => {
    const { world, scene } = await createStage();
    expect(() => world.addBody(scene.add(new SceneNode()), { collider })).toThrow(message);
  });
});

describe('under a rotated, scaled parent', () => {
  test.each([
    ['even', [2, 2, 2], [1, 2, 0.5]],
    ['mirrored', [2, -2, 2], [1, 2, 0.5]],
    ['mirrored twice', [-2, 2, 2], [1, -2, 0.5]],
  ])('collider and mesh agree while the body tumbles: %s', async (_, parentScale, scale) => {
    const { world, scene, mesh, run } = await createStage();
    const parent = scene
      .add(new SceneNode())
      .setPosition(1, 2, 3)
      .setEuler(0.4, 0.9, -0.3)
      .setScale(...parentScale);
    const corners = [
      [0, 0, 0],
      [1, 0, 0],
      [0, 1, 0],
      [0, 0, 1],
    ];
    const wedge = new Primitive({ position: corners.flat(), indices: [0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3] });
    const node = mesh(wedge, [1, 0, 2], parent)
      .setEuler(0.2, 0.1, 1)
      .setScale(...scale);
    const before = node.getWorldMatrix();
    const body = world.addBody(node, { angularVelocity: [1, 2, 3] });
    const isInside = (local) => {
      const matrix = node.getWorldMatrix();
      const point = [0, 1, 2].map((row) =>
        local.reduce((sum, value, axis) => sum + value * matrix[axis * 4 + row], matrix[12 + row]),
      );
      return world.overlapPoint(point).includes(body);
    };
    world.step(1e-6);
    expectNear(node.getWorldMatrix(), before, 1e-3);
    run(45);
    for (const corner of corners) {
      const towards = (share) => corner.map((value) => 0.25 + (value - 0.25) * share);
      expect([isInside(towards(0.98)), isInside(towards(1.02))], `${corner}`).toEqual([true, false]);
    }
  });

  test('an uneven parent is fine for a body that is square to it and cannot turn', async () => {
    const { world, scene, mesh, cube } = await createStage();
    const parent = scene.add(new SceneNode()).setScale(1, 6, 1);
    world.addBody(mesh(cube, [0, 0, 0], parent).setEuler(0, 0, Math.PI / 2), { type: 'fixed' });
    world.addBody(mesh(cube, [5, 1, 0], parent), { lockRotation: true });
    expectNear([heightAt(world, 0.4, 0), heightAt(world, 5, 0)], [3, 9]);
  });

  test('shear is refused by addBody, and reported once by the step if it comes later', async () => {
    const messages = captureLog();
    const { world, scene, mesh, cube, run } = await createStage();
    const uneven = scene.add(new SceneNode()).setScale(1, 3, 1);
    const slanted = mesh(cube, [0, 0, 0], uneven).setEuler(0, 0, 0.5);
    slanted.name = 'ramp';
    expect(() => world.addBody(slanted, { type: 'fixed' })).toThrow(/"ramp" is sheared/);
    expect(() => world.addBody(mesh(cube, [0, 0, 0], uneven))).toThrow(withCode('SHEARED_BODY'));
    expect(world.bodyCount).toBe(0);

    const body = world.addBody(slanted.removeFromParent(), { type: 'fixed' });
    uneven.add(slanted);
    expect(() => run(1)).toThrow(withCode('SHEARED_BODY'));
    run(1);
    expect([body.simulated, messages]).toEqual([false, []]);
    uneven.setScale(3);
    expect(body.simulated).toBe(true);
  });
});

test('the debug mesh outlines the bodies that are simulated, and grows as it must', async () => {
  const { world, scene, box, run } = await createStage();
  const debug = scene.add(new PhysicsDebugMesh(world));
  const draw = () => scene.systems.run('draw', {});
  const bodies = Array.from({ length: 60 }, (_, index) => box([index * 2, 0, 0], { type: 'fixed' }));
  run(1);
  draw();
  const { topology, drawCount } = debug.primitive;
  // Twelve edges and three axes for each box, and the world's own axes.
  expect([topology, drawCount]).toEqual(['line-list', 60 * 30 + 6]);
  expectNear(debug.primitive.bounds.max, [118.5, 0.5, 0.5]);
  bodies[0].node.removeFromParent();
  draw();
  expect(debug.primitive.drawCount).toBe(drawCount - 30);
  world.dispose();
  draw();
  expect(debug.primitive.drawCount).toBe(0);
  debug.removeFromParent();
  expect(scene.systems.size).toBe(0);
});

test('a triangle strip gives all its triangles', async () => {
  const { world, mesh } = await createStage();
  const position = [0, 1, 0, 0, 1, 2, 2, 1, 0, 2, 1, 2, 4, 3, 0, 4, 3, 2];
  world.addBody(mesh(new Primitive({ position, topology: 'triangle-strip' })), { type: 'fixed' });
  const heights = [0.5, 1.5, 2.5, 3.5].map((x) => heightAt(world, x, 1));
  expect(heights).not.toContain(null);
  expectNear(heights, [1, 1, 1.5, 2.5]);
});
