// Worlds of either dimension in which all that physics can do happens at random, to be rolled back at random.
import { Application } from '@tickwork/app';
import { Random, Replay, Snapshot } from '@tickwork/replay';
import { SceneNode } from '@tickwork/scene';
import { expect, onTestFinished } from 'vitest';
import { listShapes } from '../../../physics/test/solver/fuzz.js';

/** A power of two, so that every frame has exactly two steps. */
const STEP = 1 / 64;
const FRAMES = 60;
const CAST = 14;

/** A lab whose world belongs to an application with the plugin. */
export async function openWithReplay(open, options = {}) {
  const replay = new Replay();
  let app = null;
  const createScene = async (world) => {
    app = new Application({ physics: world, plugins: [replay], fixedTimeStep: STEP });
    onTestFinished(() => app.disposeAll());
    await app.initialize();
    app.start();
    return app.scene;
  };
  const lab = await open({ ...options, createScene });
  const place = (x, y) => [...lab.vector(x, y), 0].slice(0, 3);
  return { ...lab, app, replay, place, run: (seconds) => Array.from({ length: seconds / STEP }, () => app.step(STEP)) };
}

function listActions(lab, random, { cast, shelf, hero, map }) {
  const { world, scene, vector, place, is3D } = lab;
  const between = (least, most) => least + random.next() * (most - least);
  const pick = (values) => values[Math.floor(between(0, values.length))];
  const anyShape = () => pick(Object.values(listShapes(lab, between(0.4, 1), () => random.next()).solid));
  const anyVector = (size) => vector(between(-size, size), between(0, size));
  const node = pick(cast);
  const body = world.getBody(node);
  if (!node.inScene) return [() => scene.add(node), () => scene.add(node.setPosition(...place(0, 5)))];
  if (!body) return [() => world.addBody(node, { collider: anyShape(), continuous: random.next() < 0.3 })];
  const other = world.getBody(pick(cast));
  const [joint] = body.joints;
  const isHinge = joint?.type === 'revolute';
  const anchor = node.getWorldPosition().slice(0, is3D ? 3 : 2);
  return [
    () => body.applyImpulse(...anyVector(2)),
    () => body.applyForce(...anyVector(20)),
    () => body.teleport(...anyVector(5)),
    () => body.setVelocity(...anyVector(pick([3, 60]))),
    () => body.setAngularVelocity(...(is3D ? [0, 0] : []), pick([5, -60, 200])),
    () => body.configure({ friction: between(0, 1), mass: pick([null, 0.1, 5]), continuous: random.next() < 0.5 }),
    () => body.configure({ type: pick(['dynamic', 'dynamic', 'fixed', 'kinematic']), sensor: random.next() < 0.2 }),
    () => body.setCollider(anyShape()),
    () => Object.assign(body, { sleeping: true }),
    () => body.dispose(),
    () => node.removeFromParent(),
    () => pick([shelf, scene]).attach(node),
    () => node.setScale(...new Array(3).fill(between(0.6, 1.4))),
    () => shelf.setPosition(...place(between(-1, 1), 0)),
    () => lab.hinge(body, other?.simulated && other !== body ? other : null, { anchor, limits: [-3, 3] }),
    () => isHinge && joint.setMotor(pick([{ position: between(-3, 3) }, { velocity: between(-3, 3) }, null])),
    () => isHinge && joint.setLimits(pick([[-3.1, 3.1], [-1, 1], null])),
    () => joint?.dispose(),
    () => hero.walk(...vector(between(-4, 4), 0).slice(0, is3D ? 2 : 1)).jump(pick([0, 4]) * lab.unit),
    () => map?.setTile(pick([0, 1, 2, 3, 4, 5]), pick([0, 1]), random.next() < 0.5),
    () => Object.assign(world, { gravity: vector(between(-1, 1), -9.81) }),
  ];
}

/** `frame` plays one, and describes all that can then be seen of the world. */
async function createGame(open, seed) {
  const lab = await openWithReplay(open);
  const { app, replay, world, scene, add, box, ball, vector, place, unit, is3D } = lab;
  const setUp = new Random(seed);
  // A floor of many pieces has seams.
  for (let x = -9; x <= 9; x += 2) add(x, -0.5, box(2, 1, 20), { type: 'fixed' });
  for (const x of [-12, 12]) add(x, 10, box(4, 30, 20), { type: 'fixed' });
  const tiles = { type: 'tiles', cells: new Array(12).fill(1), columns: 6, tileWidth: unit, tileHeight: unit / 2 };
  const map = is3D ? null : add(2, 1, tiles, { type: 'fixed' });
  const [lift, ferry] = [-7, -3].map((x) => add(x, 1, box(3, 0.3, 3), { type: 'kinematic' }).node);
  add(-3, 1.5, box(0.5));
  const hero = world.addCharacter(scene.add(new SceneNode()).setPosition(...place(0, 1)), { height: 1.6 * unit });
  const shelf = scene.add(new SceneNode());
  replay.addNode('shelf', shelf);
  const cast = Array.from({ length: CAST }, (_, index) => {
    const shape = index % 3 ? box(0.7) : ball(0.4);
    const { node } = add(setUp.next() * 16 - 8, 2 + setUp.next() * 4, shape, { spin: index % 3 ? 0 : 50 });
    node.name = `piece ${index}`;
    return scene.keep(node);
  });
  replay.addObject('cast', cast);

  const act = (salt) => {
    const random = new Random(seed * 100_000 + replay.step * 2 + salt);
    const actions = listActions(lab, random, { cast, shelf, hero, map });
    actions[Math.floor(random.next() * actions.length)]();
  };
  app.on('fixedUpdate', () => {
    lift.setPosition(...place(-7, 1 + Math.abs((replay.step % 64) - 32) / 32));
    act(0);
  });
  // It moves once a frame, and so glides.
  app.on('update', () => replay.step % 40 < 30 && ferry.setPosition(...place(-3 + replay.step / 100, 1)));
  let events = [];
  for (const name of ['onContactBegin', 'onContactEnd', 'onTriggerEnter', 'onTriggerExit']) {
    world[name].add((first, second) => events.push([name, first.node.name, second.node.name]));
  }
  app.step(2 * STEP);

  const look = () => ({
    checksum: replay.checksum(),
    places: [...cast, hero.node].map((node) => node.inScene && [node.getWorldPosition(), node.getRotation()]),
    touching: cast.map((node) => world.getBody(node)?.touching.map((other) => other.node.name)),
    hits: [-6, -3, 0, 3, 6].map((x) => world.raycast(vector(x, 9), vector(0, -1))?.distance),
  });
  const frame = () => {
    events = [];
    app.step(2 * STEP);
    // So that snapshots also find what waits for the next step.
    act(1);
    return { events, look: look() };
  };
  return { replay, look, frame };
}

/** Rolls a world back at random, in memory and through bytes, and into a second game. It must give the unbroken run. */
export async function rollBackAtRandom(open, seed) {
  const unbroken = await createGame(open, seed);
  const expected = Array.from({ length: FRAMES }, unbroken.frame);
  const games = [await createGame(open, seed), await createGame(open, seed)];
  const random = new Random(-seed);
  const taken = [];
  let game = games[0];
  for (let at = 0, played = 0; played < 3 * FRAMES; at++, played++) {
    expect(game.frame(), `seed ${seed}, frame ${at}`).toEqual(expected[at]);
    if (at < FRAMES - 1) taken.push({ at, game, snapshot: game.replay.snapshot() });
    if (at < FRAMES - 1 && random.next() > 0.15) continue;
    // Mostly a short way back, but also far, and forwards again.
    const past = taken.at(-1 - Math.floor(random.next() ** 4 * taken.length));
    const isThroughBytes = random.next() < 0.3;
    game = isThroughBytes ? games[Math.floor(random.next() * 2)] : past.game;
    game.replay.restore(isThroughBytes ? Snapshot.fromBytes(past.snapshot.toBytes()) : past.snapshot);
    at = past.at;
    expect(game.look(), `seed ${seed}, back at frame ${at}`).toEqual(expected[at].look);
    expect(past.snapshot.checksum).toBe(expected[at].look.checksum);
  }
}
