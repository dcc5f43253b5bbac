import { median } from '../report/statistics.js';
import { type PhysicsStage, ROLLBACK_STEPS, type RollbackStage } from './stage.js';

/** What an engine adds to a physics stage so that it can be rolled back. */
export interface Simulator<Snapshot> extends Pick<RollbackStage, 'addScenery'> {
  snapshot(): Snapshot;
  restore(snapshot: Snapshot): void;
  /** Lets go of a snapshot. */
  drop(snapshot: Snapshot): void;
}

/** Each frame goes back seven steps and forwards eight, as an online game does when every input comes late. */
export function createRollbackStage<Snapshot>(engine: PhysicsStage & Simulator<Snapshot>): RollbackStage {
  const { frame: step } = engine;
  let history: Snapshot[] = [];
  let restoreTime = Number.NaN;
  const stepTimes = new Array<number>(ROLLBACK_STEPS).fill(Number.NaN);
  const snapshotTimes = [...stepTimes];
  const advance = (): Snapshot[] =>
    stepTimes.map((_, index) => {
      const start = performance.now();
      step();
      const middle = performance.now();
      const snapshot = engine.snapshot();
      snapshotTimes[index] = performance.now() - middle;
      stepTimes[index] = middle - start;
      return snapshot;
    });
  return {
    ...engine,
    step,
    async start(update): Promise<void> {
      await engine.start(update);
      history = advance();
    },
    frame(): void {
      const start = performance.now();
      engine.restore(history[0]);
      restoreTime = performance.now() - start;
      history.forEach(engine.drop);
      history = advance();
    },
    readParts: () => ({
      step: median(stepTimes),
      // The mean, so that the collections that their garbage causes count.
      snapshot: snapshotTimes.reduce((sum, time) => sum + time) / ROLLBACK_STEPS,
      restore: restoreTime,
    }),
    holdSnapshots(): () => void {
      const held = advance();
      return () => held.forEach(engine.drop);
    },
  };
}
