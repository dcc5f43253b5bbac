import { ParticleEmitter } from '@tickwork/particles';
import { Snapshot } from '@tickwork/replay';
import { Texture } from '@tickwork/scene';
import { AnimatedSprite, FlipBook, sliceGrid } from '@tickwork/sprites';
import { expect, test } from 'vitest';
import { startGame } from './support/game.js';

async function startWithSprite() {
  const game = await startGame();
  const texture = new Texture({ data: new Uint8Array(64), width: 4, height: 4 });
  const frames = sliceGrid(texture, { width: 1, height: 1 });
  const books = [0, 4].map(
    (first) => new FlipBook(frames.slice(first, first + 4), { framesPerSecond: 30, loop: false }),
  );
  const sprite = game.scene.add(new AnimatedSprite(books[0], { clock: 'fixed' }));
  sprite.onFinished.add(() => sprite.play(books[1 - books.indexOf(sprite.flipBook)]));
  const look = () => [game.replay.checksum(), frames.indexOf(sprite.frame), sprite.time];
  return { ...game, look };
}

test('a flip-book on the fixed clock is in snapshots, and passes through bytes', async () => {
  const { replay, run, look } = await startWithSprite();
  run(11);
  const [snapshot, then] = [replay.snapshot(), look()];
  run(8);
  const later = look();
  expect([then[1], later[1]]).toEqual([5, 1]);
  replay.restore(snapshot);
  expect(look()).toEqual(then);

  const other = await startWithSprite();
  other.replay.restore(Snapshot.fromBytes(snapshot.toBytes()));
  expect(other.look()).toEqual(then);
  other.run(8);
  expect(other.look()).toEqual(later);
});

test('steps that run again start no effect that ends, and their emitters do not pile up', async () => {
  const { app, replay, scene, run } = await startGame();
  const sparks = scene.add(new ParticleEmitter({ playing: false }));
  const smoke = scene.add(new ParticleEmitter({ rate: 60, playing: false }));
  app.on('fixedUpdate', () => {
    sparks.burst(5);
    smoke.play();
    scene.add(new ParticleEmitter({ rate: 0, bursts: [{ count: 5 }], loop: false, removeWhenFinished: true }));
  });
  replay.resimulate({ to: 50 });
  expect([sparks.particleCount, smoke.playing, scene.children.length]).toEqual([0, true, 3]);
  run(1);
  expect([sparks.particleCount, scene.children.slice(2).map((emitter) => emitter.particleCount)]).toEqual([5, [5]]);
});
