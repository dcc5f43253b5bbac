import { Engine } from '@babylonjs/core/Engines/engine.js';
import { createBabylonStage } from '../babylon.js';
import type { Stage, StageSettings } from '../stage.js';

export async function createStage(settings: StageSettings): Promise<Stage> {
  return createBabylonStage(new Engine(settings.canvas, false), settings);
}
