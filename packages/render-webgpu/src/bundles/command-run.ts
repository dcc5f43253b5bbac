/** How many frames in a row a run must repeat before it is worth a bundle, which costs as much as a frame to make. */
const REPEATS_BEFORE_BUNDLE = 4;
/** A command is its method's name and up to five arguments. */
const COMMAND_LENGTH = 6;

export type CommandName = keyof GPURenderCommandsMixin | 'setBindGroup';

/** The commands between two changes of viewport, written over those of the frame before. */
export class CommandRun {
  readonly #entries: unknown[] = [];
  #length = 0;
  #repeats = 0;
  #bundles: GPURenderBundle[] | null = null;
  #layout: GPURenderBundleEncoderDescriptor | null = null;

  add(name: CommandName, first: unknown, second?: unknown, third?: unknown, fourth?: unknown, fifth?: unknown): void {
    this.#write(name);
    this.#write(first);
    this.#write(second);
    this.#write(third);
    this.#write(fourth);
    this.#write(fifth);
  }

  /** Sends the commands to a pass: as one bundle if they have stayed the same. */
  finish(device: GPUDevice, pass: GPURenderPassEncoder, layout: GPURenderBundleEncoderDescriptor): void {
    if (this.#length !== this.#entries.length || layout !== this.#layout) this.#repeats = 0;
    this.#entries.length = this.#length;
    this.#length = 0;
    this.#layout = layout;
    if (this.#repeats++ < REPEATS_BEFORE_BUNDLE) {
      this.#bundles = null;
      this.#replay(pass);
      return;
    }
    if (this.#bundles === null) {
      const encoder = device.createRenderBundleEncoder(layout);
      this.#replay(encoder);
      this.#bundles = [encoder.finish()];
    }
    pass.executeBundles(this.#bundles);
  }

  #write(entry: unknown): void {
    if (this.#length === this.#entries.length || this.#entries[this.#length] !== entry) {
      this.#entries[this.#length] = entry;
      this.#repeats = 0;
    }
    this.#length++;
  }

  #replay(encoder: GPURenderPassEncoder | GPURenderBundleEncoder): void {
    const entries = this.#entries;
    const numbers = entries as number[];
    for (let at = 0; at < entries.length; at += COMMAND_LENGTH) {
      const name = entries[at] as CommandName;
      switch (name) {
        case 'setPipeline':
          encoder.setPipeline(entries[at + 1] as GPURenderPipeline);
          break;
        case 'setBindGroup':
          encoder.setBindGroup(numbers[at + 1], entries[at + 2] as GPUBindGroup);
          break;
        case 'setVertexBuffer':
          encoder.setVertexBuffer(numbers[at + 1], entries[at + 2] as GPUBuffer);
          break;
        case 'setIndexBuffer':
          encoder.setIndexBuffer(entries[at + 1] as GPUBuffer, entries[at + 2] as GPUIndexFormat);
          break;
        case 'draw':
          encoder.draw(numbers[at + 1], numbers[at + 2], numbers[at + 3], numbers[at + 4]);
          break;
        case 'drawIndexed':
          encoder.drawIndexed(numbers[at + 1], numbers[at + 2], numbers[at + 3], numbers[at + 4], numbers[at + 5]);
          break;
        default:
          encoder[name](entries[at + 1] as GPUBuffer, numbers[at + 2]);
      }
    }
  }
}
