import { TickworkError } from '@tickwork/core';
import type { Ability } from '@tickwork/render/internal';
import { StateCache } from './state-cache.js';

// TypeScript's DOM library has neither of these extensions.
interface ClipControl {
  readonly LOWER_LEFT_EXT: GLenum;
  readonly ZERO_TO_ONE_EXT: GLenum;
  clipControlEXT(origin: GLenum, depth: GLenum): void;
}

interface ProvokingVertex {
  readonly FIRST_VERTEX_CONVENTION_WEBGL: GLenum;
  provokingVertexWEBGL(convention: GLenum): void;
}

const POLL_MILLISECONDS = 1;

const EXTENSIONS: Partial<Record<Ability, string>> = {
  'float32-targets': 'EXT_color_buffer_float',
  'float32-blend': 'EXT_float_blend',
  'independent-blend': 'OES_draw_buffers_indexed',
};

function doNothing(): null {
  return null;
}

/** One device's use of a GL context, from its start to its loss or disposal, and the objects made in that time. */
export class Context extends StateCache {
  /** Whether clip Z runs from 0 to 1. Mapping it from -1 to 1 instead costs reversed depth its precision. */
  readonly hasClipControl: boolean;
  readonly canDrawHalfFloats: boolean;
  /** The last {@link poll} that began. */
  latestWait: Promise<void> | undefined;

  readonly #deleters = new Map<object, () => void>();
  readonly #spareFramebuffers = new Map<GLenum, WebGLFramebuffer>();
  #retired = false;

  constructor(gl: WebGL2RenderingContext) {
    super(gl);
    const clipControl: ClipControl | null = gl.getExtension('EXT_clip_control');
    clipControl?.clipControlEXT(clipControl.LOWER_LEFT_EXT, clipControl.ZERO_TO_ONE_EXT);
    this.hasClipControl = clipControl !== null;

    // Flat values then come from the first vertex as on WebGPU, which spares Metal and Direct3D a slow emulation.
    const provoking: ProvokingVertex | null = gl.getExtension('WEBGL_provoking_vertex');
    provoking?.provokingVertexWEBGL(provoking.FIRST_VERTEX_CONVENTION_WEBGL);

    this.canDrawHalfFloats = !!(
      gl.getExtension('EXT_color_buffer_float') ?? gl.getExtension('EXT_color_buffer_half_float')
    );
    gl.enable(gl.SCISSOR_TEST);
    gl.disable(gl.DITHER);
    gl.pixelStorei(gl.UNPACK_ALIGNMENT, 1);
  }

  /** True from the moment of a loss, which is before its event, and after disposal. */
  get lost(): boolean {
    return this.#retired || this.gl.isContextLost();
  }

  /** Asking for an extension also enables it. */
  supports(ability: Ability): boolean {
    const extension = EXTENSIONS[ability];
    return extension ? !!this.gl.getExtension(extension) : ability === 'depth32float-stencil8';
  }

  require(ability: Ability, label: string): void {
    if (this.supports(ability) || this.lost) return;
    const remedy = ability === 'compute' ? 'That takes WebGPU.' : 'Ask the device first what it supports.';
    throw new TickworkError('GPU_UNSUPPORTED', `"${label}" needs ${ability}, which this device lacks. ${remedy}`);
  }

  /** Notes how to delete `object`, for {@link release} or else {@link dispose}. */
  own<Owned extends object>(object: Owned, deleter: () => void): Owned {
    if (!this.#retired) this.#deleters.set(object, deleter);
    return object;
  }

  release(object: object): void {
    const deleter = this.#deleters.get(object);
    this.#deleters.delete(object);
    deleter?.();
  }

  /** Binds a framebuffer that copies attach their images to for a moment. It lasts as long as the device. */
  bindSpareFramebuffer(target: GLenum): void {
    this.bindFramebuffer(target, this.#spareFramebuffers.get(target) ?? this.#createSpareFramebuffer(target));
  }

  #createSpareFramebuffer(target: GLenum): WebGLFramebuffer {
    const { gl } = this;
    const framebuffer = gl.createFramebuffer();
    this.#spareFramebuffers.set(target, framebuffer);
    this.own({}, () => gl.deleteFramebuffer(framebuffer));
    return framebuffer;
  }

  /** Waits for `isDone` or a loss. */
  poll(isDone: () => boolean): Promise<void> {
    this.latestWait = this.#lookUntil(isDone);
    return this.latestWait;
  }

  /** GL's answers change only between tasks, so even the first look follows a timer. */
  async #lookUntil(isDone: () => boolean): Promise<void> {
    do await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
    while (!this.lost && !isDone());
  }

  /** Waits until the GPU has run every command so far, or is lost. */
  async finish(): Promise<void> {
    const { gl } = this;
    const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
    if (!fence) return;
    this.own(fence, () => gl.deleteSync(fence));
    gl.flush();
    await this.poll(() => gl.getSyncParameter(fence, gl.SYNC_STATUS) === gl.SIGNALED);
    this.release(fence);
  }

  /**
   * Turns every later GL call into nothing. A restored context is the same object, and by then it is another
   * device's: a late call from this one would raise errors there and falsify its state cache.
   */
  retire(): void {
    this.#retired = true;
    this.#deleters.clear();
    this.stopSharing();
    this.gl = new Proxy({} as WebGL2RenderingContext, { get: () => doNothing });
  }

  dispose(): void {
    for (const object of this.#deleters.keys()) this.release(object);
    this.retire();
  }
}
