import { describe, expect, test } from 'vitest';
import { angleOf, createStage, expectNear, GRAVITY, SPACES, STEP, withCode } from './support/stage.js';

describe.each(SPACES)('in %s', (_, options) => {
  test("a pendulum's period is 2π √(I / m g l) within 0.2%", async () => {
    const { world, ball, where, run } = await createStage(options);
    const bob = ball(2 * Math.sin(0.05), -2 * Math.cos(0.05), { canSleep: false });
    world.addJoint(bob, null, { type: 'revolute', anchor: [0, 0] });
    const crossings = [];
    let last = where(bob)[0];
    run(900, (step) => {
      const [x] = where(bob);
      if (last > 0 && x <= 0) crossings.push((step + x / (last - x)) * STEP);
      last = x;
    });
    const period = 2 * Math.PI * Math.sqrt((4 + 0.125) / (GRAVITY * 2));
    expectNear((crossings[4] - crossings[0]) / 4 / period, 1, 0.002);
  });

  test('a rope is slack up to its length, and a spring stretches by m g / k', async () => {
    const { world, ball, unit, toWorld, where, run } = await createStage(options);
    const [tied, hung] = [ball(0, -1), ball(5, -1, { mass: 2, canSleep: false })];
    const rope = world.addJoint(tied, null, { type: 'rope', otherAnchor: [0, 0], length: 3 * unit });
    world.addJoint(hung, null, { type: 'spring', otherAnchor: toWorld(5, 0), stiffness: 40, damping: 10 });
    run(300);
    expectNear([where(tied)[1], rope.position / unit, where(hung)[1]], [-3, 3, -1 - GRAVITY / 20], 0.01);
  });

  test.each([
    [1, 1],
    [-1, 0],
  ])('a slider along (%d, %d) is driven to a position, and stops at a limit', async (x, y) => {
    const { world, box, unit, toWorld, where, run } = await createStage({ ...options, gravity: [0, 0] });
    const body = box(0, 0).teleport(0, 0, 0.3);
    const joint = world.addJoint(body, null, { type: 'prismatic', axis: toWorld(x, y), motor: { position: 2 * unit } });
    run(120);
    const share = 2 / Math.hypot(x, y);
    expectNear([...where(body), angleOf(body)], [x * share, y * share, 0.3], 0.01);
    joint.setLimits([-unit, 3 * unit]).setMotor({ velocity: -3 * unit, maxForce: 20 * unit });
    run(120);
    expectNear(joint.position / unit, -1, 0.01);
  });
});

test('a pin counts its angle from where it was made, and has limits and a motor', async () => {
  const { world, box, run } = await createStage();
  const door = box(1, 0, {}, [2, 0.2]).teleport(1, 0, 0.2);
  const pin = world.addJoint(door, null, { type: 'revolute', anchor: [0, 0], limits: [-0.5, 1] });
  run(120);
  expectNear([pin.position, angleOf(door)], [-0.5, -0.3], 0.01);
  world.gravity = [0, 0];
  pin.setLimits(null).setMotor({ velocity: 2 });
  run(30);
  expectNear(door.getAngularVelocity(), 2, 0.02);
});

test('a weld keeps the poses that the bodies had, and goes with either', async () => {
  const { world, box, wall, where, run } = await createStage();
  const [post, arm] = [wall(0, 0, [1, 1]).teleport(0, 0, -1), box(1, 1).teleport(1, 1, 0.6)];
  const weld = world.addJoint(arm, post, { type: 'fixed' });
  run(60);
  expectNear([...where(arm), angleOf(arm)], [1, 1, 0.6], 0.005);
  expect(() => weld.setMotor({})).toThrow(withCode('WRONG_JOINT_TYPE'));
  expect(() => world.addJoint(arm, post, { type: 'spherical' })).toThrow(withCode('INVALID_ARGUMENT'));
  post.dispose();
  run(60);
  expect([weld.disposed, where(arm)[1] < -3]).toEqual([true, true]);
});
