import { AnimatedNode, AnimationClip, AnimationPlayer, tween } from '@tickwork/animation';
import { Snapshot } from '@tickwork/replay';
import { defineService, SceneNode, serviceKinds, Texture } from '@tickwork/scene';
import { AnimatedSprite, FlipBook, SpriteFrame, Tile, TileLayer } from '@tickwork/sprites';
import { expect, test } from 'vitest';
import { startGame, withCode } from './support/game.js';

const createClip = (name) =>
  new AnimationClip({
    name,
    tracks: [{ node: 'arm', property: 'position', times: [0, 0.1], values: [0, 0, 0, 1, 1, 0] }],
  });
const createFrame = () => new SpriteFrame(new Texture({ data: new Uint8Array(4), width: 1, height: 1 }));

/** Each adds something that goes by a name, and returns what brings it into the state. */
const NAMED = {
  clip({ scene }, name) {
    const hero = scene.add(new AnimatedNode({ name: 'hero', clips: [createClip(name)] }));
    hero.add(new SceneNode({ name: 'arm' }));
    hero.animation.clock = 'fixed';
    return () => hero.animation.play(name);
  },
  'flip-book'({ scene }, name) {
    const sprite = scene.add(new AnimatedSprite(null, { clock: 'fixed' }));
    return () => sprite.play(new FlipBook([createFrame()], { name }));
  },
  tile({ scene, replay }, type) {
    const layer = scene.add(new TileLayer({ grid: { tileWidth: 1, tileHeight: 1 }, columns: 1, rows: 1 }));
    replay.addNode('layer', layer);
    return () => layer.setTile(0, 0, new Tile(createFrame(), { type }));
  },
  service({ scene }, name) {
    serviceKinds.delete('old');
    const kind = defineService(name, () => ({ state: { save: () => 1, load() {} } }));
    return () => kind.of(scene);
  },
};

test.each(
  Object.keys(NAMED).flatMap((kind) => [
    [kind, false],
    [kind, true],
  ]),
)('a file that names a missing %s changes nothing (with a spawner: %s)', async (kind, spawns) => {
  const start = async (name, steps) => {
    const game = await startGame();
    const state = { ticks: 0, spawned: null };
    const spawn = game.replay.createSpawner('thing', () => new SceneNode());
    const use = NAMED[kind](game, name);
    game.replay.addObject('state', state);
    game.app.on('fixedUpdate', () => {
      if (++state.ticks !== 3) return;
      use();
      if (spawns) state.spawned = game.scene.add(spawn());
    });
    game.run(steps);
    return { ...game, state };
  };
  const old = await start('old', 5);
  const bytes = old.replay.snapshot().toBytes();
  old.app.disposeAll();
  const { app, replay, scene, state } = await start('new', 2);
  const look = () => [replay.checksum(), replay.step, app.time.simulationTime, { ...state }, scene.children.length];
  const before = look();
  const code = kind === 'service' ? 'SNAPSHOT_MISMATCH' : 'UNFINDABLE_OBJECT';
  expect(() => replay.restore(Snapshot.fromBytes(bytes))).toThrow(withCode(code));
  expect(look()).toEqual(before);
});

test('a tween that has ended on a node that cannot be found is no obstacle to a save', async () => {
  const { replay, scene, run } = await startGame();
  run(1);
  const spark = scene.add(new SceneNode());
  tween(spark, { x: 1 }, { clock: 'fixed', duration: 0.05 });
  run(1);
  expect(() => replay.snapshot().toBytes()).toThrow(withCode('UNFINDABLE_OBJECT'));
  const checksum = run(5);
  const snapshot = replay.snapshot();
  const other = await startGame();
  other.replay.restore(Snapshot.fromBytes(snapshot.toBytes()));
  expect(other.replay.checksum()).toBe(checksum);
  spark.removeFromParent();
  run(2);
  replay.restore(snapshot);
  expect([spark.inScene, spark.getPosition()]).toEqual([true, [1, 0, 0]]);
});

test.each(['own', 'added'])("a node's %s player that was disposed since comes back as itself", async (kind) => {
  const { app, replay, scene, run } = await startGame();
  const clips = [createClip('walk')];
  const hero = scene.add(new AnimatedNode(kind === 'own' ? { clips } : {}));
  hero.add(new SceneNode({ name: 'arm' }));
  const player = kind === 'own' ? hero.animation : new AnimationPlayer(hero, { clips });
  let loops = 0;
  Object.assign(player, { clock: 'fixed' }).onLoop.add(() => loops++);
  player.play('walk');
  const before = replay.snapshot();
  app.once('fixedUpdate', () => player.dispose());
  run(3);
  const after = replay.snapshot();
  expect(hero.animation === player).toBe(false);
  replay.restore(before);
  run(7);
  expect([player.disposed, hero.animation === player, loops]).toEqual([false, kind === 'own', 1]);
  replay.restore(after);
  expect(player.disposed).toBe(true);
});

test('a snapshot keeps a clip and a flip-book that nothing else holds', async () => {
  const { replay, scene, run } = await startGame();
  const player = new AnimationPlayer(scene.add(new SceneNode({ name: 'arm' })), { clock: 'fixed' });
  const [clip, book] = [createClip('once'), new FlipBook([createFrame()])];
  const sprite = scene.add(new AnimatedSprite(book, { clock: 'fixed' }));
  player.play(clip, { loop: false });
  const snapshot = replay.snapshot();
  sprite.play(new FlipBook([createFrame()], { name: 'next' }));
  run(12);
  replay.restore(snapshot);
  expect([player.current.clip === clip, sprite.flipBook === book]).toEqual([true, true]);
  snapshot.dispose();
  run(12);
  expect(clip.disposed).toBe(true);
});

test('a player that was spawned and stopped is at rest after a restore to before it and back', async () => {
  const { replay, scene, run } = await startGame();
  const actors = [];
  replay.addObject('actors', actors);
  const before = replay.snapshot();
  const actor = new AnimatedNode({ clips: [createClip('walk')] });
  const arm = actor.add(new SceneNode({ name: 'arm' })).setPosition(0, 0, 5);
  Object.assign(actor.animation, { clock: 'fixed' }).play('walk');
  actors.push(scene.add(actor));
  run(2);
  actor.animation.stop();
  const after = replay.snapshot();
  for (const snapshot of [before, after]) replay.restore(snapshot);
  expect(arm.getPosition()).toEqual([0, 0, 5]);
});
