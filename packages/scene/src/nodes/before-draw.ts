import type { Signal } from '@tickwork/core';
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

/** Weak, so that a scene that is dropped without being disposed can still be collected. */
let signals: WeakRef<Signal<[UpcomingFrame]>>[] = [];
/** Without a renderer nothing else would sweep the list. */
let nextSweepAt = 16;

function sweep(): void {
  signals = signals.filter((signal) => signal.deref());
  nextSweepAt = signals.length * 2 + 16;
}

export function sendBeforeEachDraw(signal: Signal<[UpcomingFrame]>): Signal<[UpcomingFrame]> {
  if (signals.push(new WeakRef(signal)) >= nextSweepAt) sweep();
  return signal;
}

/** Renderers call this before they upload what changed. */
export function announceDraw(frame: UpcomingFrame): void {
  const listed = signals;
  let hasGaps = false;
  for (let index = listed.length - 1; index >= 0; index--) {
    const signal = listed[index].deref();
    if (signal) signal.dispatch(frame);
    else hasGaps = true;
  }
  if (hasGaps) sweep();
}
