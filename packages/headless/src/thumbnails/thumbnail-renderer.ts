import type { Model } from '@tickwork/assets';
import { log, TickworkError } from '@tickwork/core';
import { DRef, flushPendingDisposals } from '@tickwork/lifetime';
import {
  createFullscreenViewport,
  isEmptyBounds,
  Light,
  PerspectiveCamera,
  type PixelData,
  Scene,
  type SceneNode,
} from '@tickwork/scene';
import { drawPicture } from '../gpu/draw-picture.js';
import { HeadlessRenderer } from '../gpu/headless-renderer.js';
import { frameClosely } from './framing.js';
import { RADIANS_PER_DEGREE, resolveSettings, type ThumbnailOptions } from './settings.js';
import { Studio } from './studio.js';

/** A long lens, which does not distort what is near. */
const FIELD_OF_VIEW = 28 * RADIANS_PER_DEGREE;

/** Frames, lights and draws models, one after another, on one GPU device. */
export class ThumbnailRenderer {
  readonly #renderer = new HeadlessRenderer({ transparent: true });
  readonly #scene = new Scene();
  readonly #camera = this.#scene.add(new PerspectiveCamera({ fov: FIELD_OF_VIEW }));
  readonly #studio = new Studio(this.#scene);
  /** Held until the next model is ready, so that the pipelines that both use are compiled once. */
  readonly #previous = new DRef<SceneNode>();
  #queue: Promise<unknown> = Promise.resolve();

  /**
   * Draws a model's default scene at rest, under the same lights whatever lights the file has. Calls may overlap, and
   * the model may be disposed as soon as this has been called.
   */
  async render(model: Model, options: ThumbnailOptions = {}): Promise<PixelData> {
    this.#requireAlive();
    const settings = resolveSettings(options);
    const instance = model.instantiate();
    if (isEmptyBounds(instance.getWorldBounds())) log.warn(`${model.url} has nothing to draw.`);
    const picture = this.#queue.then(() => this.#draw(instance, settings));
    this.#queue = picture.catch(() => {});
    return picture;
  }

  /** Frees the GPU device and the last model. Thumbnails that are under way reject with `DISPOSED`. */
  dispose(): void {
    this.#previous.dispose();
    this.#scene.dispose();
    this.#renderer.dispose();
    flushPendingDisposals();
  }

  /** Lets `using` call {@link ThumbnailRenderer.dispose}. */
  [Symbol.dispose](): void {
    this.dispose();
  }

  async #draw(instance: SceneNode, settings: Required<ThumbnailOptions>): Promise<PixelData> {
    const { width, height, background } = settings;
    const renderer = this.#renderer;
    const held = new DRef(instance);
    try {
      await renderer.initialize();
      this.#requireAlive();
      this.#resize(width, height);
      this.#stage(instance, settings);
      const views = [createFullscreenViewport(this.#camera, { clearColor: background })];
      await renderer.prepare(this.#scene, views);
      const picture = await drawPicture(renderer, this.#scene, views);
      this.#requireAlive();
      this.#previous.set(instance);
      return picture;
    } finally {
      instance.removeFromParent();
      held.dispose();
      flushPendingDisposals();
    }
  }

  #resize(width: number, height: number): void {
    const renderer = this.#renderer;
    renderer.resize(width, height);
    const limit = Math.max(renderer.pixelWidth, renderer.pixelHeight);
    // It is 0 while a lost GPU is being replaced.
    if (limit === 0 || limit === Math.max(width, height)) return;
    throw new RangeError(
      `A picture of ${width} x ${height} is too large for this GPU. Keep each side within ${limit}.`,
    );
  }

  #stage(instance: SceneNode, { width, height, azimuth, elevation }: Required<ThumbnailOptions>): void {
    this.#scene.add(instance);
    for (const light of instance.findAll((node) => node instanceof Light)) {
      // Hiding it would hide its children too.
      light.layers = 0;
    }
    this.#camera.setEuler(-elevation, azimuth, 0, 'YXZ');
    this.#camera.aspect = width / height;
    frameClosely(this.#camera, instance);
    this.#studio.follow(this.#camera, azimuth, elevation);
  }

  #requireAlive(): void {
    if (!this.#renderer.disposed) return;
    throw new TickworkError('DISPOSED', 'ThumbnailRenderer.render: it is disposed. Make a new one.');
  }
}
