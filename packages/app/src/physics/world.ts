import type { TimeState } from '@tickwork/core';
import type { PoseStore } from '@tickwork/scene';

/** What an application needs from a physics world. `PhysicsWorld` is one; any other solver can be wrapped as one. */
export interface ApplicationWorld {
  /** Where the world tracks moving bodies. The application gives it its own if it has none. */
  poses?: PoseStore | null;
  /** Bodies that are awake, for the statistics. */
  readonly activeBodies?: number;
  /** Live contact manifolds, for the statistics. */
  readonly contacts?: number;
  /** While true, the statistics leave the world out. */
  readonly disposed?: boolean;
  /** Awaited after the renderer and before the plugins. */
  initialize?(): unknown;
  /** Advances the simulation by one fixed step. */
  step(fixedDeltaTime: number): void;
  /** Makes the world a system, and is then called in place of `step`. It must step at most once per fixed step. */
  fixedUpdate?(time: TimeState): void;
  /** Called at teardown, if a {@link WorldFactory} made the world. */
  dispose?(): void;
}

/** Makes the world that an application owns. It is called once, in the constructor. */
export type WorldFactory<World> = (context: { readonly poses: PoseStore }) => World;
