import { PRIORITY_OVERLAY, requirePositive, type System, TickworkError } from '@tickwork/core';
import type { FrameStats } from './frame-stats.js';
import { ROWS, type RowDescription } from './overlay-rows.js';

/** Settings of a {@link StatsOverlay}. */
export interface StatsOverlayOptions {
  /** Usually `app.stats`. With null, as in a production build, only the frame rate is shown. */
  stats?: Readonly<FrameStats> | null;
  /** A positioned element whose top left corner gets the overlay. Default: the window's corner. */
  parent?: HTMLElement | null;
  /** Seconds between changes of the text. Default 0.25. */
  refreshInterval?: number;
}

const NOT_MEASURED = '–';

// Set through the style object, which a content security policy allows where it forbids style sheets in the page.
const PANEL_STYLE: Partial<CSSStyleDeclaration> = {
  top: '8px',
  left: '8px',
  zIndex: '1000',
  boxSizing: 'border-box',
  margin: '0',
  padding: '8px 10px',
  borderRadius: '6px',
  background: 'rgb(16 18 24 / 80%)',
  color: '#f0f2f6',
  font: '11px/1.5 ui-monospace, Menlo, Consolas, monospace',
  whiteSpace: 'nowrap',
  pointerEvents: 'none',
  userSelect: 'none',
};

/** A label and its value. */
class Line {
  readonly element: HTMLElement;
  readonly #value: Text;

  constructor(panel: HTMLElement, label: string) {
    const page = panel.ownerDocument;
    const term = page.createElement('dt');
    const definition = page.createElement('dd');
    term.textContent = label;
    term.style.color = '#a4adbd';
    definition.style.margin = '0';
    this.#value = definition.appendChild(page.createTextNode(NOT_MEASURED));
    this.element = panel.appendChild(page.createElement('div'));
    this.element.append(term, definition);
    Object.assign(this.element.style, { display: 'flex', justifyContent: 'space-between', gap: '16px' });
  }

  show(text: string): void {
    if (this.#value.data !== text) this.#value.data = text;
  }
}

/** A line that follows one field of the statistics. */
class StatLine extends Line {
  readonly #row: RowDescription;
  #sum = 0;
  #samples = 0;

  constructor(panel: HTMLElement, row: RowDescription) {
    super(panel, row.label);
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

/**
 * A small panel with the frame rate and the frame statistics. It is a system:
 * `app.systems.add(new StatsOverlay({ stats: app.stats }))`. A dash stands for what is not measured.
 */
export class StatsOverlay implements System {
  /** The system's name in messages. */
  readonly name: string = 'StatsOverlay';
  /** Runs at `PRIORITY_OVERLAY`. */
  readonly order: number = PRIORITY_OVERLAY;
  /** The panel, which you may move or restyle. */
  readonly element: HTMLElement;

  readonly #stats: Readonly<FrameStats> | null;
  readonly #refreshMilliseconds: number;
  readonly #frameRate: Line;
  readonly #lines: StatLine[];
  #lastRefreshMilliseconds = NaN;
  #frames = 0;

  constructor({ stats = null, parent, refreshInterval = 0.25 }: StatsOverlayOptions = {}) {
    this.#refreshMilliseconds = requirePositive('new StatsOverlay', 'refreshInterval', refreshInterval) * 1000;
    const container = parent ?? globalThis.document?.body;
    if (!container) {
      throw new TickworkError(
        'NO_DOCUMENT',
        'new StatsOverlay: there is no page body to show it in. Pass a parent, or read app.stats directly.',
      );
    }
    const panel = container.ownerDocument.createElement('dl');
    panel.className = 'tickwork-stats';
    Object.assign(panel.style, PANEL_STYLE, {
      position: container === container.ownerDocument.body ? 'fixed' : 'absolute',
      minWidth: stats ? '172px' : '84px',
    });
    this.#stats = stats;
    this.#frameRate = new Line(panel, 'FPS');
    this.#frameRate.element.style.fontWeight = 'bold';
    this.#lines = stats ? ROWS.map((row) => new StatLine(panel, row)) : [];
    this.element = container.appendChild(panel);
  }

  /** Counts a frame, and rewrites the text when it is due. */
  draw(): void {
    // The frame's own delta is capped and may be made up, so it would flatter a slow frame rate.
    const now = performance.now();
    if (Number.isNaN(this.#lastRefreshMilliseconds)) {
      this.#lastRefreshMilliseconds = now;
      return;
    }
    const stats = this.#stats;
    this.#frames++;
    if (stats) for (let index = 0; index < this.#lines.length; index++) this.#lines[index].sample(stats);

    const elapsed = now - this.#lastRefreshMilliseconds;
    if (elapsed < this.#refreshMilliseconds) return;
    const framesPerSecond = (this.#frames * 1000) / elapsed;
    this.#frameRate.show(framesPerSecond.toFixed(framesPerSecond < 10 ? 1 : 0));
    if (stats) for (const line of this.#lines) line.refresh(stats);
    this.#lastRefreshMilliseconds = now;
    this.#frames = 0;
  }

  /** Takes the panel off the page. */
  destroy(): void {
    this.element.remove();
  }
}
