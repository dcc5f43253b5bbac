import type { EventEmitter } from '../events/event-emitter.js';
import type { Signal } from '../events/signal.js';
import type { Scheduler } from '../loop/scheduler.js';
import type { SystemRegistry } from '../loop/system-registry.js';
import type { TimeState } from '../loop/time-state.js';

/** A typed token for something that a host or a plugin offers to plugins. Tokens of one name are the same token. */
export interface Capability<Value> {
  /** What the token is compared by. */
  readonly name: string;
  /** Never set: it only carries the type. */
  readonly valueType?: Value;
}

/** Makes the token for a capability whose value has the type `Value`. */
export function defineCapability<Value>(name: string): Capability<Value> {
  return { name };
}

/** The events that an application emits in each frame. Each carries the live {@link TimeState}. */
export interface FrameEvents {
  /** Once per fixed step, after physics. */
  fixedUpdate: TimeState;
  /** Once a frame, after the fixed steps. */
  update: TimeState;
  /** Once a frame, just before rendering. */
  render: TimeState;
}

/** What an application draws on. Its members are always current. */
export interface Surface {
  /** The canvas, or null when there is none. */
  readonly canvas: HTMLCanvasElement | OffscreenCanvas | null;
  /** The width in CSS pixels. */
  readonly width: number;
  /** The height in CSS pixels. */
  readonly height: number;
  /** Buffer pixels per CSS pixel. */
  readonly resolution: number;
  /** Fires after a resize. */
  readonly onResize: Signal<[width: number, height: number, resolution: number]>;
}

/** The registry that `context.addSystem` adds to. */
export const SYSTEMS: Capability<SystemRegistry> = /* @__PURE__ */ defineCapability('systems');
/** The application's scheduler. */
export const SCHEDULER: Capability<Scheduler> = /* @__PURE__ */ defineCapability('scheduler');
/** The application's events. */
export const EVENTS: Capability<EventEmitter<FrameEvents>> = /* @__PURE__ */ defineCapability('events');
/** The application's canvas, its size and its resize signal. */
export const SURFACE: Capability<Surface> = /* @__PURE__ */ defineCapability('surface');
/** The application's `onError`: what its driven frames and automatic resizes throw. */
export const ERRORS: Capability<Signal<[error: unknown]>> = /* @__PURE__ */ defineCapability('errors');
/** A function that says whether motion should be reduced right now. */
export const REDUCED_MOTION: Capability<() => boolean> = /* @__PURE__ */ defineCapability('reducedMotion');
