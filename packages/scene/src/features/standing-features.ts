import type { ViewFeature } from './view-planner.js';

/**
 * The features that every view plans. A class lists its feature when its module loads, and not when it is first used:
 * the code is then in every shader from the start, so using the class compiles nothing, and a bundle that drops the class
 * pays nothing.
 */
export const standingFeatures: ViewFeature[] = [];
