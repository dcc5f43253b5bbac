import type { Camera, FrameRows, PoseStore, Scene, SceneNode } from '@tickwork/scene';
import type { GpuResources } from '../residency/gpu-resources.js';
import { chooseAnchor, suitsAnchor } from './anchor.js';
import { ResidentScene } from './resident-scene.js';

/** The scenes that a device draws. A scene is there once for each group of its views that are far apart. */
export class ResidentScenes {
  readonly list: ResidentScene[] = [];

  readonly #resources: GpuResources;
  readonly #rows: FrameRows;
  readonly #onForgotten: () => void;

  constructor(resources: GpuResources, rows: FrameRows, onForgotten: () => void) {
    this.#resources = resources;
    this.#rows = rows;
    this.#onForgotten = onForgotten;
  }

  /** The scene as a camera with this eye matrix is to see it, brought up to date once in each frame. */
  update(scene: Scene, poses: PoseStore | null, camera: Camera, eye: Float64Array, frame: number): ResidentScene {
    const resident = this.#obtain(scene, camera, eye, frame);
    if (resident.lastFrame !== frame) {
      resident.lastFrame = frame;
      scene.poses = poses;
      resident.update(poses);
    }
    return resident;
  }

  forget(index: number): void {
    const [resident] = this.list.splice(index, 1);
    if (!this.list.some(({ scene }) => scene === resident.scene)) resident.scene.onDisposed.remove(this.#forgetScene);
    resident.dispose();
    this.#onForgotten();
  }

  clear(): void {
    while (this.list.length > 0) this.forget(this.list.length - 1);
  }

  #obtain(scene: Scene, camera: Camera, eye: Float64Array, frame: number): ResidentScene {
    let spare: ResidentScene | null = null;
    for (let index = 0; index < this.list.length; index++) {
      const resident = this.list[index];
      if (resident.scene !== scene) continue;
      if (suitsAnchor(camera, eye, resident.anchor)) return resident;
      if (resident.lastFrame !== frame) spare ??= resident;
    }
    if (spare === null) {
      spare = new ResidentScene(scene, this.#resources, this.#rows);
      this.list.push(spare);
      scene.onDisposed.add(this.#forgetScene);
    }
    spare.moveAnchor(chooseAnchor(camera, eye));
    return spare;
  }

  readonly #forgetScene = (scene: SceneNode): void => {
    for (let index = this.list.length - 1; index >= 0; index--)
      if (this.list[index].scene === scene) this.forget(index);
  };
}
