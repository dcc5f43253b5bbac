import { refuseArgument, TickworkError } from '@tickwork/core';
import type { Renderer } from '@tickwork/render';
import { hasMethods, reportFailure } from '../errors.js';
import type { ApplicationOptions } from '../options.js';
import { requireLoader } from './renderer-registry.js';

function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/**
 * An application's renderer and who owns it. One that is chosen by name is private until {@link publish}, and is freed
 * if start-up ends before that, since nobody else could free it.
 */
export class RendererSlot {
  /** The instance that was passed, or the named one once it has a GPU. */
  current: Renderer | null;
  /** What users see. */
  published: Renderer | null;

  readonly #options: ApplicationOptions;
  readonly #startUp = new AbortController();
  #isOwned = false;

  constructor(options: ApplicationOptions) {
    this.#options = { ...options };
    this.current = this.published = typeof options.renderer === 'object' ? options.renderer : null;
  }

  /** Gets the renderer a GPU. `onAcquired` is called the moment a named one becomes {@link current}. */
  async initialize(onAcquired: () => void): Promise<void> {
    const { renderer, canvas } = this.#options;
    if (typeof renderer !== 'string') return renderer?.initialize({ canvas });
    await (renderer === 'auto' ? this.#acquireBest() : this.#acquire(renderer));
    onAcquired();
  }

  publish(): void {
    this.published = this.current;
  }

  /** Ends a start-up that has not published. A renderer that is still on its way is freed when it arrives. */
  abandon(): void {
    if (this.published) return;
    try {
      this.disposeIfOwned();
    } finally {
      this.#startUp.abort();
    }
  }

  disposeIfOwned(): void {
    if (!this.#isOwned) return;
    const renderer = this.current;
    this.#isOwned = false;
    this.current = null;
    renderer?.dispose();
  }

  async #acquireBest(): Promise<void> {
    try {
      await this.#acquire('webgpu');
    } catch (error) {
      this.#startUp.signal.throwIfAborted();
      this.#options.onRendererFallback?.({ from: 'webgpu', to: 'webgl2', error });
      await this.#acquire('webgl2').catch((cause: unknown) => {
        const message = `Application.initialize: no backend works here. ${messageOf(error)} ${messageOf(cause)}`;
        throw new TickworkError('BACKEND_UNAVAILABLE', message, { cause });
      });
    }
  }

  async #acquire(name: string): Promise<void> {
    const { signal } = this.#startUp;
    const { antialias, drawOnDemand, transparent, canvas } = this.#options;
    signal.throwIfAborted();
    const renderer = await requireLoader(name)({ antialias, drawOnDemand, transparent }, signal);
    if (!hasMethods(renderer, 'initialize', 'render') && __DEV__) {
      refuseArgument('Application.initialize', `what the loader of "${name}" made`, renderer, 'back a renderer');
    }
    try {
      signal.throwIfAborted();
      await renderer.initialize({ canvas });
      signal.throwIfAborted();
    } catch (error) {
      try {
        renderer.dispose();
      } catch (disposalError) {
        reportFailure('disposing an unused renderer', disposalError);
      }
      throw error;
    }
    this.current = renderer;
    this.#isOwned = true;
  }
}
