import { WebGPURenderer } from '@tickwork/render-webgpu';
import type { Stage, StageSettings } from '../stage.js';
import { createModelStage } from '../tickwork-models.js';

export function createStage(settings: StageSettings): Promise<Stage> {
  return createModelStage(new WebGPURenderer({ antialias: false }), settings);
}
