export { Application } from './application.js';
export { animationFrameDriver } from './drivers/animation-frame-driver.js';
export type { Driver } from './drivers/driver.js';
export { timerDriver } from './drivers/timer-driver.js';
export type { ApplicationOptions, RendererFallback, RendererName } from './options.js';
export type { ApplicationWorld, WorldFactory } from './physics/world.js';
export { prefersReducedMotion } from './reduced-motion.js';
export { type RendererLoader, type RendererRegistry, rendererRegistry } from './renderer/renderer-registry.js';
