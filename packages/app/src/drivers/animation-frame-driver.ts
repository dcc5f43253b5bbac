import { TickworkError } from '@tickwork/core';
import type { Driver } from './driver.js';

/** A longer gap is a stall or a breakpoint, which nobody wants played back. */
const LONGEST_FRAME_SECONDS = 0.25;

/** Whether this platform has animation frames: pages and workers do, Node does not. */
export function hasAnimationFrames(): boolean {
  return typeof requestAnimationFrame === 'function';
}

function attach(step: (elapsed: number) => void): () => void {
  if (!hasAnimationFrames()) {
    throw new TickworkError(
      'NO_ANIMATION_FRAMES',
      'animationFrameDriver: this platform has none. Use timerDriver(hz).',
    );
  }
  const page: Document | undefined = globalThis.document;
  let previousMilliseconds = Infinity;
  const forgetPreviousFrame = (): void => {
    previousMilliseconds = Infinity;
  };
  const onFrame = (milliseconds: number): void => {
    // Asked for first, so that a detach from inside the frame has something to cancel.
    request = requestAnimationFrame(onFrame);
    if (page?.hidden) return;
    const elapsed = Math.max(0, milliseconds - previousMilliseconds) / 1000;
    previousMilliseconds = milliseconds;
    step(Math.min(elapsed, LONGEST_FRAME_SECONDS));
  };

  let request = requestAnimationFrame(onFrame);
  page?.addEventListener('visibilitychange', forgetPreviousFrame);
  return () => {
    cancelAnimationFrame(request);
    page?.removeEventListener('visibilitychange', forgetPreviousFrame);
  };
}

/**
 * Steps once per animation frame, by at most 0.25 s. The first frame, and the first after a hidden tab, take no time.
 * It is what `driver: 'auto'` uses; pass it yourself to drive an application that has no renderer.
 */
export function animationFrameDriver(): Driver {
  return { attach };
}
