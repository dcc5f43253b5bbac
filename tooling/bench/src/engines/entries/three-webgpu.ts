import type { Stage, StageSettings } from '../stage.js';
import { createMeshStage } from '../three/meshes.js';
import { createRenderer } from '../three/webgpu.js';

export async function createStage(settings: StageSettings): Promise<Stage> {
  return createMeshStage(await createRenderer(settings), settings);
}
