import { type Commands, PassFlags } from '../device/commands.js';
import type { Device } from '../device/device.js';
import type { BindGroupHandle, PipelineHandle, RenderTargetHandle } from '../device/handles.js';
import type { RendererOptions } from '../renderer.js';
import presentCode from '../shaders/present.wgsl';
import { declareFlags, generatedChunk } from '../shaders/shared-shader.js';
import { FULLSCREEN } from '../steps/screen-pipelines.js';
import { createTargetFormat, RenderTarget, type TargetFormat } from './render-target.js';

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
export class Surface {
  /** In CSS pixels. */
  width = 0;
  height = 0;
  pixelWidth = 0;
  pixelHeight = 0;

  readonly #device: Device;
  readonly #options: RendererOptions;
  #target: RenderTarget | null = null;
  #pictureGroup: BindGroupHandle | null = null;
  /** Null without a canvas. */
  readonly #presentPipeline: PipelineHandle | null;

  constructor(device: Device, hasCanvas: boolean, options: RendererOptions) {
    this.#options = options;
    this.#device = device;
    // Now, so that it compiles while the application is still loading its scene.
    this.#presentPipeline = hasCanvas ? this.#createCopyPipeline('surface') : null;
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
    if (!this.#presentPipeline || this.#device.resizeSurface(Math.max(1, pixelWidth), Math.max(1, pixelHeight))) return;
    this.#shrink(0.75);
  }

  /** Null while the size is zero. */
  obtainTarget(): RenderTarget | null {
    if (this.#target !== null || this.pixelWidth * this.pixelHeight === 0) return this.#target;
    this.#target = this.#createTarget(
      createTargetFormat('rgba8unorm-srgb', this.#options.antialias === false ? 1 : 4, true),
    );
    const resources = [this.#target.picture];
    this.#pictureGroup = this.#device.createBindGroup({ label: 'surface', layout: ['texture'], resources });
    return this.#target;
  }

  /** Inside a frame: shows the picture on the canvas, if that frame drew into it. */
  present(commands: Commands, frame: number): void {
    if (this.#presentPipeline !== null && this.#target?.lastFrame === frame && this.#target.drawn)
      this.#copy(commands, null, this.#presentPipeline);
  }

  /** Outside a frame: what the canvas shows, with straight alpha. */
  async read(): Promise<Uint8Array> {
    if (this.obtainTarget() === null) return new Uint8Array(0);
    const device = this.#device;
    const target = this.#createTarget(createTargetFormat('rgba8unorm', 1, false));
    const pipeline = this.#createCopyPipeline('rgba8unorm');
    device.beginFrame(false);
    this.#copy(device, target.handle, pipeline);
    device.endFrame();
    try {
      return (await device.readTexture(target.picture)) as Uint8Array;
    } finally {
      device.destroy(pipeline);
      target.dispose();
    }
  }

  dispose(): void {
    this.#freeTarget();
    if (this.#presentPipeline !== null) this.#device.destroy(this.#presentPipeline);
  }

  #shrink(factor: number): void {
    const { width, height } = this;
    const longerSide = Math.floor(Math.max(this.pixelWidth, this.pixelHeight) * factor);
    if (longerSide > 0) this.resize({ width, height, resolution: longerSide / Math.max(width, height) });
  }

  #copy(commands: Commands, target: RenderTargetHandle | null, pipeline: PipelineHandle): void {
    commands.beginPass(target, PassFlags.clearColor, NO_CLEAR_COLOR);
    commands.setPipeline(pipeline);
    commands.setBindGroup(0, this.#pictureGroup as BindGroupHandle);
    commands.draw(0, 3, 0, 1);
    commands.endPass();
  }

  #createTarget(format: TargetFormat): RenderTarget {
    const { pixelWidth: width, pixelHeight: height } = this;
    const leaveOut = (): void => {
      if (width === this.pixelWidth && height === this.pixelHeight) this.#shrink(0.5);
    };
    return new RenderTarget(this.#device, { label: 'surface', width, height, format, mipLevels: 1, leaveOut });
  }

  #createCopyPipeline(colorFormat: 'surface' | 'rgba8unorm'): PipelineHandle {
    const flags = { isTransparent: this.#options.transparent === true, isPremultiplied: colorFormat === 'surface' };
    return this.#device.createPipeline({
      ...FULLSCREEN,
      label: 'present',
      shader: [generatedChunk('present', declareFlags(flags)), { name: 'present.wgsl', code: presentCode }],
      bindGroupLayouts: [['texture']],
      instanced: false,
      colors: [{ format: colorFormat }],
      depth: null,
      samples: 1,
    });
  }

  #freeTarget(): void {
    if (this.#target === null) return;
    this.#device.destroy(this.#pictureGroup as BindGroupHandle);
    this.#target.dispose();

    this.#target = null;
  }
}
