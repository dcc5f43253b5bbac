// When the one disposal queue may be drained. Applications share it, and so may share resources.
import { Disposable } from './disposable.js';

let liveApplications = 0;
let openFrames = 0;
let lastFlushWanted = false;

/**
 * Disposes every object whose count has reached zero, and all that this releases in turn. An Application calls it at
 * the start of each frame. It does nothing while any application is inside a frame.
 */
export function flushPendingDisposals(): void {
  if (!openFrames) Disposable.drainDisposalQueue();
}

/** Counts an application as alive, until its one call of {@link unregisterApplication}. */
export function registerApplication(): void {
  liveApplications++;
}

/** Counts an application as disposed. */
export function unregisterApplication(): void {
  liveApplications--;
}

/** The number of registered applications. */
export function liveApplicationCount(): number {
  return liveApplications;
}

/** Blocks flushes until the matching {@link leaveFrame}. Frames of several applications may nest. */
export function enterFrame(): void {
  openFrames++;
}

/** Ends a frame. Call it in a `finally`. */
export function leaveFrame(): void {
  openFrames--;
  if (lastFlushWanted) flushUnlessApplicationAlive();
}

/** Flushes, unless a live application will. From inside a frame, the flush waits for the end of that frame. */
export function flushUnlessApplicationAlive(): void {
  lastFlushWanted = openFrames > 0;
  if (!liveApplications) flushPendingDisposals();
}
