// Turns viewports into a frame on one device. All that can throw, and every upload, comes before the first command, so a
// frame is either whole or never begun. It holds nothing that cannot be made again from the scene.
import { log } from '@tickwork/core';
import type { PoseStore, Scene, SceneNode, Viewport } from '@tickwork/scene';
import { describe } from '@tickwork/scene/internal';
import { ResidentScene } from '../batching/resident-scene.js';
import type { RenderTarget } from '../residency/render-target.js';
import type { FrameContext } from './frame-context.js';
import { ViewPass } from './view-pass.js';

export class FrameDrawer {
  readonly #passes: ViewPass[] = [];
  readonly #scenes = new Map<SceneNode, ResidentScene>();
  readonly #warnedAbout = new WeakSet<object>();

  constructor(readonly context: FrameContext) {}

  draw(scene: Scene, views: readonly Viewport[], poses: PoseStore | null, isTimed: boolean): void {
    const { context } = this;
    context.begin();
    let passCount = 0;
    for (let index = 0; index < views.length; index++) {
      const view = views[index];
      const shownScene = view.scene ?? scene;
      const target = this.#isDrawable(view, shownScene) ? this.targetOf(view) : null;
      if (target === null) continue;
      this.#passes[passCount] ??= new ViewPass(context);
      if (this.#passes[passCount].plan(view, this.#updateScene(shownScene, poses), target)) passCount++;
    }
    while (this.#passes.length > passCount) this.#passes.pop()?.dispose();
    if (passCount > 0) this.#submit(isTimed);
    context.resources.materials.sweep();
  }

  /** Null while there is nowhere to draw the view. */
  targetOf(view: Viewport): RenderTarget | null {
    const { resources, surface } = this.context;
    if (!view.target) return surface.obtainTarget();
    return view.target.disposed || view.target.texture.image.disposed
      ? null
      : resources.frameBuffers.targetOf(view.target);
  }

  dispose(): void {
    for (const pass of this.#passes.splice(0)) pass.dispose();
    for (const scene of this.#scenes.keys()) this.#forgetScene(scene);
    this.context.dispose();
  }

  #submit(isTimed: boolean): void {
    const { context } = this;
    const passes = this.#passes;
    context.upload();
    for (let index = 0; index < passes.length; index++) passes[index].upload();
    context.device.beginFrame(isTimed);
    for (let index = 0; index < passes.length; index++) {
      const isLast = index === passes.length - 1;
      passes[index].encode(isLast || passes[index + 1].target !== passes[index].target);
      passes[index].finish();
    }
    context.surface.present(context.frame);
    context.device.endFrame();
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
    let resident = this.#scenes.get(scene);
    if (resident === undefined) {
      resident = new ResidentScene(scene, this.context.resources);
      this.#scenes.set(scene, resident);
      scene.onDisposed.add(this.#forgetScene);
    }
    if (resident.lastFrame !== this.context.frame) {
      resident.lastFrame = this.context.frame;
      scene.poses = poses;
      resident.update(poses);
    }
    return resident;
  }

  readonly #forgetScene = (scene: SceneNode): void => {
    scene.onDisposed.remove(this.#forgetScene);
    this.#scenes.get(scene)?.dispose();
    this.#scenes.delete(scene);
  };
}
