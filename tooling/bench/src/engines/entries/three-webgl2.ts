import type { Stage, StageSettings } from '../stage.js';
import { createMeshStage } from '../three/meshes.js';
import { createRenderer } from '../three/webgl2.js';

export async function createStage(settings: StageSettings): Promise<Stage> {
  return createMeshStage(createRenderer(settings), settings);
}
