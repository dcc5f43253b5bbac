export { createHeadlessApplication, type HeadlessApplicationOptions } from './create-application.js';
export { HeadlessRenderer, registerHeadlessRenderer } from './gpu/headless-renderer.js';
export { type NodeGpu, requestGpu } from './gpu/request-gpu.js';
export { decodeImage } from './images/decode-image.js';
export { capturePng, encodePng } from './images/png.js';
export { inspectModel, type ModelReport, type NodeReport } from './inspect-model.js';
export type { ThumbnailOptions } from './thumbnails/settings.js';
export { ThumbnailRenderer } from './thumbnails/thumbnail-renderer.js';
