import { WebGL2Renderer } from '@tickwork/render-webgl2';
import type { Stage, StageSettings } from '../stage.js';
import { createSpriteStage } from '../tickwork-sprites.js';

export function createStage(settings: StageSettings): Promise<Stage> {
  return createSpriteStage(new WebGL2Renderer({ antialias: false }), settings);
}
