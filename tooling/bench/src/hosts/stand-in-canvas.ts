const ROW_ALIGNMENT = 256;

/** As much of a canvas and its WebGPU context as the engines use, on a texture. */
export class StandInCanvas extends EventTarget {
  readonly id = '';
  readonly style = {};

  #configuration: GPUCanvasConfiguration | null = null;
  #texture: GPUTexture | null = null;
  readonly #context = {
    canvas: this,
    configure: (configuration: GPUCanvasConfiguration): void => {
      this.#configuration = configuration;
      this.#texture = null;
    },
    unconfigure: (): void => {
      this.#configuration = this.#texture = null;
    },
    getConfiguration: (): GPUCanvasConfiguration | null => this.#configuration,
    getCurrentTexture: (): GPUTexture => this.#obtainTexture(),
  };

  constructor(
    public width: number,
    public height: number,
  ) {
    super();
  }

  getContext(type: string): object | null {
    return type === 'webgpu' ? this.#context : null;
  }

  getBoundingClientRect(): object {
    return { left: 0, top: 0, width: this.width, height: this.height };
  }

  /** Fills `out` with RGBA rows from the top. */
  async read(out: Uint8Array): Promise<void> {
    const { device } = this.#requireConfiguration();
    const texture = this.#obtainTexture();
    const { width, height } = texture;
    const bytesPerRow = Math.ceil((width * 4) / ROW_ALIGNMENT) * ROW_ALIGNMENT;
    const buffer = device.createBuffer({
      size: bytesPerRow * height,
      usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ,
    });
    const encoder = device.createCommandEncoder();
    encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow }, [width, height]);
    device.queue.submit([encoder.finish()]);
    await buffer.mapAsync(GPUMapMode.READ);
    const bytes = new Uint8Array(buffer.getMappedRange());
    for (let row = 0; row < height; row++)
      out.set(bytes.subarray(row * bytesPerRow, row * bytesPerRow + width * 4), row * width * 4);
    buffer.destroy();
    if (!texture.format.startsWith('bgra')) return;
    for (let at = 0; at < out.length; at += 4) {
      const blue = out[at];
      out[at] = out[at + 2];
      out[at + 2] = blue;
    }
  }

  #requireConfiguration(): GPUCanvasConfiguration {
    if (this.#configuration === null) throw new Error('The canvas is not configured for WebGPU.');
    return this.#configuration;
  }

  #obtainTexture(): GPUTexture {
    const { width, height } = this;
    if (this.#texture?.width === width && this.#texture.height === height) return this.#texture;
    const {
      device,
      format,
      viewFormats = [],
      usage = GPUTextureUsage.RENDER_ATTACHMENT,
    } = this.#requireConfiguration();
    this.#texture = device.createTexture({
      size: [width, height],
      format,
      viewFormats,
      usage: usage | GPUTextureUsage.COPY_SRC,
    });
    return this.#texture;
  }
}
