// A frame's commands, recorded over those of the frame before, so that what repeats is known with no second look.
// Frames tend to repeat: what moves is in the tables, not in the commands. Drawing on demand leaves out a frame that
// repeats whole, and a device with render bundles gets each run of draws that repeats as one.
import type { Commands, RepeatedDraws } from './commands.js';
import type { TextureCopy } from './descriptors.js';
import type { Device } from './device.js';
import type {
  BindGroupHandle,
  BufferHandle,
  GeometryHandle,
  PipelineHandle,
  RenderTargetHandle,
  TextureHandle,
} from './handles.js';

/** How many frames in a row a run must repeat before it is worth a bundle, which costs as much as a frame to make. */
const REPEATS_BEFORE_BUNDLE = 4;
/** Four channels for each of the most colour targets. */
const COLOR_LENGTH = 32;

type Name = keyof Commands;
type Call = (...values: unknown[]) => void;

/** Either as many commands in a row as a render bundle could hold, or one that it could not. */
class CommandRun implements RepeatedDraws {
  bundle: object | null = null;
  /** In how many frames in a row it has been recorded as it is now, not counting the first. */
  repeats = 0;
  holdsDraws = false;
  /** A copy of the colours that its first command was given, since callers rewrite their arrays. */
  colors: Float32Array | null = null;

  /** Each command is its name and five arguments. */
  readonly #entries: unknown[] = [];
  #length = 0;

  add(name: Name, first?: unknown, second?: unknown, third?: unknown, fourth?: unknown, fifth?: unknown): void {
    const entries = this.#entries;
    const at = this.#length;
    this.#length += 6;
    const isSame =
      at < entries.length &&
      entries[at] === name &&
      entries[at + 1] === first &&
      entries[at + 2] === second &&
      entries[at + 3] === third &&
      entries[at + 4] === fourth &&
      entries[at + 5] === fifth;
    if (isSame) return;
    this.repeats = 0;
    entries[at] = name;
    entries[at + 1] = first;
    entries[at + 2] = second;
    entries[at + 3] = third;
    entries[at + 4] = fourth;
    entries[at + 5] = fifth;
  }

  keepColors(colors: Float32Array): Float32Array {
    this.colors ??= new Float32Array(COLOR_LENGTH);
    for (let index = 0; index < COLOR_LENGTH; index++) {
      const channel = index < colors.length ? colors[index] : 0;
      if (this.colors[index] !== channel) this.repeats = 0;
      this.colors[index] = channel;
    }
    return this.colors;
  }

  begin(holdsDraws: boolean): void {
    this.holdsDraws = holdsDraws;
    this.#length = 0;
    this.repeats = Math.min(this.repeats + 1, REPEATS_BEFORE_BUNDLE);
  }

  end(): void {
    if (this.#length !== this.#entries.length) {
      this.#entries.length = this.#length;
      this.repeats = 0;
    }
    if (this.repeats === 0) this.bundle = null;
  }

  replay(commands: Commands): void {
    const entries = this.#entries;
    const numbers = entries as number[];
    for (let at = 0; at < entries.length; at += 6) {
      const name = entries[at] as Name;
      const first = entries[at + 1];
      // The commands of each draw are called by name, which V8 can inline.
      if (name === 'draw') commands.draw(first as number, numbers[at + 2], numbers[at + 3], numbers[at + 4]);
      else if (name === 'setBindGroup') commands.setBindGroup(first as number, entries[at + 2] as BindGroupHandle);
      else if (name === 'setGeometry') commands.setGeometry(first as GeometryHandle);
      else if (name === 'setInstanceBuffer') commands.setInstanceBuffer(first as BufferHandle);
      else (commands[name] as Call)(first, entries[at + 2], entries[at + 3], entries[at + 4], entries[at + 5]);
    }
  }
}

export class CommandList implements Commands {
  /** For drawing on demand: how many frames this one's passes need after a change. */
  framesToSettle = 0;

  /** In the order of the frame. Each is compared alone, so one that grows leaves the others as they were. */
  readonly #runs: CommandRun[] = [];
  #runCount = 0;
  /** The run of draws that is being recorded. */
  #draws: CommandRun | null = null;
  #isInComputePass = false;
  #wasFinished = true;

  /** Starts to record a frame. */
  begin(): void {
    // A frame that threw has left its runs half written.
    if (!this.#wasFinished) this.#runs.length = 0;
    this.#wasFinished = this.#isInComputePass = false;
    this.#runCount = 0;
    this.#draws = null;
  }

  /** Ends the recording, and has the device draw the frame. Returns whether it did. */
  submit(device: Device, timed: boolean): boolean {
    const runs = this.#runs;
    let differs = runs.length !== this.#runCount;
    if (differs) runs.length = this.#runCount;
    for (let index = 0; index < runs.length; index++) {
      runs[index].end();
      differs ||= runs[index].repeats === 0;
    }
    this.#wasFinished = true;
    if (!this.isWorthDrawing(differs)) return false;

    device.beginFrame(timed);
    for (let index = 0; index < runs.length; index++) {
      const run = runs[index];
      if (run.holdsDraws && run.repeats === REPEATS_BEFORE_BUNDLE && device.drawRepeated) device.drawRepeated(run);
      else run.replay(device);
    }
    device.endFrame();
    return true;
  }

  /** @param _differs Whether the commands differ from those of the frame before. */
  protected isWorthDrawing(_differs: boolean): boolean {
    return true;
  }

  beginPass(target: RenderTargetHandle | null, flags: number, clearColors: Float32Array): void {
    const run = this.#startRun(false);
    run.add('beginPass', target, flags, run.keepColors(clearColors));
  }

  beginComputePass(): void {
    this.#isInComputePass = true;
    this.#startRun(false).add('beginComputePass');
  }

  endPass(): void {
    this.#isInComputePass = false;
    this.#startRun(false).add('endPass');
  }

  setViewport(x: number, y: number, width: number, height: number): void {
    this.#startRun(false).add('setViewport', x, y, width, height);
  }

  setScissor(x: number, y: number, width: number, height: number): void {
    this.#startRun(false).add('setScissor', x, y, width, height);
  }

  setStencilReference(reference: number): void {
    this.#startRun(false).add('setStencilReference', reference);
  }

  setBlendConstant(color: Float32Array): void {
    const run = this.#startRun(false);
    run.add('setBlendConstant', run.keepColors(color));
  }

  setPipeline(pipeline: PipelineHandle): void {
    this.#continueDraws().add('setPipeline', pipeline);
  }

  setBindGroup(index: number, group: BindGroupHandle): void {
    this.#continueDraws().add('setBindGroup', index, group);
  }

  setGeometry(geometry: GeometryHandle): void {
    this.#continueDraws().add('setGeometry', geometry);
  }

  setInstanceBuffer(buffer: BufferHandle): void {
    this.#continueDraws().add('setInstanceBuffer', buffer);
  }

  draw(first: number, count: number, firstInstance: number, instanceCount: number): void {
    this.#continueDraws().add('draw', first, count, firstInstance, instanceCount);
  }

  drawIndirect(buffer: BufferHandle, byteOffset: number): void {
    this.#continueDraws().add('drawIndirect', buffer, byteOffset);
  }

  dispatch(x: number, y: number, z: number): void {
    this.#continueDraws().add('dispatch', x, y, z);
  }

  dispatchIndirect(buffer: BufferHandle, byteOffset: number): void {
    this.#continueDraws().add('dispatchIndirect', buffer, byteOffset);
  }

  copyBuffer(source: BufferHandle, from: number, destination: BufferHandle, to: number, byteLength: number): void {
    this.#startRun(false).add('copyBuffer', source, from, destination, to, byteLength);
  }

  copyTexture(copy: TextureCopy): void {
    this.#startRun(false).add('copyTexture', copy);
  }

  generateMipmaps(texture: TextureHandle): void {
    this.#startRun(false).add('generateMipmaps', texture);
  }

  #continueDraws(): CommandRun {
    this.#draws ??= this.#startRun(!this.#isInComputePass);
    return this.#draws;
  }

  #startRun(holdsDraws: boolean): CommandRun {
    this.#runs[this.#runCount] ??= new CommandRun();
    const run = this.#runs[this.#runCount++];
    run.begin(holdsDraws);
    this.#draws = null;
    return run;
  }
}
