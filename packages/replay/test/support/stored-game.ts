// The game that the files in ../fixtures were recorded from. It stands for a released user's program: never edit it.
import { Application } from '@tickwork/app';
import { PhysicsWorld } from '@tickwork/physics';
import { Replay } from '@tickwork/replay';
import { createBox, Mesh, UnlitMaterial } from '@tickwork/scene';

/** @param isPlayed Whether a player steers it. */
export async function createStoredGame(isPlayed = false) {
  const replay = new Replay({ seed: isPlayed ? 1 : 2 });
  const app = new Application({ physics: ({ poses }) => new PhysicsWorld({ poses }), plugins: [replay] });
  await app.initialize();
  const { scene, physics } = app;
  const [box, paint] = [scene.keep(createBox()), scene.keep(new UnlitMaterial())];
  physics.addBody(scene.add(new Mesh(box, paint)).setScale(30, 1, 30), { type: 'fixed' });
  const puck = physics.addBody(scene.add(new Mesh(box, paint)).setPosition(0, 1, 0));

  // One of each kind of value that the format has.
  const game = {
    crates: [],
    contacts: 0,
    best: Number.NaN,
    seen: new Set(),
    names: new Map(),
    bits: new Uint8Array(2),
  };
  replay.addObject('game', Object.assign(game, { total: 0n, unset: undefined }));
  physics.onContactBegin.add(() => game.contacts++);
  const spawn = replay.createSpawner('crate', (size) => physics.addBody(new Mesh(box, paint).setScale(size)).node);
  const drop = replay.addCommand('drop', ({ name }) => {
    const crate = scene.add(spawn(replay.random.range(0.5, 1))).setPosition(replay.random.range(-2, 2), 3, 0);
    game.crates.push(crate);
    game.names.set(name, crate);
    game.seen.add(name);
  });
  const tally = () => {
    game.total += 2n ** 60n;
    game.bits[1]++;
  };
  replay.define('tally', tally);
  replay.steps.every(0.5, tally);

  const stick = replay.addInput('stick', () => ({ x: isPlayed ? (replay.step >> 4) % 3 : 0 }));
  app.systems.add({ fixedUpdate: () => puck.applyForce(stick.value.x * 5, 0, 0) });
  replay.onStep.add((step) => isPlayed && step % 25 === 0 && drop({ name: `crate ${step}` }));
  app.start();
  return { app, replay, game, puck };
}
