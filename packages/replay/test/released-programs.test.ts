// Programs as the first release's guide had people write them.
import { Recording, Snapshot } from '@tickwork/replay';
import { SceneNode } from '@tickwork/scene';
import { expect, test } from 'vitest';
import { CUBE, startGame } from './support/game.js';

async function start() {
  const game = await startGame({ solver: 'deterministic' });
  const { app, replay, scene, world, box, run } = game;
  // Set-up ends after the first steps, and its nodes have no names.
  run(2);
  const group = scene.add(new SceneNode({ name: 'spawned' }));
  const bodies = [box(0, 1), box(2, 1), box(2, 3)];
  const spawn = replay.createSpawner('crate', () => world.addBody(new SceneNode(), { collider: CUBE }).node);
  const state = { crates: [], kicks: 0, hero: bodies[0] };
  // Its own count is kept by a part, since behaviours were kept by identity alone.
  const kicker = { left: 30, fixedUpdate: () => kicker.left-- > 0 && state.hero.applyImpulse(0.1, 0, 0) };
  const drop = (x) => state.crates.push(group.add(spawn().setPosition(x + replay.random.next(), 4, 0)));
  replay.define('kicker', kicker);
  replay.define('drop', drop);
  replay.addObject('state', state);
  replay.addState('kicker', { save: () => kicker.left, load: (left) => (kicker.left = left), version: '1' });
  replay.steps.start(kicker);
  replay.steps.every(0.1, drop, 5);
  app.on('fixedUpdate', () => state.crates.length > 2 && state.crates.shift().removeFromParent());
  replay.markStart();
  const look = () => [
    replay.checksum(),
    kicker.left,
    [...bodies.map(({ node }) => node), ...state.crates].map((node) => node.getPosition()),
  ];
  return { ...game, look };
}

test('a game that was written for the first release restarts, saves and plays back', async () => {
  const { app, replay, run, look } = await start();
  const [beginning, first] = [replay.snapshot(), look()];
  replay.record();
  run(20);
  const save = replay.snapshot().toBytes();
  run(20);
  const [recording, last] = [replay.stopRecording().toBytes(), look()];
  let restarted;
  app.once('update', () => {
    replay.restore(beginning);
    restarted = look();
  });
  run(1);
  expect(restarted).toEqual(first);
  run(40);
  expect(look()).toEqual(last);

  const loaded = await start();
  loaded.replay.restore(Snapshot.fromBytes(save));
  loaded.run(20);
  expect(loaded.look()).toEqual(last);

  const played = await start();
  played.replay.play(Recording.fromBytes(recording));
  played.replay.seek(42);
  expect([played.replay.divergence, played.look()]).toEqual([null, last]);
});
