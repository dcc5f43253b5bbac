import { TickworkError } from '@tickwork/core';
import type { Device, DeviceOptions, RenderCanvas } from '@tickwork/render/internal';
import { claimContext, leaveRoom, mustShare } from './idle-contexts.js';
import { WebGL2Device } from './webgl2-device.js';

/** Which GPU a WebGL2 device is made on. */
export interface WebGL2DeviceSettings {
  /** Which GPU to prefer on a machine that has several. */
  powerPreference?: WebGLPowerPreference;
}

/** A driver reset takes a second or two. */
const RESTORE_TIMEOUT_SECONDS = 10;

function getContext(
  canvas: RenderCanvas,
  alpha: boolean,
  { powerPreference }: WebGL2DeviceSettings,
): WebGL2RenderingContext {
  let reason = 'the browser has it switched off, or the canvas already has another kind of context';
  const onError = (event: Event): void => {
    reason = (event as WebGLContextEvent).statusMessage || reason;
  };
  canvas.addEventListener('webglcontextcreationerror', onError);
  try {
    // The renderer has its own multisampled and depth targets; the canvas only receives the result.
    const attributes: WebGLContextAttributes = { alpha, antialias: false, depth: false, powerPreference };
    const gl = (canvas as OffscreenCanvas).getContext('webgl2', attributes);
    if (!gl) throw new Error(reason);
    return gl;
  } finally {
    canvas.removeEventListener('webglcontextcreationerror', onError);
  }
}

function askForRestoration(event: Event): void {
  event.preventDefault();
}

function waitForRestoration(canvas: RenderCanvas, signal: AbortSignal): Promise<void> {
  const waiting = new AbortController();
  const listening = { signal: waiting.signal };
  let timer: ReturnType<typeof setTimeout>;
  return new Promise<void>((resolve, reject) => {
    canvas.addEventListener('webglcontextrestored', () => resolve(), listening);
    signal.addEventListener('abort', reject, listening);
    const timeout = new Error(`the lost context was not restored within ${RESTORE_TIMEOUT_SECONDS} s`);
    timer = setTimeout(reject, RESTORE_TIMEOUT_SECONDS * 1000, timeout);
  }).finally(() => {
    clearTimeout(timer);
    waiting.abort();
  });
}

/** Null if the canvas has a context of its own already. */
async function createSharingDevice(options: DeviceOptions, settings: WebGL2DeviceSettings): Promise<Device | null> {
  const { SharedSurface } = await import('./shared-context.js');
  options.signal.throwIfAborted();
  const surface = SharedSurface.open(options, settings.powerPreference, (hidden) => getContext(hidden, true, settings));
  if (!surface) return null;
  if (!surface.gl.isContextLost()) return new WebGL2Device(surface.gl, options, surface);
  surface.close();
  throw new TickworkError('DEVICE_LOST', 'the context arrived lost');
}

/**
 * Makes a Device on WebGL2, after waiting for the canvas's context to be restored if it is lost.
 * Rejects with `BACKEND_UNAVAILABLE`, or with the signal's reason when that aborts.
 */
export async function createWebGL2Device(options: DeviceOptions, settings: WebGL2DeviceSettings = {}): Promise<Device> {
  const { signal } = options;
  try {
    signal.throwIfAborted();
    const sharing = mustShare(options.canvas) && (await createSharingDevice(options, settings));
    if (sharing) return sharing;
    const canvas = options.canvas ?? new OffscreenCanvas(1, 1);
    const gl = getContext(canvas, options.transparent ?? false, settings);
    claimContext(gl, options);
    if (gl.isContextLost()) {
      // It outlasts this call: a loss's event may come between two tries, and if nobody answers it the loss is final.
      canvas.addEventListener('webglcontextlost', askForRestoration, { signal });
      await waitForRestoration(canvas, signal);
    }
    signal.throwIfAborted();
    if (gl.isContextLost())
      throw new TickworkError('DEVICE_LOST', 'the context was lost again as soon as it was restored');
    return new WebGL2Device(gl, options, null);
  } catch (cause) {
    leaveRoom(options);
    signal.throwIfAborted();
    throw new TickworkError('BACKEND_UNAVAILABLE', `WebGL2 is unavailable: ${(cause as Error).message}.`, { cause });
  }
}
