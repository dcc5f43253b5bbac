// State is written in all the ways that the language has.
import { Snapshot } from '@tickwork/replay';
import { SceneNode } from '@tickwork/scene';
import { expect, test } from 'vitest';
import { CUBE, captureLog, startGame } from './support/game.js';
import { expectRepeats, startBuilt } from './support/repeats.js';

class Bag extends Map {
  owner = { gold: 0 };
  override set(key, count) {
    return super.set(key, (this.get(key) ?? 0) + count);
  }
}
class Deck extends Array {
  drawn = 0;
}
class Vector extends Float32Array {}
class Model extends EventTarget {
  hp = 9;
}

class Tagged {
  hp = 9;
  get [Symbol.toStringTag]() {
    return 'Tagged';
  }
}

const withState =
  (create, step, look, classes = {}) =>
  ({ replay }) => {
    const state = create();
    replay.addObject('game', state);
    for (const [name, type] of Object.entries(classes)) replay.define(name, type);
    return { step: (at) => step(state, at), look: () => look(state) };
  };

test.each([
  [
    'subclasses of collections',
    withState(
      () => ({ bag: new Bag(), deck: new Deck(), at: null }),
      (game, step) => {
        if (step === 6) Object.assign(game, { bag: new Bag(), deck: new Deck(), at: new Vector(2) });
        game.bag.set(step % 3, 1).owner.gold++;
        game.deck.push(game.deck.drawn++);
      },
      ({ bag, deck, at }) => [
        [...bag],
        bag.owner,
        [...deck],
        deck.drawn,
        [bag, deck, at].map((each) => each?.constructor.name),
      ],
      { Bag, Deck, Vector },
    ),
  ],
  [
    'a subclass of EventTarget',
    withState(
      () => ({ model: new Model() }),
      ({ model }) => model.hp--,
      ({ model }) => model.hp,
    ),
  ],
  [
    'a class with a tag of its own',
    withState(
      () => ({ model: new Tagged() }),
      ({ model }) => model.hp--,
      ({ model }) => model.hp,
    ),
  ],
  [
    'arrays with holes',
    withState(
      () => ({ byId: [] }),
      (game, step) => {
        if (step === 6) game.byId = game.byId.slice();
        game.byId[step * 2] = step;
        delete game.byId[step];
      },
      ({ byId }) => Object.keys(byId),
    ),
  ],
  [
    'objects without a prototype',
    withState(
      () => ({ words: null }),
      (game, step) => (game.words = Object.assign(Object.create(null), { step })),
      ({ words }) => words && [words.step, 'constructor' in words],
    ),
  ],
  [
    'views of one buffer',
    withState(
      () => ({ all: new Float32Array(8), half: null }),
      (game, step) => {
        if (step === 6) game.all = new Float32Array(12);
        if (step % 5 === 1) game.half = game.all.subarray(4, 8);
        game.half[step % 4] = step;
      },
      ({ all }) => [...all],
    ),
  ],
])('%s come back as they were', (_, build) => expectRepeats(build));

test("the checksum has a subclassed collection's fields", async () => {
  const { replay } = await startGame();
  const bag = new Bag();
  replay.addObject('bag', bag);
  const before = replay.checksum();
  bag.owner.gold++;
  expect(replay.checksum()).not.toBe(before);
});

test.each([
  [
    'a getter',
    () => ({
      hp: 1,
      get isDead() {
        return this.hp <= 0;
      },
    }),
  ],
  ['a class that was not defined', () => new Deck()],
])('a save refuses a new object with %s, which would come back as plain data', async (_, create) => {
  const game = await startBuilt(
    withState(
      () => ({ enemy: null }),
      (state) => (state.enemy = create()),
      () => 0,
    ),
  );
  game.run(1);
  expect(() => game.replay.snapshot().toBytes()).toThrow(/game\.enemy, which cannot be found/);
});

test('state that nothing can read gets a warning', async () => {
  const messages = captureLog();
  const { replay } = await startGame();
  replay.addObject('game', { script: (function* () {})() });
  replay.snapshot();
  expect(messages.join()).toMatch(/Generator, which no snapshot can read/);
});

async function upgrade(build, options = {}) {
  const [old, next] = [await startBuilt(build(false), options), await startBuilt(build(true), options)];
  old.run(3);
  next.replay.restore(Snapshot.fromBytes(old.replay.snapshot().toBytes()));
  return next.look()[0];
}

test('a new field keeps its default in an object that play has replaced with a like one', async () => {
  const build = (isNext) =>
    withState(
      () => ({ hero: { bag: { gold: 0, ...(isNext && { gems: 2 }) } }, mode: { idle: 1, ...(isNext && { yawn: 1 }) } }),
      (game, gold) =>
        Object.assign(game, { hero: { ...game.hero, bag: { ...game.hero.bag, gold } }, mode: { run: 1 } }),
      (game) => game,
    );
  expect(await upgrade(build)).toEqual({ hero: { bag: { gold: 3, gems: 2 } }, mode: { run: 1 } });
});

test("a list's entries are found by their nodes, wherever a later version has them", async () => {
  const build =
    (isNext) =>
    ({ replay, scene, world }) => {
      const enemies = (isNext ? ['new', 'bat', 'rat'] : ['rat', 'bat']).map((name) => ({
        body: world.addBody(scene.add(new SceneNode({ name })), { collider: CUBE, sensor: true }),
        hp: 9,
        cry: () => name,
      }));
      replay.addObject('enemies', enemies);
      return {
        step: () => enemies[0].hp--,
        look: () => enemies.map(({ body, hp, cry }) => [body.node.name, cry(), hp].join()),
      };
    };
  expect(await upgrade(build, { solver: 'deterministic' })).toEqual(['rat,rat,6', 'bat,bat,9']);
});

test('a save is refused if play has freed a node that it has below a body', async () => {
  const { replay, box, run } = await startGame({ solver: 'deterministic' });
  const wheel = box(0, 1).node.add(new SceneNode({ name: 'wheel' }));
  const snapshot = replay.snapshot();
  const save = Snapshot.fromBytes(snapshot.toBytes());
  snapshot.dispose();
  wheel.removeFromParent();
  run(2);
  expect(() => replay.restore(save)).toThrow(/"wheel" of the set-up, which this game has freed/);
});

test('a field that play has deleted does not come back as a new one', () =>
  expectRepeats(
    withState(
      () => ({ doors: { north: 1, south: 2 } }),
      ({ doors }) => delete doors.north,
      ({ doors }) => ({ ...doors }),
    ),
  ));

test('a save that is refused after its spawners have run leaves no trace of them', async () => {
  const start = async (check) => {
    const { replay, scene } = await startGame();
    const game = { made: 0, bat: null };
    replay.addObject('game', game);
    replay.addState('last', { save: () => 0, load() {}, check });
    const spawn = replay.createSpawner('bat', () => new SceneNode({ name: `bat ${game.made++}` }));
    replay.markStart();
    return { replay, game, spawn: () => (game.bat = scene.add(spawn())) };
  };
  const played = await start(() => {});
  played.spawn();
  const fresh = await start(() => {
    throw new Error('no.');
  });
  expect(() => fresh.replay.restore(Snapshot.fromBytes(played.replay.snapshot().toBytes()))).toThrow(/no\./);
  expect(fresh.game).toEqual({ made: 0, bat: null });
});
