import type { Viewport } from '../cameras/viewport.js';
import type { PoseStore } from '../transforms/pose-store.js';
import type { Scene } from './scene.js';

/** The frame that a renderer is about to draw. The record is rewritten for each frame. */
export interface UpcomingFrame {
  /** All of its viewports, whichever scenes they show. */
  readonly views: readonly Viewport[];
  /** What a viewport that names no scene shows. */
  readonly scene: Scene | null;
  /** The poses that it is drawn with. */
  readonly poses: PoseStore | null;
  /** The size of the surface, in CSS pixels and in the buffer's. */
  readonly surface: Readonly<Record<'width' | 'height' | 'pixelWidth' | 'pixelHeight', number>>;
}
