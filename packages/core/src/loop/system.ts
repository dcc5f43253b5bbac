import type { TimeState } from './time-state.js';

/** The parts of a frame, in the order they run. */
export type Phase = 'preFrame' | 'fixedUpdate' | 'update' | 'draw';

/** Anything that takes part in the frame. It needs at least one phase, and runs only in those it has. */
export interface System {
  /** Names the system in error messages. */
  readonly name?: string;
  /** Lower runs earlier. Read once, when the system is added. Default 0. */
  readonly order?: number;
  /** @internal For a clock that is added on first use, and must then act as if it had always been there. */
  readonly entersAtOnce?: boolean;
  /** Runs once a frame, before the fixed steps. */
  preFrame?(time: TimeState): void;
  /** Runs once per fixed step. */
  fixedUpdate?(time: TimeState): void;
  /** Runs once a frame, after the fixed steps. */
  update?(time: TimeState): void;
  /** Runs once a frame, just before rendering. */
  draw?(time: TimeState): void;
  /** Called when the registry or the plugin that owns the system is destroyed. */
  destroy?(): void;
  /** Called in place of `destroy` if there is none. */
  dispose?(): void;
}

/** Where a system runs. */
export interface SystemRegistrationOptions {
  /** Lower runs earlier. Default `system.order`, then 0. */
  order?: number;
  /** Systems that wait for this one in the phases they share, whatever their order. */
  before?: readonly System[];
  /** Systems that this one waits for in the phases they share, whatever their order. */
  after?: readonly System[];
  /** Narrows the phases that the system runs in. */
  phases?: readonly Phase[];
}

/** The order of reading devices. */
export const PRIORITY_INPUT = -400;
/** The order of turning input into commands. */
export const PRIORITY_COMMANDS = -300;
/** The order of animation, just before systems of the default order 0. */
export const PRIORITY_ANIMATION = -200;
/** The order at which a scene's own systems run among the application's. */
export const PRIORITY_SCENE = 50;
/** The order of the physics step. */
export const PRIORITY_PHYSICS = 100;
/** The order of the application's events. */
export const PRIORITY_EVENTS = 200;
/** The order of cameras, which follow what has moved. */
export const PRIORITY_CAMERA = 500;
/** The order of overlays. */
export const PRIORITY_OVERLAY = 900;
/** The order of capturing a step's final state. */
export const PRIORITY_SNAPSHOT = 1000;
