// The order of one frame. Everything with a place among the systems is itself a system; only what brackets them is here.
import {
  PRIORITY_EVENTS,
  PRIORITY_SCENE,
  PRIORITY_SNAPSHOT,
  requireAtLeast,
  type System,
  type SystemRegistry,
  TickworkError,
  type TimeState,
} from '@tickwork/core';
import { flushPendingDisposals } from '@tickwork/lifetime';
import { enterFrame, leaveFrame } from '@tickwork/lifetime/internal';
import type { RenderOptions } from '@tickwork/render';
import type { Application } from '../application.js';
import { checkViews } from '../check-set-up.js';
import { Failures } from '../errors.js';
import type { CameraFitter } from '../surface/camera-fitter.js';
import type { FrameMeter } from './frame-meter.js';

/** Runs one registry as a system of another. */
function createSceneSystem(systems: SystemRegistry): System {
  return {
    name: 'scene',
    order: PRIORITY_SCENE,
    preFrame: (time) => systems.run('preFrame', time),
    fixedUpdate: (time) => systems.run('fixedUpdate', time),
    update: (time) => systems.run('update', time),
    draw: (time) => systems.run('draw', time),
  };
}

/** Runs an application's frames. */
export class FrameLoop {
  readonly #app: Application;
  readonly #cameras: CameraFitter;
  readonly #meter: FrameMeter | null;
  readonly #interpolatesPoses: boolean;
  readonly #renderOptions: Required<RenderOptions>;
  /** Chosen once, since in Node each test of the environment allocates. */
  readonly #checkViews = __DEV__ ? checkViews : null;
  #isStepping = false;
  #isCaptureDue = false;
  /** Made only when a frame fails. */
  #failures: Failures | null = null;

  constructor(app: Application, cameras: CameraFitter, meter: FrameMeter | null, interpolatesPoses: boolean) {
    this.#app = app;
    this.#cameras = cameras;
    this.#meter = meter;
    this.#interpolatesPoses = interpolatesPoses;
    this.#renderOptions = { poses: app.poses, alpha: 0 };

    const { systems, scheduler } = app;
    systems.add(createSceneSystem(app.scene.systems));
    systems.add({ name: 'events', order: PRIORITY_EVENTS, fixedUpdate: (time) => app.emit('fixedUpdate', time) });
    if (interpolatesPoses) {
      systems.add({ name: 'poses', order: PRIORITY_SNAPSHOT, fixedUpdate: () => this.#capturePoses() });
    }
    scheduler.onPreFrame = (time) => this.#runPreFrame(time);
    scheduler.onFixedStep = (time) => (this.#isStepping ? this.#runFixedStep(time) : this.#runAsFrame(null));
    scheduler.onUpdate = (time) => this.#runUpdate(time);
    scheduler.onRender = (time) => this.#runDraw(time);
  }

  /** Refuses a step before it has had any effect. */
  requireSteppable(elapsed: number): void {
    if (this.#isStepping) {
      throw new TickworkError('REENTRANT_FRAME', 'Application.step: a frame is running. Call it after that frame.');
    }
    requireAtLeast('Application.step', 'elapsed', elapsed, 0);
  }

  step(elapsed: number): void {
    this.#meter?.beginFrame();
    this.#runAsFrame(elapsed);
    if (!this.#app.disposed) this.#meter?.publish(this.#app.renderer);
  }

  /** Draws the views as they are now. It runs no system and no time passes. */
  render(): void {
    const app = this.#app;
    if (app.disposed) return;
    this.#fitCameras();
    app.renderer?.render(app.scene, app.views, this.#renderOptions);
  }

  /** Takes the callbacks off the scheduler, which also cuts a running frame short. */
  destroy(): void {
    const { scheduler } = this.#app;
    scheduler.onPreFrame = scheduler.onFixedStep = scheduler.onUpdate = scheduler.onRender = null;
    scheduler.onStepStart.clear();
    scheduler.onStepEnd.clear();
    this.#meter?.destroy();
  }

  /** @param elapsed Null for a lone fixed step between frames, which frees memory and admits systems as a frame does. */
  #runAsFrame(elapsed: number | null): void {
    this.#isStepping = true;
    try {
      flushPendingDisposals();
      // A disposer may have disposed the application.
      if (!this.#app.disposed) this.#runInsideFrame(elapsed);
    } finally {
      this.#isStepping = false;
    }
    const failures = this.#failures;
    this.#failures = null;
    failures?.throwFirst();
  }

  #runInsideFrame(elapsed: number | null): void {
    const { scene, systems, scheduler } = this.#app;
    enterFrame();
    try {
      systems.beginFrame();
      scene.systems.beginFrame();
      if (elapsed === null) this.#runFixedStep(scheduler.time);
      else scheduler.step(elapsed);
    } catch (error) {
      this.#noteFailure(error);
    }
    this.#close(scene.systems);
    this.#close(systems);
    leaveFrame();
  }

  #close(systems: SystemRegistry): void {
    try {
      systems.endFrame();
    } catch (error) {
      this.#noteFailure(error);
    }
  }

  #noteFailure(error: unknown): void {
    this.#failures ??= new Failures();
    this.#failures.add(error);
  }

  #fitCameras(): void {
    this.#checkViews?.(this.#app);
    this.#cameras.fitChanged();
  }

  #runPreFrame(time: TimeState): void {
    // Also here, so that picking is right in a new view's first frame.
    this.#fitCameras();
    this.#app.systems.run('preFrame', time);
  }

  #runFixedStep(time: TimeState): void {
    this.#isCaptureDue = this.#interpolatesPoses;
    if (this.#isCaptureDue) this.#app.poses.beginStep();
    try {
      this.#app.systems.run('fixedUpdate', time);
    } finally {
      // After a throw or a disposal the capturing system has not run.
      this.#capturePoses();
    }
  }

  #capturePoses(): void {
    if (this.#isCaptureDue) this.#app.poses.capture();
    this.#isCaptureDue = false;
  }

  #runUpdate(time: TimeState): void {
    const app = this.#app;
    app.poses.alpha = this.#renderOptions.alpha = time.interpolationAlpha;
    app.systems.run('update', time);
    app.emit('update', time);
  }

  #runDraw(time: TimeState): void {
    this.#app.systems.run('draw', time);
    this.#app.emit('render', time);
    this.render();
  }
}
