import { describe, test } from 'vitest';
import { createStage, expectNear, GRAVITY, STEP } from './support/stage.js';

describe.each(['deterministic', 'simd'])('with the %s solver at 60 Hz', (solver) => {
  test('a free fall of 2 s covers g t² / 2 within 0.3%, and reaches g t within 0.01%', async () => {
    const { ball, run } = await createStage({ solver });
    const body = ball([0, 0, 0]);
    run(120);
    expectNear(-body.node.y / ((GRAVITY * 4) / 2), 1, 0.003);
    expectNear(-body.getVelocity()[1] / (GRAVITY * 2), 1, 0.0001);
  });

  test("a pendulum's period is 2π √(I / m g l) within 0.1%", async () => {
    const { world, ball, run } = await createStage({ solver });
    const [length, radius, angle] = [3, 0.5, 0.1];
    const bob = ball([length * Math.sin(angle), -length * Math.cos(angle), 0], { canSleep: false });
    world.addJoint(bob, null, { type: 'revolute', anchor: [0, 0, 0], axis: [0, 0, 1] });
    const crossings = [];
    let previous = bob.node.x;
    run(1300, (step) => {
      if (previous > 0 && bob.node.x <= 0) crossings.push((step + previous / (previous - bob.node.x)) * STEP);
      previous = bob.node.x;
    });
    const inertia = length ** 2 + 0.4 * radius ** 2;
    const period = 2 * Math.PI * Math.sqrt(inertia / (GRAVITY * length)) * (1 + angle ** 2 / 16);
    expectNear((crossings[5] - crossings[0]) / 5 / period, 1, 0.001);
  });

  async function slide(angle, friction) {
    const { world, mesh, cube, run } = await createStage({ solver });
    world.addBody(mesh(cube).setScale(100, 1, 10).setEuler(0, 0, angle), { type: 'fixed', friction });
    const start = [-0.75 * Math.sin(angle), 0.75 * Math.cos(angle), 0];
    const body = world.addBody(mesh(cube, start).setScale(2, 0.5, 2).setEuler(0, 0, angle), { friction });
    run(120);
    return {
      speed: Math.hypot(...body.getVelocity()),
      distance: Math.hypot(body.node.x - start[0], body.node.y - start[1]),
    };
  }

  test('a box slides down a slope at g (sin θ - μ cos θ) within 1%', async () => {
    const acceleration = GRAVITY * (Math.sin(0.6) - 0.3 * Math.cos(0.6));
    const { speed, distance } = await slide(0.6, 0.3);
    expectNear(speed / (acceleration * 2), 1, 0.01);
    expectNear(distance / (acceleration * 2), 1, 0.01);
  });

  test('a box stays within 5 mm on a slope where tan θ is below μ', async () => {
    expectNear((await slide(0.25, 0.3)).distance, 0, 0.005);
  });
});
