// A simulation with no page, canvas or GPU: it throws pairs of dice, and counts what they show.
// It is recorded, and then checked by another application at another frame rate, as a server would check a client.
//   pnpm simulate [seed]
import { Application } from '@tickwork/app';
import { PhysicsWorld } from '@tickwork/physics';
import { Recording, Replay } from '@tickwork/replay';
import { SceneNode } from '@tickwork/scene';

const PAIRS = 72;
const SECONDS = 4;

/** @param {string} seed */
async function createTable(seed) {
  const replay = new Replay({ seed });
  const app = new Application({ physics: () => new PhysicsWorld(), plugins: [replay] });
  await app.initialize();
  const { scene, physics } = app;

  const felt = scene.add(new SceneNode()).setPosition(0, -0.5, 0);
  physics.addBody(felt, { type: 'fixed', friction: 1, collider: { type: 'box', width: 200, height: 1, depth: 200 } });
  const dice = Array.from({ length: 2 * PAIRS }, (_, index) => {
    const die = scene.add(new SceneNode()).setPosition((index % 12) * 4 - 22, 0.2, Math.floor(index / 12) * 4 - 22);
    return physics.addBody(die, { restitution: 0.3, collider: { type: 'box', width: 0.4, height: 0.4, depth: 0.4 } });
  });

  // What comes from outside is a command, so that it is recorded.
  const toss = replay.addCommand('toss', (speed) => {
    const spin = () => replay.random.range(-12, 12);
    for (const die of dice) die.setVelocity(0, speed, 0).setAngularVelocity(spin(), spin(), spin());
  });
  app.start();
  return { app, replay, dice, toss };
}

/**
 * The pips on top: 1, 2 and 3 are on a die's +X, +Y and +Z faces, and opposite faces add up to 7.
 * @param {import('@tickwork/physics').Body} die
 */
function readDie(die) {
  const [x, y, z, w] = die.node.getRotation();
  const axisHeights = [2 * (x * y + w * z), 1 - 2 * (x * x + z * z), 2 * (y * z - w * x)];
  const axis = axisHeights.findIndex((height) => Math.abs(height) > 0.57);
  return axisHeights[axis] > 0 ? axis + 1 : 6 - axis;
}

const client = await createTable(process.argv[2] ?? 'lucky');
client.replay.record();
client.toss(6);
for (let frame = 0; frame < SECONDS * 60; frame++) client.app.step(1 / 60);
const file = client.replay.stopRecording().toBytes();

const pips = client.dice.map(readDie);
const totals = Array.from({ length: PAIRS }, (_, pair) => pips[2 * pair] + pips[2 * pair + 1]);
for (let total = 2; total <= 12; total++) {
  console.log(`${String(total).padStart(2)} ${'#'.repeat(totals.filter((other) => other === total).length)}`);
}
console.log(`Recorded at 60 Hz:  step ${client.replay.step}, checksum ${client.replay.checksum()}`);
client.app.disposeAll();

// A recording brings its own random numbers, so this seed does not matter.
const server = await createTable('another');
server.replay.play(Recording.fromBytes(file));
while (server.replay.playing) server.app.step(1 / 144);
console.log(`Replayed at 144 Hz: step ${server.replay.step}, checksum ${server.replay.checksum()}`);
if (server.replay.divergence) process.exitCode = 1;
server.app.disposeAll();
