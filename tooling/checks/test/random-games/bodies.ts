import { PhysicsWorld2D } from '@tickwork/physics-2d';
import { SceneNode } from '@tickwork/scene';
import { placeOf } from './looking.js';

/** What the two kinds of world have in common. `vector` keeps as many numbers as the world has axes. */
function tumble(name, { replay, random, scene }, world, { box, ball, floor, vector, hinge }) {
  const group = scene.add(new SceneNode({ name }));
  const place = (x, y) => group.add(new SceneNode()).setPosition(x, y, 0);
  const ground = world.addBody(place(0, -0.5), { type: 'fixed', collider: floor });
  const lift = world.addBody(place(3, 0.2), { type: 'kinematic', collider: box });
  const gate = world.addBody(place(0, 0.5), { type: 'fixed', sensor: true, collider: box });
  const hero = world.addCharacter(
    place(-2, 1),
    name === 'flat' ? { width: 0.5, height: 1 } : { radius: 0.3, height: 1 },
  );
  const state = { nodes: [], shots: [], trail: 0, joints: 0 };
  replay.addObject(name === 'flat' ? 'flat things' : 'solid things', state);
  const note = (event) => () => (state.trail = (state.trail * 31 + event) % 1_000_003);
  world.onContactBegin.add(note(1));
  world.onContactEnd.add(note(2));
  gate.onTriggerEnter.add(note(3));
  gate.onTriggerExit.add(note(4));
  const build = (collider) => {
    const node = new SceneNode();
    node.add(new SceneNode({ name: 'flag' }));
    world.addBody(node, { collider }).onContactBegin.add(note(5));
    return node;
  };
  const spawn = replay.createSpawner(`${name} crate`, (isRound) => build(isRound ? ball : box));
  const shots = scene.keep(replay.createPool(`${name} shots`, () => build(ball)));
  const drop = (node) => group.add(node.setPosition(random.range(-2, 3), random.range(0.6, 2), 0));
  state.nodes.push(drop(build(box)), drop(build(ball)));
  const door = world.addBody(place(6, 1), { collider: box });
  const joint = world.addJoint(door, null, { type: 'revolute', anchor: vector(6.5, 1, 0), ...hinge });
  const any = () => world.getBody(random.pick(state.nodes));
  const moves = [
    () => state.nodes.push(drop(spawn(random.chance(0.5)))),
    () => state.nodes.length > 2 && state.nodes.splice(random.integer(0, 2), 1)[0].removeFromParent(),
    () => state.shots.push(drop(shots.acquire())),
    () => state.shots.length > 0 && shots.release(state.shots.shift()),
    () => any().applyImpulse(...vector(random.range(-2, 2), 2, 0.1)),
    () => any().applyForce(...vector(0, 30, 0)),
    () => any().configure({ friction: random.next(), gravityScale: random.range(0.5, 2) }),
    () => any().node.setScale(random.range(0.7, 1.2)),
    () => any().node.firstChild.setPosition(0, random.next(), 0),
    () => {
      const [one, other] = [any(), any()];
      if (one !== other)
        world.addJoint(one, other, { length: 2, ...random.pick([{ type: 'rope' }, { type: 'spring', stiffness: 5 }]) });
    },
    () => joint.setMotor({ velocity: random.range(-2, 2) }),
    () => lift.node.setPosition(3, random.range(0.1, 0.3), 0),
    () => hero.walk(random.range(-3, 3), 0),
    () => hero.jump(3),
    () => Object.assign(world, { gravity: vector(0, random.range(-12, -8), 0) }),
  ];
  const lookAt = (node) => {
    const body = world.getBody(node);
    return [placeOf(node), body?.getVelocity(), body?.touching.length];
  };
  return {
    moves: [() => [random.pick(moves)(), random.pick(moves)()]],
    look: () => [state.trail, hero.grounded, joint.position, world.gravity, group.findAll(() => true).map(lookAt)],
    uses: [world, ground, hero, joint],
  };
}

export function solidBodies(game) {
  const box = { type: 'box', width: 1, height: 1, depth: 1 };
  return tumble('solid', game, game.app.physics, {
    box,
    ball: { type: 'sphere', radius: 0.4 },
    floor: { ...box, width: 40, depth: 40 },
    vector: (...numbers) => numbers,
    hinge: { axis: [0, 0, 1] },
  });
}

export async function flatBodies(game) {
  const { scene, replay, random } = game;
  const world = new PhysicsWorld2D({ poses: scene.poses });
  await world.initialize();
  scene.systems.add(world);
  replay.addState('flat world', world.state);
  const feature = tumble('flat', game, world, {
    box: { type: 'box', width: 1, height: 1 },
    ball: { type: 'circle', radius: 0.4 },
    floor: {
      type: 'tiles',
      cells: new Uint8Array(32).fill(1),
      columns: 16,
      tileWidth: 1,
      tileHeight: 0.5,
      position: [-8, 0.5],
    },
    vector: (x, y) => [x, y],
  });
  const [, ground] = feature.uses;
  const dig = () => ground.setTile(random.integer(5, 11), 0, random.chance(0.3));
  return { ...feature, moves: [...feature.moves, ...feature.moves, dig] };
}
