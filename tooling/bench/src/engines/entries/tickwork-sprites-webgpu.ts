import { WebGPURenderer } from '@tickwork/render-webgpu';
import type { Stage, StageSettings } from '../stage.js';
import { createSpriteStage } from '../tickwork-sprites.js';

export function createStage(settings: StageSettings): Promise<Stage> {
  return createSpriteStage(new WebGPURenderer({ antialias: false }), settings);
}
