// All the compute work of one renderer, in the order in which it was asked for.
import { refuseArgument, Signal, TickworkError } from '@tickwork/core';
import { DeviceRenderer, type Renderer } from '@tickwork/render';
import type { Ability, Device, GpuAccess, GpuGuest } from '@tickwork/render/internal';

/** Dispatches in one submission. Each takes a uniform buffer of its own, which the next submission uses again. */
const LONGEST_BATCH = 128;
const ABILITIES: Ability[] = ['compute', 'float32-targets'];

/** Something with objects on the device. */
export interface Resident {
  /** Called for each device. */
  open(gpu: GpuAccess): void;
  close(): void;
}

export interface Runnable {
  readonly isCompiling: boolean;
  /** Uploads what the job needs. False if it cannot run. */
  stage(job: Job): boolean;
  encode(device: Device, job: Job): void;
}

/** A dispatch, or else a task. The records are used again. */
export class Job {
  program: Runnable | null = null;
  task: (() => void) | null = null;
  x = 0;
  y = 0;
  z = 0;
  /** The parameters as they were at the dispatch. It may be longer. */
  words: Uint32Array = new Uint32Array(0);
  /** Which of the program's uniform buffers holds them. */
  slot = 0;
}

const queues = /* @__PURE__ */ new WeakMap<Renderer, Queue>();

export class Queue implements GpuGuest {
  /** Sent when there is a new device, and its buffers have been seeded. */
  readonly onRestored: Signal<[]> = new Signal();

  readonly #residents = new Set<Resident>();
  readonly #jobs: Job[] = [];
  #head = 0;
  #end = 0;
  #gpu: GpuAccess | null = null;
  /** Those of the last device, since a lost one cannot be asked. */
  #abilities: Ability[] = ABILITIES;
  #isFlushing = false;
  #owesRedraw = false;

  private constructor(readonly renderer: DeviceRenderer) {
    renderer.onRestored.add(() => {
      this.connect();
      this.onRestored.dispatch();
      this.#owesRedraw = !this.isIdle;
    });
  }

  static of(call: string, renderer: Renderer): Queue {
    if (!(renderer instanceof DeviceRenderer)) {
      return refuseArgument(call, 'renderer', renderer, "`app.renderer`, a backend's renderer, or null");
    }
    // It throws unless the renderer is initialized and alive.
    renderer.accessGpu(call);
    if (!queues.has(renderer)) queues.set(renderer, new Queue(renderer));
    const queue = queues.get(renderer) as Queue;
    queue.connect();
    return queue;
  }

  get isConnected(): boolean {
    return this.#gpu !== null;
  }

  get isIdle(): boolean {
    return this.#head === this.#end;
  }

  /** True too if no device has been seen, so that the question is put off until a program is compiled. */
  supports(ability: Ability): boolean {
    return this.#abilities.includes(ability);
  }

  /** The present device, with every resident on it. Null while there is none. */
  connect(): GpuAccess | null {
    if (this.#gpu !== null || this.renderer.disposed) return this.#gpu;
    const gpu = this.renderer.accessGpu('compute');
    if (gpu === null || gpu.resources.device.isLost) return null;
    this.#gpu = gpu;
    this.#abilities = listAbilities(gpu.resources.device);
    gpu.resources.guest = this;
    for (const resident of this.#residents) resident.open(gpu);
    return gpu;
  }

  explainAbsence(call: string): TickworkError {
    return this.renderer.disposed
      ? new TickworkError('DISPOSED', `${call}: the renderer is disposed, and what it computed is gone.`)
      : new TickworkError('DEVICE_LOST', `${call}: the GPU was lost, with what it computed. Try again after onReset.`);
  }

  admit(resident: Resident): void {
    const gpu = this.connect();
    this.#residents.add(resident);
    if (gpu !== null) resident.open(gpu);
  }

  /** Frees a resident once the work that is queued has had its use. */
  dismiss(resident: Resident): void {
    this.#residents.delete(resident);
    this.inTurn(() => resident.close());
  }

  /** Queues a dispatch. Without a device it is dropped, since the next one starts from the seeds. */
  dispatch(program: Runnable, words: Uint32Array, x: number, y: number, z: number): void {
    if (this.connect() === null) return;
    const job = this.#append();
    job.program = program;
    job.x = x;
    job.y = y;
    job.z = z;
    if (job.words.length < words.length) job.words = new Uint32Array(words.length);
    for (let index = 0; index < words.length; index++) job.words[index] = words[index];
    if (this.#end - this.#head >= LONGEST_BATCH) this.flush();
  }

  /** Runs a task when all before it has been submitted, or has gone with the device. As a rule that is at once. */
  inTurn(task: () => void): void {
    this.#append().task = task;
    this.flush();
  }

  /** Submits all that is queued, up to a program that is still compiling. */
  flush(): void {
    if (this.#isFlushing || this.isIdle) return;
    this.#isFlushing = true;
    try {
      while (this.#head < this.#end && !this.#jobs[this.#head].program?.isCompiling) {
        if (this.#jobs[this.#head].program) this.#submitBatch();
        else this.#runTask();
      }
    } finally {
      this.#isFlushing = false;
    }
    if (!this.isIdle) return;
    this.#head = this.#end = 0;
    // A host that has stopped would go on showing the empty buffers that it drew after the loss.
    if (this.#owesRedraw) this.#gpu?.redraw();
    this.#owesRedraw = false;
  }

  dispose(): void {
    this.#gpu = null;
    for (const resident of this.#residents) resident.close();
    while (this.#head < this.#end) this.#runTask();
    this.#head = this.#end = 0;
  }

  #append(): Job {
    this.#jobs[this.#end] ??= new Job();
    return this.#jobs[this.#end++];
  }

  #runTask(): void {
    const job = this.#jobs[this.#head++];
    const { task } = job;
    job.task = job.program = null;
    task?.();
  }

  #submitBatch(): void {
    const jobs = this.#jobs;
    const gpu = this.#gpu as GpuAccess;
    const { device } = gpu.resources;
    const first = this.#head;
    try {
      while (this.#head < this.#end && this.#head - first < LONGEST_BATCH) {
        const job = jobs[this.#head];
        if (job.program === null || job.program.isCompiling) break;
        this.#head++;
        if (!job.program.stage(job)) job.program = null;
      }
      device.beginFrame(false);
      for (let index = first; index < this.#head; index++) jobs[index].program?.encode(device, jobs[index]);
      device.endFrame();
      gpu.onDemand?.invalidate();
    } catch (error) {
      // A context that is lost in mid-frame answers with null, which the browser then refuses as an argument.
      if (!device.isLost) throw error;
    } finally {
      for (let index = first; index < this.#head; index++) jobs[index].program = null;
    }
  }
}

/** Apart from `connect`, where a closure would allocate in each dispatch. */
function listAbilities(device: Device): Ability[] {
  return ABILITIES.filter((ability) => device.supports(ability));
}
