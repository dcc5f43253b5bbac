import { PRIORITY_PHYSICS, refuseArgument, type System, type SystemRegistry } from '@tickwork/core';
import type { PoseStore } from '@tickwork/scene';
import { hasMethods } from '../errors.js';
import type { ApplicationWorld, WorldFactory } from './world.js';

/** The stores of disposed applications, which nothing captures any more. A world that has one counts as having none. */
const abandonedPoses = /* @__PURE__ */ new WeakSet<PoseStore>();

/** An application's physics world: who owns it, and the system that steps it. */
export class WorldSlot {
  readonly world: ApplicationWorld | null;
  /** The world itself where it is a system, so that `before` and `after` can name it. */
  readonly system: System | null = null;

  readonly #isOwned: boolean;
  readonly #poses: PoseStore;

  constructor(option: ApplicationWorld | WorldFactory<ApplicationWorld | null> | null, poses: PoseStore) {
    const world = typeof option === 'function' ? option({ poses }) : option;
    this.world = world;
    this.#isOwned = world !== option;
    this.#poses = poses;
    if (world === null) return;
    if (!hasMethods(world, 'step') && !hasMethods(world, 'fixedUpdate')) {
      refuseArgument('new Application', 'physics', world, 'a world, or a function that returns one at once');
    }
    if (!world.poses || abandonedPoses.has(world.poses)) world.poses = poses;
    this.system = world.fixedUpdate
      ? world
      : { name: 'physics', fixedUpdate: (time) => world.step(time.fixedDeltaTime) };
  }

  addTo(systems: SystemRegistry): void {
    if (this.system) systems.add(this.system, { order: PRIORITY_PHYSICS });
  }

  /** Call before destroying a registry, which would take the world with it whoever owns that. */
  removeFrom(systems: SystemRegistry): void {
    if (this.world) systems.remove(this.world);
  }

  /** Disposes a world that the factory made, after taking it out of a scene that may live on. */
  release(sceneSystems: SystemRegistry): void {
    abandonedPoses.add(this.#poses);
    if (!this.#isOwned) return;
    try {
      this.removeFrom(sceneSystems);
    } finally {
      this.world?.dispose?.();
    }
  }
}
