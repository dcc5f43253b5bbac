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
