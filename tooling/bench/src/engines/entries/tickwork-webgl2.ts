import { WebGL2Renderer } from '@tickwork/render-webgl2';
import type { Stage, StageSettings } from '../stage.js';
import { createTickworkStage } from '../tickwork.js';

export function createStage(settings: StageSettings): Promise<Stage> {
  return createTickworkStage(new WebGL2Renderer({ antialias: false }), settings);
}
