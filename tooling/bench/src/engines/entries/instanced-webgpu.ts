import type { Stage, StageSettings } from '../stage.js';
import { createInstancedStage } from '../three/instanced.js';
import { createRenderer } from '../three/webgpu.js';

export async function createStage(settings: StageSettings): Promise<Stage> {
  return createInstancedStage(await createRenderer(settings), settings);
}
