import { expect, test } from 'vitest';

const TARGETS = {
  'a still box': {},
  'a continuous box': { continuous: true },
  'an oncoming box': { velocity: [-100, 0] },
  'an oncoming continuous box': { velocity: [-250, 0], continuous: true },
  'a fleeing box': { velocity: [40, 0] },
  'an oncoming kinematic box': { type: 'kinematic', velocity: [-60, 0] },
};

export function testContinuous(open) {
  test.each(Object.keys(TARGETS))('every continuous shot hits %s', async (name) => {
    const { add, ball, box, capsule, run, where } = await open({ gravity: 0 });
    const shots = Array.from({ length: 12 }, (_, lane) => {
      const shape = [ball(0.05), box(0.1), capsule(0.04, 0.2)][lane % 3];
      const bullet = add(-5 - lane * 0.37, lane * 5, shape, { continuous: true, velocity: [100, 0] });
      const shot = { bullet, target: add(5, lane * 5, box(0.2, 1, 1), TARGETS[name]), hits: 0 };
      bullet.onContactBegin.add(() => shot.hits++);
      return shot;
    });
    run(0.35);
    expect(shots.filter(({ hits, bullet, target }) => !hits || where(bullet)[0] > where(target)[0]).length).toBe(0);
  });

  test('a shot hits what crosses its path, and only that', async () => {
    const { add, ball, run, velocityOf } = await open({ gravity: 0 });
    const [hit, missed] = [0, 1].map((lane) => {
      const bullet = add(-10.8, 0, ball(0.1), {
        continuous: true,
        velocity: [100, 0],
        group: 1 << lane,
        mask: 1 << lane,
      });
      add(0, -10.8 - 0.6 * lane, ball(0.2), { velocity: [0, 100], group: 1 << lane, mask: 1 << lane });
      return bullet;
    });
    run(0.3);
    expect(velocityOf(hit)[1]).toBeGreaterThan(20);
    expect(velocityOf(missed)).toEqual([100, expect.closeTo(0)]);
  });

  test('a fast bat strikes a sleeping continuous ball, and queries find the ball at once', async () => {
    const { world, add, ball, box, run, turn, velocityOf } = await open({ gravity: 0 });
    const body = add(0, 0.8, ball(0.03), { continuous: true });
    const bat = add(0, 0, box(2, 0.04, 0.2), { type: 'kinematic' });
    run(2);
    expect(body.sleeping).toBe(true);
    run(0.1, (step) => {
      expect(world.overlapPoint(body.node.getWorldPosition())).toContain(body);
      turn(bat.node, step * 0.45);
    });
    expect(Math.hypot(...velocityOf(body))).toBeGreaterThan(15);
  });

  test('a continuous kinematic body strikes a sleeping one', async () => {
    const { add, ball, box, vector, run, velocityOf } = await open({ gravity: 0 });
    const target = add(4.1, 0, ball(0.1));
    const ram = add(0, 0, box(0.2), { type: 'kinematic', continuous: true });
    run(2);
    ram.setVelocity(...vector(100, 0));
    run(0.1);
    expect(velocityOf(target)[0]).toBeGreaterThan(90);
  });

  test.each(['dynamic', 'kinematic'])('a continuous %s sensor notices each body that it passes, once', async (type) => {
    const { add, ball, box, run, where } = await open({ gravity: 0 });
    const events = [];
    const bullet = add(0, 0, ball(0.05), { type, sensor: true, continuous: true, velocity: [90, 0] });
    const targets = [{ type: 'fixed' }, {}, { continuous: true }, { velocity: [-50, 0] }].map((settings, index) =>
      add(2.2 + index * index * 3, 0, box(0.1), settings),
    );
    bullet.onTriggerEnter.add((other) => events.push(targets.indexOf(other)));
    run(0.25);
    expect([events, where(bullet)[0]]).toEqual([[0, 1, 2, 3], expect.closeTo(22.5)]);
  });

  test('masks and walls hold for continuous bodies', async () => {
    const { add, ball, box, run, where } = await open({ gravity: 0 });
    const ghost = add(-5, 9, ball(0.1), { continuous: true, velocity: [100, 0], mask: 2 });
    add(5, 9, box(0.5), { velocity: [-100, 0] });
    const stopped = add(-1, 0, ball(0.1), { continuous: true, velocity: [200, 0] });
    add(0, 0, box(0.1, 2, 2), { type: 'fixed' });
    const sheltered = add(1, 0, box(0.5), { continuous: true });
    run(0.2);
    expect([where(ghost)[0], where(sheltered)[0]]).toEqual([expect.closeTo(15), 1]);
    expect(where(stopped)[0]).toBeLessThan(0);
  });
}
