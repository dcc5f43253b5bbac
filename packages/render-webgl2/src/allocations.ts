import type { DeviceOptions, MemoryDescriptor } from '@tickwork/render/internal';
import type { Context } from './context.js';
import type { GlBuffer, GlTexture } from './handles.js';

/** Asking for errors waits for the GPU's process, so the allocations of this long share one question. */
const CHECK_DELAY_MILLISECONDS = 250;

/** How many errors each context has told of. Asking clears the flag, which may have been another device's. */
const errorCounts = /* @__PURE__ */ new WeakMap<WebGL2RenderingContext, number>();

/** Finds the buffers and textures that got no memory. */
export class Allocations {
  /** Those made since the last check that are still alive. */
  readonly unchecked = new Map<object, MemoryDescriptor>();

  readonly #context: Context;
  readonly #options: DeviceOptions;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #errorsSeen = 0;

  constructor(context: Context, options: DeviceOptions) {
    this.#context = context;
    this.#options = options;
  }

  watch<Made extends GlBuffer | GlTexture>(handle: Made, descriptor: MemoryDescriptor): Made {
    this.unchecked.set(handle, descriptor);
    this.#timer ??= setTimeout(() => this.#checkAfterWait(), CHECK_DELAY_MILLISECONDS);
    return handle;
  }

  check(): void {
    const context = this.#context;
    const { gl } = context;
    const made = [...this.unchecked];
    this.clear();
    if (made.length === 0 || context.lost) return;
    const errors = (errorCounts.get(gl) ?? 0) + Number(gl.getError() !== gl.NO_ERROR);
    errorCounts.set(gl, errors);
    if (errors === this.#errorsSeen) return;
    this.#errorsSeen = errors;
    // An error does not say which call raised it.
    const failed = made.filter(([handle]) => !this.#hasStorage(handle as GlBuffer | GlTexture));
    for (const [, descriptor] of failed) if (!context.lost) this.#options.onOutOfMemory?.(descriptor);
  }

  clear(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.unchecked.clear();
  }

  /**
   * The question would turn a readback or a compilation in the background into one that blocks the page. A fence of
   * its own would make the number of native objects depend on a timer.
   */
  async #checkAfterWait(): Promise<void> {
    await this.#context.latestWait;
    this.check();
  }

  #hasStorage(handle: GlBuffer | GlTexture): boolean {
    const context = this.#context;
    const { gl } = context;
    if (handle.kind === 'buffer' && handle.tableWidth === 0) {
      context.bindBuffer(gl.COPY_WRITE_BUFFER, handle.native);
      return gl.getBufferParameter(gl.COPY_WRITE_BUFFER, gl.BUFFER_SIZE) > 0;
    }
    if (handle.kind === 'texture' && handle.descriptor.samples > 1) {
      gl.bindRenderbuffer(gl.RENDERBUFFER, handle.native);
      return gl.getRenderbufferParameter(gl.RENDERBUFFER, gl.RENDERBUFFER_SAMPLES) > 0;
    }
    const target = handle.kind === 'texture' ? handle.target : gl.TEXTURE_2D;
    context.editTexture(handle.native, target);
    return gl.getTexParameter(target, gl.TEXTURE_IMMUTABLE_FORMAT);
  }
}
