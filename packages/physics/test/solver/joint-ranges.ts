import { expect, test } from 'vitest';
import { expectNear } from '../support/stage.js';

const { PI } = Math;
const RANGES = [
  [-2.2, 2.2],
  [-PI, PI],
  [-3.1, 3.1],
  [0, PI],
  [-PI, 0.5],
  [2, 3],
  [-0.3, 0.3],
];

export function testJointRanges(open, isThorough) {
  const ranges = isThorough ? RANGES : RANGES.slice(0, 3);
  const openArm = async (settings, x = 1) => {
    const lab = await open({ gravity: 0 });
    const arm = lab.add(x, 0, lab.box(2, 0.2, 0.2));
    return { ...lab, arm, joint: lab.hinge(arm, null, settings) };
  };

  test.each(ranges)('a motor crosses the whole of the limits %d to %d, and comes to rest', async (least, most) => {
    const { arm, joint, run } = await openArm({ limits: [least, most] });
    for (const position of [
      most - 0.05,
      least + 0.05,
      most,
      least,
      ...(most - least < 5 ? [most + 0.5, least - 0.5] : []),
    ]) {
      joint.setMotor({ position });
      run(2);
      expectNear(joint.position, Math.min(Math.max(position, least), most), 0.02);
    }
    joint.setMotor({ position: (least + most) / 2 });
    run(4);
    expect(arm.sleeping).toBe(true);
  });

  test.each(ranges)('the limits %d to %d hold against a motor with a speed', async (least, most) => {
    const { joint, run } = await openArm({ limits: [least, most] });
    run(1);
    for (const velocity of [5, -5, 40, -40, 100, -100]) {
      joint.setMotor({ velocity });
      run(1.5, () => expectNear(joint.position, (least + most) / 2, (most - least) / 2 + 0.2));
      expectNear(joint.position, velocity > 0 ? most : least, 0.02);
    }
  });

  test.each([0.02, 2, 150])('a motor keeps a speed of %d', async (velocity) => {
    const { arm, run, spinOf, up } = await openArm({ motor: { velocity } }, 0);
    run(3);
    expectNear((spinOf(arm) * up) / velocity, 1, 0.01);
  });

  test('limits that are changed or lifted take hold', async () => {
    const { joint, arm, run, spinOf } = await openArm({ limits: [-PI, PI], motor: { velocity: 4 } });
    run(1);
    joint.setLimits([-3, 3]);
    run(1);
    expectNear(joint.position, 3, 0.02);
    joint.setLimits(null);
    run(1);
    expectNear(Math.abs(spinOf(arm)), 4, 0.1);
  });

  test('a driven wheel of a cart keeps its grip, and moves it at its rim speed', async () => {
    const { add, ball, box, floor, hinge, vector, run, velocityOf, where, up } = await open();
    floor({ friction: 1 });
    const cart = add(-150, 0.3, box(2, 0.2, 1), { mass: 40, lockRotation: true });
    const wheels = [-150.8, -149.2].map((x) => add(x, 0.2, ball(0.2), { mass: 5, friction: 1 }));
    for (const wheel of wheels) {
      hinge(wheel, cart, { anchor: vector(where(wheel)[0], 0.2), motor: { velocity: -100 * up } });
    }
    run(6);
    expectNear([velocityOf(cart)[0] / 20, where(cart)[1] / 0.3], [1, 1], 0.01);
  });

  test('a slider keeps to its limits, against any motor', async () => {
    const { world, add, box, run, vector, unit } = await open();
    const joint = world.addJoint(add(0, 0, box(1)), null, {
      type: 'prismatic',
      axis: vector(1, 0),
      limits: [-unit, 8 * unit],
    });
    for (const [motor, end] of [
      [{ velocity: 50 * unit }, 8],
      [{ position: -100 * unit }, -1],
      [{ position: 7 * unit }, 7],
    ]) {
      joint.setMotor(motor);
      run(1.5);
      expectNear(joint.position / unit, end, 0.02);
    }
  });
}
