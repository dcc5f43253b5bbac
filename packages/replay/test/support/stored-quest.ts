// The game that ../fixtures/quest-* were recorded from. It stands for a released user's program: never edit it.
import { Application } from '@tickwork/app';
import { PhysicsWorld } from '@tickwork/physics';
import { Replay } from '@tickwork/replay';
import { SceneNode } from '@tickwork/scene';

class Purse {
  gold = 0;
}

/** It has what format 1 kept by identity alone: instances, behaviours, nodes with fields and children, and a pool. */
export async function createStoredQuest(isPlayed = false) {
  const replay = new Replay({ seed: isPlayed ? 1 : 2 });
  const app = new Application({ physics: ({ poses }) => new PhysicsWorld({ poses }), plugins: [replay] });
  await app.initialize();
  const { scene, physics } = app;
  const collider = { type: 'box', width: 1, height: 1, depth: 1 };
  physics.addBody(scene.add(new SceneNode()), { type: 'fixed', collider: { ...collider, width: 30, depth: 30 } });
  const hero = scene.add(new SceneNode({ name: 'hero' })).setPosition(replay.random.range(4, 5), 1, 0);
  const hat = hero.add(new SceneNode({ name: 'hat' }));
  const shelf = scene.add(new SceneNode({ name: 'shelf' }));
  const stats = { hits: 0 };
  const game = { purse: new Purse(), hero, body: physics.addBody(hero, { collider }), stats, best: stats, shots: [] };
  replay.addObject('game', game);

  const pool = scene.keep(
    replay.createPool('shots', () => {
      const shot = new SceneNode();
      shot.add(new SceneNode({ name: 'trail' }));
      return physics.addBody(shot, { collider }).node;
    }),
  );
  pool.prewarm(1);
  const fire = replay.addCommand('fire', () => {
    game.shots.push(pool.acquire(shelf).setPosition(replay.random.range(-3, 3), 3, 0));
    if (game.shots.length > 3) pool.release(game.shots.shift());
  });
  replay.steps.start({
    count: 0,
    fixedUpdate() {
      hero.userData.age = ++this.count;
      game.purse.gold++;
    },
  });
  replay.onStep.add((step) => isPlayed && step % 10 === 0 && fire());
  app.start();
  return { app, replay, game, hat };
}
