import { createBox, Mesh, SceneNode, UnlitMaterial } from '@tickwork/scene';
import { describe, expect, test } from 'vitest';
import { createStage, expectNear, GRAVITY, SPACES, STEP } from './support/stage.js';

const CASES = SPACES.flatMap(([name, options]) => ['box', 'capsule'].map((shape) => [shape, name, options]));

describe.each(CASES)('a %s in %s', (shape, _, options) => {
  /** A character of 0.8 by 1.6 m whose origin is at its feet. */
  async function createWalker(x = 0, y = 0, settings = {}) {
    const stage = await createStage(options);
    const { world, place, where, unit } = stage;
    const size = { shape, width: 0.8 * unit, height: 1.6 * unit, offset: 0.8 * unit };
    const walker = world.addCharacter(place(x, y), { ...size, ...settings });
    return { ...stage, walker, feet: () => where(walker), walk: (speed) => walker.walk(speed * unit) };
  }

  test('falls onto tiles, stands still, walks over them evenly and stops at a wall', async () => {
    const { walker, tiles, feet, walk, toMetres, up, run } = await createWalker(1.3, 2);
    const map = tiles(0, 2, [`${'.'.repeat(19)}#`, `${'.'.repeat(19)}#`, '#'.repeat(20)]);
    const normals = [];
    walker.onContactBegin.add((_other, { normal }) => normals.push(...normal));
    run(60);
    const rest = feet();
    run(60, () => expect(feet()).toEqual(rest));
    expectNear([...rest, ...normals], [1.3, 0, 0, up], 0.002);
    walk(4);
    run(1);
    run(200, () => {
      expectNear([toMetres(walker.getVelocity())[0], feet()[1]], [4, 0], 0.005);
      expect([walker.ground, walker.touching]).toEqual([map, [map]]);
    });
    run(120);
    expectNear(feet(), [18.6, 0], 0.005);
  });

  test('jumps v² / 2g high along a wall of tiles, and no higher than a ceiling', async () => {
    const { walker, tiles, wall, feet, walk, unit, run } = await createWalker(1.5);
    tiles(0, 5, ['..#', '..#', '..#', '..#', '..#', '###']);
    walk(3);
    const topOfJump = () => {
      run(10);
      expect(walker.jump(6 * unit)).toBe(true);
      const heights = [];
      run(90, () => heights.push(feet()[1]));
      return Math.max(...heights);
    };
    expectNear(topOfJump(), 18 / GRAVITY, 0.01);
    wall(0, 3, [4, 1]);
    expectNear(topOfJump(), 0.9, 0.01);
  });

  test('gets out of tiles that it was put a little way into', async () => {
    const { tiles, feet, run } = await createWalker(2.3, -0.25);
    tiles(0, 0, ['#####', '#####']);
    run(3);
    expectNear(feet(), [2.3, 0], 0.005);
  });

  test.each([
    [30, true],
    [45, true],
    [65, false],
  ])('climbs a slope of %d°: %s', async (degrees, climbs) => {
    const { walker, box, toWorld, feet, walk, run } = await createWalker();
    const points = [-9, 0, 2, 0, 22, 20 * Math.tan((degrees * Math.PI) / 180)];
    const collider = { type: 'chain', points: [0, 2, 4].flatMap((at) => toWorld(points[at], points[at + 1])) };
    box(0, 0, { type: 'fixed', collider });
    run(2);
    const stayDown = () => expect(walker.grounded).toBe(true);
    walk(4);
    run(120, stayDown);
    expectNear(feet()[0], climbs ? 8 : 1.7, 0.15);
    walk(-4);
    run(120, stayDown);
    expectNear(feet()[1], 0, 0.005);
  });

  test.each([
    [0.3, true],
    [0.45, false],
  ])('walks up a step of %d m: %s', async (height, climbs) => {
    const { floor, wall, feet, walk, run } = await createWalker();
    floor();
    wall(7, height / 2, [10, height]);
    walk(3);
    run(90);
    expectNear(feet()[1], climbs ? height : 0, 0.005);
  });

  test('rides a moving platform, and pushes a light crate', async () => {
    const { walker, box, floor, toWorld, where, feet, walk, run } = await createWalker(0, 5);
    const platform = box(0, 4.5, { type: 'kinematic' }, [4, 1]);
    run(2);
    run(120, (step) => platform.node.setPosition(...toWorld(step * STEP, 4.5 + Math.sin(step * STEP * Math.PI)), 0));
    expectNear(feet(), [2, 5], 0.01);
    floor();
    const crate = box(22, 0.5, { mass: 5, lockRotation: true });
    walker.teleport(...toWorld(20, 0));
    walk(2);
    run(180);
    expect(where(crate)[0]).toBeGreaterThan(25.5);
  });

  test('jumps up through one-way platforms, stands on them, and drops through one at a time', async () => {
    const { walker, floor, tiles, feet, walk, unit, run } = await createWalker(2, 0, { oneWayMask: 2 });
    floor();
    const shelves = tiles(0, 3, ['#########', '.........', '#########'], { group: 2 });
    let touches = 0;
    shelves.onContactBegin.add(() => touches++);
    run(2);
    expect(walker.dropThrough()).toBe(false);
    walker.jump(5 * unit);
    walk(1);
    run(120);
    expectNear([...feet(), touches], [4, 1, 1], 0.005);
    walker.jump(7 * unit);
    run(120);
    expectNear(feet(), [6, 3], 0.005);
    expect(walker.dropThrough()).toBe(true);
    run(120);
    expectNear([...feet(), touches], [8, 1, 3], 0.005);
  });

  test('seen from above, does not fall, and slides along walls on every side', async () => {
    const { walker, tiles, toWorld, feet, run } = await createWalker(3, -4, { topDown: true });
    tiles(0, 0, ['######', '#....#', '#....#', '#....#', '#....#', '######']);
    run(30);
    expectNear(feet(), [3, -4]);
    walker.setVelocity(...toWorld(1, -4));
    run(60);
    expectNear(feet(), [4, -5], 0.005);
    walker.setVelocity(...toWorld(-9, 2));
    run(120);
    expectNear(feet(), [1.4, -2.6], 0.005);
  });

  test('cuts no corner of a tile, however fast it passes on a slant', async () => {
    const { world, walker, tiles, toWorld, unit, run } = await createWalker(0, 0, { topDown: true });
    const map = tiles(0, 0, ['#']);
    const core = shape === 'box' ? { width: 0.76 * unit } : { radius: 0.38 * unit };
    const inner = { type: shape, height: 1.56 * unit, ...core };
    for (let turn = 1; turn <= 200; turn++) {
      const [x, y] = [Math.cos(turn), Math.sin(turn)];
      const aside = 1.4 * Math.sin(turn * 2.3);
      walker.teleport(...toWorld(0.5 - 2.5 * x - aside * y, -1.3 - 2.5 * y + aside * x));
      walker.setVelocity(...toWorld(45 * x, 45 * y));
      for (let step = 0; step < 6; step++) {
        run(1);
        const [feetX, feetY] = walker.node.getWorldPosition();
        expect(world.overlapShape(inner, [feetX, feetY + toWorld(0, 0.8)[1]])).not.toContain(map);
      }
    }
  });

  test.each([
    ['stands on its feet', -1, 0],
    ['stands on its head', 1, 1.6],
  ])('under a parent that is mirrored along Y, %s', async (_, scaleY, height) => {
    const { walker, scene, floor, feet, run } = await createWalker(0, 3);
    floor();
    scene.add(new SceneNode()).setScale(1, -1, 1).add(walker.node).setScale(1, scaleY, 1);
    run(120);
    expectNear(feet(), [0, height], 0.002);
  });
});

test('its box is fitted to what it draws, holds on to a ledge, and can be resized and mirrored', async () => {
  const { world, scene, wall, run } = await createStage();
  wall(-5, -0.5, [10, 1]);
  const node = scene.add(new Mesh(createBox({ width: 1, height: 2 }), new UnlitMaterial())).setPosition(0.4, 3, 0);
  const walker = world.addCharacter(node);
  run(90, (step) => node.setScale(step % 2 ? -1 : 1, 1, 1));
  expectNear(node.getPosition(), [0.4, 1, 0], 0.002);
  walker.resize({ width: 1, height: 1 });
  run(60);
  expectNear(node.y, 0.5, 0.002);
  expect(() => walker.resize({ radius: 1 })).toThrow(/character\.resize: an option is "radius"/);
});

test('a capsule that is fitted to something wider than it is high is a circle of that height', async () => {
  const { world, scene, floor, run } = await createStage();
  floor();
  const node = scene.add(new Mesh(createBox({ width: 3, height: 1 }), new UnlitMaterial())).setPosition(0, 2, 0);
  world.addCharacter(node, { shape: 'capsule' });
  run(60);
  expectNear([node.y, world.raycast([9, 0.5], [-1, 0]).point[0]], [0.5, 0.5], 0.005);
});

test.each(SPACES)('in %s it stands on what it draws, and follows a change of its oneWayMask', async (_, options) => {
  const { world, place, floor, unit, toWorld, where, run } = await createStage(options);
  floor({ group: 2 });
  const node = place(0, 1);
  node
    .add(new Mesh(createBox({ width: unit, height: 2 * unit }), new UnlitMaterial()))
    .setPosition(...toWorld(0, 1), 0);
  const walker = world.addCharacter(node);
  run(40);
  expectNear(where(walker), [0, 0], 0.005);
  expect(walker.dropThrough()).toBe(false);
  walker.oneWayMask = 2;
  expect([walker.oneWayMask, walker.dropThrough()]).toEqual([2, true]);
});
