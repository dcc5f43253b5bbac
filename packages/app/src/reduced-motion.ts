/** Whether the user has asked the browser for less motion; false elsewhere. Pass it as `reducedMotionSource`. */
export function prefersReducedMotion(): boolean {
  return globalThis.matchMedia?.('(prefers-reduced-motion: reduce)').matches ?? false;
}
