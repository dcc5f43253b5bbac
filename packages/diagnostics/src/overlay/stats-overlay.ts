import { PRIORITY_OVERLAY, requirePositive, type System, TickworkError } from '@tickwork/core';
import type { FrameStats } from '../frame-stats.js';
import { append, appendList, Line, NOT_MEASURED, type Style } from './elements.js';
import { CURVE_COLORS, FrameGraph } from './frame-graph.js';
import { LeaksSection } from './leaks-section.js';
import { ROWS, type RowDescription } from './rows.js';
import { SystemsSection } from './systems-section.js';

/** Settings of a {@link StatsOverlay}. */
export interface StatsOverlayOptions {
  /** Usually `app.stats`. With null, and in a production build, only the frame rate is shown. */
  stats?: Readonly<FrameStats> | null;
  /** A positioned element whose top left corner gets the overlay. Default: the window's corner. */
  parent?: HTMLElement | null;
  /** Seconds between changes of the text. Default 0.25. */
  refreshInterval?: number;
}

/** A part of the panel that shows the statistics. */
interface Part {
  /** Runs in every frame. */
  sample?(stats: Readonly<FrameStats>, intervalMilliseconds: number): void;
  refresh(stats: Readonly<FrameStats>): void;
  destroy?(): void;
}

const PANEL_STYLE: Style = {
  top: '8px',
  left: '8px',
  zIndex: '1000',
  boxSizing: 'border-box',
  maxWidth: '260px',
  padding: '8px 10px',
  borderRadius: '6px',
  background: 'rgb(16 18 24 / 80%)',
  color: '#f0f2f6',
  font: '11px/1.5 ui-monospace, Menlo, Consolas, monospace',
  whiteSpace: 'nowrap',
  pointerEvents: 'none',
  userSelect: 'none',
};

/** A line that follows one field of the statistics. */
class StatLine extends Line {
  readonly #row: RowDescription;
  #sum = 0;
  #samples = 0;

  constructor(list: HTMLElement, row: RowDescription) {
    super(list, row.label);
    this.label.style.color = CURVE_COLORS[row.field as keyof typeof CURVE_COLORS] ?? this.label.style.color;
    this.#row = row;
    if (row.optional) this.element.style.display = 'none';
  }

  sample(stats: Readonly<FrameStats>): void {
    if (!this.#row.averaged) return;
    const value = stats[this.#row.field];
    if (Number.isNaN(value)) return;
    this.#sum += value;
    this.#samples++;
  }

  refresh(stats: Readonly<FrameStats>): void {
    const { field, format, averaged, optional } = this.#row;
    const value = averaged ? this.#sum / this.#samples : stats[field];
    const measured = !Number.isNaN(value);
    this.show(measured ? format(value) : NOT_MEASURED);
    if (optional) this.element.style.display = measured ? 'flex' : 'none';
    this.#sum = 0;
    this.#samples = 0;
  }
}

function createParts(panel: HTMLElement): Part[] {
  const graph = new FrameGraph(panel);
  const list = appendList(panel);
  return [graph, ...ROWS.map((row) => new StatLine(list, row)), new SystemsSection(panel), new LeaksSection(panel)];
}

/**
 * A small panel with the frame rate, a graph of frame times, the frame statistics and, folded, the time of each system
 * and a leak finder. It is a system:
 * `app.systems.add(new StatsOverlay({ stats: app.stats }))`. A dash stands for what is not measured.
 */
export class StatsOverlay implements System {
  /** Snapshots keep it by identity, and do not look into its fields. */
  static readonly stateless = true;

  /** The system's name in messages. */
  readonly name: string = 'StatsOverlay';
  /** Runs at `PRIORITY_OVERLAY`. */
  readonly order: number = PRIORITY_OVERLAY;
  /** The panel, which you may move or restyle. */
  readonly element: HTMLElement;

  readonly #stats: Readonly<FrameStats> | null;
  readonly #refreshMilliseconds: number;
  readonly #frameRate: Line;
  readonly #parts: Part[];
  #lastFrameMilliseconds = NaN;
  #lastRefreshMilliseconds = NaN;
  #frames = 0;

  constructor(options: StatsOverlayOptions = {}) {
    const { stats = null, parent, refreshInterval = 0.25 } = options;
    this.#refreshMilliseconds = requirePositive('new StatsOverlay', 'refreshInterval', refreshInterval) * 1000;
    const container = parent ?? globalThis.document?.body;
    if (!container) {
      throw new TickworkError(
        'NO_DOCUMENT',
        'new StatsOverlay: there is no page body to show it in. Pass a parent, or read app.stats directly.',
      );
    }
    const panel = append(container, 'div', {
      ...PANEL_STYLE,
      position: container === container.ownerDocument.body ? 'fixed' : 'absolute',
      minWidth: stats ? '172px' : '84px',
    });
    panel.className = 'tickwork-stats';
    this.#stats = stats;
    this.#frameRate = new Line(appendList(panel), 'FPS');
    this.#frameRate.element.style.fontWeight = 'bold';
    this.#parts = stats && __DEV__ ? createParts(panel) : [];
    this.element = panel;
  }

  /** Counts a frame, and rewrites the text when it is due. */
  draw(): void {
    // The frame's own delta is capped and may be made up, so it would flatter a slow frame rate.
    const now = performance.now();
    const interval = now - this.#lastFrameMilliseconds;
    this.#lastFrameMilliseconds = now;
    if (Number.isNaN(this.#lastRefreshMilliseconds)) {
      this.#lastRefreshMilliseconds = now;
      return;
    }
    const stats = this.#stats;
    this.#frames++;
    if (stats) for (let index = 0; index < this.#parts.length; index++) this.#parts[index].sample?.(stats, interval);

    const elapsed = now - this.#lastRefreshMilliseconds;
    if (elapsed < this.#refreshMilliseconds) return;
    const framesPerSecond = (this.#frames * 1000) / elapsed;
    this.#frameRate.show(framesPerSecond.toFixed(framesPerSecond < 10 ? 1 : 0));
    if (stats) for (const part of this.#parts) part.refresh(stats);
    this.#lastRefreshMilliseconds = now;
    this.#frames = 0;
  }

  /** Takes the panel off the page. */
  destroy(): void {
    for (const part of this.#parts) part.destroy?.();
    this.element.remove();
  }
}
