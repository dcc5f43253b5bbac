import type { Stage, StageSettings } from '../stage.js';
import { createModelStage } from '../three/models.js';
import { createRenderer } from '../three/webgpu.js';

export async function createStage(settings: StageSettings): Promise<Stage> {
  return createModelStage(await createRenderer(settings), settings);
}
