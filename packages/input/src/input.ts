import {
  type Capability,
  defineCapability,
  type Plugin,
  type PluginContext,
  type PluginDependency,
  PRIORITY_INPUT,
  SCHEDULER,
  Signal,
  SURFACE,
  TickworkError,
} from '@tickwork/core';
import type { ActionMap } from './actions/bindings.js';
import { InputPlayer } from './actions/player.js';
import { createSamplingSystem } from './actions/sampling-system.js';
import type { ButtonControl, InputDevice } from './devices/control-names.js';
import { Devices } from './devices/devices.js';
import { browserGamepads, type GamepadSource } from './devices/gamepads.js';
import { listenToKeyboard } from './devices/page-keyboard.js';
import { listenToPointers, requestLock } from './devices/page-pointer.js';
import type { PointerNotice, PointerReport, PointerState } from './devices/pointers.js';

/** What an {@link Input} is made with: the actions, and these. */
export interface InputOptions<Buttons extends string, Axes extends string, Vectors extends string>
  extends ActionMap<Buttons, Axes, Vectors> {
  /** How many people play. Default 1. */
  readonly players?: number;
  /** How far a stick moves before it counts, from 0 to below 1. Default 0.15. */
  readonly deadZone?: number;
  /** Where keys are heard. Default: the canvas's whole window. On a page with other content, pass a focusable element. */
  readonly keyboardTarget?: EventTarget;
  /** Where gamepads come from. Default: the browser, if the application has a canvas in a page. */
  readonly gamepads?: GamepadSource;
}

/** For plugins: the application's input. Declare a dependency on the plugin `input`. */
export const INPUT: Capability<Input> = /* @__PURE__ */ defineCapability('input');

/**
 * The plugin that turns keys, the mouse, touches and gamepads into named actions. Read `step` in fixed steps and
 * `frame` elsewhere. Without a canvas in a page it listens to nothing, and code drives it.
 */
export class Input<Buttons extends string = never, Axes extends string = never, Vectors extends string = never>
  extends InputPlayer<Buttons, Axes, Vectors>
  implements Plugin
{
  /** Names it as a plugin. */
  readonly name: string = 'input';
  /** It installs after replay, which then records it. */
  readonly dependencies: readonly PluginDependency[] = [{ name: 'replay', optional: true }];
  /** Everyone who plays. The first is this object. */
  readonly players: readonly InputPlayer<Buttons, Axes, Vectors>[];
  /** Where the mouse or the first finger is. It is not recorded: for the simulation, bind a vector to `Pointer`. */
  readonly pointer: PointerState;
  /** Sent for each thing that a pointer does on the canvas, at once and before the actions hear of it. */
  readonly onPointer: Signal<[notice: PointerNotice]>;
  /** Sent when the mouse is locked or freed. Esc frees it without a key press, so this is where to pause. */
  readonly onPointerLockChange: Signal<[locked: boolean]> = new Signal();
  /** Sent when a player, by number, gets or loses a gamepad. */
  readonly onGamepadChange: Signal<[player: number, gamepad: number | null]>;
  /** Sent when {@link device} changes. */
  readonly onDeviceChange: Signal<[device: InputDevice]>;

  readonly #devices: Devices;
  readonly #keyboardTarget: EventTarget | undefined;
  #canvas: HTMLCanvasElement | null = null;

  constructor(options: InputOptions<Buttons, Axes, Vectors> = {}) {
    const { players = 1, deadZone = 0.15 } = options;
    if (!Number.isInteger(players) || players < 1 || players > 64) {
      throw new RangeError(`new Input: players is ${players}. Pass a whole number from 1 to 64.`);
    }
    if (!(deadZone >= 0 && deadZone < 1)) {
      throw new RangeError(`new Input: deadZone is ${deadZone}. Pass a number from 0 to below 1.`);
    }
    const devices = new Devices(deadZone);
    super(devices, options);
    devices.gamepads.source = options.gamepads ?? null;
    this.#devices = devices;
    this.#keyboardTarget = options.keyboardTarget;
    this.players = [this, ...Array.from({ length: players - 1 }, () => new InputPlayer(devices, options))];
    this.pointer = devices.pointers.state;
    this.onPointer = devices.pointers.onReport;
    this.onGamepadChange = devices.gamepads.onChange;
    this.onDeviceChange = devices.onDeviceChange;
  }

  /** The kind of device that was last pressed, for showing the right prompts. At first null, or `touch` on a touch screen. */
  get device(): InputDevice | null {
    return this.#devices.lastDevice;
  }

  /** False lets go of all that devices hold and leaves their events to the page. Code can still drive actions. */
  get enabled(): boolean {
    return this.#devices.isEnabled;
  }
  set enabled(enabled: boolean) {
    this.#devices.isEnabled = enabled;
    if (enabled) return;
    this.#devices.gamepads.release();
    this.#devices.releaseKeysAndPointers();
  }

  /** Called by the application. */
  install(context: PluginContext): void {
    const devices = this.#devices;
    if (devices.scheduler !== null) {
      throw new TickworkError('ALREADY_INSTALLED', 'input.install: it is in use. Give each application a new Input.');
    }
    devices.scheduler = context.require(SCHEDULER);
    context.addSystem(createSamplingSystem(context, devices, this.players), { order: PRIORITY_INPUT });
    context.provide(INPUT, this as Input<string, string, string> as Input);
    context.scope.track(() => this.#destroy());

    const surface = context.get(SURFACE);
    if (surface) devices.pointers.surface = surface;
    const canvas = surface?.canvas && 'ownerDocument' in surface.canvas ? surface.canvas : null;
    const page = canvas?.ownerDocument.defaultView;
    if (!canvas || !page) return;
    this.#canvas = canvas;
    if (page.matchMedia?.('(pointer: coarse)').matches) devices.noteDevice('touch');
    devices.gamepads.source ??= browserGamepads();
    listenToKeyboard(devices, page, this.#keyboardTarget ?? page, context.signal);
    listenToPointers(devices, canvas, this.onPointerLockChange, context.signal);
  }

  /**
   * Waits for the next press of any key or button, which no action then sees: for a rebinding menu. It resolves to null
   * if `signal` aborts, if it is called again, or at teardown.
   */
  nextControl(options: { signal?: AbortSignal } = {}): Promise<ButtonControl | null> {
    return this.#devices.capture(options.signal);
  }

  /** Hides the mouse and keeps it on the canvas. Call it soon after a click or a key. Resolves to whether it worked. */
  lockPointer(): Promise<boolean> {
    return this.#canvas && !this.pointer.locked ? requestLock(this.#canvas) : Promise.resolve(this.pointer.locked);
  }

  /** Frees the mouse. */
  unlockPointer(): void {
    if (this.pointer.locked) this.#canvas?.ownerDocument.exitPointerLock();
  }

  /** Acts as a mouse or a finger would: for tests, and for an application in a worker. */
  sendPointer(report: PointerReport): void {
    this.#devices.pointers.report(report);
  }

  #destroy(): void {
    this.#canvas = null;
    this.#devices.gamepads.source = null;
    this.#devices.endCapture();
    for (const signal of [this.onPointer, this.onPointerLockChange, this.onGamepadChange, this.onDeviceChange])
      signal.destroy();
  }
}
