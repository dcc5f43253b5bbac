import { expect, test } from 'vitest';
import { expectNear } from '../support/stage.js';

export function testMotion(open) {
  test.each([
    [0.11, 15, 60],
    [0.11, 15, 30],
    [0.01, 5, 60],
    [0.3, 80, 30],
    [0.03, 30, 144],
  ])('a ball of radius %d keeps rolling at %d m/s, at %d Hz', async (radius, speed, rate) => {
    // The solver treats the first of two colliders differently.
    for (const isFloorFirst of [true, false]) {
      const { add, ball, floor, run, where, velocityOf, spinOf } = await open({ rate });
      if (isFloorFirst) floor();
      const body = add(-150, radius, ball(radius), { velocity: [speed, 0], spin: -speed / radius });
      if (!isFloorFirst) floor();
      run(3);
      // As the first, a circle bobs by an eighth of its radius at the greatest speed.
      expectNear(where(body)[1], radius, isFloorFirst || speed < 80 ? 0.004 + radius / 30 : radius / 8);
      expectNear(velocityOf(body)[0] / speed, 1, 0.02);
      expectNear((where(body)[0] + 150) / (3 * speed), 1, 0.03);
      expectNear((-spinOf(body) * radius) / speed, 1, 0.03);
    }
  });

  test('a ball that is struck without spin ends up rolling at the speed that its inertia gives', async () => {
    const { add, ball, floor, run, velocityOf, is3D } = await open();
    floor();
    const body = add(-100, 0.03, ball(0.03), { velocity: [8, 0] });
    run(3);
    expectNear(velocityOf(body)[0] / (8 * (is3D ? 5 / 7 : 2 / 3)), 1, 0.01);
  });

  test('a fast ball takes the spin and the twist that it is given, and keeps its spin when it is changed', async () => {
    const { add, ball, floor, run, spinOf, spin, unit, is3D } = await open();
    floor();
    const body = add(-100, 0.1, ball(0.1), { velocity: [20, 0], spin: -200, mass: 1 });
    const spread = (amount) => (is3D ? spin(amount) : [spin(amount)]);
    run(1);
    body.setAngularVelocity(...spread(-180));
    expectNear(spinOf(body), -180, 0.01);
    body.applyAngularImpulse(...spread(-20 * (is3D ? 0.4 : 0.5) * (0.1 * unit) ** 2));
    expectNear(spinOf(body), -200, 0.01);
    body.configure({ friction: 0.6 });
    expectNear(spinOf(body), -200, 0.01);
  });

  test('speed and spin have no cap, also after a restore', async () => {
    const { add, box, run, where, spinOf, reload } = await open({ gravity: 0 });
    const body = add(0, 0, box(1), { velocity: [3000, 0], spin: 300 });
    run(0.5);
    reload();
    run(0.5);
    expectNear([where(body)[0], spinOf(body)], [3000, 300], 0.1);
  });

  const lighten = {
    shrunk: (body) => body.node.setScale(0.1),
    'shrunk to nothing': (body) => body.node.setScale(0),
    'shrunk bit by bit': (body, _lab, step) => body.node.setScale(Math.max(1 - step / 10, 0.02)),
    flattened: (body) => body.node.setScale(1, 0.01, 1),
    'made light': (body) => body.configure({ density: 0.1 }),
    'given a small collider': (body, { box, vector }, step) =>
      step === 1 && body.setCollider({ ...box(0.1), position: vector(0, 0.05) }),
    grown: (body) => body.node.setScale(5),
    removed: (body) => body.node.removeFromParent(),
  };
  test.each(Object.keys(lighten))('nothing is launched when a heavy crate is %s', async (name) => {
    for (const isStacked of [false, true]) {
      const lab = await open();
      const { add, box, vector, floor, run, velocityOf } = lab;
      floor();
      const pallet = add(isStacked ? 0 : 20, 0.1, box(2, 0.2, 2), { canSleep: false, density: 10 });
      const crate = add(
        0,
        isStacked ? 0.2 : 0,
        { ...box(1), position: vector(0, 0.5) },
        { density: 200, canSleep: false },
      );
      run(1);
      run(0.5, (step) => {
        for (const body of [crate, pallet]) expect(velocityOf(body)[1]).toBeLessThan(0.5);
        lighten[name](crate, lab, step);
      });
    }
  });

  test('a body that grows into the floor is lifted, not thrown', async () => {
    const { add, box, floor, run, where } = await open();
    floor();
    const crate = add(0, 0.5, box(1));
    run(0.2);
    crate.node.setScale(3);
    run(1, () => expect(where(crate)[1]).toBeLessThan(1.52));
    expectNear(where(crate)[1], 1.5, 0.02);
  });
}
