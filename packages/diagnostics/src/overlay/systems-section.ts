import { formatTime } from '../format.js';
import type { FrameStats } from '../frame-stats.js';
import { readSystemTimes } from '../system-times.js';
import { appendList, appendSection, Line } from './elements.js';

const MOST_LINES = 8;

/** The dearest systems, by their mean time since the last refresh. Nothing is timed until it is first unfolded. */
export class SystemsSection {
  readonly #section: HTMLDetailsElement;
  readonly #list: HTMLElement;
  /** By name, so that many systems of one kind are one line. */
  readonly #sums = new Map<string, { seconds: number }>();
  #frames = 0;

  constructor(panel: HTMLElement) {
    this.#section = appendSection(panel, 'Systems');
    this.#list = appendList(this.#section);
  }

  sample(stats: Readonly<FrameStats>): void {
    if (!this.#section.open) return;
    const times = readSystemTimes(stats);
    let isMeasured = false;
    for (let index = 0; index < times.length; index++) {
      const { name, seconds } = times[index];
      if (Number.isNaN(seconds)) continue;
      const sum = this.#sums.get(name);
      if (sum) sum.seconds += seconds;
      else this.#sums.set(name, { seconds });
      isMeasured = true;
    }
    if (isMeasured) this.#frames++;
  }

  refresh(): void {
    if (this.#frames === 0) return;
    const dearest = [...this.#sums].sort(([, one], [, other]) => other.seconds - one.seconds).slice(0, MOST_LINES);
    this.#list.replaceChildren();
    for (const [name, { seconds }] of dearest) new Line(this.#list, name).show(formatTime(seconds / this.#frames));
    this.#sums.clear();
    this.#frames = 0;
  }
}
