// One hidden context for all the canvases that get none of their own. Each device draws its picture into the top left
// of the hidden canvas, and copies it to its own canvas in the same task.
import type { DeviceOptions, RenderCanvas } from '@tickwork/render/internal';
import { sharingCanvases } from './idle-contexts.js';

interface SharedContext {
  readonly gl: WebGL2RenderingContext;
  readonly surfaces: Set<SharedSurface>;
}

/** By power preference. A lost one is replaced, not restored, since no page shows its canvas. */
const contexts = new Map<string | undefined, SharedContext>();

/** One device's use of a shared context. */
export class SharedSurface {
  readonly gl: WebGL2RenderingContext;

  readonly #context: SharedContext;
  readonly #options: DeviceOptions;
  /** Null without a canvas. */
  readonly #painter: OffscreenCanvasRenderingContext2D | null;

  private constructor(
    context: SharedContext,
    painter: OffscreenCanvasRenderingContext2D | null,
    options: DeviceOptions,
  ) {
    this.gl = context.gl;
    this.#context = context;
    this.#painter = painter;
    this.#options = options;
    context.surfaces.add(this);
    options.canvas?.addEventListener('contextrestored', this.#onCanvasRestored);
    this.fit();
  }

  /**
   * Null if the canvas already has a context that is not 2D.
   * @param getContext Gets the WebGL2 context of a new hidden canvas, with alpha.
   */
  static open(
    options: DeviceOptions,
    powerPreference: string | undefined,
    getContext: (canvas: RenderCanvas) => WebGL2RenderingContext,
  ): SharedSurface | null {
    const canvas = options.canvas as OffscreenCanvas | null;
    const painter = canvas?.getContext('2d', { alpha: options.transparent ?? false }) ?? null;
    if (canvas && !painter) return null;
    if (canvas) sharingCanvases.add(canvas);
    let context = contexts.get(powerPreference);
    if (!context || context.gl.isContextLost()) {
      context = { gl: getContext(new OffscreenCanvas(1, 1)), surfaces: new Set() };
      contexts.set(powerPreference, context);
    }
    return new SharedSurface(context, painter, options);
  }

  get width(): number {
    return this.#options.canvas?.width ?? 0;
  }

  get height(): number {
    return this.#options.canvas?.height ?? 0;
  }

  /** Makes the hidden canvas just large enough for each of those that it serves. Call when one is resized. */
  fit(): void {
    const { canvas } = this.gl;
    const surfaces = [...this.#context.surfaces];
    const width = Math.max(1, ...surfaces.map((surface) => surface.width));
    const height = Math.max(1, ...surfaces.map((surface) => surface.height));
    if (canvas.width !== width) canvas.width = width;
    if (canvas.height !== height) canvas.height = height;
  }

  /** Call at the end of a frame that drew to the canvas. */
  present(): void {
    const painter = this.#painter;
    if (!painter) return;
    // A new size resets this.
    painter.globalCompositeOperation = 'copy';
    // The browser may have given a buffer of another size than the canvas's, and would then scale it.
    const { canvas, drawingBufferWidth, drawingBufferHeight } = this.gl;
    painter.drawImage(canvas, 0, 0, drawingBufferWidth, drawingBufferHeight);
  }

  /** Repeatable. The last one gives the context back. */
  close(): void {
    const { gl, surfaces } = this.#context;
    if (!surfaces.delete(this)) return;
    this.#options.canvas?.removeEventListener('contextrestored', this.#onCanvasRestored);
    if (surfaces.size === 0) gl.getExtension('WEBGL_lose_context')?.loseContext();
    else if (!gl.isContextLost()) this.fit();
  }

  /** A reset of the GPU empties 2D canvases too, perhaps after the picture has been drawn again. */
  readonly #onCanvasRestored = (): void => this.#options.onLost('The 2D context of the canvas was lost.');
}
