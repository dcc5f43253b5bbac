import { Replay, type Snapshot } from '@tickwork/replay';
import { SceneNode } from '@tickwork/scene';
import { createRollbackStage } from '../rollback.js';
import type { RollbackStage } from '../stage.js';
import { createPhysicsStage } from '../tickwork-physics.js';

export async function createStage(): Promise<RollbackStage> {
  const replay = new Replay();
  const stage = await createPhysicsStage([replay]);
  return createRollbackStage<Snapshot>({
    ...stage,
    addScenery: (x, z) => void stage.scene.add(new SceneNode()).setPosition(x, 0, z),
    snapshot: () => replay.snapshot(),
    restore: (snapshot) => replay.restore(snapshot),
    drop: (snapshot) => snapshot.dispose(),
  });
}
