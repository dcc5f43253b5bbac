import { Application, type ApplicationOptions } from '@tickwork/app';
import { PhysicsWorld } from '@tickwork/physics';
import { type Scene, SceneNode } from '@tickwork/scene';
import { FRAME_SECONDS, PHYSICS, type PhysicsStage } from './stage.js';

/** A node with a body for each box, under an `Application` with no renderer. Poses are read from the nodes. */
export async function createPhysicsStage(
  plugins: ApplicationOptions['plugins'] = [],
): Promise<PhysicsStage & { scene: Scene }> {
  const { gravity, iterations, friction, density } = PHYSICS;
  const world = new PhysicsWorld({ gravity: [0, gravity, 0], iterations });
  const app = new Application({ physics: world, driver: 'manual', plugins });
  await app.initialize();
  app.start();
  const movers: SceneNode[] = [];
  return {
    scene: app.scene,
    addBox({ type, size: [width, height, depth], pose, canSleep }): void {
      const node = app.scene.add(new SceneNode());
      node.setPosition(pose[0], pose[1], pose[2]).setRotation(pose[3], pose[4], pose[5], pose[6]);
      world.addBody(node, { type, collider: { type: 'box', width, height, depth }, friction, density, canSleep });
      if (type === 'dynamic') movers.push(node);
    },
    readBodies: () => ({
      awake: world.activeBodies,
      poses: movers.flatMap((node) => [node.x, node.y, node.z, ...node.getRotation<number[]>([0, 0, 0, 1])]),
    }),
    async start(update): Promise<void> {
      app.on('update', update);
    },
    frame: () => app.step(FRAME_SECONDS),
    async finish(): Promise<void> {},
  };
}
