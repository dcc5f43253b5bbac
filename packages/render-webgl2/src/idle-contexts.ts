// A browser allows about 16 contexts, counts those that wait for the collector, and makes room by taking one that may
// be in use. So those of discarded canvases are given back, in a way that can be undone should the canvas return.

/** A canvas that is unmounted and mounted again should not have to wait for its context. */
const MOST_IDLE = 4;

/** Those that no device has, oldest first. */
let idle: WeakRef<WebGL2RenderingContext>[] = [];
const restorers = /* @__PURE__ */ new WeakMap<WebGL2RenderingContext, () => void>();
const latestOwners = /* @__PURE__ */ new WeakMap<WebGL2RenderingContext, object>();

/** Call before making a device. A context that was given back starts to be restored. */
export function claimContext(gl: WebGL2RenderingContext, owner: object): void {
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
