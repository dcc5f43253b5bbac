export { createFrameStats } from './frame-stats.js';
export { FrameStatsRecorder, type RendererStatsSource, type WorldStatsSource } from './frame-stats-recorder.js';
