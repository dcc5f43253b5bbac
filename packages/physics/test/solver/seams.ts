import { expect, test } from 'vitest';
import { expectNear } from '../support/stage.js';

/** Ways to make a floor from x = -2 to 30, with its top at y = 0. */
const columns = Array.from({ length: 32 }, (_, index) => index - 1.5);
const asOneBody =
  (type) =>
  ({ add, box, vector }, settings) => {
    const shapes = columns.map((x) => ({ ...box(1, 1, 4), position: vector(x, -0.5) }));
    add(0, 0, { type: 'compound', shapes }, { type, ...settings });
  };
/** A level map from `left` on, of cells that are `cell` wide. */
function addMap({ add, is3D, unit }, settings, left, width, cell) {
  const columns = width / cell;
  const map = is3D
    ? { type: 'heightField', heights: Array(5 * (columns + 1)).fill(0), columns: columns + 1, width, depth: 4 }
    : { type: 'tiles', cells: Array(2 * columns).fill(1), columns, tileWidth: cell * unit, tileHeight: cell * unit };
  add(left + (is3D ? width / 2 : 0), 0, map, { type: 'fixed', ...settings });
}
const FLOORS = {
  'one map': (lab, settings) => addMap(lab, settings, -2, 32, 1),
  'one map of small cells': (lab, settings) => addMap(lab, settings, -2, 32, 0.25),
  'triangles or lines': ({ add, is3D, vector }, settings) => {
    const ends = [...columns, 30.5].map((x) => x - 0.5);
    const shape = is3D
      ? {
          type: 'mesh',
          points: ends.flatMap((x) => [x, 0, -2, x, 0, 2]),
          indices: columns.flatMap((_, at) => [0, 1, 2, 1, 3, 2].map((corner) => 2 * at + corner)),
        }
      : { type: 'chain', points: ends.flatMap((x) => vector(x, 0)) };
    add(0, 0, shape, { type: 'fixed', ...settings });
  },
  'one body of boxes': asOneBody('fixed'),
  'a kinematic body of boxes': asOneBody('kinematic'),
  'boxes of several depths': ({ add, box }, settings) =>
    columns.map((x, index) =>
      add(x, -0.1 - (index % 3), box(1, 0.2 + 2 * (index % 3), 4), { type: 'fixed', ...settings }),
    ),
  'boxes and maps in turn': (lab, settings) => {
    for (let x = -2; x < 30; x += 5) {
      for (const left of [x, x + 2]) addMap(lab, settings, left, 2, 0.5);
      lab.add(x + 4.5, -0.5, lab.box(1, 1, 4), { type: 'fixed', ...settings });
    }
  },
  'hulls in two rows': ({ add, hull, is3D }, settings) => {
    for (const x of columns) {
      for (const z of is3D ? [-1, 1] : [0]) add(x, -0.5, hull(1, 1, 2), { type: 'fixed', ...settings }).node.z = z;
    }
  },
};

const MOVERS = {
  'a rolling ball': ({ add, ball }) => add(0, 0.4, ball(0.4), { velocity: [8, 0], spin: -20 }),
  'a fast marble': ({ add, ball }) => add(0, 0.05, ball(0.05), { velocity: [12, 0], spin: -240 }),
  'a bouncing ball': ({ add, ball }) => add(0, 0.7, ball(0.4), { velocity: [9, 0], restitution: 0.9 }),
  'a sliding crate': ({ add, box }) => add(0.5, 0.5, box(1), { velocity: [5, 0], friction: 0 }),
  'a fast puck': ({ add, hull }) => add(0, 0.05, hull(0.3, 0.1), { velocity: [14, 0], friction: 0 }),
  'a slow crate': ({ add, box }) => add(0.2, 0.3, box(0.6), { velocity: [1, 0], friction: 0, lockRotation: true }),
  'an upright capsule': ({ add, capsule }) =>
    add(0, 0.9, capsule(0.3, 1.8), { velocity: [6, 0], friction: 0, lockRotation: true }),
  'a lying capsule': ({ add, capsule }) =>
    add(0, 0.2, capsule(0.2, 1.2), { velocity: [6, 0], friction: 0, angle: Math.PI / 2 }),
};

export function testSeams(open, isThorough) {
  const sample = ['a rolling ball', 'a fast marble', 'a sliding crate', 'a fast puck'];
  test.each(isThorough ? Object.keys(MOVERS) : sample)('%s moves over level boxes as over one', async (name) => {
    const settings = { friction: /ball|marble/.test(name) ? 0.5 : 0 };
    const trace = async (build) => {
      const lab = await open();
      build(lab, settings);
      const body = MOVERS[name](lab);
      const heights = [];
      lab.run(2, () => heights.push(lab.where(body)[1]));
      return { x: lab.where(body)[0], heights };
    };
    const whole = await trace(({ add, box }) => add(14, -0.5, box(32, 1, 4), { type: 'fixed', ...settings }));
    for (const [floor, build] of Object.entries(FLOORS)) {
      const { x, heights } = await trace(build);
      const rises = heights.map((height, step) => height - whole.heights[step]);
      expect.soft(Math.max(...rises), floor).toBeLessThan(0.004);
      // A capsule along a field's line rocks at the field's end.
      const dips = /lying/.test(name) && /maps/.test(floor);
      expect.soft(-Math.min(...rises), floor).toBeLessThan(dips ? 0.01 : 0.005);
      expect.soft(Math.abs(x / whole.x - 1), floor).toBeLessThan(0.01);
    }
  });

  test.each([0, 30])('a crate with its corners on the points of a map slides off after %d steps', async (wait) => {
    const lab = await open();
    FLOORS['one map'](lab, { friction: 0 });
    const crate = lab.add(0, 1, lab.box(2), { friction: 0 });
    lab.run(wait / 60);
    crate.setVelocity(...lab.vector(5, 0));
    lab.run(0.5);
    expectNear(lab.where(crate), [2.5, 1], 0.005);
  });

  test('a crate falls asleep on a seam, and can be pushed off it', async () => {
    const lab = await open();
    FLOORS['one body of boxes'](lab);
    const crate = lab.add(0.5, 0.5, lab.box(1), { mass: 1 });
    lab.run(2);
    expect(crate.sleeping).toBe(true);
    crate.applyImpulse(...lab.vector(3, 0));
    lab.run(2);
    expectNear(lab.where(crate), [0.5 + 9 / 9.81, 0.5], 0.05);
  });

  test('a ball slides down a wall of boxes that it is pressed to', async () => {
    const { add, ball, box, vector, run, velocityOf } = await open();
    for (let y = 0; y > -8; y--) add(0.5, y, box(1), { type: 'fixed', friction: 0 });
    const body = add(-0.3, 0, ball(0.3), { friction: 0, mass: 1 });
    run(1, () => body.applyForce(...vector(20, 0)));
    expectNear(velocityOf(body), [0, -9.81], 0.02);
  });

  test('steps still stop a crate, and gaps still swallow a ball', async () => {
    const { add, ball, box, run, where } = await open();
    for (const [x, y] of [0, 0, 0.03, -9, 0].entries()) add(x, y - 0.5, box(1), { type: 'fixed', friction: 0 });
    const crate = add(0, 0.25, box(0.5), { velocity: [2, 0], friction: 0, lockRotation: true });
    const body = add(4, 0.2, ball(0.2), { velocity: [-1, 0], friction: 0 });
    run(1.5);
    expectNear(where(crate), [1.25, 0.25], 0.02);
    expect(where(body)[1]).toBeLessThan(-1);
  });

  test('seams, sweeps and wide hinges go on bit for bit after a restore at any step', async () => {
    const play = async (restores) => {
      const lab = await open();
      FLOORS['boxes of several depths'](lab);
      const bodies = Object.values(MOVERS).map((create, index) => {
        const body = create(lab);
        body.node.x += index * 2 * lab.unit;
        return body.configure({ continuous: index % 2 === 1 });
      });
      bodies.push(lab.add(25, 0.3, lab.box(0.5), { velocity: [-80, 0] }), lab.add(0, 5, lab.box(1)));
      const hinge = lab.hinge(bodies.at(-1), null, { anchor: lab.vector(0, 5), limits: [-3.1, 3.1] });
      lab.run(1.5, (step) => {
        if (step % 30 === 1) hinge.setMotor({ position: step % 60 === 1 ? 3 : -3 });
        if (step === 40) bodies[3].node.setScale(0.2);
        if (restores && (isThorough || step % 5 === 0)) lab.reload();
      });
      return bodies.map(({ node }) => [...node.getPosition(), ...node.getRotation()]);
    };
    expect(await play(true)).toEqual(await play(false));
  });
}
