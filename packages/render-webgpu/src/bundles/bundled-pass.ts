// Frames with many draws tend to repeat them: what moves is in the tables, not in the commands. This stands in for a
// pass, and hands the GPU a render bundle for each run of commands that is the same as in the frames before.
import { CommandRun } from './command-run.js';

export class BundledPass {
  readonly #device: GPUDevice;
  /** In the order of the frame. */
  readonly #runs: CommandRun[] = [];
  #runCount = 0;
  #run: CommandRun | null = null;
  #pass: GPURenderPassEncoder | null = null;
  #layout: GPURenderBundleEncoderDescriptor | null = null;

  constructor(device: GPUDevice) {
    this.#device = device;
  }

  /** Stands in for a pass until {@link end}. A change of viewport forgets all that was set. */
  wrap(pass: GPURenderPassEncoder, layout: GPURenderBundleEncoderDescriptor): this {
    this.#pass = pass;
    this.#layout = layout;
    return this;
  }

  /** Lets go of the runs that this frame did without. */
  endFrame(): void {
    this.#runs.length = this.#runCount;
    this.#runCount = 0;
  }

  setViewport(x: number, y: number, width: number, height: number, nearest: number, farthest: number): void {
    this.#finishRun();
    this.#pass?.setViewport(x, y, width, height, nearest, farthest);
  }

  setScissorRect(x: number, y: number, width: number, height: number): void {
    this.#pass?.setScissorRect(x, y, width, height);
  }

  setPipeline(pipeline: GPURenderPipeline): void {
    this.#obtainRun().add('setPipeline', pipeline);
  }

  setBindGroup(index: number, group: GPUBindGroup): void {
    this.#obtainRun().add('setBindGroup', index, group);
  }

  setVertexBuffer(slot: number, buffer: GPUBuffer): void {
    this.#obtainRun().add('setVertexBuffer', slot, buffer);
  }

  setIndexBuffer(buffer: GPUBuffer, format: GPUIndexFormat): void {
    this.#obtainRun().add('setIndexBuffer', buffer, format);
  }

  draw(count: number, instanceCount: number, first: number, firstInstance: number): void {
    this.#obtainRun().add('draw', count, instanceCount, first, firstInstance);
  }

  drawIndexed(count: number, instanceCount: number, first: number, baseVertex: number, firstInstance: number): void {
    this.#obtainRun().add('drawIndexed', count, instanceCount, first, baseVertex, firstInstance);
  }

  drawIndirect(buffer: GPUBuffer, offset: number): void {
    this.#obtainRun().add('drawIndirect', buffer, offset);
  }

  drawIndexedIndirect(buffer: GPUBuffer, offset: number): void {
    this.#obtainRun().add('drawIndexedIndirect', buffer, offset);
  }

  end(): void {
    this.#finishRun();
    this.#pass?.end();
    this.#pass = null;
  }

  #obtainRun(): CommandRun {
    if (this.#run === null) {
      this.#runs[this.#runCount] ??= new CommandRun();
      this.#run = this.#runs[this.#runCount++];
    }
    return this.#run;
  }

  #finishRun(): void {
    this.#run?.finish(
      this.#device,
      this.#pass as GPURenderPassEncoder,
      this.#layout as GPURenderBundleEncoderDescriptor,
    );
    this.#run = null;
  }
}
