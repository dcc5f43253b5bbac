import '@babylonjs/core/Engines/engine.js';
import { WebGPUEngine } from '@babylonjs/core/Engines/webgpuEngine.js';
import { createBabylonStage } from '../babylon.js';
import type { Stage, StageSettings } from '../stage.js';

export async function createStage(settings: StageSettings): Promise<Stage> {
  const engine = new WebGPUEngine(settings.canvas, { antialias: false });
  await engine.initAsync();
  return createBabylonStage(engine, settings);
}
