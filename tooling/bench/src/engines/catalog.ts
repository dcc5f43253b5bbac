import type { GraphicsApi } from './stage.js';

/** Whose figures are judged, and the two kinds of peer that they are judged against. */
export type Role = 'ours' | 'ordinary' | 'hand-tuned';

/** What an adapter takes in place of meshes. Those have bundles of their own, and run only in the browser. */
export type Subject = 'models' | 'physics' | 'rollback' | 'sprites';

export interface Engine {
  /** Names its file in entries/ too. Each gets a bundle of its own, so no two share code or V8's type feedback. */
  id: string;
  label: string;
  role: Role;
  /** Null if it draws nothing. */
  api: GraphicsApi | null;
  subject?: Subject;
  /** Whose version is reported. */
  packageName: string;
  /** In the browser it runs only by name or under `--all`. */
  isExtra?: boolean;
}

const TICKWORK = { role: 'ours', packageName: '@tickwork/app' } as const;
const THREE = { role: 'ordinary', packageName: 'three' } as const;
const INSTANCED = { role: 'hand-tuned', packageName: 'three' } as const;
const BABYLON = { role: 'ordinary', packageName: '@babylonjs/core' } as const;
const PLAYCANVAS = { role: 'ordinary', packageName: 'playcanvas' } as const;
const PIXI = { role: 'ordinary', packageName: 'pixi.js', subject: 'sprites' } as const;
const PARTICLES = { ...PIXI, role: 'hand-tuned' } as const;
const RAPIER = { role: 'ordinary', packageName: '@dimforge/rapier3d-deterministic-compat' } as const;

export const ENGINES: readonly Engine[] = [
  { ...TICKWORK, id: 'tickwork-webgl2', api: 'webgl2', label: 'Tickwork, WebGL2' },
  { ...TICKWORK, id: 'tickwork-webgpu', api: 'webgpu', label: 'Tickwork, WebGPU' },
  { ...THREE, id: 'three-webgl2', api: 'webgl2', label: 'three.js, WebGL2' },
  { ...THREE, id: 'three-webgpu', api: 'webgpu', label: 'three.js, WebGPU' },
  { ...INSTANCED, id: 'instanced-webgl2', api: 'webgl2', label: 'three.js InstancedMesh, WebGL2' },
  { ...INSTANCED, id: 'instanced-webgpu', api: 'webgpu', label: 'three.js InstancedMesh, WebGPU' },
  { ...BABYLON, id: 'babylon-webgl2', api: 'webgl2', label: 'Babylon.js, WebGL2' },
  { ...BABYLON, id: 'babylon-webgpu', api: 'webgpu', label: 'Babylon.js, WebGPU', isExtra: true },
  { ...PLAYCANVAS, id: 'playcanvas-webgl2', api: 'webgl2', label: 'PlayCanvas, WebGL2' },
  { ...PLAYCANVAS, id: 'playcanvas-webgpu', api: 'webgpu', label: 'PlayCanvas, WebGPU', isExtra: true },
  { ...TICKWORK, id: 'tickwork-models-webgl2', subject: 'models', api: 'webgl2', label: 'Tickwork, WebGL2' },
  { ...TICKWORK, id: 'tickwork-models-webgpu', subject: 'models', api: 'webgpu', label: 'Tickwork, WebGPU' },
  { ...THREE, id: 'three-models-webgl2', subject: 'models', api: 'webgl2', label: 'three.js, WebGL2' },
  { ...THREE, id: 'three-models-webgpu', subject: 'models', api: 'webgpu', label: 'three.js, WebGPU' },
  { ...TICKWORK, id: 'tickwork-sprites-webgl2', subject: 'sprites', api: 'webgl2', label: 'Tickwork, WebGL2' },
  { ...TICKWORK, id: 'tickwork-sprites-webgpu', subject: 'sprites', api: 'webgpu', label: 'Tickwork, WebGPU' },
  { ...PIXI, id: 'pixi-sprites-webgl2', api: 'webgl2', label: 'PixiJS, WebGL2' },
  { ...PIXI, id: 'pixi-sprites-webgpu', api: 'webgpu', label: 'PixiJS, WebGPU' },
  { ...PARTICLES, id: 'pixi-particles-webgl2', api: 'webgl2', label: 'PixiJS ParticleContainer, WebGL2' },
  { ...PARTICLES, id: 'pixi-particles-webgpu', api: 'webgpu', label: 'PixiJS ParticleContainer, WebGPU' },
  { ...TICKWORK, id: 'tickwork-physics', subject: 'physics', api: null, label: 'Tickwork' },
  { ...RAPIER, id: 'rapier-physics', subject: 'physics', api: null, label: 'Bare Rapier' },
  { ...TICKWORK, id: 'tickwork-rollback', subject: 'rollback', api: null, label: 'Tickwork' },
  { ...RAPIER, id: 'rapier-rollback', subject: 'rollback', api: null, label: 'Bare Rapier' },
];

/** Whether `name` is the engine's id, one part of it, or its maker and API: `three`, `webgpu` or `three-webgpu`. */
export function isNamed(engine: Engine, name: string): boolean {
  const parts = engine.id.split('-');
  return [engine.id, ...parts, `${parts[0]}-${engine.api}`].includes(name);
}
