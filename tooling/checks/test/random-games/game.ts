// A game that a seed puts together from features. In each step it makes random moves of theirs.
import { Application } from '@tickwork/app';
import { Input } from '@tickwork/input';
import { Levels } from '@tickwork/levels';
import { PhysicsWorld } from '@tickwork/physics';
import { Random, Replay } from '@tickwork/replay';
import { SceneNode } from '@tickwork/scene';
import * as animation from './animation.js';
import * as bodies from './bodies.js';
import * as objects from './objects.js';
import * as sprites from './sprites.js';

/**
 * Each takes the game and gives its `moves`, a `look` at all that they change, and the objects that it `uses`.
 * A new stateful class joins the test by being among those.
 */
export const FEATURES = { ...objects, ...bodies, ...animation, ...sprites };

export const STEPS = 90;
export const SWAP_STEP = 70;

/** The first seed has every feature. Others have few, so that nothing is right only because another refers to it. */
export function featuresOf(seed) {
  const dice = new Random(`features ${seed}`);
  const share = seed === 0 ? 1 : dice.range(0.1, 0.7);
  return dice.shuffle(Object.keys(FEATURES).sort()).filter((_, index) => index === 0 || dice.chance(share));
}

export async function createGame(seed) {
  const replay = new Replay({ seed, keyframeInterval: 25 });
  const { random } = replay;
  const input = new Input({ buttons: { jump: ['Space'] }, axes: { turn: [] }, vectors: { move: [] } });
  const buildLevel = (level) => {
    const rooms = { visits: 0, gate: level.add(new SceneNode({ name: 'gate' })) };
    level.onEnter.add(() => level.scope.track(replay.addObject('rooms', rooms)));
    level.addSystem({ fixedUpdate: () => random.chance(0.2) && rooms.gate.setPosition(++rooms.visits, 0, 0) });
  };
  const levels = new Levels({ first: buildLevel, second: buildLevel });
  const app = new Application({
    plugins: [input, levels, replay],
    physics: ({ poses }) => new PhysicsWorld({ poses }),
    poseInterpolation: true,
  });
  await app.initialize();

  const device = { noise: 0 };
  const noise = replay.addInput('noise', () => device.noise);
  const felt = { jumps: 0, landings: 0, travel: 0, shouts: [] };
  replay.addObject('felt', felt);
  const shout = replay.addCommand('shout', (word) => felt.shouts.push(word));

  const features = new Map();
  const context = { app, replay, random, scene: app.scene, input };
  for (const name of featuresOf(seed)) features.set(name, await FEATURES[name](context));
  const all = [...features.values()];
  app.on('fixedUpdate', () => {
    const { jump, turn, move } = input.step;
    felt.jumps += Number(jump.pressed);
    felt.landings += Number(jump.released);
    felt.travel += turn.value + move.x * Number(jump.down);
    // So a wrong input leads to a wholly different history.
    for (let draw = 0; draw < noise.value; draw++) random.next();
    for (const { moves } of all) if (random.chance(0.5)) random.pick(moves)();
  });
  await levels.open('first');
  app.start();

  return {
    app,
    replay,
    levels,
    uses: [replay, random, input, levels, levels.current, ...all.flatMap(({ uses = [] }) => uses)],
    /** Runs a live step, with what the player does in it. */
    step() {
      const hand = new Random(`${seed} ${replay.step}`);
      device.noise = hand.integer(0, 2);
      if (hand.chance(0.3)) input[hand.pick(['press', 'release', 'tap'])]('jump');
      if (hand.chance(0.3)) input.set('turn', hand.next());
      if (hand.chance(0.3)) input.set('move', hand.next(), 0);
      if (hand.chance(0.1)) shout(hand.integer(0, 9));
      app.step(app.time.fixedDeltaTime);
    },
    /** As text, which is exact and passes between processes. It does not rely on the checksum alone. */
    look() {
      const seen = [...features].map(([name, { look }]) => [name, look()]);
      const gate = levels.current.find('gate').getPosition();
      seen.push(['input', felt], ['level', gate], ['step', app.time.simulationTime], ['checksum', replay.checksum()]);
      return Object.fromEntries(seen.map(([name, value]) => [name, JSON.stringify(value)]));
    },
  };
}
