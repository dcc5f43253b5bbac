// Turns viewports into frames on one device. It holds nothing that cannot be made again from the scenes.
import { describe, log } from '@tickwork/core';
import type { PoseStore, Scene, UpcomingFrame, ViewFeature, Viewport } from '@tickwork/scene';
import { $announceDraw } from '@tickwork/scene/internal';
import { ResidentScenes } from '../batching/resident-scenes.js';
import type { RenderTarget } from '../graph/render-target.js';
import type { FrameContext } from './frame-context.js';
import { ViewPlan } from './view-plan.js';
import { ViewState } from './view-state.js';

/** A scene that no view has shown for this many frames is let go, with all that it last showed. */
const IDLE_FRAMES = 64;

/** Different in every frame of every renderer. */
let nextFrameId = 0;

export class FrameDrawer {
  readonly #plan: ViewPlan;
  readonly #states = new WeakMap<Viewport, ViewState>();
  readonly #scenes: ResidentScenes;
  readonly #warnedAbout = new WeakSet<object>();
  readonly #upcoming = {} as { -readonly [Key in keyof UpcomingFrame]: UpcomingFrame[Key] };

  constructor(readonly context: FrameContext) {
    this.#plan = new ViewPlan(context);
    this.#scenes = new ResidentScenes(context.resources, context.rows, () => context.culler.trim());
  }

  /** Gives the views' scenes their last moment to change, and opens a frame. */
  begin(scene: Scene | null, views: readonly Viewport[], poses: PoseStore | null): void {
    const upcoming = this.#upcoming;
    upcoming.scene = scene;
    upcoming.views = views;
    upcoming.poses = poses;
    upcoming.surface = this.context.surface;
    const frameId = nextFrameId++;
    for (let index = 0; index < views.length; index++) {
      (views[index].scene ?? scene ?? views[index].camera.scene)?.[$announceDraw](upcoming, frameId);
    }
    this.context.begin();
    if (this.context.frame % IDLE_FRAMES === 0) this.#trim();
  }

  draw(scene: Scene, views: readonly Viewport[], poses: PoseStore | null, isTimed: boolean): void {
    const { context } = this;
    let wasSubmitted = false;
    try {
      this.begin(scene, views, poses);
      for (let index = 0; index < views.length; index++) {
        this.planView(views[index], views[index].scene ?? scene, poses, null);
      }
      context.submit(isTimed);
      wasSubmitted = true;
    } finally {
      context.end(wasSubmitted);
    }
  }

  /** Appends one view's passes to the frame that is open. */
  planView(view: Viewport, scene: Scene, poses: PoseStore | null, assumed: readonly ViewFeature[] | null): void {
    const target = this.#isDrawable(view, scene) ? this.#targetOf(view) : null;
    if (target === null) return;
    const { frame } = this.context;
    target.open(frame);
    if (!this.#states.has(view)) this.#states.set(view, new ViewState());
    const state = this.#states.get(view) as ViewState;
    const plan = this.#plan;
    const eye = plan.camera.eyeMatrix;
    view.camera.getEyeMatrix(eye, poses);
    plan.plan(view, state, this.#scenes.update(scene, poses, view.camera, eye, frame), target, assumed);
    plan.finish();
  }

  dispose(): void {
    this.#scenes.clear();
    this.context.dispose();
  }

  /** Gives back what is no longer shown, and the room that it took. */
  #trim(): void {
    const { resources, instances, rows } = this.context;
    const { materials } = resources;
    instances.trim();
    rows.trim();
    const { list } = this.#scenes;
    if (materials.hasSomethingToTrim) materials.trim(list);
    let slotCount = 0;
    for (let index = list.length - 1; index >= 0; index--) {
      const { store, lastFrame, isOversized } = list[index];
      if (isOversized || this.context.frame - lastFrame > IDLE_FRAMES) this.#scenes.forget(index);
      else slotCount += store.page.end;
    }
    // Every scene must then be taken in again, which is not worth it for a table that is small beside theirs.
    if (!materials.rows.isSparse(slotCount)) return;
    this.#scenes.clear();
    materials.repack();
  }

  /** Null while there is nowhere to draw the view. */
  #targetOf({ target }: Viewport): RenderTarget | null {
    const { resources, surface } = this.context;
    if (!target) return surface.obtainTarget();
    return target.texture.image.disposed ? null : resources.frameBuffers.targetOf(target);
  }

  #isDrawable(view: Viewport, scene: Scene): boolean {
    const gone = view.camera.disposed
      ? view.camera
      : scene.disposed
        ? scene
        : view.target?.disposed
          ? view.target
          : null;
    if (gone === null) return true;
    if (!this.#warnedAbout.has(gone)) {
      this.#warnedAbout.add(gone);
      log.warn(
        `A viewport is skipped, because ${describe(gone)} is disposed. Remove the viewport, or hold what it uses.`,
      );
    }
    return false;
  }
}
