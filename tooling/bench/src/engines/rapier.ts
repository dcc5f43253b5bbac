import { ColliderDesc, init, RigidBodyDesc, World } from '@dimforge/rapier3d-deterministic-compat';
import type { Simulator } from './rollback.js';
import { FRAME_SECONDS, PHYSICS, type PhysicsStage } from './stage.js';

/** `world.step()` and nothing else: no pose is read in a frame, and no event is collected. */
export async function createRapierStage(): Promise<PhysicsStage & Simulator<Uint8Array>> {
  await init();
  let world = new World({ x: 0, y: PHYSICS.gravity, z: 0 });
  world.timestep = FRAME_SECONDS;
  world.numSolverIterations = PHYSICS.iterations;
  const movers: number[] = [];
  let update: (() => void) | undefined;
  return {
    addBox({ type, size: [width, height, depth], pose, canSleep }): void {
      const body = world.createRigidBody(
        RigidBodyDesc[type]()
          .setTranslation(pose[0], pose[1], pose[2])
          .setRotation({ x: pose[3], y: pose[4], z: pose[5], w: pose[6] })
          .setCanSleep(canSleep),
      );
      const collider = ColliderDesc.cuboid(width / 2, height / 2, depth / 2);
      world.createCollider(collider.setFriction(PHYSICS.friction).setDensity(PHYSICS.density), body);
      if (type === 'dynamic') movers.push(body.handle);
    },
    readBodies: () => ({
      awake: movers.filter((handle) => !world.getRigidBody(handle).isSleeping()).length,
      poses: movers.flatMap((handle) => {
        const body = world.getRigidBody(handle);
        const position = body.translation();
        const rotation = body.rotation();
        return [position.x, position.y, position.z, rotation.x, rotation.y, rotation.z, rotation.w];
      }),
    }),
    async start(userUpdate): Promise<void> {
      update = userUpdate;
    },
    frame(): void {
      update?.();
      world.step();
    },
    async finish(): Promise<void> {},
    addScenery(): void {},
    snapshot: () => world.takeSnapshot(),
    restore(bytes): void {
      world.free();
      world = World.restoreSnapshot(bytes);
    },
    drop(): void {},
  };
}
