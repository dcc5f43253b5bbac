export { copyFrameStats, createFrameStats, type FrameStats } from './frame-stats.js';
export { StatsOverlay, type StatsOverlayOptions } from './stats-overlay.js';
