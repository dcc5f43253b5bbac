// Turns viewports into frames on one device. It holds nothing that cannot be made again from the scenes.
import { describe, log } from '@tickwork/core';
import type { PoseStore, Scene, SceneNode, UpcomingFrame, ViewFeature, Viewport } from '@tickwork/scene';
import { announceDraw } from '@tickwork/scene/internal';
import { ResidentScene } from '../batching/resident-scene.js';
import type { FrameContext } from './frame-context.js';
import type { RenderTarget } from './render-target.js';
import { ViewPlan } from './view-plan.js';

/** A scene that no view has shown for this many frames is let go, with all that it last showed. */
const IDLE_FRAMES = 64;

export class FrameDrawer {
  /** One for each place in the list of views, since each remembers its view's clear colour. */
  readonly #plans: ViewPlan[] = [];
  readonly #scenes = new Map<SceneNode, ResidentScene>();
  readonly #warnedAbout = new WeakSet<object>();
  readonly #upcoming = {} as { -readonly [Key in keyof UpcomingFrame]: UpcomingFrame[Key] };
  /** Of all resident scenes, at the last trim. */
  #slotCount = 0;

  constructor(readonly context: FrameContext) {}

  /** Gives scenes their last moment to change, and opens a frame. */
  begin(scene: Scene | null, views: readonly Viewport[], poses: PoseStore | null): void {
    const upcoming = this.#upcoming;
    upcoming.scene = scene;
    upcoming.views = views;
    upcoming.poses = poses;
    upcoming.surface = this.context.surface;
    announceDraw(upcoming);
    this.context.begin();
    if (this.context.frame % IDLE_FRAMES === 0) this.#trim();
  }

  draw(scene: Scene, views: readonly Viewport[], poses: PoseStore | null, isTimed: boolean): void {
    const { context } = this;
    let wasSubmitted = false;
    try {
      this.begin(scene, views, poses);
      for (let index = 0; index < views.length; index++) {
        this.planView(index, views[index], views[index].scene ?? scene, poses, null);
      }
      context.submit(isTimed);
      wasSubmitted = true;
    } finally {
      context.end(wasSubmitted);
    }
  }

  /** Appends one view's steps to the frame that is open. */
  planView(
    index: number,
    view: Viewport,
    scene: Scene,
    poses: PoseStore | null,
    assumed: readonly ViewFeature[] | null,
  ): void {
    const target = this.#isDrawable(view, scene) ? this.#targetOf(view) : null;
    if (target === null) return;
    const { frame } = this.context;
    target.drawn &&= target.lastFrame === frame;
    target.lastFrame = frame;
    this.#plans[index] ??= new ViewPlan(this.context);
    this.#plans[index].plan(view, this.#updateScene(scene, poses), target, assumed);
    this.#plans[index].finish();
  }

  dispose(): void {
    for (const scene of this.#scenes.keys()) this.#forgetScene(scene);
    this.context.dispose();
  }

  /** Gives back what is no longer shown, and the room that it took. */
  #trim(): void {
    const { resources, instances, rows } = this.context;
    const { materials } = resources;
    instances.trim();
    rows.trim();
    if (materials.hasSomethingToTrim) materials.trim(this.#scenes.values());
    this.#slotCount = 0;
    this.#scenes.forEach(this.#reviewScene);
    // Every scene must then be taken in again, which is not worth it for a table that is small beside theirs.
    if (materials.rows.isSparse(this.#slotCount)) this.#repackMaterials();
  }

  #repackMaterials(): void {
    for (const scene of this.#scenes.keys()) this.#forgetScene(scene);
    this.context.resources.materials.repack();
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

  #updateScene(scene: Scene, poses: PoseStore | null): ResidentScene {
    const { resources, rows, frame } = this.context;
    let resident = this.#scenes.get(scene);
    if (resident === undefined) {
      resident = new ResidentScene(scene, resources, rows);
      this.#scenes.set(scene, resident);
      scene.onDisposed.add(this.#forgetScene);
    }
    if (resident.lastFrame !== frame) {
      resident.lastFrame = frame;
      scene.poses = poses;
      resident.update(poses);
    }
    return resident;
  }

  readonly #reviewScene = ({ scene, store, lastFrame, isOversized }: ResidentScene): void => {
    if (isOversized || this.context.frame - lastFrame > IDLE_FRAMES) this.#forgetScene(scene);
    else this.#slotCount += store.page.end;
  };

  readonly #forgetScene = (scene: SceneNode): void => {
    scene.onDisposed.remove(this.#forgetScene);
    this.#scenes.get(scene)?.dispose();
    this.#scenes.delete(scene);
    this.context.culler.trim();
  };
}
