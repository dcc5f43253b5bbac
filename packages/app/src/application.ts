import {
  EventEmitter,
  type FrameEvents,
  type PluginContext,
  PluginHost,
  Scheduler,
  Signal,
  SystemRegistry,
  TickworkError,
  type TimeState,
} from '@tickwork/core';
import type { FrameStats } from '@tickwork/diagnostics';
import { retain } from '@tickwork/lifetime';
import {
  disown,
  flushUnlessApplicationAlive,
  registerApplication,
  unregisterApplication,
} from '@tickwork/lifetime/internal';
import type { RenderCanvas, Renderer } from '@tickwork/render';
import { PoseStore, Scene, type Viewport } from '@tickwork/scene';
import { provideCapabilities } from './capabilities.js';
import { checkOptions } from './check-options.js';
import { checkConstruction, checkStart } from './check-set-up.js';
import { Runner } from './drivers/runner.js';
import { disposedError, type FailureReport, Failures, reportFailure } from './errors.js';
import { FrameLoop } from './frame/frame-loop.js';
import { FrameMeter } from './frame/frame-meter.js';
import type { ApplicationOptions } from './options.js';
import type { ApplicationWorld } from './physics/world.js';
import { WorldSlot } from './physics/world-slot.js';
import { RendererSlot } from './renderer/renderer-slot.js';
import { AutoResize, canvasToFollow } from './surface/auto-resize.js';
import { requireSize, SizedSurface } from './surface/sized-surface.js';

/**
 * Composes a scene, a fixed-step loop, a renderer, physics and plugins, and emits `fixedUpdate`, `update` and `render`.
 * It runs with no DOM and no renderer. Make one, await {@link Application.initialize}, then {@link Application.start}.
 *
 * @typeParam World - The type of {@link Application.physics}, inferred from the options.
 * @typeParam Assets - The type of {@link Application.assets}, inferred from the options.
 */
export class Application<
  World extends ApplicationWorld | null = ApplicationWorld | null,
  Assets extends object | null = object | null,
> extends EventEmitter<FrameEvents> {
  /** Snapshots keep it by identity, and do not look into its fields. */
  static readonly stateless = true;

  /** What views show by default. Its `systems` run at `PRIORITY_SCENE` among the application's, which holds it. */
  readonly scene: Scene = new Scene();
  /** The systems of every frame. They are destroyed with the application. */
  readonly systems: SystemRegistry = new SystemRegistry();
  /** The previous and current poses of tracked nodes, which are drawn between the two. */
  readonly poses: PoseStore = new PoseStore();
  /** Turns elapsed time into fixed steps. Set its `timeScale` freely; its callbacks belong to the application. */
  readonly scheduler: Scheduler;
  /** The current frame's clocks: one record, rewritten in place. */
  readonly time: TimeState;
  /** The viewports, drawn in order. Change the array at any time; while it is empty nothing is drawn or cleared. */
  readonly views: Viewport[];
  /** The physics world, or null. */
  readonly physics: World;
  /** What was passed as `assets`, or null. */
  readonly assets: Assets;
  /** The last completed frame's measurements. Null without `stats: true`, and always in a production build. */
  readonly stats: FrameStats | null;
  /** The canvas that was passed, or null. */
  readonly canvas: RenderCanvas | null;
  /** Fires after each resize, when the renderer and the cameras have the new size. */
  readonly onResize: Signal<[width: number, height: number, resolution: number]>;
  /** Fires with what a driven frame or an automatic resize throws, after the option of that name or the log has it. */
  readonly onError: Signal<[error: unknown]> = new Signal();

  readonly #renderer: RendererSlot;
  readonly #world: WorldSlot;
  readonly #surface: SizedSurface;
  readonly #autoResize: AutoResize | null;
  readonly #plugins: PluginHost;
  readonly #loop: FrameLoop;
  readonly #runner: Runner;
  readonly #readReducedMotion: (() => boolean) | undefined;
  #initialization: Promise<void> | null = null;
  #initialized = false;
  #disposed = false;

  constructor(options: ApplicationOptions<World, Assets> = {}) {
    super();
    if (__DEV__) checkOptions(options);
    const { reducedMotion, poseInterpolation } = options;
    const followedCanvas = canvasToFollow(options);
    this.scheduler = new Scheduler(options);
    this.time = this.scheduler.time;
    this.scene.poses = this.poses;
    this.views = options.views ?? [];
    this.assets = (options.assets ?? null) as Assets;
    this.#readReducedMotion = typeof reducedMotion === 'boolean' ? () => reducedMotion : options.reducedMotionSource;
    this.#plugins = new PluginHost(options.plugins ?? []);
    this.#renderer = new RendererSlot(options);
    this.#surface = new SizedSurface(options, this.views, this.#renderer);
    this.canvas = this.#surface.canvas;
    this.onResize = this.#surface.onResize;

    // Bad options have thrown by now, so what follows cannot be left without an owner.
    this.#world = new WorldSlot(options.physics ?? null, this.poses);
    this.#world.addTo(this.systems);
    this.physics = this.#world.world as World;
    const meter = options.stats && __DEV__ ? new FrameMeter(this.physics, this.#world.system, this) : null;
    this.stats = meter?.stats ?? null;
    this.#loop = new FrameLoop(this, this.#surface.cameras, meter, poseInterpolation ?? Boolean(options.renderer));
    const { onError } = options;
    const report: FailureReport = (activity, error) => {
      reportFailure(activity, error, onError);
      reportFailure(activity, error, () => this.onError.dispatch(error));
    };
    this.#runner = new Runner(this.#loop, options, report);
    this.#autoResize =
      followedCanvas && new AutoResize(followedCanvas, this.#surface, options, () => this.#redraw(), report);
    retain(this.scene, this);
    registerApplication();
    if (__DEV__) checkConstruction(this, options);
  }

  /** Null when headless, and for a renderer chosen by name until {@link Application.initialize} resolves. */
  get renderer(): Renderer | null {
    return this.#renderer.published;
  }

  /** A sealed context, for reading `plugins` and `capabilities`. Null until they are installed, and with no plugins. */
  get pluginContext(): PluginContext | null {
    return this.#plugins.context;
  }

  /** Whether motion should be reduced, worked out on each read. */
  get reducedMotion(): boolean {
    const read = this.#readReducedMotion;
    return Boolean(read?.());
  }

  /** The width in CSS pixels; 0 before the first resize. */
  get width(): number {
    return this.#surface.width;
  }

  /** The height in CSS pixels; 0 before the first resize. */
  get height(): number {
    return this.#surface.height;
  }

  /** Buffer pixels per CSS pixel. */
  get resolution(): number {
    return this.#surface.resolution;
  }

  /** Whether {@link Application.initialize} has succeeded. */
  get initialized(): boolean {
    return this.#initialized;
  }

  /** True between {@link Application.start} and {@link Application.stop}, paused or not. */
  get running(): boolean {
    return this.#runner.running;
  }

  /** Whether the scheduler is paused. */
  get paused(): boolean {
    return this.scheduler.paused;
  }

  /** True from the moment disposal starts. */
  get disposed(): boolean {
    return this.#disposed;
  }

  /**
   * Awaits the renderer, then physics, then the plugins. Every call returns the same promise, and a failure is final.
   * If the application is disposed, before or meanwhile, it rejects with `DISPOSED`.
   */
  initialize(): Promise<void> {
    if (this.#disposed && this.#initialized) return Promise.reject(disposedError('initialize'));
    if (!this.#initialization) {
      // The promise exists before start-up begins, in case what start-up calls asks for it.
      let follow: ((outcome: Promise<void>) => void) | undefined;
      this.#initialization = new Promise((resolve) => {
        follow = resolve;
      });
      follow?.(this.#startUp());
    }
    return this.#initialization;
  }

  /** Lets frames run, and attaches the driver if there is one. While running it does nothing. */
  start(): void {
    this.#requireAlive('start');
    if (!this.#initialized) {
      throw new TickworkError('NOT_INITIALIZED', 'Application.start: it is not initialized. Await initialize() first.');
    }
    if (__DEV__) checkStart(this);
    this.#runner.start();
  }

  /** Detaches the driver and tears nothing down: {@link Application.start} goes on. A running frame still finishes. */
  stop(): void {
    this.#runner.stop();
  }

  /** Stops scaled time and fixed steps from the next frame on. Updating and drawing go on. */
  pause(): void {
    this.scheduler.paused = true;
  }

  /** Ends a pause. */
  resume(): void {
    this.scheduler.paused = false;
  }

  /**
   * Runs one frame, `elapsed` seconds after the last. Calling it takes over from the driver until the next
   * {@link Application.start} after a stop. What the frame throws propagates, and the next step works.
   */
  step(elapsed: number): void {
    this.#requireAlive('step');
    if (!this.#runner.running) {
      throw new TickworkError('NOT_RUNNING', 'Application.step: it is not running. Call start() first.');
    }
    this.#loop.requireSteppable(elapsed);
    this.#runner.detach();
    this.#loop.step(elapsed);
  }

  /** Sets the size in CSS pixels, for the renderer and for the cameras of full-surface and `fitCamera` viewports. */
  resize(width: number, height: number, resolution: number = this.resolution): void {
    this.#requireAlive('resize');
    requireSize('Application.resize', width, height, resolution);
    this.#autoResize?.setNaturalSize(width, height);
    this.#surface.resize(width, height, resolution);
  }

  /**
   * Stops for good, and destroys the plugins, the systems and a world that a factory made. The scene and the renderer
   * live on. Every part runs whatever throws; then the first failure is thrown. Later calls do nothing.
   */
  dispose(): void {
    const failures = new Failures();
    this.#tearDown(failures);
    failures.throwFirst();
  }

  /**
   * Like {@link Application.dispose}, and also disposes the scene and a renderer chosen by name, but nothing that was
   * passed in. The last application alive frees their memory at once, and in a microtask what the caller goes on to
   * release; otherwise another's next frame does.
   */
  disposeAll(): void {
    const failures = new Failures();
    this.#tearDown(failures);
    failures.attempt(() => this.#world.removeFrom(this.scene.systems));
    failures.attempt(() => this.scene.dispose());
    failures.attempt(() => this.#renderer.disposeIfOwned());
    failures.attempt(flushUnlessApplicationAlive);
    // A component's other clean-ups may run after this one, and no frame will come to free what they release.
    queueMicrotask(flushUnlessApplicationAlive);
    failures.throwFirst();
  }

  /** Lets `using` call {@link Application.disposeAll}. */
  [Symbol.dispose](): void {
    this.disposeAll();
  }

  async #startUp(): Promise<void> {
    try {
      this.#requireAlive('initialize');
      await this.#renderer.initialize(() => this.#surface.resizeRenderer());
      this.#requireAlive('initialize');
      await this.physics?.initialize?.();
      this.#requireAlive('initialize');
      provideCapabilities(this.#plugins, this, this.#surface, this.#renderer.current);
      await this.#plugins.install();
      this.#requireAlive('initialize');
    } catch (cause) {
      try {
        this.#renderer.abandon();
      } catch (error) {
        reportFailure('disposing an unused renderer', error);
      }
      if (!this.#disposed) throw cause;
      // Whoever disposed the application wanted this outcome, so it is no unhandled rejection.
      this.#initialization?.catch(() => {});
      throw disposedError('initialize', { cause });
    }
    this.#renderer.publish();
    this.#initialized = true;
  }

  #tearDown(failures: Failures): void {
    if (this.#disposed) return;
    this.#disposed = true;
    failures.attempt(() => this.#runner.stop());
    failures.attempt(() => this.#autoResize?.destroy());
    failures.attempt(() => this.#loop.destroy());
    failures.attempt(() => this.#plugins.destroy());
    failures.attempt(() => this.#world.removeFrom(this.systems));
    failures.attempt(() => this.systems.destroy((error) => failures.add(error)));
    failures.attempt(() => this.#world.release(this.scene.systems));
    failures.attempt(() => this.#renderer.abandon());
    this.removeAllListeners();
    this.onResize.destroy();
    this.onError.destroy();
    disown(this.scene, this);
    unregisterApplication();
  }

  #redraw(): void {
    if (this.time.frame > 0) this.#loop.render();
  }

  #requireAlive(method: string): void {
    if (this.#disposed) throw disposedError(method);
  }
}
