import { Application } from '@tickwork/app';
import { PhysicsWorld2D } from '@tickwork/physics-2d';
import { Replay, Snapshot, StrictMath } from '@tickwork/replay';
import { SceneNode } from '@tickwork/scene';
import { byLength, IS_LONG } from '@tickwork/testing/long';
import { expect, onTestFinished, test } from 'vitest';

/** The checksum after step 600. It changes only with the solver, or with a deliberate change to the engine's rules. */
const PINNED_CHECKSUM = '7692756b';

const SHAPES = [
  { type: 'box', width: 14, height: 10 },
  { type: 'circle', radius: 6 },
  { type: 'capsule', radius: 4, height: 16 },
  { type: 'hull', points: [-7, 5, 7, 5, 2, -8] },
];

/** A heap in a bowl of tiles, with a chain, a lift, a sensor and a character. Bodies come and go. */
async function openBowl() {
  const replay = new Replay({ seed: 3 });
  const world = new PhysicsWorld2D({ space: 'screen', unitsPerMeter: 16 });
  const app = new Application({ physics: world, plugins: [replay], poseInterpolation: true });
  onTestFinished(() => {
    app.disposeAll();
    world.dispose();
  });
  await app.initialize();
  const { scene, time } = app;
  const { random } = replay;
  const place = (x, y, parent = scene) => parent.add(new SceneNode()).setPosition(x, y, 0);
  const game = { hits: 0, visits: 0 };
  replay.addObject('game', game);

  const cells = Array.from({ length: 40 * 30 }, (_, at) => at % 40 === 0 || at % 40 === 39 || at >= 40 * 28 - (at % 7));
  world.addBody(place(0, 0), {
    type: 'fixed',
    collider: { type: 'tiles', cells, columns: 40, tileWidth: 16, tileHeight: 16 },
  });
  const heap = place(0, 0).setEuler(0, 0, 0.02);
  for (let index = 0; index < 200; index++) {
    const node = place(150 + (index % 20) * 22, 100 + Math.floor(index / 20) * 24, heap);
    world.addBody(node.setEuler(0, 0, random.range(0, 6)), { collider: SHAPES[index % 4] });
  }
  for (let link = 0, previous = null; link < 10; link++) {
    const body = world.addBody(place(314 + link * 14, 60), { collider: SHAPES[1] });
    world.addJoint(body, previous, { type: 'revolute', anchor: [300 + link * 14, 60] });
    previous = body;
  }
  const lift = place(60, 400).setScale(5, 1, 1);
  world.addBody(lift, { type: 'kinematic', collider: SHAPES[0] });
  const gate = world.addBody(place(320, 380).setScale(8), { type: 'fixed', sensor: true, collider: SHAPES[1] });
  gate.onTriggerEnter.add(() => game.visits++);
  world.onContactBegin.add(() => game.hits++);
  const walker = world.addCharacter(place(60, 360), { height: 24 });
  const spawn = replay.createSpawner(
    'piece',
    (kind) => world.addBody(new SceneNode(), { collider: SHAPES[kind] }).node,
  );

  app.on('fixedUpdate', ({ simulationStep: step }) => {
    lift.y = 380 + 20 * StrictMath.cos(time.simulationTime);
    walker.walk(step > 200 ? 50 : 0);
    if (step % 90 === 0) walker.jump(120);
    if (step % 10 !== 0) return;
    random.pick(heap.children).removeFromParent();
    heap.add(spawn(random.integer(0, 3)).setPosition(random.range(100, 540), 20, 0));
  });
  // What a rendered game does in each frame, none of which may matter.
  app.on('update', () => {
    world.raycast([320, 0], [0, 1]);
    walker.node.setScale(time.frame % 2 ? -1 : 1, 1, 1).z = time.frame;
  });
  app.start();

  const runTo = (lastStep, rate) => {
    let checksum;
    const unsubscribe = replay.onStep.add((step) => {
      if (step === lastStep) checksum = replay.checksum();
    });
    while (replay.step < lastStep) app.step(1 / rate);
    unsubscribe();
    return checksum;
  };
  return { replay, game, runTo };
}

/** The tests that Node and Chromium both run. */
const isInBrowser = typeof document !== 'undefined';

export function testPinnedChecksum() {
  // The restores below are fed at other rates.
  test.each(byLength([59.94], [30, 59.94, 144]))('step 600 has the pinned checksum when fed at %d Hz', async (rate) => {
    const { game, runTo } = await openBowl();
    expect(runTo(600, rate)).toBe(PINNED_CHECKSUM);
    expect([game.hits > 500, game.visits > 10]).toEqual([true, true]);
  });

  test.runIf(IS_LONG || !isInBrowser)(
    'step 600 has it after a restore in mid pile-up, in place and from bytes',
    async () => {
      const { replay, runTo } = await openBowl();
      runTo(95, 60);
      const snapshot = replay.snapshot();
      runTo(180, 144);
      replay.restore(snapshot);
      expect(runTo(600, 30)).toBe(PINNED_CHECKSUM);
      const fresh = await openBowl();
      fresh.replay.restore(Snapshot.fromBytes(snapshot.toBytes()));
      expect(fresh.runTo(600, 60)).toBe(PINNED_CHECKSUM);
    },
  );
}
