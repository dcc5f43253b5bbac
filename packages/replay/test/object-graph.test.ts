import { Recording, Snapshot } from '@tickwork/replay';
import {
  createBox,
  defineSchema,
  MaterialHook,
  Mesh,
  NodePool,
  property,
  SceneNode,
  setId,
  UnlitMaterial,
} from '@tickwork/scene';
import { describe, expect, test, vi } from 'vitest';
import { CUBE, captureLog, startGame, withCode } from './support/game.js';

const PHYSICS = { solver: 'deterministic' };
const viaBytes = (snapshot) => Snapshot.fromBytes(snapshot.toBytes());

const createFlash = () =>
  new MaterialHook({
    color:
      'fn color(shaded: vec4f, fragment: Fragment, material: Material) -> vec4f { return shaded + material.flash; }',
    parameters: { flash: 0 },
  });

class Enemy {
  hp = 10;
  mood = this.idle;
  onHit = () => this.hp--;
  idle() {}
  chase() {}
}

class Safe {
  #coins = [1];
  get coins() {
    return this.#coins;
  }
  saveState() {
    return this.#coins;
  }
  loadState(coins) {
    this.#coins = coins;
  }
}

describe.each([
  ['in memory', (snapshot) => snapshot],
  ['through bytes', viaBytes],
])('%s', (_, pass) => {
  test('sharing, cycles, instances and private state come back in place', async () => {
    const { replay, run } = await startGame();
    const [boss, enemy, safe] = [{ hp: 100 }, new Enemy(), new Safe()];
    const game = { enemies: [enemy, boss], target: boss, safe, day: new Date(5), doors: { a: 1, b: 2 } };
    boss.game = game;
    replay.addObject('game', game);
    run(1);
    game.enemies.shift();
    delete game.doors.a;
    const { enemies } = game;
    const [live, snapshot] = [replay.checksum(), replay.snapshot()];
    for (const change of [
      () => boss.hp--,
      () => safe.coins.push(2),
      () => game.day.setTime(9),
      () => (game.doors.a = 1),
    ]) {
      change();
      expect(replay.checksum()).not.toBe(live);
      game.enemies = [];
      replay.restore(pass(snapshot));
      expect([replay.checksum(), snapshot.checksum]).toEqual([live, live]);
    }
    expect([game.enemies === enemies, enemies[0] === boss, game.target === boss]).toEqual([true, true, true]);
    expect([boss.hp, safe.coins, +game.day, game.doors]).toEqual([100, [1], 5, { b: 2 }]);
  });

  test('a part that refills its own list from what it gets keeps its items', async () => {
    const { replay } = await startGame();
    const items = [{ id: 1 }, { id: 2 }];
    const load = (saved) => {
      items.length = 0;
      items.push(...saved);
    };
    replay.addState('items', { save: () => items, load });
    const alone = replay.snapshot();
    replay.addObject('game', { items });
    for (const snapshot of [replay.snapshot(), alone, alone]) {
      items.pop().id = 9;
      replay.restore(pass(snapshot));
      expect(items).toEqual([{ id: 1 }, { id: 2 }]);
    }
  });

  test('a chain far deeper than the stack comes back', async () => {
    const { replay, run } = await startGame();
    const game = { head: null };
    replay.addObject('game', game);
    run(1);
    for (let index = 0; index < 15_000; index++) game.head = { index, next: game.head };
    const snapshot = replay.snapshot();
    const live = replay.checksum();
    game.head = null;
    replay.restore(pass(snapshot));
    expect([game.head.next.index, replay.checksum()]).toEqual([14_998, live]);
  });

  test("a node's properties, fields and material come back, and only its fields are in the checksum", async () => {
    const { replay, scene, run } = await startGame();
    const hero = Object.assign(scene.add(new Mesh(createBox(), new UnlitMaterial())), { hp: 3 });
    const { material } = hero;
    hero.userData.keys = ['red'];
    replay.addNode('hero', hero);
    const snapshot = replay.snapshot();
    Object.assign(hero, { tint: '#f00', layers: 2, material: new UnlitMaterial() });
    expect(run(2)).toBe(snapshot.checksum);
    hero.hp--;
    hero.userData.keys.pop();
    expect(replay.checksum()).not.toBe(snapshot.checksum);
    replay.restore(pass(snapshot));
    expect([hero.hp, hero.userData, hero.tint, hero.layers]).toEqual([3, { keys: ['red'] }, [1, 1, 1, 1], 1]);
    expect([hero.material === material, material.disposed]).toEqual([true, false]);
  });

  test("a material's hooks come back with their values, and go again", async () => {
    const { replay, scene } = await startGame();
    const flash = createFlash();
    replay.define('flash', flash);
    const material = new UnlitMaterial();
    replay.addNode('hero', scene.add(new Mesh(createBox(), material)));
    const plain = replay.snapshot();
    material.hooks = [flash];
    material.setParameter('flash', 0.5);
    const flashing = replay.snapshot();
    replay.restore(pass(plain));
    expect(material.hooks).toEqual([]);
    replay.restore(pass(flashing));
    expect([material.hooks[0] === flash, material.getNumber('flash')]).toEqual([true, 0.5]);
  });

  test('the hierarchy under a body comes back', async () => {
    const { replay, scene, box, run } = await startGame(PHYSICS);
    const { node } = box(0, 5);
    const [wheel] = ['wheel', 'seat'].map((name) => node.add(new SceneNode({ name })));
    const snapshot = replay.snapshot();
    scene.attach(wheel);
    node.add(new SceneNode({ name: 'smoke' }));
    run(2);
    replay.restore(pass(snapshot));
    expect([node.children.map(({ name }) => name), wheel.y]).toEqual([['wheel', 'seat'], 0]);
  });

  test('an ordinary pool never lends a node that is back in use', async () => {
    const { replay, scene, run } = await startGame();
    const game = { pool: scene.keep(new NodePool(() => new SceneNode())).prewarm(1), used: [] };
    replay.addObject('game', game);
    run(1);
    game.used.push(game.pool.acquire(scene), game.pool.acquire(scene));
    const snapshot = replay.snapshot();
    for (const node of game.used.splice(0)) game.pool.release(node);
    replay.restore(pass(snapshot));
    expect([game.used.map(({ inScene }) => inScene), game.pool.idleCount]).toEqual([[true, true], 0]);
    game.pool.release(game.used[1]);
  });
});

test('nodes return to their places among scenery, which is never visited', async () => {
  const { replay, scene } = await startGame();
  const nodes = Array.from({ length: 40 }, () => scene.add(new SceneNode()));
  const moving = nodes.filter((_, index) => index % 8 < 3);
  replay.addObject('moving', moving);
  using visits = vi.spyOn(nodes[5], 'nextSibling', 'get');
  for (let round = 0; round < 30; round++) {
    const snapshot = replay.snapshot();
    for (let move = 0; move < 4; move++) {
      const node = replay.random.pick(moving);
      if (replay.random.chance(0.3)) node.removeFromParent();
      else scene.insertBefore(node, replay.random.pick([null, ...scene.children]));
    }
    replay.restore(snapshot);
    snapshot.dispose();
    expect(scene.children.map((node) => nodes.indexOf(node))).toEqual([...nodes.keys()]);
    replay.random.load([round + 1, 7, round * 31, 9]);
  }
  expect(visits).not.toHaveBeenCalled();
});

test("a part's capture is used in memory, and asked for its data only for bytes", async () => {
  const { replay } = await startGame();
  const capture = { nodes: [], restore: vi.fn(), save: vi.fn(() => 5), dispose: vi.fn() };
  const load = vi.fn();
  replay.addState('fast', { save: () => 5, load, capture: () => capture });
  const snapshot = replay.snapshot();
  replay.restore(snapshot);
  expect([capture.restore, capture.save, load].map(({ mock }) => mock.calls.length)).toEqual([1, 0, 0]);
  replay.restore(viaBytes(snapshot));
  capture.dispose.mockClear();
  snapshot.dispose();
  expect([load.mock.calls[0][0], capture.dispose.mock.calls.length]).toEqual([5, 1]);
});

describe('in another process', () => {
  async function start(setUp, options) {
    const game = await startGame(options);
    const made = setUp(game);
    game.run(1);
    return { ...game, ...made };
  }

  test('instances that were made in play need their class defined, and come back with methods and private state', async () => {
    const setUp = ({ replay }) => {
      const state = { things: [] };
      replay.addObject('state', state);
      return { state };
    };
    const [first, second] = [await start(setUp), await start(setUp)];
    const [enemy, safe] = [new Enemy(), new Safe()];
    Object.assign(enemy, { hp: 4, mood: enemy.chase });
    safe.coins.push(7);
    first.state.things.push(enemy, safe);
    expect(() => first.replay.snapshot().toBytes()).toThrow(/state\.things\.0.*its class/);
    const defineAll = ({ replay }) => [Enemy, Safe].map((type) => replay.define(type.name, type));
    defineAll(first);
    const save = viaBytes(first.replay.snapshot());
    expect(() => second.replay.restore(save)).toThrow(withCode('UNFINDABLE_OBJECT'));
    defineAll(second);
    second.replay.restore(save);
    const [newEnemy, newSafe] = second.state.things;
    expect(second.replay.checksum()).toBe(save.checksum);
    newEnemy.onHit();
    expect([newEnemy.hp, newEnemy.mood === enemy.chase, newSafe.coins, enemy.hp]).toEqual([3, true, [1, 7], 4]);
  });

  test('new fields and parts keep their defaults, and parts and schemas migrate', async () => {
    const setUp =
      (version, migrate) =>
      ({ replay }) => {
        class Hero {
          static schema = defineSchema(
            this,
            'Hero',
            { hp: property.number(1) },
            { version, migrate: ({ hp }) => ({ hp: hp * 10 }) },
          );
          hp = 1;
        }
        const state = { hero: new Hero(), bag: version === 1 ? { gold: 0 } : { gold: 0, gems: 2 }, level: 1 };
        replay.addObject('state', state);
        const load = vi.fn();
        replay.addState('quest', { version: `${version}`, save: () => 3, load, migrate });
        if (version > 1) replay.addObject('more', {});
        return { state, load };
      };
    const old = await start(setUp(1));
    Object.assign(old.state, { level: 5 }).bag.gold = 9;
    const save = viaBytes(old.replay.snapshot());
    const next = await start(setUp(2, (saved, version) => [saved, version]));
    next.replay.restore(save);
    expect([next.state, next.load.mock.calls[0][0]]).toEqual([
      { hero: { hp: 10 }, bag: { gold: 9, gems: 2 }, level: 5 },
      [3, '1'],
    ]);
    const strict = await start(setUp(2, () => JSON.parse('too old')));
    expect(() => strict.replay.restore(save)).toThrow(withCode('VERSION_MISMATCH'));
    expect(strict.state.level).toBe(1);
  });

  test.each([
    ['names', (key) => new SceneNode({ name: key }), 1],
    ['ids', (key) => setId(new SceneNode(), key), 1],
    ['places', () => new SceneNode(), 0],
  ])('bodies in another order, and beside a new one, are told apart by their %s', async (_, create, shift) => {
    const setUp =
      (keys, offset) =>
      ({ scene, world }) => {
        const place = (key) => scene.add(create(key)).setPosition(key.charCodeAt(0) * 2 + offset, 9, 0);
        return Object.fromEntries(keys.map((key) => [key, world.addBody(place(key), { collider: CUBE })]));
      };
    const [old, next] = [
      await start(setUp(['a', 'b'], 0), PHYSICS),
      await start(setUp(['c', 'b', 'a'], shift), PHYSICS),
    ];
    old.a.teleport(-5, 9, 0);
    old.run(1);
    next.replay.restore(viaBytes(old.replay.snapshot()));
    next.run(1);
    expect([next.a.node.x, next.b.node.x, next.c.simulated]).toEqual([-5, 196, true]);
  });

  test("a playback names the part in which an instance's field differs", async () => {
    const setUp =
      (damage) =>
      ({ app, replay }) => {
        const enemy = new Enemy();
        replay.addObject('state', { enemy });
        app.on('fixedUpdate', ({ simulationStep }) => (enemy.hp -= simulationStep === 3 ? damage : 0));
      };
    const [first, second] = [await start(setUp(1)), await start(setUp(2))];
    first.replay.record();
    first.run(4);
    second.replay.onDivergence.add(() => {});
    second.replay.play(Recording.fromBytes(first.replay.stopRecording().toBytes()));
    second.replay.seek(5);
    expect(second.replay.divergence).toEqual({ step: 3, part: 'state', parts: ['state'] });
  });
});

test.each([true, false])('a save with a hook opens in another run; the hook is named: %s', async (isNamed) => {
  const messages = captureLog();
  const open = async () => {
    const { replay, scene } = await startGame();
    const [flash, material] = [createFlash(), new UnlitMaterial()];
    if (isNamed) replay.define('flash', flash);
    replay.addNode('hero', scene.add(new Mesh(createBox(), material)));
    replay.snapshot();
    return { replay, flash, material };
  };
  const [first, second] = [await open(), await open()];
  Object.assign(first.material, { hooks: [first.flash], opacity: 0.25 }).setParameter('flash', 0.5);
  second.replay.restore(viaBytes(first.replay.snapshot()));
  expect(second.material.opacity).toBe(0.25);
  if (isNamed)
    expect([second.material.hooks[0] === second.flash, second.material.getNumber('flash')]).toEqual([true, 0.5]);
  else expect(messages).toContainEqual(expect.stringContaining('no parameter or map "flash"'));
});
