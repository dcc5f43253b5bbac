import type { Context } from './context.js';

/** TypeScript's DOM library lacks `EXT_disjoint_timer_query_webgl2`. */
interface TimerExtension {
  readonly TIME_ELAPSED_EXT: GLenum;
  readonly GPU_DISJOINT_EXT: GLenum;
}

/** Frames whose results can be in flight at once. A frame that finds no query free goes unmeasured. */
const RING_SIZE = 4;

/** Measures whole frames, where the browser has timer queries. It never waits for a result. */
export class FrameTimer {
  readonly #context: Context;
  readonly #extension: TimerExtension | null;
  readonly #ring: WebGLQuery[] = [];
  #seconds = Number.NaN;
  #oldest = 0;
  #inFlight = 0;
  /** How many of the queries in flight were running when the clock was disturbed. */
  #spoiled = 0;
  #running = false;

  constructor(context: Context) {
    const { gl } = context;
    this.#context = context;
    this.#extension = gl.getExtension('EXT_disjoint_timer_query_webgl2');
    while (this.#extension && this.#ring.length < RING_SIZE) this.#ring.push(gl.createQuery());
    context.own(this, () => {
      for (const query of this.#ring) gl.deleteQuery(query);
    });
  }

  get seconds(): number {
    this.#collect();
    return this.#seconds;
  }

  begin(): void {
    this.#collect();
    if (!this.#extension || this.#inFlight === RING_SIZE) return;
    const query = this.#ring[(this.#oldest + this.#inFlight) % RING_SIZE];
    this.#context.gl.beginQuery(this.#extension.TIME_ELAPSED_EXT, query);
    this.#running = true;
  }

  end(): void {
    if (!this.#extension || !this.#running) return;
    this.#context.gl.endQuery(this.#extension.TIME_ELAPSED_EXT);
    this.#context.gl.flush();
    this.#running = false;
    this.#inFlight++;
  }

  #collect(): void {
    const { gl } = this.#context;
    while (this.#extension && this.#inFlight > 0) {
      const query = this.#ring[this.#oldest];
      if (!gl.getQueryParameter(query, gl.QUERY_RESULT_AVAILABLE)) return;
      if (gl.getParameter(this.#extension.GPU_DISJOINT_EXT)) this.#spoiled = this.#inFlight;
      this.#seconds = this.#spoiled > 0 ? Number.NaN : gl.getQueryParameter(query, gl.QUERY_RESULT) / 1e9;
      if (this.#spoiled > 0) this.#spoiled--;
      this.#oldest = (this.#oldest + 1) % RING_SIZE;
      this.#inFlight--;
    }
  }
}
