import { type Commands, PassFlags } from '../device/commands.js';
import type { Device } from '../device/device.js';
import type { BindGroupHandle, PipelineHandle, RenderTargetHandle } from '../device/handles.js';
import { type GraphImage, ImageTextures } from '../graph/graph-image.js';
import { RenderTarget } from '../graph/render-target.js';
import type { RendererOptions } from '../renderer.js';
import presentCode from '../shaders/present.wgsl';
import { declareFlags, generatedChunk } from '../shaders/shared-shader.js';
import { FULLSCREEN } from '../steps/screen-pipelines.js';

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
  readonly #hasCanvas: boolean;
  // For the linear image, and for the encoded one.
  readonly #pictureGroups: (BindGroupHandle | null)[] = [null, null];
  readonly #presentPipelines: (PipelineHandle | null)[] = [null, null];

  constructor(device: Device, hasCanvas: boolean, options: RendererOptions) {
    this.#options = options;
    this.#device = device;
    this.#hasCanvas = hasCanvas;
    // Now, so that it compiles while the application is still loading its scene.
    if (hasCanvas) this.#presentPipelines[0] = this.#createCopyPipeline('surface', false);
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
    if (!this.#hasCanvas || this.#device.resizeSurface(Math.max(1, pixelWidth), Math.max(1, pixelHeight))) return;
    this.#shrink(0.75);
  }

  /** Null while the size is zero. */
  obtainTarget(): RenderTarget | null {
    if (this.#target !== null || this.pixelWidth * this.pixelHeight === 0) return this.#target;
    this.#target = this.#createTarget();
    return this.#target;
  }

  /** Before a frame is encoded, and once its views are planned: makes what {@link present} needs. */
  prepare(frame: number): void {
    if (!this.#hasCanvas || this.#target?.lastFrame !== frame || !this.#target.current.drawn) return;
    const image = this.#target.current;
    this.#obtainGroup(image);
    this.#presentPipelines[Number(image.isEncoded)] ??= this.#createCopyPipeline('surface', image.isEncoded);
  }

  /** Inside a frame: shows the picture on the canvas, if that frame drew into it. */
  present(commands: Commands, frame: number): void {
    if (!this.#hasCanvas || this.#target?.lastFrame !== frame || !this.#target.current.drawn) return;
    const image = this.#target.current;
    this.#copy(commands, null, this.#presentPipelines[Number(image.isEncoded)] as PipelineHandle, image);
  }

  /** Outside a frame: what the canvas shows, with straight alpha. */
  async read(): Promise<Uint8Array> {
    const image = this.obtainTarget()?.current;
    if (image === undefined) return new Uint8Array(0);
    const device = this.#device;
    const { name: label, width, height } = image;
    const leaveOut = image.leaveOut as () => void;
    const texture = device.createTexture({
      label,
      width,
      height,
      format: 'rgba8unorm',
      mipLevels: 1,
      samples: 1,
      leaveOut,
    });
    const target = device.createRenderTarget({ label, colors: [{ texture }], depth: null });
    const pipeline = this.#createCopyPipeline('rgba8unorm', image.isEncoded);
    this.#obtainGroup(image);
    device.beginFrame(false);
    this.#copy(device, target, pipeline, image);
    device.endFrame();
    try {
      return (await device.readTexture(texture)) as Uint8Array;
    } finally {
      for (const handle of [pipeline, target, texture]) device.destroy(handle);
    }
  }

  dispose(): void {
    this.#freeTarget();
    for (const pipeline of this.#presentPipelines) if (pipeline !== null) this.#device.destroy(pipeline);
  }

  #shrink(factor: number): void {
    const { width, height } = this;
    const longerSide = Math.floor(Math.max(this.pixelWidth, this.pixelHeight) * factor);
    if (longerSide > 0) this.resize({ width, height, resolution: longerSide / Math.max(width, height) });
  }

  #copy(commands: Commands, target: RenderTargetHandle | null, pipeline: PipelineHandle, image: GraphImage): void {
    commands.beginPass(target, PassFlags.clearColor, NO_CLEAR_COLOR);
    commands.setPipeline(pipeline);
    commands.setBindGroup(0, this.#obtainGroup(image));
    commands.draw(0, 3, 0, 1);
    commands.endPass();
  }

  #obtainGroup(image: GraphImage): BindGroupHandle {
    const index = Number(image.isEncoded);
    if (this.#pictureGroups[index] === null) {
      image.textures ??= new ImageTextures(this.#device, image, image.leaveOut as () => void);
      const resources = [image.textures.obtainPicture()];
      this.#pictureGroups[index] = this.#device.createBindGroup({ label: 'surface', layout: ['texture'], resources });
    }
    return this.#pictureGroups[index];
  }

  #createTarget(): RenderTarget {
    const { pixelWidth: width, pixelHeight: height } = this;
    const leaveOut = (): void => {
      if (width === this.pixelWidth && height === this.pixelHeight) this.#shrink(0.5);
    };
    const { antialias, transparent } = this.#options;
    const shape = {
      width,
      height,
      format: 'rgba8unorm-srgb',
      samples: antialias === false ? 1 : 4,
      mipLevels: 1,
    } as const;
    return new RenderTarget('surface', shape, transparent !== true, leaveOut);
  }

  #createCopyPipeline(colorFormat: 'surface' | 'rgba8unorm', isEncoded: boolean): PipelineHandle {
    const flags = {
      isTransparent: this.#options.transparent === true,
      isPremultiplied: colorFormat === 'surface',
      isEncoded,
    };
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
    for (const group of this.#pictureGroups) if (group !== null) this.#device.destroy(group);
    this.#pictureGroups.fill(null);
    this.#target.dispose();
    this.#target = null;
  }
}
