// A browser allows about 16 contexts, counts those that wait for the collector, and makes room by taking one that may
// be in use. So only a few devices get their own, and those of discarded canvases are given back, in a way that can be
// undone should the canvas return.

import type { RenderCanvas } from '@tickwork/render/internal';

/** Further devices share one context. A browser on a phone may allow only 8, and the page may need some itself. */
const MOST_IN_USE = 4;
/** A canvas that is unmounted and mounted again should not have to wait for its context. */
const MOST_IDLE = 4;

/** Those that no device has, oldest first. */
let idle: WeakRef<WebGL2RenderingContext>[] = [];
const restorers = /* @__PURE__ */ new WeakMap<WebGL2RenderingContext, () => void>();
const latestOwners = /* @__PURE__ */ new WeakMap<WebGL2RenderingContext, object>();
/** Those that have a context of their own, or are waiting for it. */
const owners = /* @__PURE__ */ new WeakSet<object>();
let ownerCount = 0;
/** Such a canvas has a 2D context for good. */
export const sharingCanvases = /* @__PURE__ */ new WeakSet<RenderCanvas>();

/** Whether a new device should use the shared context. */
export function mustShare(canvas: RenderCanvas | null): boolean {
  return ownerCount >= MOST_IN_USE || (canvas !== null && sharingCanvases.has(canvas));
}

/** Call when a device is disposed or could not be made, so that the next may have a context of its own. */
export function leaveRoom(owner: object): void {
  if (owners.delete(owner)) ownerCount--;
}

/** Call before making a device. A context that was given back starts to be restored. */
export function claimContext(gl: WebGL2RenderingContext, owner: object): void {
  owners.add(owner);
  ownerCount++;
  latestOwners.set(gl, owner);
  idle = idle.filter((reference) => reference.deref() !== gl);
  restorers.get(gl)?.();
  restorers.delete(gl);
}

/** Call when a device is disposed. Repeatable. */
export function vacateContext(gl: WebGL2RenderingContext, owner: object): void {
  if (latestOwners.get(gl) !== owner) return;
  latestOwners.delete(gl);
  if (idle.push(new WeakRef(gl)) <= MOST_IDLE) return;
  const oldest = idle.shift()?.deref();
  if (oldest && (oldest.canvas as HTMLCanvasElement).isConnected === false) giveBack(oldest);
}

function giveBack(gl: WebGL2RenderingContext): void {
  const control = gl.getExtension('WEBGL_lose_context');
  if (!control) return;
  // It can be restored only after the event of its loss, and only if that was cancelled.
  const announced = new Promise<void>((resolve) => {
    gl.canvas.addEventListener('webglcontextlost', (event) => resolve(event.preventDefault()), { once: true });
  });
  restorers.set(gl, () => announced.then(() => setTimeout(() => control.restoreContext())));
  control.loseContext();
}
