import type { PhysicsWorld2D } from '@tickwork/physics-2d';
import { Node2D } from '@tickwork/sprites';
import type { Trip } from '../trip.js';
import { type Fox, PLANKS } from './fox.js';
import { sensor } from './sensor.js';

const BEETLE_SPEED = 22;
const STOMP_BOUNCE = 230;

export function addTerrain({ map, actors }: Trip, world: PhysicsWorld2D, fox: Fox): void {
  const [ground, planks, thorns] = ['ground', 'planks', 'thorns'].map((name) => map.getTileLayer(name));
  world.addBody(ground, { type: 'fixed', collider: ground.getCollider() });
  world.addBody(planks, { type: 'fixed', collider: planks.getCollider(), group: PLANKS });
  // Thorns fill only the bottom of their cells.
  const points = world.addBody(thorns, {
    type: 'fixed',
    sensor: true,
    collider: { ...thorns.getCollider(), position: [0, 11] },
  });
  fox.onReaching(points, () => fox.hurt('hurt'));
  for (const x of [-8, map.area.width + 8]) {
    world.addBody(actors.add(new Node2D({ name: 'edge', x })), {
      type: 'fixed',
      collider: { type: 'box', width: 16, height: 2000 },
    });
  }
}

export function addBeetles(trip: Trip, world: PhysicsWorld2D, fox: Fox): void {
  for (const object of trip.objectsOf('beetle')) {
    const beetle = trip.place(object);
    const { left, right } = object.properties as Record<string, number>;
    const beat = left + right;
    trip.level.addSystem({
      name: 'beetle',
      fixedUpdate() {
        if (!beetle.inScene) return;
        const fromRightEnd = ((left + trip.state.clock * BEETLE_SPEED) % (2 * beat)) - beat;
        beetle.x = object.x + right - Math.abs(fromRightEnd);
        beetle.flipX = fromRightEnd > 0;
      },
    });
    fox.onReaching(world.addBody(beetle, { ...sensor(12, 10), type: 'kinematic' }), () => {
      const isFromAbove = fox.body.getVelocity()[1] > 10;
      if (!isFromAbove) return fox.hurt('hurt');
      fox.launch(STOMP_BOUNCE);
      trip.cues.emit('stomp', beetle);
      beetle.removeFromParent();
    });
  }
}
