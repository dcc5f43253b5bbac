import { readFileSync } from 'node:fs';
import { Application } from '@tickwork/app';
import { flushPendingDisposals } from '@tickwork/lifetime';
import { PHYSICS_2D, PhysicsDebugMesh2D, PhysicsWorld2D } from '@tickwork/physics-2d';
import { SceneNode } from '@tickwork/scene';
import { describe, expect, onTestFinished, test } from 'vitest';
import { angleOf, createStage, expectNear, GRAVITY, SPACES, STEP, withCode } from './support/stage.js';

describe.each(SPACES)('in %s', (_, options) => {
  test('a free fall of 2 s covers g t² / 2 within 0.3%', async () => {
    const { ball, where, run } = await createStage(options);
    const body = ball(0, 0);
    run(120);
    expectNear(where(body), [0, -2 * GRAVITY], 2 * GRAVITY * 0.003);
  });

  test('mass is area in square metres times density, or is given', async () => {
    const { box, ball } = await createStage(options);
    const masses = [box(0, 0, { density: 3 }, [2, 4]), ball(9, 0), box(20, 0, { mass: 7 })].map(({ mass }) => mass);
    expectNear(masses, [24, Math.PI / 4, 7]);
  });

  test('a stack comes to rest and sleeps, and falls when its floor leaves the scene', async () => {
    const { world, floor, box, where, run } = await createStage(options);
    const ground = floor();
    const stack = [0, 1, 2, 3, 4].map((level) => box(0, level + 0.5));
    run(240);
    expectNear(where(stack[4]), [0, 4.5], 0.02);
    expect([world.activeBodies, world.contacts]).toEqual([0, 5]);
    ground.node.removeFromParent();
    run(60);
    expect(where(stack[0])[1]).toBeLessThan(-3);
    flushPendingDisposals();
    expect(() => ground.setVelocity(1, 0)).toThrow(withCode('DISPOSED'));
  });

  test('a contact has a point and a normal of two numbers, and an impulse', async () => {
    const { floor, ball, unit, up, toWorld, toMetres, run } = await createStage(options);
    const ground = floor();
    const body = ball(3, 1, { mass: 2, gravity: false, restitution: 1, velocity: toWorld(0, -4) });
    const heard = [];
    body.onContactBegin.add((other, { point, normal, impulse }) => {
      expect([other, point.length]).toEqual([ground, 2]);
      expectNear([...toMetres(point), ...normal], [3, 0, 0, up], 0.07);
      expect(impulse / unit).toBeGreaterThan(7.9);
      heard.push('begin');
    });
    body.onContactEnd.add(() => heard.push('end'));
    run(30);
    expect(heard).toEqual(['begin', 'end']);
    expectNear(toMetres(body.getVelocity()), [0, 4], 0.1);
  });

  test.each(['fixed', 'dynamic'])('300 m/s into a thin %s wall is one hit', async (type) => {
    const { box, unit, toWorld, where, run } = await createStage({ ...options, gravity: [0, 0] });
    const wall = box(11.7, 0, { type, mass: 1e5 }, [0.05, 10]);
    const collider = { type: 'circle', radius: 0.05 * unit };
    const shot = box(0, 0, { collider, mass: 1, continuous: true, velocity: toWorld(300, 0) });
    let hits = 0;
    shot.onContactBegin.add(() => hits++);
    run(30);
    expect([hits, where(shot)[0] < where(wall)[0]]).toEqual([1, true]);
  });

  test('a sensor reports a body, and does not stop it', async () => {
    const { wall, ball, where, run } = await createStage(options);
    const gate = wall(0, -2, [2, 1], { sensor: true });
    const heard = [];
    gate.onTriggerEnter.add(() => heard.push('enter'));
    gate.onTriggerExit.add(() => heard.push('exit'));
    const body = ball(0, 0);
    run(120);
    expect([heard, where(body)[1] < -19]).toEqual([['enter', 'exit'], true]);
  });
});

test('forces last a step, impulses act at once, and either turns a body from off its centre', async () => {
  const { box, run } = await createStage({ gravity: [0, 0] });
  const [pushed, struck, twisted] = [0, 5, 10].map((x) => box(x, 0, { mass: 6 }));
  pushed.applyForce(0, 360).applyTorque(60);
  struck.applyImpulse(0, 6, [5.5, 0]);
  twisted.applyAngularImpulse(-1);
  run(30);
  expectNear([...pushed.getVelocity(), pushed.getAngularVelocity()], [0, 1, 1]);
  expectNear([...struck.getVelocity(), struck.getAngularVelocity()], [0, 1, 3]);
  expectNear(angleOf(twisted), -0.5, 1e-3);
});

test('locks hold against gravity, blows and velocities', async () => {
  const { box, where, run } = await createStage();
  const body = box(0, 0, { lockPosition: 'y', lockRotation: true, velocity: [1, 5], angularVelocity: 3 });
  body.applyImpulse(1, 1, [0.5, 0.5]);
  run(60);
  expectNear([...where(body), angleOf(body)], [2, 0, 0]);
});

test("a node's Z is its own: the world keeps it, and a change of it wakes nothing", async () => {
  const { world, scene, floor, run } = await createStage();
  floor();
  const layer = scene.add(new SceneNode()).setPosition(0, 0, -7).setScale(2, 2, 1);
  const node = layer.add(new SceneNode()).setPosition(1, 2, 3);
  const body = world.addBody(node, { collider: { type: 'circle', radius: 0.5 } });
  run(300);
  expectNear(node.getPosition(), [1, 0.5, 3], 0.005);
  node.z = 9;
  expect(body.sleeping).toBe(true);
  body.teleport(4, 6, 1);
  expectNear([...node.getPosition(), angleOf(body)], [2, 3, 9, 1]);
});

test('a kinematic body sweeps to its node and carries what is on it, or moves by its velocity', async () => {
  const { box, where, run } = await createStage();
  const platform = box(0, -0.5, { type: 'kinematic', friction: 1 }, [6, 1]);
  const load = box(0, 0.5, { friction: 1 });
  run(120, (step) => platform.node.setPosition(step * STEP, -0.5, 0));
  expectNear(where(load), [2, 0.5], 0.07);
  platform.setVelocity(0, 1).setAngularVelocity(0.05);
  run(60);
  expectNear([...where(platform), angleOf(platform)], [2, 0.5, 0.05], 1e-3);
});

test.each([
  [{ lockPosition: 'xz' }, /lockPosition is "xz"/],
  [{ lockRotation: 'z' }, /lockRotation is "z"/],
  [{ velocity: [1] }, /velocity is \[1\]\. Pass an array of 2/],
  [{ angularVelocity: [0, 0, 1] }, /angularVelocity is \[0, 0, 1\]/],
  [{ collider: { type: 'sphere', radius: 1 } }, /one of: .*circle/],
  [{ collider: { type: 'chain', points: [0, 0, 1, 1] } }, /cannot be dynamic with a chain/],
  [{ collider: { type: 'tiles', cells: [1, 0, 1], columns: 2, tileWidth: 1, tileHeight: 1 } }, /multiple of 2/],
  [
    { type: 'fixed', collider: { type: 'tiles', cells: [[0], [1]], columns: 1, tileWidth: 1, tileHeight: 1 } },
    /cells.flat\(\)/,
  ],
  [{ collider: 'auto' }, /type: 'circle'/],
])('%j is refused by name, and nothing is kept', async (settings, message) => {
  const { world, box } = await createStage();
  expect(() => box(0, 0, settings)).toThrow(/^PhysicsWorld2D\.addBody: /);
  expect(() => box(0, 0, settings)).toThrow(message);
  expect(world.bodyCount).toBe(0);
});

test("as an application's physics it is stepped, measured, given to plugins and outlined", async () => {
  const provided = [];
  const plugin = { name: 'probe', install: (context) => void provided.push(context.require(PHYSICS_2D)) };
  const app = new Application({
    physics: ({ poses }) => new PhysicsWorld2D({ poses }),
    plugins: [plugin],
    stats: true,
  });
  onTestFinished(() => app.disposeAll());
  await app.initialize();
  const node = app.scene.add(new SceneNode());
  app.physics.addBody(node, { collider: { type: 'box', width: 4, height: 2 } });
  const outlines = app.scene.add(new PhysicsDebugMesh2D(app.physics));
  app.start();
  app.step(STEP);
  expect([...provided, app.stats.activeBodies, app.poses.has(node), node.y < 0]).toEqual([app.physics, 1, true, true]);
  expect(outlines.primitive.drawCount).toBeGreaterThanOrEqual(8);
  const { positions } = app.physics.getDebugLines();
  const most = (axis) => Math.max(...positions.filter((_, at) => at % 3 === axis));
  expectNear([0, 1, 2].map(most), [2, 1, 0], 0.01);
});

test('it names the solver that it depends on, and neither it nor what it shares depends on a 3D one', () => {
  const read = (name) => JSON.parse(readFileSync(new URL(`../../${name}/package.json`, import.meta.url), 'utf8'));
  const dependencies = { ...read('physics-2d').dependencies, ...read('physics-core').dependencies };
  const solver = '@dimforge/rapier2d-deterministic-compat';
  expect(Object.keys(dependencies).filter((name) => /rapier|physics$/.test(name))).toEqual([solver]);
  expect(new PhysicsWorld2D().state.version).toBe(`rapier2d-deterministic ${dependencies[solver]}`);
});
