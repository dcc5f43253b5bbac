export { copyFrameStats, type FrameStats } from './frame-stats.js';
export { LeakFinder } from './leaks/leak-finder.js';
export type { Holder, LeakReport, LiveObject } from './leaks/leak-report.js';
export { StatsOverlay, type StatsOverlayOptions } from './overlay/stats-overlay.js';
export { readSystemTimes, type SystemTime } from './system-times.js';
