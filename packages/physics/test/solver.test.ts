import { PhysicsWorld } from '@tickwork/physics';
import { describe, expect, onTestFinished, test } from 'vitest';
import { createLabs } from './solver/lab.js';
import { testSolver } from './solver/suite.js';
import { expectNear } from './support/stage.js';

describe('deterministic', () => testSolver(createLabs(PhysicsWorld, 3), 1));

test('the SIMD build has no cap on speed or spin', async () => {
  const { add, box, run, where, spinOf } = await createLabs(PhysicsWorld, 3, { solver: 'simd' })({ gravity: 0 });
  const body = add(0, 0, box(1), { velocity: [3000, 0], spin: 300 });
  run(1);
  expectNear([where(body)[0], spinOf(body)], [3000, 300], 0.1);
});

/** A room of one mesh, 10 m wide and 2 m high, whose floor has a seam every half metre. */
function addRoom({ add }, settings, reach = 200) {
  const outline = [[-5, 2], ...Array.from({ length: 21 }, (_, at) => [at / 2 - 5, 0]), [5, 2], [-5, 2]];
  const points = outline.flatMap(([x, y]) => [x, y, -reach, x, y, reach]);
  const indices = outline.slice(1).flatMap((_, at) => [0, 1, 2, 1, 3, 2].map((corner) => 2 * at + corner));
  add(0, 0, { type: 'mesh', points, indices }, { type: 'fixed', ...settings });
}

test.each(['ball', 'box'])('a fast %s on a mesh goes at full speed up to its wall, and no farther', async (shape) => {
  const lab = await createLabs(PhysicsWorld, 3)();
  addRoom(lab, { friction: 0 });
  const body = lab.add(0, 0.1, shape === 'ball' ? lab.ball(0.1) : lab.box(0.2), { friction: 0 });
  lab.run(0.1);
  body.setVelocity(44, 0, 0);
  lab.run(7 / 60, (step) => expectNear(lab.where(body)[0], Math.min((step * 44) / 60, 4.9), 0.02));
  lab.run(0.2, () => expect(lab.where(body)[0]).toBeLessThan(4.92));
});

test.each([30, 60])('at %d Hz no fast body that skims a mesh gets out of its room, also if restored', async (rate) => {
  const play = async (restores) => {
    const lab = await createLabs(PhysicsWorld, 3)({ rate });
    const { add, ball, box, capsule, run, where } = lab;
    addRoom(lab);
    const bodies = Array.from({ length: 24 }, (_, at) => {
      const shape = [ball(0.05), box(0.3, 0.1), capsule(0.03, 0.1), { type: 'cylinder', radius: 0.1, height: 0.1 }][
        at % 4
      ];
      return add(at / 6 - 4.4, 0.05, shape, { restitution: (at % 5) / 5, group: 2, mask: 1 });
    });
    run(0.1);
    for (const [at, body] of bodies.entries()) body.setVelocity(60 * Math.sin(at + rate), -20 * (at % 3), 0);
    run(1, (step) => restores && step % 7 === 0 && lab.reload());
    return bodies.map(where);
  };
  const places = await play(false);
  expect(places.filter(([x, y]) => Math.abs(x) > 5 || y < 0 || y > 2)).toEqual([]);
  expect(await play(true)).toEqual(places);
});

const GROUNDS = {
  mesh: (lab) => addRoom(lab, {}, 2),
  'height field': ({ add }) =>
    add(
      0,
      0,
      { type: 'heightField', heights: Array(41 * 17).fill(0), columns: 41, width: 10, depth: 4 },
      { type: 'fixed' },
    ),
};

/** Its axle is along Z. */
function addWheel({ add }, radius, speed, settings) {
  const shape = { type: 'cylinder', radius, height: 0.3, rotation: [Math.SQRT1_2, 0, 0, Math.SQRT1_2] };
  return add(-4.4, radius, shape, { velocity: [speed, 0], spin: -speed / radius, ...settings });
}

test.each(Object.keys(GROUNDS))('a cylinder rolls over a level %s without a hop, also if restored', async (name) => {
  const play = async (radius, restores) => {
    const lab = await createLabs(PhysicsWorld, 3)();
    GROUNDS[name](lab);
    const wheel = addWheel(lab, radius, 10);
    const { mass } = wheel;
    const events = [];
    wheel.onContactBegin.add(() => events.push('begin'));
    wheel.onContactEnd.add(() => events.push('end'));
    lab.run(0.8, (step) => {
      expect(wheel.node.y - radius).toBeLessThan(0.004);
      if (restores && step % 5 === 0) lab.reload();
    });
    expectNear([lab.velocityOf(wheel)[0] / 10, wheel.mass / mass], [1, 1], 0.005);
    expect(events).toEqual(['begin']);
    // Between steps it is a cylinder.
    const { x, y, z } = wheel.node;
    expectNear(lab.world.raycast([x, y, z + 1], [0, 0, -1]).distance, 0.85, 0.002);
    return [x, y, z];
  };
  await play(0.1);
  expect(await play(0.4, true)).toEqual(await play(0.4, false));
});

test('a cylinder rolls down a mesh at two thirds of the pull', async () => {
  const lab = await createLabs(PhysicsWorld, 3)();
  addRoom(lab);
  lab.world.gravity = [3, -9.81, 0];
  const wheel = addWheel(lab, 0.4, 0);
  lab.run(2);
  expectNear(lab.velocityOf(wheel)[0], 4, 0.04);
});

test.each(['box', 'mesh', 'sensor'])('a cylinder on a mesh rolls close by a %s without touching it', async (kind) => {
  const lab = await createLabs(PhysicsWorld, 3)();
  addRoom(lab);
  const points = [-2, 0, 0.3, 5, 0, 0.3, -2, 2, 0.3];
  const shape = kind === 'mesh' ? { type: 'mesh', points } : { ...lab.box(7, 2, 1), position: [1.5, 1, 0.8] };
  const wall = lab.add(0, 0, shape, { type: 'fixed', sensor: kind === 'sensor' });
  const wheel = addWheel(lab, 0.4, 4);
  lab.run(1, () => expect(wheel.touching).not.toContain(wall));
  expect(wheel.node.x).toBeGreaterThan(-1);
  expectNear(wheel.node.z, 0, 0.02);
});

const TABLES = {
  kinematic: ({ add }, top) => add(0, 0, top, { type: 'kinematic', angularVelocity: [0, 0.8, 0] }),
  'held in place': ({ add }, top) => add(0, 0, top, { mass: 1e4, lockPosition: true, angularVelocity: [0, 0.8, 0] }),
  'driven by a motor': ({ add, hinge }, top) =>
    hinge(add(0, 0, top, { mass: 500 }), null, { axis: [0, 1, 0], motor: { velocity: 0.8 } }),
};

test.each(Object.keys(TABLES))(
  'a stack stays where it is on a turntable that is %s, also if restored',
  async (name) => {
    const play = async (restores) => {
      const lab = await createLabs(PhysicsWorld, 3)();
      TABLES[name](lab, lab.box(6, 0.2, 6));
      const crates = [0.35, 0.85].map((y) => lab.add(1.5, y, lab.box(1, 0.5, 1)));
      const radii = () => crates.map(({ node }) => Math.hypot(node.x, node.z));
      lab.run(2);
      const before = radii();
      if (restores) lab.reload();
      lab.run(6);
      expectNear(radii(), before, 0.005);
      return radii();
    };
    expect(await play(true)).toEqual(await play(false));
  },
);

test("a page's own patch of Uint8Array's set is left as it was", async () => {
  const { set } = Uint8Array.prototype;
  function patched(...args) {
    set.apply(this, args);
  }
  Uint8Array.prototype.set = patched;
  onTestFinished(() => Reflect.deleteProperty(Uint8Array.prototype, 'set'));
  await createLabs(PhysicsWorld, 3)();
  expect(Uint8Array.prototype.set).toBe(patched);
});
