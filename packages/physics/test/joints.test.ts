import { expect, test } from 'vitest';
import { createStage, expectNear, GRAVITY, withCode } from './support/stage.js';

const SPACE = { gravity: [0, 0, 0] };

test.each(['x', 'y', 'z'])("a spherical joint's motor takes the way that its limits allow about %s", async (axis) => {
  const { world, box, run } = await createStage({ gravity: [0, 0, 0] });
  const body = box([0, 0, 0]);
  const joint = world.addJoint(body, null, { type: 'spherical' }).setLimits([-2.2, 2.2], axis);
  for (const position of [2, -2]) {
    joint.setMotor({ position }, axis);
    run(120);
    const rotation = body.node.getRotation();
    expectNear(2 * Math.atan(rotation['xyz'.indexOf(axis)] / rotation[3]), position, 0.02);
  }
});

test('a fixed joint keeps the poses that the bodies had', async () => {
  const { world, mesh, cube, run } = await createStage();
  const post = world.addBody(mesh(cube).setEuler(0.3, 1, 0), { type: 'fixed' });
  const arm = world.addBody(mesh(cube, [0.8, 0.1, 0]).setEuler(1, 0, 2));
  const before = arm.node.getWorldMatrix();
  const joint = world.addJoint(arm, post, { type: 'fixed' });
  run(60);
  expectNear(arm.node.getWorldMatrix(), before, 0.001);
  expect([joint.type, joint.body, joint.other, post.joints]).toEqual(['fixed', arm, post, [joint]]);
  joint.dispose();
  run(60);
  expect(arm.node.y).toBeLessThan(-1);
});

test('a revolute joint turns about its axis between its limits, which can be lifted', async () => {
  const { world, mesh, cube, run } = await createStage();
  const door = world.addBody(mesh(cube, [2, 0, 0]).setEuler(1, 2, 3), { angularDamping: 2, linearDamping: 2 });
  const joint = world.addJoint(door, null, { type: 'revolute', anchor: [0, 0, 0], axis: [0, 0, 5], limits: [-0.5, 1] });
  run(120);
  expectNear([joint.position, ...door.node.getPosition()], [-0.5, 2 * Math.cos(0.5), -2 * Math.sin(0.5), 0], 0.01);
  joint.setLimits(null);
  run(400);
  expectNear(joint.position, -Math.PI / 2, 0.05);
});

test('a motor keeps a speed, reaches a position, stays within its force and can be turned off', async () => {
  const { world, box, run } = await createStage(SPACE);
  const wheel = box([0, 0, 0], { mass: 6 });
  const joint = world.addJoint(wheel, null, { type: 'revolute', axis: [-1, 0, 0], motor: { velocity: 2 } });
  run(30);
  expectNear(wheel.getAngularVelocity(), [-2, 0, 0], 0.01);
  joint.setMotor({ position: 2.5 });
  run(180);
  expectNear(joint.position, 2.5, 0.01);
  joint.setMotor({ velocity: 100, maxForce: 3 });
  run(60);
  expectNear(wheel.getAngularVelocity()[0], -3, 0.05);
  joint.setMotor(null);
  run(60);
  expectNear(wheel.getAngularVelocity()[0], -3, 0.05);
});

test('a prismatic joint slides along its axis, to a limit or by a motor', async () => {
  const { world, mesh, cube, run } = await createStage();
  const slider = world.addBody(mesh(cube).setEuler(0, 1, 0));
  const joint = world.addJoint(slider, null, { type: 'prismatic', axis: [3, 4, 0], limits: [-5, 5] });
  run(180);
  expectNear([joint.position, ...slider.node.getPosition()], [-5, -3, -4, 0], 0.01);
  joint.setMotor({ velocity: 2 });
  run(60);
  expectNear(joint.position, -3, 0.05);
});

test('a spherical joint turns freely, and takes limits and motors for each axis', async () => {
  const { world, box, run } = await createStage(SPACE);
  const body = box([0, 0, 0]);
  const joint = world.addJoint(body, null, { type: 'spherical' }).setMotor({ velocity: 1 }, 'y');
  body.applyImpulse(5, 0, 0);
  run(30);
  expectNear([...body.node.getPosition(), ...body.getAngularVelocity()], [0, 0, 0, 0, 1, 0], 0.01);
  joint.setLimits([-1, 1], 'y');
  run(120);
  expectNear(body.node.getRotation(), [0, Math.sin(0.5), 0, Math.cos(0.5)], 0.01);
});

test('a rope is slack up to its length, which can change', async () => {
  const { world, ball, run } = await createStage();
  const weight = ball([0, -1, 0]);
  const rope = world.addJoint(weight, null, { type: 'rope', otherAnchor: [0, 0, 0], length: 3 });
  run(20);
  expectNear(weight.getVelocity()[1], -GRAVITY / 3, 0.001);
  run(120);
  expectNear(rope.position, 3, 0.01);
  rope.setLength(5);
  run(120);
  expectNear(weight.node.y, -5, 0.01);
});

test('a spring stretches by m g / k', async () => {
  const { world, ball, run } = await createStage();
  const weight = ball([0, -2, 0], { mass: 2, canSleep: false });
  world.addJoint(weight, ball([0, 0, 0], { type: 'fixed' }), { type: 'spring', stiffness: 40, damping: 10 });
  run(300);
  expectNear(weight.node.y, -2 - (2 * GRAVITY) / 40, 0.005);
});

test('joined bodies collide only if they are told to', async () => {
  const { world, box, run } = await createStage(SPACE);
  const gaps = [false, true].map((collide, lane) => {
    const joint = world.addJoint(box([0.5, 0, lane * 5]), box([0, 0, lane * 5]), {
      type: 'prismatic',
      axis: [1, 0, 0],
      collide,
    });
    run(60);
    return joint.position;
  });
  expect([gaps[0], gaps[1] > 0.45]).toEqual([0, true]);
});

test('a joint that makes no sense is refused', async () => {
  const { world, box } = await createStage();
  const [one, another, foreign] = [box([0, 0, 0]), box([2, 0, 0]), (await createStage()).box([0, 0, 0])];
  const hinge = { type: 'revolute', axis: [0, 1, 0] };
  expect(() => world.addJoint(one, one, hinge)).toThrow(/not the first/);
  expect(() => world.addJoint(one, foreign, hinge)).toThrow(/this world/);
  expect(() => world.addJoint(one.node, another, hinge)).toThrow(/a body from addBody/);
  expect(() => world.addJoint(one, another, { type: 'revolute' })).toThrow(/axis is undefined/);
  expect(() => world.addJoint(one, another, { ...hinge, axis: [0, 0, 0] })).toThrow(RangeError);
  expect(() => world.addJoint(one, another, { ...hinge, limits: [1, -1] })).toThrow(RangeError);
  expect(() => world.addJoint(one, another, { ...hinge, motor: { maxForce: -1 } })).toThrow(RangeError);
  expect(() => world.addJoint(one, null, { type: 'rope' })).toThrow(/otherAnchor/);
  expect(one.joints).toEqual([]);
  const weld = world.addJoint(one, another, { type: 'fixed' });
  expect(() => weld.setMotor({})).toThrow(withCode('WRONG_JOINT_TYPE'));
  weld.dispose();
  expect(() => weld.position).toThrow(withCode('DISPOSED'));
});

test('a new motor wakes a body that has fallen asleep', async () => {
  const { world, box, run } = await createStage(SPACE);
  const wheel = box([0, 0, 0]);
  const axle = world.addJoint(wheel, null, { type: 'revolute', axis: [0, 0, 1] });
  run(300);
  expect(wheel.sleeping).toBe(true);
  axle.setMotor({ velocity: 2 });
  run(30);
  expectNear(wheel.getAngularVelocity(), [0, 0, 2], 0.01);
});

test('more iterations make a chain under a heavy load stiffer', async () => {
  const measureStretch = async (iterations) => {
    const { world, ball, run } = await createStage({ iterations });
    let link = null;
    for (let count = 1; count <= 10; count++) {
      const above = link;
      link = ball([0, -count, 0], { mass: count === 10 ? 100 : 1 });
      world.addJoint(link, above, { type: 'spherical', anchor: [0, 0.5 - count, 0] });
    }
    let lowest = 0;
    run(60, () => {
      lowest = Math.min(lowest, link.node.y);
    });
    return -10 - lowest;
  };
  expect(await measureStretch(32)).toBeLessThan((await measureStretch(2)) / 4);
});
