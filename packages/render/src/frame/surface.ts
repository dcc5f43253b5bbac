import { type Device, PassFlags } from '../device/device.js';
import type { BindGroupHandle, PipelineHandle, RenderTargetHandle, TextureHandle } from '../device/handles.js';
import { RenderTarget, type TargetFormat } from '../residency/render-target.js';
import { describeFullscreenPipeline } from '../shaders/fullscreen-pipeline.js';
import presentCode from '../shaders/present.wgsl';

/** In CSS pixels. */
export interface SurfaceSize {
  width: number;
  height: number;
  resolution: number;
}

const NO_CLEAR_COLOR = /* @__PURE__ */ new Float32Array(4);

/**
 * The picture that ends up on the canvas. Views draw into an sRGB texture instead of the canvas itself, because a WebGL2
 * canvas cannot blend in linear light.
 */
export class Surface implements TargetFormat {
  readonly colorFormat = 'rgba8unorm-srgb';
  /** In CSS pixels. */
  width = 0;
  height = 0;
  pixelWidth = 0;
  pixelHeight = 0;

  readonly #device: Device;
  readonly #hasCanvas: boolean;
  #target: RenderTarget | null = null;
  #pictureGroup: BindGroupHandle | null = null;
  #presentPipeline: PipelineHandle | null = null;

  constructor(
    device: Device,
    hasCanvas: boolean,
    readonly samples: 1 | 4,
  ) {
    this.#device = device;
    this.#hasCanvas = hasCanvas;
  }

  resize({ width, height, resolution }: SurfaceSize): void {
    // Past the GPU's limit both sides shrink alike, so pixels stay square.
    const scale = Math.min(resolution, this.#device.limits.maxTextureSize / Math.max(width, height));
    const pixelWidth = width > 0 ? Math.max(1, Math.round(width * scale)) : 0;
    const pixelHeight = height > 0 ? Math.max(1, Math.round(height * scale)) : 0;
    this.width = width;
    this.height = height;
    if (pixelWidth === this.pixelWidth && pixelHeight === this.pixelHeight) return;
    this.pixelWidth = pixelWidth;
    this.pixelHeight = pixelHeight;
    this.#freeTarget();
    if (this.#hasCanvas) this.#device.resizeSurface(Math.max(1, pixelWidth), Math.max(1, pixelHeight));
  }

  /** Null while the size is zero. */
  obtainTarget(): RenderTarget | null {
    if (this.#target !== null || this.pixelWidth * this.pixelHeight === 0) return this.#target;
    const device = this.#device;
    const { pixelWidth, pixelHeight, colorFormat, samples } = this;
    const picture = this.#createTexture(colorFormat);
    this.#target = new RenderTarget(device, 'surface', picture, pixelWidth, pixelHeight, colorFormat, samples);
    this.#pictureGroup = device.createBindGroup({ label: 'surface', layout: ['texture'], resources: [picture] });
    if (this.#hasCanvas) this.#presentPipeline ??= this.#createCopyPipeline('surface');
    return this.#target;
  }

  /** Inside a frame: shows the picture on the canvas, if that frame drew into it. */
  present(frame: number): void {
    if (this.#presentPipeline !== null && this.#target?.lastFrame === frame) this.#copy(null, this.#presentPipeline);
  }

  /** Outside a frame: the bytes that presenting gives the canvas. */
  async read(): Promise<Uint8Array> {
    if (this.obtainTarget() === null) return new Uint8Array(0);
    const device = this.#device;
    const color = this.#createTexture('rgba8unorm');
    const target = device.createRenderTarget({ label: 'readback', color, depth: null, resolve: null });
    const pipeline = this.#createCopyPipeline('rgba8unorm');
    device.beginFrame(false);
    this.#copy(target, pipeline);
    device.endFrame();
    try {
      return await device.readTexture(color);
    } finally {
      for (const handle of [pipeline, target, color]) device.destroy(handle);
    }
  }

  dispose(): void {
    this.#freeTarget();
    if (this.#presentPipeline !== null) this.#device.destroy(this.#presentPipeline);
    this.#presentPipeline = null;
  }

  #copy(target: RenderTargetHandle | null, pipeline: PipelineHandle): void {
    const device = this.#device;
    device.beginPass(target, PassFlags.clearColor, NO_CLEAR_COLOR);
    device.setPipeline(pipeline);
    device.setBindGroup(0, this.#pictureGroup as BindGroupHandle);
    device.draw(0, 3, 0, 1);
    device.endPass();
  }

  #createTexture(format: 'rgba8unorm' | 'rgba8unorm-srgb'): TextureHandle {
    const { pixelWidth: width, pixelHeight: height } = this;
    return this.#device.createTexture({ label: 'surface', width, height, format, mipLevels: 1, samples: 1 });
  }

  #createCopyPipeline(colorFormat: 'surface' | 'rgba8unorm'): PipelineHandle {
    const shader = [{ name: 'present.wgsl', code: presentCode }];
    const target = { colorFormat, samples: 1, depth: null } as const;
    return this.#device.createPipeline(describeFullscreenPipeline('present', shader, ['texture'], target));
  }

  #freeTarget(): void {
    if (this.#target === null) return;
    this.#device.destroy(this.#pictureGroup as BindGroupHandle);
    this.#target.dispose();
    this.#device.destroy(this.#target.picture);
    this.#target = null;
  }
}
