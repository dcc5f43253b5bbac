import type { Adapter, Bodies, Stage } from '../engines/stage.js';
import type { ROWS } from '../rows/index.js';
import { watchGpu } from './gpu-watch.js';
import { type Host, inAnimationFrame } from './host.js';
import { createMeasurements, type Entry, type Measurements, type Pictures, type Plan } from './plan.js';

/** Far enough on for whatever moves to have left its place. */
const LATER_PICTURE_TICK = 90;

/** No step takes this long. One engine that hangs should not cost the row the others' figures. */
const PATIENCE_SECONDS = 180;
/** Beyond this many nodes the patience grows in proportion, for the software GPU's sake. */
const PATIENCE_NODES = 200_000;

export async function settledHeapBytes(host: Host): Promise<number> {
  // The second collection takes what the first one's finalizers let go.
  await host.inspect('HeapProfiler.collectGarbage');
  await host.inspect('HeapProfiler.collectGarbage');
  return host.heapBytes();
}

/** An engine with a row's scene on it. After a failure it records the problem and takes no further part. */
export class Contender {
  readonly measurements: Measurements;
  readonly pictures: Pictures;
  bodies?: Bodies;
  /** Whether it is a peer that would take minutes, and so gets fewer frames. */
  isSlow = false;

  /** Fails the contender if its GPU has reported an error. */
  checkGpu: (() => void) | null = null;

  #stage: Stage | null = null;
  #tick = 0;

  constructor(entry: Entry, { width, height }: Plan) {
    this.measurements = createMeasurements(entry);
    this.pictures = [new Uint8Array(width * height * 4), new Uint8Array(width * height * 4)];
  }

  get label(): string {
    return this.measurements.engine.label;
  }

  /** Builds the scene and takes its pictures, measuring the time to the first and the memory that the scene holds. */
  start(plan: Plan, host: Host): Promise<void> {
    return this.#guard(this.#start(plan, host));
  }

  /** Runs `work` unless this contender has failed. */
  async attempt(work: (stage: Stage) => Promise<void>): Promise<void> {
    if (this.#stage !== null) await this.#guard(work(this.#stage));
  }

  /** Notes what it has simulated so far. */
  readBodies(): Promise<void> {
    return this.attempt(async (stage) => {
      this.bodies = stage.readBodies?.();
    });
  }

  async #start(plan: Plan, host: Host): Promise<void> {
    const { engine, count } = this.measurements;
    const { width, height } = plan;
    // A copy of the rows' code for each contender keeps its calls monomorphic, as they are in a real application.
    const rows = (await host.load(`rows/index.js?${engine.id}-${count}`)) as { ROWS: typeof ROWS };
    const row = rows.ROWS.find(({ id }) => id === plan.rowId);
    if (!row) throw new Error(`There is no row "${plan.rowId}".`);
    const populate = await row.describe(count);
    const canvas = host.createCanvas(width, height);

    const loadStart = performance.now();
    const adapter = (await host.load(`${engine.id}/index.js`)) as Adapter;
    const stage = await adapter.createStage(engine.api ? { canvas, width, height, api: engine.api } : undefined);
    const loadTime = row.startsWithEngineReady ? 0 : performance.now() - loadStart;
    this.#stage = stage;
    this.checkGpu = engine.api && watchGpu(canvas, engine.api, (problem) => this.#fail(problem));

    const emptyHeap = plan.timedFrames > 0 ? await settledHeapBytes(host) : Number.NaN;
    const buildStart = performance.now();
    // A row names only engines whose adapters make its kind of stage.
    const update = await populate(stage as never);
    await stage.start(() => update(this.#tick++));
    // With no picture there is no first frame, and a solver's memory is not on the heap.
    if (!engine.api) return;
    const photograph = (picture: Uint8Array): Promise<unknown> => {
      stage.frame();
      return Promise.all([host.capture(canvas, picture), stage.finish()]);
    };
    // At once, since waiting for an animation frame would add up to one frame of chance.
    await photograph(this.pictures[0]);
    this.measurements.firstFrame.push(loadTime + performance.now() - buildStart);

    this.#tick = LATER_PICTURE_TICK;
    await inAnimationFrame(() => photograph(this.pictures[1]));
    if (plan.timedFrames > 0) this.measurements.heapBytesPerNode = ((await settledHeapBytes(host)) - emptyHeap) / count;
  }

  /** Makes a throw or a hang this contender's failure. */
  async #guard(step: Promise<void>): Promise<void> {
    const seconds = PATIENCE_SECONDS * Math.max(1, this.measurements.count / PATIENCE_NODES);
    let timer: ReturnType<typeof setTimeout> | undefined;
    const hang = new Promise((_, reject) => {
      timer = setTimeout(reject, seconds * 1000, `It gave no answer for ${seconds} seconds.`);
    });
    await Promise.race([step, hang]).catch((error) => this.#fail(error));
    clearTimeout(timer);
  }

  #fail(error: unknown): void {
    if (this.measurements.problems.length === 0)
      this.measurements.problems.push(error instanceof Error ? (error.stack ?? error.message) : String(error));
    this.#stage = null;
  }
}
