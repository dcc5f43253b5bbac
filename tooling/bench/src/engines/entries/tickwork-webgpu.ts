import { WebGPURenderer } from '@tickwork/render-webgpu';
import type { Stage, StageSettings } from '../stage.js';
import { createTickworkStage } from '../tickwork.js';

export function createStage(settings: StageSettings): Promise<Stage> {
  return createTickworkStage(new WebGPURenderer({ antialias: false }), settings);
}
