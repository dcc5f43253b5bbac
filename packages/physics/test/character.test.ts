import { createCapsule, createPlane, SceneNode } from '@tickwork/scene';
import { describe, expect, test } from 'vitest';
import { createStage, expectNear, GRAVITY, STEP, withCode } from './support/stage.js';

const DEGREE = Math.PI / 180;

/** A floor and a character whose origin is at its feet. */
async function createWalker(options = {}, position = [0, 0, 0]) {
  const stage = await createStage();
  const ground = stage.floor();
  const node = stage.scene.add(new SceneNode()).setPosition(...position);
  const walker = stage.world.addCharacter(node, { height: 1.8, radius: 0.4, offset: 0.9, ...options });
  const wall = (centre, size, type = 'fixed') => stage.box(centre, { type }, size);
  /** A slope that rises towards +X from x = 2. */
  const slope = (angle) => {
    const centre = [2 + 0.5 * Math.sin(angle), -0.5 * Math.cos(angle), 0];
    return stage.world.addBody(stage.mesh(stage.cube, centre).setScale(60, 1, 20).setEuler(0, 0, angle), {
      type: 'fixed',
    });
  };
  return { ...stage, ground, node, walker, wall, slope };
}

describe('on level ground', () => {
  test('it falls, lands, and then stands perfectly still', async () => {
    const { walker, node, ground, run } = await createWalker({}, [0, 3, 0]);
    run(30);
    expectNear([node.y, walker.verticalSpeed], [3 - GRAVITY / 8, -GRAVITY / 2]);
    expect(walker.grounded).toBe(false);
    run(30);
    const rest = node.getPosition();
    run(120, () => expect(node.getPosition()).toEqual(rest));
    expectNear(rest, [0, 0, 0], 0.001);
    expect(walker.ground).toBe(ground);
  });

  const GROUNDS = {
    'a box': () => {},
    'abutting boxes': ({ ground, wall }) => {
      ground.dispose();
      for (let x = -1; x < 20; x++) wall([x, -0.5, 0], [1, 1, 40]);
    },
    triangles: ({ world, mesh, ground }) => {
      ground.dispose();
      const plane = createPlane({ width: 60, height: 60, widthSegments: 50, heightSegments: 50, facing: '+y' });
      world.addBody(mesh(plane), { type: 'fixed' });
    },
    'a height field': ({ ground }) => {
      ground.node.setScale(1).y = 0;
      ground.setCollider({ type: 'heightField', heights: new Float32Array(2500), columns: 50, width: 60, depth: 60 });
    },
  };
  test.each(Object.keys(GROUNDS))('it walks over %s at an even speed, in touch all the way', async (kind) => {
    const stage = await createWalker();
    const { walker, node, run } = stage;
    GROUNDS[kind](stage);
    run(2);
    walker.walk(4, 3);
    run(1);
    run(239, () => {
      const [alongX, , alongZ] = walker.getVelocity();
      expectNear([alongX, alongZ, node.y], [4, 3, 0], 0.003);
      expect([walker.grounded, walker.touching.length > 0]).toEqual([true, true]);
    });
    expectNear(node.getPosition(), [16, 0, 12], 0.005);
  });

  test('a jump rises v² / 2g, works only on the ground, and ends at a ceiling', async () => {
    const { walker, node, wall, run } = await createWalker();
    run(2);
    expect(walker.jump(5)).toBe(true);
    let top = 0;
    run(30, () => {
      top = Math.max(top, node.y);
    });
    expect(walker.jump(5)).toBe(false);
    expectNear(top, 25 / (2 * GRAVITY), 0.01);
    run(60);
    wall([0, 2.8, 0], [4, 1, 4]);
    walker.jump(5);
    run(9);
    expect([node.y <= 0.501, walker.verticalSpeed <= 0]).toEqual([true, true]);
  });

  test('it slides along a wall, stops in a corner, and reports each touch once', async () => {
    const { walker, node, wall, ground, run } = await createWalker();
    const walls = [wall([2.5, 1, 0], [1, 2, 40]), wall([0, 1, 10.5], [40, 2, 1])];
    const touched = [];
    walker.onContactBegin.add((other, { normal }) => touched.push([[ground, ...walls].indexOf(other), ...normal]));
    walker.walk(3, 4);
    run(120);
    expectNear(node.getPosition(), [1.6, 0, 8], 0.01);
    run(120);
    expectNear([...node.getPosition(), ...walker.getVelocity()], [1.6, 0, 9.6, 0, 0, 0], 0.01);
    expectNear(touched.flat(), [0, 0, 1, 0, 1, -1, 0, 0, 2, 0, 0, -1], 0.01);
  });

  test('it cannot dash through a thin wall, but passes sensors and what its mask leaves out', async () => {
    const { walker, node, wall, box, run } = await createWalker({ mask: 1 });
    box([2, 1, 0], { type: 'fixed', group: 2 });
    wall([9, 1, 0], [0.01, 2, 4]);
    let entries = 0;
    box([8.5, 1, 0], { type: 'fixed', sensor: true }).onTriggerEnter.add(() => entries++);
    walker.walk(300, 0);
    run(10);
    expectNear([node.x, entries], [8.595, 1], 0.005);
  });
});

describe('slopes and steps', () => {
  test.each([15, 30, 45])(
    'it walks up and down a slope of %d° without leaving it, and stands still on it',
    async (degrees) => {
      const { walker, node, slope, run } = await createWalker();
      slope(degrees * DEGREE);
      run(2);
      const stayDown = () => expect(walker.grounded).toBe(true);
      walker.walk(4, 0);
      run(120, stayDown);
      walker.walk(0, 0);
      run(120, stayDown);
      expectNear(node.x, 8, 0.01);
      expectNear(node.y, 6 * Math.tan(degrees * DEGREE) + 0.4 / Math.cos(degrees * DEGREE) - 0.4, 0.02);
      expectNear(walker.getGroundNormal(), [-Math.sin(degrees * DEGREE), Math.cos(degrees * DEGREE), 0], 0.01);
      walker.walk(-4, 0);
      run(120, stayDown);
      expectNear(node.getPosition(), [0, 0, 0], 0.01);
    },
  );

  test.each([55, 70, 85])('it cannot climb a slope of %d°, and slides down one', async (degrees) => {
    const { walker, node, slope, run } = await createWalker();
    slope(degrees * DEGREE);
    walker.walk(4, 1);
    run(120, () => expect(node.y).toBeLessThan(0.02));
    expectNear(node.z, 2, 0.02);
    walker.walk(0, 0).teleport(2 + 4 / Math.tan(degrees * DEGREE) - 0.5, 4, 0);
    run(180);
    expect([node.y < 0.02, walker.grounded]).toEqual([true, true]);
  });

  const CLIMBS = [0.3, 2, 8].flatMap((speed) => [
    [0.1, 0.35, speed, true],
    [0.33, 0.35, speed, true],
    [0.38, 0.35, speed, false],
    [0.7, 0.75, speed, true],
    [0.8, 0.75, speed, false],
  ]);
  test.each(CLIMBS)(
    'a step of %d with a stepHeight of %d at %d m/s: climbed is %s',
    async (height, stepHeight, speed, climbs) => {
      const { walker, node, wall, run } = await createWalker({ stepHeight });
      wall([11, height / 2, 0], [20, height, 20]);
      walker.walk(speed, 0);
      run(Math.round(2 / speed / STEP));
      if (climbs) expectNear([node.x, node.y], [2, height], 0.15);
      else expectNear([node.x, node.y], [0.6, 0], 0.01);
    },
  );

  test('it goes up and down stairs on its feet, but falls from a ledge', async () => {
    const { walker, node, wall, run } = await createWalker();
    for (let stair = 0; stair < 8; stair++) wall([4 + stair * 0.15, 0.1 + stair * 0.2, 0], [6 - stair * 0.3, 0.2, 9]);
    run(2);
    for (const speed of [3, -3, 3]) {
      walker.walk(speed, 0.2);
      run(100, () => expect(walker.grounded).toBe(true));
      expectNear([node.x, node.y], speed > 0 ? [5, 1.6] : [0, 0], 0.05);
    }
    run(56);
    expect(walker.grounded).toBe(false);
  });

  test('wedged between steep slopes, it can jump', async () => {
    const { world, walker, mesh, cube, run } = await createWalker({}, [0, 9, 0]);
    for (const side of [-1, 1]) {
      world.addBody(
        mesh(cube, [0, 4, 0])
          .setScale(20, 0.2, 9)
          .setEuler(0, 0, side * 1.2),
        { type: 'fixed' },
      );
    }
    run(180);
    expect(walker.jump(3)).toBe(true);
  });
});

describe('with other bodies', () => {
  test('it rides a platform that moves, rises, drops and turns', async () => {
    const { walker, node, wall, run } = await createWalker({}, [2, 5, 0]);
    const platform = wall([0, 4.5, 0], [8, 1, 8], 'kinematic');
    run(2);
    run(240, (step) => {
      expect(walker.ground).toBe(platform);
      platform.node.setPosition(step * 0.05, 4.5 + 3 * Math.sin(step / 10), 0).setEuler(0, (step * Math.PI) / 480, 0);
    });
    expectNear(node.getPosition(), [12, platform.node.y + 0.5, -2], 0.01);
  });

  test('a jump on a moving platform lands on the same spot', async () => {
    const { walker, node, wall, run } = await createWalker({}, [0, 5, 0]);
    const platform = wall([0, 4.5, 0], [2, 1, 2], 'kinematic').setVelocity(5, 0, 0);
    run(10);
    const offset = node.x - platform.node.x;
    walker.jump(5);
    run(90);
    expectNear([node.x - platform.node.x, node.y], [offset, 5], 0.01);
  });

  test('a moving wall pushes it along', async () => {
    const { node, wall, run } = await createWalker();
    const pusher = wall([-2, 1, 0], [1, 2, 4], 'kinematic').setVelocity(3, 0, 0);
    run(120);
    expectNear([node.x - pusher.node.x, node.y], [0.9, 0], 0.01);
  });

  test('it pushes a light crate at its own speed, and cannot shift a heavy one', async () => {
    for (const [mass, end] of [
      [10, 6],
      [500, 1.1],
    ]) {
      const { walker, node, box, run } = await createWalker();
      const crate = box([2, 0.5, 0], { mass });
      walker.walk(2, 0);
      run(180);
      expectNear([node.x, crate.node.x - node.x], [end, 0.9], 0.35);
    }
  });

  test('characters block each other', async () => {
    const { world, scene, walker, node, run } = await createWalker();
    const other = world.addCharacter(scene.add(new SceneNode()).setPosition(3, 0.9, 0), { height: 1.8, radius: 0.4 });
    walker.walk(2, 0);
    other.walk(-2, 0);
    run(60);
    expectNear(other.node.x - node.x, 0.8, 0.01);
    expect(walker.touching).toContain(other);
  });
});

test("its capsule is fitted to its meshes, can be resized, and leaves its node's rotation alone", async () => {
  const { world, mesh, floor, run } = await createStage();
  floor();
  const node = mesh(createCapsule({ radius: 0.25, height: 1 }), [0, 3, 0])
    .setScale(2)
    .setEuler(0, 1, 0);
  const rotation = node.getRotation();
  const walker = world.addCharacter(node);
  run(60);
  expectNear(node.y, 1, 0.001);
  walker.resize({ height: 0.5, radius: 0.25, offset: -0.25 });
  run(2);
  expectNear([node.y, world.raycast([0, 9, 0], [0, -1, 0]).point[1]], [1, 1], 0.001);
  expect(node.getRotation()).toEqual(rotation);
  expect(() => walker.configure({ type: 'dynamic' })).toThrow(withCode('INVALID_ARGUMENT'));
  expect(() => world.addCharacter(new SceneNode())).toThrow(withCode('INVALID_COLLIDER'));
  expect(() => world.addCharacter(new SceneNode(), { height: 1, maxSlope: 45 })).toThrow(/radians/);
});

test('it comes back into the scene at rest', async () => {
  const { walker, node, scene, run } = await createWalker({}, [0, 50, 0]);
  walker.walk(3, 0);
  run(30);
  node.removeFromParent();
  run(1);
  scene.add(node.setPosition(0, 50, 0));
  run(1);
  expectNear([node.x, walker.verticalSpeed], [0, -GRAVITY * STEP]);
});

test('a teleport takes it off a moving platform, whose speed it does not keep', async () => {
  const { walker, node, wall, run } = await createWalker({}, [0, 2, 0]);
  const platform = wall([0, 1.5, 0], [10, 1, 10], 'kinematic').setVelocity(3, 0, 0);
  run(10);
  expect(walker.ground).toBe(platform);
  walker.teleport(0, 20, 30);
  run(30);
  expectNear([node.x, node.z], [0, 30]);
});
