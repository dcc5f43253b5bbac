import type { PhysicsWorld2D } from '@tickwork/physics-2d';
import { StrictMath } from '@tickwork/replay';
import { Sprite } from '@tickwork/sprites';
import type { Trip } from '../trip.js';
import { type Fox, PLANKS } from './fox.js';
import { sensor } from './sensor.js';

const MUSHROOM_BOUNCE = 440;
/** At the middle of its way, in pixels per second. */
const RAFT_SPEED = 62;

/** What helps the fox along: mushrooms, rafts and crates. */
export function addToys(trip: Trip, world: PhysicsWorld2D, fox: Fox): void {
  for (const object of trip.objectsOf('mushroom')) {
    const mushroom = trip.place(object);
    const wobble = (): unknown => mushroom.play(trip.atlas.getFlipBook('mushroom'), { loop: false, restart: true });
    wobble();
    fox.onReaching(world.addBody(mushroom, sensor(12, 11)), () => {
      fox.launch(MUSHROOM_BOUNCE);
      trip.cues.emit('bounce', mushroom);
      wobble();
    });
  }
  for (const object of trip.objectsOf('raft')) {
    const raft = trip.place(object).translate(10, -5, 0);
    const [start, half] = [raft.x, ((object.properties.right as number) - 20) / 2];
    world.addBody(raft, { type: 'kinematic', group: PLANKS });
    const ferry = (): void => {
      raft.x = start + half * (1 - StrictMath.cos((trip.state.clock * RAFT_SPEED) / half));
    };
    trip.level.addSystem({ name: 'raft', fixedUpdate: ferry });
  }
  for (const object of trip.objectsOf('crate')) world.addBody(trip.place(object), { mass: 6 });
}

/** What the fox is after: gems, lanterns to come back to, and the door. */
export function addGoals(trip: Trip, world: PhysicsWorld2D, fox: Fox): void {
  const { state, cues, atlas } = trip;
  for (const object of trip.objectsOf('gem')) {
    const gem = trip.place(object);
    fox.onReaching(world.addBody(gem, sensor(14, 14)), () => {
      state.gems++;
      cues.emit('gem', gem);
      gem.removeFromParent();
    });
  }
  for (const object of trip.objectsOf('lantern')) {
    const lantern = trip.place(object, 'lantern-dark');
    const glow = lantern.add(new Sprite(atlas.getFrame('glow'), { x: 3, y: -20, blendMode: 'additive' }));
    const isLit = (): boolean => state.lantern.x >= object.x;
    fox.onReaching(world.addBody(lantern, sensor(16, 120)), () => {
      if (isLit()) return;
      state.lantern = { x: object.x, y: object.y };
      cues.emit('lantern', lantern);
    });
    // It follows the state and not the cue, so that it is dark again when a replay begins.
    const show = (): void => {
      glow.visible = isLit();
      lantern.play(atlas.getFlipBook(isLit() ? 'lantern-lit' : 'lantern-dark'));
    };
    trip.level.addSystem({ name: 'lantern', update: show });
  }
  const door = trip.place(trip.objectsOf('door')[0]);
  fox.onReaching(world.addBody(door, sensor(6, 24)), () => {
    state.homeAt = state.clock;
    cues.emit('home', door);
  });
}
