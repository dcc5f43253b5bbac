// Drawing on demand. Whether anything changed is read off the device's own calls, so no feature has to say so: a frame
// that makes the same calls as the last one, with nothing new written in between, would draw the same picture.
import type { BufferData, BufferDescriptor } from './descriptors.js';
import type { Device } from './device.js';
import type { BufferHandle } from './handles.js';

type Call = (...values: unknown[]) => unknown;

const FRAME_CALLS: readonly (keyof Device)[] = [
  'beginFrame',
  'beginPass',
  'setViewport',
  'setPipeline',
  'setBindGroup',
  'setGeometry',
  'setInstanceBuffer',
  'draw',
  'endPass',
  'generateMipmaps',
  'endFrame',
];
/** Calls that change nothing on the GPU. */
const QUESTIONS: readonly (keyof Device)[] = ['finish', 'verify', 'readTexture'];
/** A view may show a frame buffer that a later view draws, so a change takes this many frames to show everywhere. */
const FRAMES_TO_SETTLE = 2;
/** A call is its name and up to four arguments. */
const CALL_LENGTH = 5;

/** A frame's calls, written over those of the frame before. */
class Tape {
  differs = false;
  readonly #entries: unknown[] = [];
  /** By where a pass starts: the renderer rewrites its own array for the next one. */
  readonly #clearColors = new Map<number, Float32Array>();
  #length = 0;

  add(name: keyof Device, first: unknown, second: unknown, third: unknown, fourth: unknown): void {
    this.#write(name);
    this.#write(first);
    this.#write(second);
    this.#write(name === 'beginPass' ? this.#keepColor(third as Float32Array) : third);
    this.#write(fourth);
  }

  /** Ends the frame, and makes its calls on `device` if one is given. */
  rewind(device: Device | null): void {
    const entries = this.#entries;
    entries.length = this.#length;
    this.#length = 0;
    this.differs = false;
    for (let at = 0; device !== null && at < entries.length; at += CALL_LENGTH) {
      const call = device[entries[at] as keyof Device] as Call;
      call.call(device, entries[at + 1], entries[at + 2], entries[at + 3], entries[at + 4]);
    }
  }

  #write(entry: unknown): void {
    this.differs ||= this.#entries[this.#length] !== entry;
    this.#entries[this.#length++] = entry;
  }

  #keepColor(color: Float32Array): Float32Array {
    const kept = this.#clearColors.get(this.#length) ?? new Float32Array(4);
    this.#clearColors.set(this.#length, kept);
    for (let channel = 0; channel < 4; channel++) this.differs ||= kept[channel] !== color[channel];
    kept.set(color);
    return kept;
  }
}

/** A device that leaves out each frame that repeats the last, and then calls `onSkipped`. */
export function drawOnDemand(device: Device, onSkipped: () => void): Device {
  const tape = new Tape();
  const calls = new Map<keyof Device, Call>();
  /** What each buffer holds, to tell a write that changes nothing. */
  const contents = new WeakMap<BufferHandle, Uint8Array>();
  let isInFrame = false;
  let framesOwed = FRAMES_TO_SETTLE;

  function endFrame(): void {
    isInFrame = false;
    if (tape.differs) framesOwed = FRAMES_TO_SETTLE;
    tape.rewind(framesOwed > 0 ? device : null);
    if (framesOwed > 0) framesOwed--;
    else onSkipped();
  }

  function createBuffer(descriptor: BufferDescriptor): BufferHandle {
    const buffer = device.createBuffer(descriptor);
    if (!descriptor.readOnly) contents.set(buffer, new Uint8Array(descriptor.byteLength));
    framesOwed = FRAMES_TO_SETTLE;
    return buffer;
  }

  function writeBuffer(buffer: BufferHandle, byteOffset: number, data: BufferData, first: number, count: number): void {
    const held = contents.get(buffer);
    if (held !== undefined) {
      const size = data.BYTES_PER_ELEMENT;
      const bytes = new Uint8Array(data.buffer, data.byteOffset + first * size, count * size);
      let same = 0;
      while (same < bytes.length && bytes[same] === held[byteOffset + same]) same++;
      if (same === bytes.length) return;
      held.set(bytes, byteOffset);
    }
    framesOwed = FRAMES_TO_SETTLE;
    device.writeBuffer(buffer, byteOffset, data, first, count);
  }

  function intercept(name: keyof Device): Call {
    return (first, second, third, fourth, fifth) => {
      isInFrame ||= name === 'beginFrame';
      if (isInFrame && FRAME_CALLS.includes(name)) {
        tape.add(name, first, second, third, fourth);
        return name === 'endFrame' ? endFrame() : undefined;
      }
      if (!QUESTIONS.includes(name)) framesOwed = FRAMES_TO_SETTLE;
      return (device[name] as Call).call(device, first, second, third, fourth, fifth);
    };
  }

  calls.set('createBuffer', createBuffer as Call).set('writeBuffer', writeBuffer as Call);
  return new Proxy(device, {
    get(_, name: keyof Device): unknown {
      if (typeof device[name] !== 'function') return device[name];
      if (!calls.has(name)) calls.set(name, intercept(name));
      return calls.get(name);
    },
  });
}
