import { release, retain } from '@tickwork/lifetime';
import { Level } from './level.js';

/** One level, from the start of its building to its end. */
export class LevelLoad {
  readonly level: Level;
  /** Resolves to true when the level is built, and to false as soon as it is called off. */
  readonly ready: Promise<boolean>;
  /** Whether `preload` asked for it, so that it outlasts the opening of another level. */
  isPreloaded = false;

  constructor(name: string, build: (level: Level) => Promise<void>) {
    const level = retain(new Level(name));
    this.level = level;
    this.ready = new Promise((resolve, reject) => {
      level.signal.addEventListener('abort', () => resolve(false));
      // Never inside the caller's frame, where building would lengthen a fixed step.
      const built = Promise.resolve()
        .then(() => (level.scope.destroyed ? undefined : build(level)))
        .then(
          () => resolve(!level.scope.destroyed),
          (error: unknown) => (level.scope.destroyed ? resolve(false) : reject(error)),
        );
      // A builder that was called off may still add nodes, which are then freed with the level.
      let isBuilding = true;
      built.then(() => {
        isBuilding = false;
        if (level.scope.destroyed) release(level);
      });
      level.scope.track(() => isBuilding || release(level));
    });
  }

  /** Stops all that the level does at once, though a snapshot may go on holding its nodes. */
  end(): void {
    try {
      this.level.removeFromParent();
    } finally {
      this.level.scope.destroy();
    }
  }
}
