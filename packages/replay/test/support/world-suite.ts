// What snapshots must get right about a world of either dimension.
import { Snapshot } from '@tickwork/replay';
import { SceneNode } from '@tickwork/scene';
import { byLength } from '@tickwork/testing/long';
import { expect, test } from 'vitest';
import { openWithReplay, rollBackAtRandom } from './random-worlds.js';

export const throughBytes = (snapshot) => Snapshot.fromBytes(snapshot.toBytes());
const near = (values, digits = 2) => values.map((value) => expect.closeTo(value, digits));

/** A sleeping stack, a thrown ball, a pendulum, a windmill, a driven platform with a load, and a walker. */
export async function buildFair(open) {
  const lab = await openWithReplay(open);
  const { world, scene, add, box, ball, place, vector, unit, is3D } = lab;
  lab.floor();
  const bodies = {
    base: add(-20, 0.5, box(1)),
    sleeper: add(-20, 1.5, box(1)),
    thrown: add(-10, 1, ball(0.5), { velocity: [1, 40], spin: 3 }),
    bob: add(1.5, 10, box(0.5)),
    sail: add(10, 10, box(3, 0.2, 0.2)),
    platform: add(20, 2, box(4, 0.4, 4), { type: 'kinematic', velocity: [1, 0] }),
    load: add(20, 2.7, box(1), { velocity: [1, 0] }),
    walker: world.addCharacter(scene.add(new SceneNode()).setPosition(...place(40, 1)), { height: 2 * unit }),
  };
  for (const [name, { node }] of Object.entries(bodies)) node.name = name;
  lab.hinge(bodies.bob, null, { anchor: vector(0, 10) });
  lab.hinge(bodies.sail, null, { anchor: vector(10, 10), motor: { velocity: 2.5 } });
  bodies.walker.walk(...(is3D ? [2, 0] : [2 * unit]));
  const events = [];
  for (const signal of [world.onContactBegin, world.onContactEnd]) signal.add((_, { node }) => events.push(node.name));
  const measure = () => Object.values(bodies).flatMap((body) => [...lab.where(body), ...lab.velocityOf(body)]);
  return { ...lab, bodies, events, measure };
}

/** Plays a fair on, and has `transfer` take its state to a second. Both must then go on alike, within rounding. */
export async function expectToCarryOver(first, second, transfer) {
  first.run(3);
  expect(first.bodies.sleeper.sleeping).toBe(true);
  first.bodies.thrown.applyForce(...first.vector(50, 0));
  transfer();
  expect(second.measure()).toEqual(near(first.measure(), 4));
  expect(second.world.raycast(first.vector(-20, 5), first.vector(0, -1)).body).toBe(second.bodies.sleeper);
  for (const fair of [first, second]) {
    fair.events.length = 0;
    fair.run(0.25);
  }
  expect(second.measure()).toEqual(near(first.measure(), 1));
  expect([second.events, second.bodies.walker.grounded]).toEqual([[], true]);
  expect(second.bodies.sleeper.sleeping).toBe(true);
  expect(second.bodies.load.touching.map(({ node }) => node.name)).toEqual(['platform']);
}

export function testWorldSnapshots(open) {
  test.each(Array.from({ length: byLength(2, 40) }, (_, seed) => seed + 1))(
    'a random world that is rolled back at random gives the unbroken run, seed %d',
    (seed) => rollBackAtRandom(open, seed),
  );

  test.each(['added', 'removed'])(
    'a joint that was %s just before a snapshot leaves the same solver',
    async (change) => {
      const { replay, world, add, box, hinge, run } = await openWithReplay(open, { gravity: 0 });
      const ends = [-2, 2].map((x) => add(x, 0, box(1)));
      const joint = change === 'removed' ? hinge(...ends) : null;
      run(0.125);
      if (joint) joint.dispose();
      else hinge(...ends);
      const snapshot = replay.snapshot();
      const goOn = () => run(0.125) && world.state.save().solver.join();
      const unbroken = goOn();
      for (const again of [snapshot, throughBytes(snapshot)]) {
        replay.restore(again);
        expect(goOn()).toBe(unbroken);
      }
    },
  );

  test('captures share all that has not changed', async () => {
    const { world, bodies, run } = await buildFair(open);
    run(0.25);
    const first = world.state.capture();
    run(0.25);
    bodies.bob.configure({ friction: 1 });
    const second = world.state.capture();
    expect(second.nodes).toBe(first.nodes);
    const [before, after] = [first.save(), second.save()];
    const changed = after.bodies.filter(({ state }, index) => state !== before.bodies[index].state);
    expect(changed.map(({ name }) => name)).toEqual(['bob', 'walker']);
    expect(after.bodies.every(({ state }, index) => state.geometry === before.bodies[index].state.geometry)).toBe(true);
    expect(after.joints[0].description).toBe(before.joints[0].description);
  });

  test('a capture can be saved after its world has moved on, or is gone', async () => {
    const { world, bodies, run } = await buildFair(open);
    run(0.25);
    const [capture, saved] = [world.state.capture(), world.state.save()];
    bodies.bob.dispose();
    run(0.25);
    world.dispose();
    expect(capture.save()).toEqual(saved);
  });

  test('a world is rebuilt from what another build saved', async () => {
    const [first, second] = [await buildFair(open), await buildFair(open)];
    await expectToCarryOver(first, second, () => {
      const { state } = second.world;
      second.replay.restore(throughBytes(first.replay.snapshot()));
      const saved = { ...state.save(), solver: Uint8Array.of(1, 2, 3) };
      state.load(state.migrate(saved, state.version.replace(/ .*/, ' 0.1.0')));
    });
  });

  test('a body that was replaced just before a save is replaced in a second game too', async () => {
    const [first, second] = [await buildFair(open), await buildFair(open)];
    for (const fair of [first, second]) fair.run(0.125);
    first.bodies.thrown.dispose();
    first.world.addBody(first.bodies.thrown.node, { collider: first.box(2) });
    second.replay.restore(throughBytes(first.replay.snapshot()));
    for (const fair of [first, second]) fair.run(0.125);
    expect([second.bodies.thrown.disposed, second.replay.checksum()]).toEqual([true, first.replay.checksum()]);
  });

  test('a piece that broke off a body is part of it again, in its place', async () => {
    const { replay, world, scene, add, box, place, run } = await openWithReplay(open);
    const cart = add(5, 5, box(1)).node;
    const wheel = cart.add(new SceneNode()).setPosition(...place(1, 0));
    const start = replay.snapshot();
    run(0.25);
    world.addBody(scene.attach(wheel), { collider: box(0.2) });
    run(0.25);
    replay.restore(start);
    expect([wheel.parent === cart, wheel.getPosition(), world.getBody(wheel)]).toEqual([true, place(1, 0), null]);
  });

  test('a node that got its body later loses it, and is where it was', async () => {
    const { replay, world, scene, box, place, run } = await openWithReplay(open);
    const [scenery, tracked] = [1, 5].map((x) => scene.add(new SceneNode()).setPosition(...place(x, 2)));
    const waiting = scene.keep(new SceneNode());
    replay.addObject('game', { tracked, waiting });
    const start = replay.snapshot();
    for (let round = 0; round < 2; round++) {
      tracked.setPosition(...place(9, 9));
      for (const node of [scenery, tracked, scene.add(waiting)]) world.addBody(node, { collider: box(1) });
      run(0.25);
      replay.restore(start);
      expect([scenery.getPosition(), tracked.getPosition()]).toEqual([place(1, 2), place(5, 2)]);
      expect([scenery.inScene, waiting.inScene, world.bodyCount]).toEqual([true, false, 0]);
    }
  });

  test('a body that a newer game sets up keeps its motion and its joints, and is simulated', async () => {
    const build = async (isNewer) => {
      const lab = await openWithReplay(open, { gravity: 0 });
      const [guard, lamp] = isNewer ? [lab.add(0, 9, lab.box(1), { velocity: [2, 0] }), lab.add(0, 3, lab.box(1))] : [];
      const hero = lab.add(0, 0, lab.box(1));
      for (const [name, body] of Object.entries({ hero, guard, lamp })) if (body) body.node.name = name;
      const rope = lamp && lab.world.addJoint(lamp, hero, { type: 'rope' });
      lab.replay.markStart();
      return { ...lab, hero, guard, lamp, rope };
    };
    const [older, newer] = [await build(false), await build(true)];
    older.hero.setVelocity(...older.vector(0, -2));
    older.run(1 / 64);
    newer.replay.restore(throughBytes(older.replay.snapshot()));
    newer.run(1);
    expect(newer.where(newer.guard)).toEqual(near([2, 9]));
    expect([newer.rope.disposed, newer.velocityOf(newer.lamp)]).toEqual([false, near([0, -1])]);
  });
}
