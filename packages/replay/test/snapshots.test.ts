import { Checksum, Snapshot } from '@tickwork/replay';
import { SceneNode } from '@tickwork/scene';
import { describe, expect, test } from 'vitest';
import { CUBE, captureLog, STEP, startGame, withCode } from './support/game.js';

const PHYSICS = { solver: 'deterministic' };
const viaBytes = (snapshot) => Snapshot.fromBytes(snapshot.toBytes());

describe('registered state', () => {
  const createValues = () => ({
    numbers: [0, -0, Number.NaN, Number.NEGATIVE_INFINITY, 5e-324, 0.1 + 0.2],
    others: [undefined, null, true, 'ü\ud800', 10n ** 30n, ['array'], JSON.parse('{"__proto__":1}')],
    typed: [Float32Array.of(1.5), Uint8Array.of(1, 2, 3).subarray(1), new BigInt64Array(1)],
    map: new Map([[{ key: 1 }, new Set(['item'])]]),
  });

  test('comes back exactly, with the random generator and the step, as often as asked and through bytes', async () => {
    const { app, replay, run } = await startGame();
    const [game, list, set] = [createValues(), [1, 2], new Set([3])];
    for (const [name, target] of Object.entries({ game, list, set })) replay.addObject(name, target);
    run(5);
    const snapshot = replay.snapshot();
    const next = replay.random.next();
    for (const source of [snapshot, snapshot, viaBytes(snapshot)]) {
      Object.assign(game, { extra: 1, others: null }).typed[0][0] = 9;
      list.push(3);
      set.clear();
      run(3);
      replay.restore(source);
      expect([game, list, set]).toEqual([createValues(), [1, 2], new Set([3])]);
      expect([replay.checksum(), replay.step, app.time.simulationTime]).toEqual([snapshot.checksum, 5, 5 * STEP]);
      expect(replay.random.next()).toBe(next);
    }
  });

  test('that differs in any way has another checksum', () => {
    const values = [
      0,
      -0,
      1,
      '1',
      true,
      false,
      null,
      undefined,
      [],
      [0],
      [[], 0],
      [[0]],
      {},
      { a: 0 },
      { b: 0 },
      1 + 2 ** -52,
      '',
    ];
    const hashes = values.map((value) => {
      const checksum = new Checksum();
      checksum.add(value);
      return checksum.value;
    });
    expect(new Set(hashes).size).toBe(values.length);
  });

  test('that cannot be stored, or whose name is taken, is refused', async () => {
    const { replay } = await startGame();
    const game = {};
    replay.addObject('game', game);
    expect(() => replay.addObject('game', {})).toThrow(withCode('DUPLICATE_NAME'));
    expect(() => replay.addState('half', { save() {} })).toThrow(withCode('INVALID_ARGUMENT'));
    replay.markStart();
    game.bad = Symbol('tag');
    expect(() => replay.snapshot().toBytes()).toThrow(/game\.bad/);
  });

  test('may refer to nodes, which get their parents, order, transforms and visibility back', async () => {
    const { replay, scene, run } = await startGame();
    const nodes = ['a', 'b', 'c', 'd'].map((name) => scene.add(new SceneNode({ name })));
    const [first, second, third, coin] = nodes;
    replay.addObject('nodes', [first, second, third]);
    replay.addNode('coin', coin);
    const snapshot = replay.snapshot();
    coin.x = 1;
    expect(replay.checksum()).not.toBe(snapshot.checksum);
    third.add(second).setScale(3).visible = false;
    first.removeFromParent();
    coin.removeFromParent();
    const camera = scene.add(new SceneNode({ name: 'camera' }));
    let exits = 0;
    third.onExit.add(() => exits++);
    run(2);
    replay.restore(snapshot);
    expect(scene.children.filter((node) => node !== camera).map(({ name }) => name)).toEqual(['a', 'b', 'c', 'd']);
    expect([second.getScale(), second.visible, coin.x, camera.inScene, exits]).toEqual([[1, 1, 1], true, 0, true, 0]);
  });

  test('holds removed nodes only until the snapshot is disposed, and never frees one that nothing held', async () => {
    const { replay, scene, box, run } = await startGame(PHYSICS);
    const prefab = new SceneNode();
    replay.addObject('game', { prefab });
    const { node } = box(0, 1);
    const older = replay.snapshot();
    node.removeFromParent();
    run(2);
    replay.snapshot();
    expect(node.disposed).toBe(false);
    older.dispose();
    run(1);
    expect([node.disposed, prefab.disposed, scene.disposed]).toEqual([true, false, false]);
  });
});

describe('with physics', () => {
  test('a snapshot in mid pile-up, restored, runs 300 steps to the checksum of the unbroken run', async () => {
    const { replay, box, run } = await startGame(PHYSICS);
    for (let index = 0; index < 60; index++)
      box(replay.random.range(-1, 1), 1 + index * 1.1, { angularVelocity: [1, 0, 2] });
    run(100);
    const snapshot = replay.snapshot();
    const unbroken = run(300);
    replay.restore(snapshot);
    expect(run(300)).toBe(unbroken);
    expect(unbroken).not.toBe(snapshot.checksum);
  });

  test('bodies and joints that were removed come back as themselves, and those that were added go', async () => {
    const { replay, world, scene, box, run } = await startGame(PHYSICS);
    const [removed, disposed, hung] = [box(0, 2), box(3, 2), box(6, 2)];
    const joint = world.addJoint(hung, null, { type: 'revolute', anchor: [8, 2, 0], axis: [0, 0, 1] });
    const scenery = scene.add(new SceneNode()).setPosition(20, 5, 0);
    const emptyGroup = scene.add(new SceneNode());
    let landings = 0;
    for (const body of [removed, disposed]) body.onContactBegin.add(() => landings++);
    const snapshot = replay.snapshot();
    const unbroken = run(50);
    replay.restore(snapshot);

    removed.node.removeFromParent();
    disposed.dispose();
    joint.dispose();
    hung.configure({ friction: 0 });
    world.gravity = [0, -1, 0];
    const group = emptyGroup.add(new SceneNode());
    const added = box(9, 9, {}, group);
    const addedJoint = world.addJoint(added, hung, { type: 'rope' });
    const late = world.addBody(scenery, { collider: CUBE });
    run(20);
    landings = 0;
    replay.restore(snapshot);
    expect([removed, disposed, added, late].map(({ simulated }) => simulated)).toEqual([true, true, false, false]);
    expect([joint.disposed, addedJoint.disposed, hung.joints[0] === joint]).toEqual([false, true, true]);
    expect([scenery.inScene, scenery.y, emptyGroup.inScene, group.inScene]).toEqual([true, 5, true, false]);
    expect([run(50), landings, added.disposed]).toEqual([unbroken, 2, true]);
  });

  test.each(['in place', 'from bytes'])(
    'forces, moves and events that are still due survive a restore %s',
    async (way) => {
      async function setUp() {
        const game = await startGame(PHYSICS);
        const bodies = [game.box(0, 0.5), game.box(3, 0.5), game.box(6, 0.5, { type: 'kinematic' }), game.box(9, 0.5)];
        const ends = [];
        game.replay.addObject('ends', ends);
        game.world.onContactEnd.add((_, second) => ends.push(second.simulated));
        return { ...game, bodies, ends };
      }
      const original = await setUp();
      const [flushed, pushed, platform, respawned] = original.bodies;
      original.run(10);
      flushed.node.removeFromParent();
      pushed.applyForce(100, 0, 0);
      platform.node.x = 7;
      original.scene.add(respawned.node.removeFromParent()).y = 4;
      original.app.step(0);
      expect(flushed.disposed).toBe(true);
      const snapshot = original.replay.snapshot();
      const unbroken = original.run(5);

      const target = way === 'in place' ? original : await setUp();
      target.replay.restore(way === 'in place' ? snapshot : viaBytes(snapshot));
      expect(target.world.overlapPoint([9, 4, 0])).toHaveLength(1);
      expect([target.run(5), target.ends]).toEqual([unbroken, [false, true]]);
    },
  );

  test('the step that was last run runs again after a restore to just before it', async () => {
    const { replay, box, run } = await startGame(PHYSICS);
    box(0, 9);
    const snapshot = replay.snapshot();
    const once = run(1);
    replay.restore(snapshot);
    expect(run(1)).toBe(once);
  });

  test('a pool never lends a node that a restore has put back in use', async () => {
    const { replay, scene, world, run } = await startGame(PHYSICS);
    let resets = 0;
    const pool = scene.keep(
      replay.createPool('boxes', () => world.addBody(new SceneNode(), { collider: CUBE }).node, {
        reset: () => resets++,
      }),
    );
    const [used, idle] = [pool.acquire(scene), pool.acquire(scene)];
    pool.release(idle);
    const snapshot = replay.snapshot();
    pool.acquire(scene);
    pool.release(used);
    pool.clear();
    run(3);
    replay.restore(snapshot);
    expect([used.inScene, idle.inScene, pool.idleCount, resets]).toEqual([true, false, 1, 2]);
    expect(pool.acquire(scene)).toBe(idle);
    expect(world.getBody(idle).simulated).toBe(true);
    pool.release(used);
  });
});

describe('in another process', () => {
  test('a node that was not spawned cannot be written, and the error says what to do', async () => {
    const { replay, box, run } = await startGame(PHYSICS);
    run(1);
    box(0, 1).node.name = 'stray';
    expect(() => replay.snapshot().toBytes()).toThrow(/"stray".*createSpawner/);
    replay.markStart();
    replay.snapshot().toBytes();
    replay.steps.after(1, () => {});
    expect(() => replay.snapshot().toBytes()).toThrow(/a function.*replay.define/);
  });

  test('a node that was disposed outright is made again by its spawner', async () => {
    captureLog();
    const { replay, world, box, run } = await startGame(PHYSICS);
    const spawn = replay.createSpawner('box', (x) => box(x, 5).node);
    run(1);
    const node = spawn(4);
    const snapshot = replay.snapshot();
    const unbroken = run(10);
    node.dispose();
    replay.restore(snapshot);
    expect([run(10), world.bodyCount]).toEqual([unbroken, 2]);
  });

  test.each([
    ['no physics', {}, () => {}, 'SNAPSHOT_MISMATCH', /"physics"/],
    ['another step length', { ...PHYSICS, fixedTimeStep: 0.1 }, () => {}, 'SNAPSHOT_MISMATCH', /fixedTimeStep/],
    [
      'another set-up',
      PHYSICS,
      ({ scene }) => (scene.firstChild.name = 'ground'),
      'SNAPSHOT_MISMATCH',
      /set up differently/,
    ],
  ])('a snapshot is refused, unapplied, by a game with %s', async (_, options, setUp, code, message) => {
    const original = await startGame(PHYSICS);
    original.run(3);
    const snapshot = viaBytes(original.replay.snapshot());
    const other = await startGame(options);
    setUp(other);
    const before = other.run(1);
    expect(() => other.replay.restore(snapshot)).toThrow(
      expect.objectContaining({ code, message: expect.stringMatching(message) }),
    );
    expect([other.replay.checksum(), other.replay.step]).toEqual([before, 1]);
  });
});

test('a snapshot is refused in mid-step, and allowed in onStep and after a step that threw', async () => {
  const { app, replay, run } = await startGame();
  let snapshot = null;
  replay.onStep.once(() => {
    snapshot = replay.snapshot();
  });
  run(1);
  app.once('fixedUpdate', () => replay.snapshot());
  expect(() => run(1)).toThrow(withCode('REENTRANT_STEP'));
  replay.restore(snapshot);
  expect(replay.step).toBe(1);
});

test('a restore brings back the gravity of its time', async () => {
  const { replay, world, box, run } = await startGame({ solver: 'deterministic' });
  const body = box(0, 50);
  world.gravity = [2, 0, 0];
  const snapshot = replay.snapshot();
  world.gravity = [0, -9, 0];
  replay.restore(snapshot);
  run(60);
  expect(world.gravity).toEqual([2, 0, 0]);
  expect(body.getVelocity()).toEqual([expect.closeTo(2, 3), 0, 0]);
});
