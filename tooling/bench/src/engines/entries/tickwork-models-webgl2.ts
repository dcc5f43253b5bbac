import { WebGL2Renderer } from '@tickwork/render-webgl2';
import type { Stage, StageSettings } from '../stage.js';
import { createModelStage } from '../tickwork-models.js';

export function createStage(settings: StageSettings): Promise<Stage> {
  return createModelStage(new WebGL2Renderer({ antialias: false }), settings);
}
