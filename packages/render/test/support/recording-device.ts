import { DeviceRenderer } from '@tickwork/render';

/** A Device with no GPU. It keeps what buffers hold, and decodes each draw into what a shader would have read. */
export class RecordingDevice {
  limits = { maxTextureSize: 4096, maxTableRows: 1 << 22 };
  isLost = false;
  gpuFrameTime = Number.NaN;
  live = new Set();
  /** The instances of the last frame, in order. Set `isDecoding` to false to leave it empty. */
  drawn = [];
  isDecoding = true;
  /** False keeps buffers up to date, but skips the decoding of draws. */
  keepsDraws = true;

  #groups = [];
  #pipeline;
  #geometry;
  #instances;

  constructor() {
    for (const kind of ['Texture', 'Sampler', 'BindGroup', 'Geometry', 'RenderTarget', 'Pipeline']) {
      this[`create${kind}`] = (descriptor) => this.#create({ ...descriptor });
    }
    const ignored = [
      'writeTexture',
      'premultiplyAlpha',
      'generateMipmaps',
      'beginPass',
      'setViewport',
      'endPass',
      'endFrame',
    ];
    for (const name of ignored) this[name] = () => {};
  }

  createBuffer(descriptor) {
    return this.#create({ ...descriptor, descriptor, bytes: new Uint8Array(descriptor.byteLength) });
  }

  async createPipelineAsync(descriptor) {
    return this.createPipeline(descriptor);
  }

  supports() {
    return false;
  }

  resizeSurface() {
    return true;
  }

  async verify() {}

  async finish() {}

  dispose() {
    this.isLost = true;
  }

  destroy(handle) {
    this.live.delete(this.#use(handle));
  }

  writeBuffer(buffer, byteOffset, data, first, count) {
    if (!this.isDecoding) return;
    const size = data.BYTES_PER_ELEMENT;
    this.#use(buffer).bytes.set(new Uint8Array(data.buffer, data.byteOffset + first * size, count * size), byteOffset);
  }

  beginFrame() {
    this.#geometry = undefined;
    if (this.isDecoding) this.drawn = [];
  }

  setPipeline(pipeline) {
    this.#pipeline = this.#use(pipeline);
  }

  setBindGroup(index, group) {
    this.#groups[index] = this.#use(group);
  }

  setGeometry(geometry) {
    this.#geometry = this.#use(geometry);
  }

  setInstanceBuffer(buffer) {
    this.#instances = this.#use(buffer);
  }

  draw(_first, _count, firstInstance, instanceCount) {
    if (!this.isDecoding || !this.keepsDraws || !this.#pipeline.instanced) return;
    for (const handle of [...this.#geometry.buffers, ...this.#groups[1].resources]) this.#use(handle);
    const [, transforms, objects, materials] = this.#groups[0].resources.map(
      (buffer) => new Float32Array(this.#use(buffer).bytes.buffer),
    );
    for (const slot of new Uint32Array(this.#instances.bytes.buffer, firstInstance * 4, instanceCount)) {
      const row = objects[slot * 4];
      this.drawn.push({
        slot,
        rows: [...transforms.subarray(slot * 12, slot * 12 + 12)],
        color: [...materials.subarray(row * 4 + 4, row * 4 + 8)],
        geometry: this.#geometry.label,
        texture: this.#groups[1].resources[0]?.label ?? null,
        pipeline: this.#pipeline,
      });
    }
  }

  #create(handle) {
    this.live.add(handle);
    return handle;
  }

  #use(handle) {
    if (!this.live.has(handle)) throw new Error(`"${handle?.label}" was used after it was destroyed.`);
    return handle;
  }
}

export class RecordingRenderer extends DeviceRenderer {
  backend = 'recording';

  /** @param createDevice Stands in for a backend's factory. */
  constructor(createDevice) {
    super(createDevice, {});
    this.resize(64, 64);
  }

  static async open(device = new RecordingDevice()) {
    const renderer = new RecordingRenderer(async () => device);
    await renderer.initialize();
    return { renderer, device };
  }
}
