import { Ball, Voxels } from '@dimforge/rapier2d-deterministic-compat';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { createStage, expectNear, SPACES, withCode } from './support/stage.js';

const FLOOR = ['#'.repeat(60), '#'.repeat(60)];

describe.each(SPACES)('tiles in %s', (_, options) => {
  test.each(['before', 'after'])('made %s the balls, let them bounce at a slant, also rescaled', async (when) => {
    const { ball, tiles, toWorld, where, run } = await createStage(options);
    if (when === 'before') tiles(0, 0, FLOOR);
    const balls = [0.3, 0.6, 1].flatMap((restitution) =>
      [0, 1, 2, 3].map((shot) => ball(2 + shot / 4, 3, { restitution, group: 2, mask: 1, velocity: toWorld(9, -12) })),
    );
    run(1);
    if (when === 'after') tiles(0, 0, FLOOR);
    run(1);
    for (const { node } of balls) node.setScale(0.5);
    run(150);
    for (const body of balls) expect(where(body)[1]).toBeGreaterThan(0.2);
  });

  test('let a ball roll as it does on one box', async () => {
    const { ball, tiles, wall, toWorld, toMetres, up, where, run } = await createStage(options);
    tiles(0, 0, FLOOR, { group: 2 });
    wall(30, -1, [60, 2], { group: 4 });
    const motion = { velocity: toWorld(5, 0), angularVelocity: -10 * up };
    const [roller, twin] = [2, 4].map((mask) => ball(1, 0.5, { ...motion, mask }));
    run(300, () => expectNear(where(roller), where(twin), 0.001));
    expectNear(toMetres(roller.getVelocity())[0], 5, 0.05);
  });

  test.each(['setTile', 'setCollider'])('changed by %s, end only the contacts that really end', async (way) => {
    const { world, ball, box, place, tiles, toWorld, unit, where, run } = await createStage(options);
    const map = tiles(0, 0, ['#########']);
    const cells = new Uint8Array(9).fill(7);
    const dig = (column) => {
      cells[column] = 0;
      if (way === 'setTile') map.setTile(column, 0, false);
      else map.setCollider({ type: 'tiles', cells, columns: 9, tileWidth: unit, tileHeight: unit });
    };
    const [crate, marble] = [box(0.5, 0.5), ball(2.5, 0.5)];
    marble.node.setScale(0.8);
    world.addCharacter(place(4.5, 0.5), { height: unit });
    run(200);
    expect([crate.sleeping, marble.sleeping, map.touching.length]).toEqual([true, true, 3]);
    const events = [];
    map.onContactBegin.add(() => events.push('begin'));
    map.onContactEnd.add((other) => events.push(other === marble ? 'marble' : 'end'));
    const built = vi.spyOn(Voxels.prototype, 'intoRaw');
    onTestFinished(() => built.mockRestore());

    dig(8);
    expect([7.5, 8.5].map((x) => world.overlapPoint(toWorld(x, -0.5)).length)).toEqual([1, 0]);
    run(5);
    expect(events).toEqual([]);
    dig(2);
    run(60);
    expect([events, where(marble)[1] < -2, built.mock.calls.length]).toEqual([['marble'], true, 0]);
  });

  test.each([false, true])('wake only the bodies near a changed cell, also if restored: %s', async (restores) => {
    const { world, ball, box, wall, tiles, where, run } = await createStage(options);
    const map = tiles(0, 1, ['.'.repeat(60), ...FLOOR]);
    const bodies = Array.from({ length: 10 }, (_, at) => (at % 2 ? ball : box)(6 * at + 0.5, 0.5));
    const restless = box(57.5, 0.5, { canSleep: false }, [0.8, 1]);
    const events = [];
    wall(15.5, 0.5, [0.5, 0.5], { type: 'kinematic', sensor: true }).onTriggerEnter.add((other) =>
      events.push(other === map),
    );
    run(200);
    map.onContactEnd.add(() => events.push('end'));
    const edit = (column, row, isSolid) => {
      map.setTile(column, row, isSolid);
      if (restores) world.state.load(world.state.save());
      run(2);
      return bodies.flatMap((body, at) => (body.sleeping ? [] : [at]));
    };
    expect([edit(3, 1, false), edit(3, 1, true), edit(15, 0, true)]).toEqual([[], [], []]);
    expect(events).toEqual([true]);
    expect([edit(24, 1, false), edit(30, 1, false), edit(57, 1, false)]).toEqual([[4], [4, 5], [4, 5]]);
    run(60);
    expectNear([where(bodies[5])[1], where(restless)[1], where(bodies[6])[1]], [-0.5, -0.5, 0.5], 0.02);
  });

  test.each([false, true])('wake nothing with a cell far from the others, which stops a body: %s', async (restores) => {
    const { world, box, tiles, where, run } = await createStage(options);
    const empty = Array(40).fill('.'.repeat(200));
    const map = tiles(0, 40, [...empty, '.'.repeat(50).concat('#').padEnd(200, '.'), ...empty]);
    const sleeper = box(50.5, 0.5);
    run(200);
    if (restores) world.state.load(world.state.save());
    for (const isSolid of [true, false]) {
      for (const [column, row] of [
        [0, 0],
        [199, 0],
        [0, 80],
        [199, 80],
      ])
        map.setTile(column, row, isSolid);
      run(2);
      expect(sleeper.sleeping).toBe(true);
    }
    const crate = box(150.5, 1);
    run(2);
    map.setTile(150, 40, true);
    run(2);
    expect(sleeper.sleeping).toBe(true);
    run(60);
    expectNear(where(crate), [150.5, 0.5], 0.02);
  });

  test('may be empty, and are filled where a mirror, a snapshot or a return to the scene has them', async () => {
    const { world, scene, tiles, toWorld, run } = await createStage(options);
    const map = tiles(0, 0, ['.'.repeat(40), '.'.repeat(40)]);
    const isSolid = (column) => world.raycast(toWorld(-column - 0.5, -5), toWorld(0, 1)) !== null;
    map.node.setScale(-1, 1, 1);
    run(1);
    map.setTile(39, 1, true);
    expect([isSolid(38), isSolid(39)]).toEqual([false, true]);
    world.state.load(world.state.save());
    run(1);
    scene.keep(map.node).removeFromParent();
    map.setTile(3, 0, 1).setTile(39, 1, 0);
    scene.add(map.node);
    expect([isSolid(3), isSolid(39)]).toEqual([true, false]);
  });
});

test('setTile refuses a cell outside the map, and a body without tiles', async () => {
  const { tiles, box } = await createStage();
  const map = tiles(0, 0, ['##']);
  expect(() => map.setTile(2, 0, true)).toThrow(/column/);
  expect(() => map.setTile(0, 1, true)).toThrow(/row/);
  expect(() => map.setTile(0, 0)).toThrow(/solid/);
  expect(() => box(0, 5).setTile(0, 0, true)).toThrow(withCode('INVALID_COLLIDER'));
});

test('tiles that spin keep their mass and their axle when one is dug', async () => {
  const { tiles, where, run } = await createStage();
  const [dug, whole] = [0, 1].map(() => tiles(0, 0, ['####', '##..'], { type: 'kinematic', angularVelocity: 1 }));
  run(5);
  dug.setTile(3, 0, false);
  run(60);
  expectNear([dug.mass, ...where(dug)], [6, ...where(whole)]);
});

test("a ball is not wrapped for tiles unless Rapier's memory has its radius where it is expected", async () => {
  const { tiles, ball, run } = await createStage();
  tiles(0, 0, ['##']);
  ball(0, 5);
  const { intoRaw } = Ball.prototype;
  const made = vi.spyOn(Ball.prototype, 'intoRaw').mockImplementation(() => intoRaw.call(new Ball(7)));
  onTestFinished(() => made.mockRestore());
  expect(() => run(1)).toThrow(withCode('SOLVER_UNAVAILABLE'));
});
