import { createRapierStage } from '../rapier.js';
import { createRollbackStage } from '../rollback.js';
import type { RollbackStage } from '../stage.js';

export async function createStage(): Promise<RollbackStage> {
  return createRollbackStage(await createRapierStage());
}
