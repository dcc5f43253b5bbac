// The game that ../fixtures/version-1.snapshot was taken from. It stands for a released user's program: never edit it.
import { Application } from '@tickwork/app';
import { PhysicsWorld2D } from '@tickwork/physics-2d';
import { Replay } from '@tickwork/replay';
import { SceneNode } from '@tickwork/scene';

/** Tiles, a character and joints, whose saved layouts the stored 3D files do not have. */
export async function createStoredGame() {
  const replay = new Replay();
  const app = new Application({ physics: () => new PhysicsWorld2D(), plugins: [replay] });
  await app.initialize();
  const { scene, physics } = app;
  const place = (x, y) => scene.add(new SceneNode()).setPosition(x, y, 0);
  const tiles = { type: 'tiles', cells: Array(12).fill(1), columns: 12, tileWidth: 1, tileHeight: 1 };
  physics.addBody(place(0, 0), { type: 'fixed', collider: tiles });
  const hero = physics.addCharacter(place(1, 1), { height: 1.5 });
  const arm = physics.addBody(place(3, 6), { collider: { type: 'capsule', radius: 0.2, height: 2 } });
  const weight = physics.addBody(place(5, 6), { collider: { type: 'hull', points: [0, 0, 1, 0, 0, 1] } });
  const hinge = physics.addJoint(arm, null, { type: 'revolute', limits: [-1, 1], motor: { velocity: 0.25 } });
  physics.addJoint(weight, arm, { type: 'spring', stiffness: 20 });
  app.start();
  const run = (steps) => {
    for (let step = 0; step < steps; step++) app.step(1 / 60);
  };
  return { app, replay, hero, hinge, run };
}
