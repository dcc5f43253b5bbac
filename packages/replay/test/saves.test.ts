import { AnimatedNode } from '@tickwork/animation';
import { Levels } from '@tickwork/levels';
import { DRef } from '@tickwork/lifetime';
import { Recording, Snapshot } from '@tickwork/replay';
import { createBox, defineSchema, Mesh, NodePool, property, SceneNode, UnlitMaterial } from '@tickwork/scene';
import { Font, Text } from '@tickwork/sprites';
import { describe, expect, test } from 'vitest';
import { CUBE, captureLog, startGame, withCode } from './support/game.js';

const PHYSICS = { solver: 'deterministic' };
const saveOf = ({ replay }) => Snapshot.fromBytes(replay.snapshot().toBytes());

describe('with levels', () => {
  async function start(first = 'docks') {
    const build = (level) => {
      for (const x of [20, 22]) game.box(x, level.name.length, {}, level);
    };
    const levels = new Levels({ docks: build, deep: build });
    const game = await startGame({ ...PHYSICS, plugins: [levels] });
    const [hero, rival, coin] = [0, 3, 6].map((x) => game.box(x, 4));
    const party = [{ hp: 1 }, { hp: 2 }];
    const healer = party[1];
    game.replay.addObject('party', party);
    await levels.open(first);
    return { ...game, levels, hero, rival, coin, party, healer };
  }
  async function playOn() {
    const game = await start();
    game.run(5);
    game.coin.node.removeFromParent();
    game.party.shift();
    game.hero.teleport(3, 4, 0);
    game.rival.teleport(0, 4, 0);
    game.run(1);
    await game.levels.open('deep');
    game.run(5);
    return game;
  }

  test('a save names its level, and restoreAsync opens that', async () => {
    const played = await playOn();
    const save = saveOf(played);
    const fresh = await start();
    const before = fresh.replay.checksum();
    expect(() => fresh.replay.restore(save)).toThrow(/"deep", not "docks".*restoreAsync/);
    expect(fresh.replay.checksum()).toBe(before);
    await fresh.replay.restoreAsync(save);
    const { levels, hero, coin, party, healer } = fresh;
    expect([levels.current.name, hero.node.x, coin.node.inScene, party[0] === healer]).toEqual([
      'deep',
      3,
      false,
      true,
    ]);
    expect(fresh.run(20)).toBe(played.run(20));
  });

  test('a save and a recording open in a game that began at their level', async () => {
    const played = await playOn();
    played.replay.record();
    const last = played.run(9);
    const recording = Recording.fromBytes(played.replay.stopRecording().toBytes());
    const direct = await start('deep');
    direct.replay.restore(recording.start);
    expect([direct.hero.node.x, direct.party[0] === direct.healer, direct.run(9)]).toEqual([3, true, last]);
    const other = await start();
    expect(() => other.replay.play(recording)).toThrow(withCode('NEEDS_LOADING'));
    await other.replay.restoreAsync(recording.start);
    other.replay.play(recording);
    expect([other.run(9), other.replay.divergence]).toEqual([last, null]);
  });

  test('a save that is made as a level has been opened again has its bodies once', async () => {
    const played = await start();
    await played.levels.open('docks');
    const fresh = await start();
    fresh.replay.restore(saveOf(played));
    expect([fresh.replay.checksum(), fresh.run(20)]).toEqual([played.replay.checksum(), played.run(20)]);
  });

  test('a snapshot of an earlier level is restored in the same process', async () => {
    const { replay, levels, hero, run } = await start();
    run(3);
    const snapshot = replay.snapshot();
    const later = run(10);
    await levels.open('deep');
    run(2);
    await replay.restoreAsync(snapshot);
    expect([levels.current.name, run(10), hero.node.x]).toEqual(['docks', later, 0]);
  });

  test('a save of progress alone opens in any level', async () => {
    const levels = new Levels({ title() {}, deep() {} });
    const game = await startGame({ plugins: [levels] });
    const progress = { gold: 5 };
    game.replay.addObject('progress', progress);
    await levels.open('deep');
    const save = saveOf(game);
    await levels.open('title');
    progress.gold = 0;
    game.replay.restore(save);
    expect(progress.gold).toBe(5);
  });
});

describe('bodies without names', () => {
  async function start(places, { seed = 0, draws = 0, refers = false } = {}) {
    const game = await startGame({ ...PHYSICS, replayOptions: { seed } });
    const luck = Array.from({ length: draws }, () => game.replay.random.next());
    const bodies = Object.fromEntries(
      Object.entries(places).map(([key, x]) => [key, game.box(x ?? 5 + 9 * luck.pop(), 9)]),
    );
    for (const body of Object.values(bodies)) for (const x of [1, 2]) body.node.add(new SceneNode()).x = x;
    if (refers) game.replay.addObject('cast', { bodies });
    game.run(1);
    return { ...game, ...bodies };
  }
  async function upgrade(before, after) {
    const [old, next] = [await start(...before), await start(...after)];
    old.a.teleport(-5, 9, 0);
    old.a.node.firstChild.y = 7;
    old.run(1);
    next.replay.restore(saveOf(old));
    return [Math.round(next.a.node.x), next.a.node.children.map(({ y }) => y)];
  }
  const AB = { a: 0, b: 10 };

  test.each([
    ['one has moved', [AB], [{ a: 2, b: 10 }]],
    ['they are reordered, and set-up draws more numbers', [AB, { draws: 1 }], [{ b: 10, a: 0 }, { draws: 2 }]],
    ['fields refer to them', [AB, { refers: true }], [{ b: 12, a: 2 }, { refers: true }]],
    [
      'another seed places them',
      [{ a: null, b: null }, { draws: 2 }],
      [
        { a: null, b: null },
        { draws: 2, seed: 1 },
      ],
    ],
  ])('are found when %s', async (_, before, after) => {
    expect(await upgrade(before, after)).toEqual([-5, [7, 0]]);
  });

  test.each([
    ['are reordered and moved', [AB], [{ b: 12, a: 2 }]],
    [
      'are reordered under another seed',
      [AB, { draws: 1 }],
      [
        { b: 10, a: 0 },
        { draws: 1, seed: 1 },
      ],
    ],
  ])('are refused when they %s', async (_, before, after) => {
    await expect(upgrade(before, after)).rejects.toThrow(withCode('SNAPSHOT_MISMATCH'));
  });
});

describe('private fields', () => {
  class Wallet {
    #coins = 0;
    earn = () => this.#coins++;
  }
  class Guard extends AnimatedNode {
    static schema = defineSchema(this, 'Guard', { speed: property.number(1) });
    #alarm;
    raise = () => (this.#alarm ??= 1);
  }
  class Stocked extends NodePool {
    #made = 0;
    count = () => this.#made++;
  }

  test.each([
    [/"Wallet" has #coins/, () => new Wallet()],
    [/"Wallet" has #coins/, () => new (class extends Wallet {})()],
    [/"Guard" has #alarm/, () => new Guard()],
    [/"Stocked" has #made/, () => new Stocked(() => new SceneNode())],
  ])('that nothing saves are refused: %s', async (message, create) => {
    const { replay, run } = await startGame();
    replay.addObject('game', { deep: [create()] });
    run(1);
    expect(() => replay.snapshot()).toThrow(message);
    expect(() => replay.record()).toThrow(message);
  });

  test('that hold no state, or are saved some other way, pass', async () => {
    class Plain {
      static #count = 0;
      color = '#fff';
      #onHit = () => this.#tidy();
      // #old = this.#old;
      #tidy() {
        return [Plain.#count, this.#onHit];
      }
    }
    class Dial {
      static schema = defineSchema(this, 'Dial', { angle: property.number(0) });
      #angle = 0;
      get angle() {
        return this.#angle;
      }
      set angle(angle) {
        this.#angle = angle;
      }
    }
    class Cached {
      static hasTransientPrivates = true;
      #cache;
      read = () => (this.#cache ??= 1);
    }
    const { replay, scene } = await startGame();
    const [first, second] = [new UnlitMaterial(), new UnlitMaterial()].map((material) => scene.keep(material));
    const [dial, paint, part] = [new Dial(), new DRef(first), Object.assign(new Wallet(), { save() {}, load() {} })];
    replay.addState('part', part);
    replay.addObject('game', [new Plain(), new Cached(), dial, paint, part]);
    const snapshot = replay.snapshot();
    dial.angle = 2;
    paint.set(second);
    replay.restore(snapshot);
    expect([dial.angle, paint.get() === first]).toEqual([0, true]);
    paint.dispose();
  });
});

test.each([0, 1])('a pool that nothing refers to has its idle nodes back, after %i earlier uses', async (uses) => {
  const { app, replay, scene, world, run } = await startGame(PHYSICS);
  const create = () => Object.assign(world.addBody(new SceneNode(), { collider: CUBE }).node, { shots: 0 });
  const [shells, sparks] = [create, () => new SceneNode()].map((make) => scene.keep(new NodePool(make)).prewarm(2));
  const inStep = (work) => {
    let result;
    app.once('fixedUpdate', () => {
      result = work();
    });
    run(1);
    return result;
  };
  const fire = () => {
    const shell = shells.acquire(scene);
    shell.shots++;
    return shell;
  };
  if (uses) inStep(() => shells.release(fire()));
  const snapshot = replay.snapshot();
  const [shell, spark] = inStep(() => [fire(), sparks.acquire(scene)]);
  inStep(() => shells.release(fire()));
  replay.restore(snapshot);
  expect([shells.idleCount, shell.shots, inStep(fire) === shell]).toEqual([2, uses, true]);
  // The frame's own effect is left to it.
  expect([spark.inScene, sparks.idleCount]).toEqual([true, 1]);
  sparks.release(spark);
});

test('a snapshot keeps an asset that a property has let go of', async () => {
  const { replay, scene, run } = await startGame();
  const font = new Font('Runes', () => {});
  const text = scene.add(new Text('a', { font }));
  replay.addNode('text', text);
  const snapshot = replay.snapshot();
  text.font = 'serif';
  run(2);
  replay.restore(snapshot);
  expect([text.font === font, font.disposed]).toEqual([true, false]);
});

test('a save names what it has to leave out', async () => {
  const messages = captureLog();
  const game = await startGame(PHYSICS);
  const { node } = game.box(0, 1);
  const skin = node.add(new Mesh(createBox(), new UnlitMaterial(), { name: 'skin' }));
  game.run(1);
  saveOf(game);
  expect(messages).toEqual([]);
  skin.material = new UnlitMaterial();
  node.add(new SceneNode({ name: 'hat' }));
  saveOf(game);
  expect(messages.join()).toMatch(/"hat".*"skin"\.material|"skin"\.material.*"hat"/);
});

test('a save that needs a node of the set-up that was freed says so', async () => {
  const game = await startGame(PHYSICS);
  const { node } = game.box(0, 1);
  const snapshot = game.replay.snapshot();
  const save = Snapshot.fromBytes(snapshot.toBytes());
  snapshot.dispose();
  node.removeFromParent();
  game.run(2);
  expect(() => game.replay.restore(save)).toThrow(/which this game has freed/);
});
