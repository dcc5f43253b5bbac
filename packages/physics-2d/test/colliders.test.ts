import { QueryHit2D } from '@tickwork/physics-2d';
import { createBox, createCapsule, createSphere, Mesh, SceneNode, UnlitMaterial } from '@tickwork/scene';
import { describe, expect, test } from 'vitest';
import { angleOf, createStage, expectNear, SPACES, withCode } from './support/stage.js';

const pointOn = (node, x, y) => node.add(new SceneNode()).setPosition(x, y, 0).getWorldPosition();

const SOLID_ROW = '#'.repeat(40);

describe.each(SPACES)('tiles in %s', (_, options) => {
  test.each([0, 1])('are where their cells say, %d steps after they were added', async (steps) => {
    const { world, tiles, unit, up, toWorld, toMetres, run } = await createStage(options);
    const rows = ['#..#', '##..', '.###'];
    const body = tiles(10, 3, rows);
    run(steps);
    const draw = (isSolid) =>
      rows.map((row, y) => [...row].map((_, x) => (isSolid(toWorld(10.5 + x, 2.5 - y)) ? '#' : '.')).join(''));
    expect(draw((point) => world.overlapPoint(point).length)).toEqual(rows);
    for (const shape of [
      { type: 'circle', radius: 0.45 * unit },
      { type: 'box', width: 0.9 * unit, height: 0.9 * unit },
    ]) {
      expect(draw((point) => world.overlapShape(shape, point).length)).toEqual(rows);
    }
    // The corner of its bounding box is in a tile, and the circle itself is not.
    expect(world.overlapShape({ type: 'circle', radius: 0.5 * unit }, toWorld(9.6, 3.4))).toEqual([]);
    const hit = world.shapeCast({ type: 'circle', radius: 0.4 * unit }, toWorld(12.5, 9), [0, -up]);
    expect(hit.body).toBe(body);
    expectNear([hit.distance / unit, ...toMetres(hit.point), ...hit.normal], [7.6, 12.5, 1, 0, up], 0.005);
  });

  test.each([0, 0.7])('stop a cast from any direction where boxes would, when turned by %d', async (angle) => {
    const { world, tiles, box, unit, toWorld } = await createStage(options);
    const rows = ['#..#.', '.....', '..#..', '#...#'];
    const square = { type: 'box', width: unit, height: unit };
    const shapes = rows.flatMap((row, y) =>
      [...row].flatMap((cell, x) => (cell === '#' ? [{ ...square, position: toWorld(x + 0.5, -y - 0.5) }] : [])),
    );
    const boxes = box(0, 0, { type: 'fixed', group: 2, collider: { type: 'compound', shapes } });
    for (const body of [tiles(0, 0, rows), boxes]) body.teleport(0, 0, angle);
    const shape = { type: 'box', width: 0.6 * unit, height: 0.3 * unit };
    for (let turn = 1; turn <= 150; turn++) {
      const origin = toWorld(2.5 + 3 * Math.sin(turn * 1.7), -2 + 3 * Math.cos(turn * 2.3));
      const limit = { maxDistance: turn % 3 ? Infinity : 1.5 * unit };
      const [found, expected] = [1, 2].map((mask) =>
        world.shapeCast(shape, origin, [Math.cos(turn), Math.sin(turn)], { mask, ...limit }),
      );
      expectNear((found?.distance ?? -unit) / unit, (expected?.distance ?? -unit) / unit, 0.01);
      if (found?.distance > 0) expectNear(found.normal, [...expected.normal], 0.01);
    }
  });

  test('have no seams, in a floor or in a wall', async () => {
    const { world, box, tiles, toWorld, toMetres, run } = await createStage(options);
    tiles(0, 0, [SOLID_ROW, SOLID_ROW], { friction: 0 });
    tiles(
      -9,
      40,
      Array.from({ length: 40 }, (_, row) => (row % 2 ? '##' : '.#')),
      { friction: 0 },
    );
    const slider = box(1, 0.5, { friction: 0, velocity: toWorld(5, 0) });
    const climber = box(-6.5, 1, { friction: 0, gravity: false, mass: 1, velocity: toWorld(0, 5) });
    run(300, () => climber.applyForce(...toWorld(-10, 0)));
    expectNear([...toMetres(slider.getVelocity()), ...toMetres(climber.getVelocity())], [5, 0, 0, 5], 0.01);
    expect(slider.touching).toHaveLength(1);
    expect(world.bodyCount).toBe(4);
  });

  test('stop a fast body, serve as a sensor, and can be changed', async () => {
    const { ball, tiles, unit, toWorld, where, run } = await createStage(options);
    const floor = tiles(0, 0, ['###']);
    const water = tiles(0, 3, ['.#.'], { sensor: true });
    const [shot, diver] = [ball(0.5, 9, { velocity: toWorld(0, -200) }), ball(2.6, 4)];
    const splashes = [];
    water.onTriggerEnter.add((other) => splashes.push(other === diver));
    shot.teleport(...toWorld(0.4, 9));
    run(90);
    expectNear([where(shot)[1], splashes.length], [0.5, 0], 0.03);
    diver.teleport(...toWorld(1.5, 4));
    run(60);
    expect(splashes).toEqual([true]);
    floor.setCollider({ type: 'tiles', cells: [0, 1, 1], columns: 3, tileWidth: unit, tileHeight: unit });
    run(60);
    expect(where(shot)[1]).toBeLessThan(-2);
  });
});

test('a shape that is far larger than the tiles, or far away, finds them too', async () => {
  const { world, tiles } = await createStage();
  tiles(10, 3, ['.#.', '###']);
  const hit = world.shapeCast({ type: 'box', width: 1e3, height: 2 }, [0, 9], [0, -1]);
  expectNear([hit.distance, hit.point[1], ...hit.normal], [5, 3, 0, 1], 0.01);
  expect(world.shapeCast({ type: 'circle', radius: 1e9 }, [0, 9], [0, -1]).distance).toBe(0);
  expectNear(world.shapeCast({ type: 'box', width: 0.5, height: 2 }, [11.5, 2e5], [0, -1]).distance, 2e5 - 4, 0.1);
});

test('tiles follow the scale, mirror and turn of their node', async () => {
  const { world, tiles } = await createStage();
  const { node } = tiles(0, 0, ['.#', '..']);
  for (const [scale, angle] of [
    [[2, 3, 1], 0],
    [[-2, 3, 1], 0],
    [[2, -3, 1], 0.7],
  ]) {
    node.setScale(...scale).setEuler(0, 0, angle);
    const isSolid = (x, y) => world.overlapPoint(pointOn(node, x, y)).length;
    expect([isSolid(1.1, -0.1), isSolid(1.9, -0.9), isSolid(0.9, -0.5), isSolid(1.5, -1.1)]).toEqual([1, 1, 0, 0]);
  }
});

test('colliders are fitted to what a node draws', async () => {
  const { world, scene } = await createStage();
  const material = scene.keep(new UnlitMaterial());
  const massOf = (collider) => {
    const group = scene.add(new SceneNode());
    group.add(new Mesh(createBox({ width: 2, height: 1, depth: 9 }), material)).setPosition(0, 1.5, 4);
    group.add(new Mesh(createSphere({ radius: 1 }), material));
    return world.addBody(group, { collider }).mass;
  };
  expectNear(['auto', 'box', 'circle', 'capsule'].map(massOf), [2 + Math.PI, 6, 2.25 * Math.PI, 2 + Math.PI]);
  expectNear(massOf('hull'), 4 + Math.PI / 2, 0.02);
});

test.each([
  ['a box that faces along X', () => createBox({ width: 1, height: 2, depth: 3 }), [0, Math.PI / 2, 0], 6],
  ['a box with Z up', () => createBox({ width: 1, height: 2, depth: 3 }), [-Math.PI / 2, 0, 0], 3],
  ['a slanted box', () => createBox({ width: 1, height: 2, depth: 3 }), [0, Math.PI / 4, 0], 4 * Math.SQRT2],
  ['a sphere', () => createSphere({ radius: 1 }), [0.4, 1.2, 0.3], Math.PI],
  ['an upright capsule', () => createCapsule({ radius: 1, height: 4 }), [0, Math.PI / 2, 0], 4 + Math.PI],
  ['a leaning capsule', () => createCapsule({ radius: 1, height: 4 }), [Math.PI / 3, 0, 0], 2 + Math.PI],
  ['a capsule seen end on', () => createCapsule({ radius: 1, height: 4 }), [Math.PI / 2, 0, 0], Math.PI],
])('a child mesh that is turned out of the plane gives what is seen of it: %s', async (_, create, angles, area) => {
  const { world, place } = await createStage();
  const group = place(0, 0);
  group
    .add(new Mesh(create(), new UnlitMaterial()))
    .setPosition(5, 1, 2)
    .setEuler(...angles);
  const body = world.addBody(group);
  expectNear(body.mass, area, 1e-3);
  expect(world.overlapPoint([5, 1])).toEqual([body]);
});

describe.each([
  ['in the plane', [0, 0, 0.4], [1, 1, 1]],
  ['out of the plane', [0.7, 0.9, 0.4], [1, 1, 1]],
  ['out of the plane, and stretched', [0.7, 0.9, 0.4], [1, 0.5, -3]],
])('turned %s', (_, angles, scale) => {
  class OffCentre extends SceneNode {
    get localBounds() {
      return { min: [0, -1, 1], max: [1, 2, 3] };
    }
  }
  const meshOf = (primitive) => new Mesh(primitive, new UnlitMaterial());

  // The last function gives how far the shape reaches along a direction in its own space.
  test.each([
    ['a box', () => new OffCentre(), (x, y, z) => Math.max(0, x) + Math.max(-y, 2 * y) + Math.max(z, 3 * z)],
    ['a sphere', () => meshOf(createSphere({ radius: 1 })), Math.hypot],
    [
      'a capsule',
      () => meshOf(createCapsule({ radius: 1, height: 4 })),
      (x, y, z) => Math.hypot(x, y, z) + Math.abs(y),
    ],
  ])('%s reaches as far on every side as it is drawn', async (_, create, reachAlong) => {
    const { world, place } = await createStage();
    const child = place(0, 0).add(create());
    const matrix = child
      .setEuler(...angles)
      .setScale(...scale)
      .getMatrix();
    world.addBody(child.parent);
    for (let rotation = 0; rotation < 6; rotation++) {
      const [x, y] = [Math.cos(rotation), Math.sin(rotation)];
      const hit = world.shapeCast({ type: 'box', width: 2, height: 40 }, [21 * x, 21 * y], [-x, -y], { rotation });
      expectNear(20 - hit.distance, reachAlong(...[0, 4, 8].map((at) => matrix[at] * x + matrix[at + 1] * y)), 0.02);
    }
  });
});

test('a stretched circle becomes a hull within 1% of the ellipse, and a hull of a line still has a mass', async () => {
  const { ball, box } = await createStage();
  const body = ball(0, 0);
  body.node.setScale(4, 1, 1);
  expectNear(body.mass / Math.PI, 1, 0.01);
  expect(box(9, 0, { collider: { type: 'hull', points: [0, 0, 1, 1, 2, 2] } }).mass).toBeGreaterThan(0);
});

test('a compound places and turns its shapes, and a chain is terrain', async () => {
  const { world, box, ball, where, run } = await createStage();
  const plank = { type: 'box', width: 4, height: 0.2, position: [3, 0], rotation: Math.PI / 2 };
  box(20, 0, { type: 'fixed', collider: { type: 'compound', shapes: [plank], rotation: Math.PI / 2 } });
  expectNear(world.raycast([21.9, 9], [0, -1]).point, [21.9, 3.1]);
  const valley = { type: 'chain', points: [-5, 5, 0, 0, 5, 5] };
  const terrain = box(0, 0, { type: 'fixed', collider: valley });
  const marble = ball(-2, 4, { linearDamping: 1 });
  run(400);
  expectNear(where(marble), [0, Math.SQRT1_2], 0.02);
  terrain.setCollider({ ...valley, closed: true });
  expectNear(world.raycast([0, 9], [0, -1]).distance, 4);
});

test.each([1, -1])('under a turned parent with a Y scale of 2 × %d, collider and node agree', async (sign) => {
  const { world, scene, floor, run } = await createStage();
  floor();
  const parent = scene
    .add(new SceneNode())
    .setEuler(0, 0, 0.4)
    .setScale(2, 2 * sign, 1);
  const node = parent.add(new SceneNode()).setPosition(1, 2 * sign, 0);
  const body = world.addBody(node, { collider: { type: 'hull', points: [0, 0, 1, 0, 0, 0.5] }, angularVelocity: 2 });
  run(200);
  const holds = (x, y) => world.overlapPoint(pointOn(node, x, y)).includes(body);
  expect([holds(0.05, 0.05), holds(0.85, 0.05), holds(0.05, 0.45), holds(0.6, 0.3)]).toEqual([true, true, true, false]);
  parent.setScale(2, 3, 1);
  expect(() => run(1)).toThrow(withCode('SHEARED_BODY'));
});

test('queries take and give two numbers, and an angle', async () => {
  const { world, wall, run } = await createStage();
  const [near, far] = [wall(5, 0, [2, 2]), wall(9, 0, [2, 2], { group: 2 })];
  run(1);
  const hit = new QueryHit2D();
  expect(world.raycast([0, 0.5], [3, 0], {}, hit)).toBe(hit);
  expectNear([hit.distance, ...hit.point, ...hit.normal], [4, 4, 0.5, -1, 0]);
  expect(world.raycastAll([0, 0], [1, 0]).map(({ body }) => body)).toEqual([near, far]);
  expect(world.raycast([0, 0], [1, 0], { mask: 2 }).body).toBe(far);
  expect(world.raycast([0, 0], [1, 0], { filter: (body) => body !== near, maxDistance: 7 })).toBeNull();
  const square = { type: 'box', width: 1, height: 1 };
  expectNear(world.shapeCast(square, [0, 0], [1, 0], { rotation: Math.PI / 4 }).distance, 4 - Math.SQRT1_2, 0.001);
  expect(world.overlapShape({ type: 'capsule', radius: 0.1, height: 4 }, [7, 0], { rotation: 1.5 })).toEqual([
    near,
    far,
  ]);
  near.teleport(0, 20, 0.5);
  expect([world.overlapPoint([5, 0]), world.overlapPoint(near.node.getPosition())]).toEqual([[], [near]]);
  expectNear(angleOf(near), 0.5);
  expect(() => world.raycast([0, 0], [0, 0, 1])).toThrow(/PhysicsWorld2D\.raycast: direction has length 0/);
});
