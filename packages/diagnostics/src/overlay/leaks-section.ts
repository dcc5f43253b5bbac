import { formatBytes } from '../format.js';
import { countObjects, groupRoots } from '../leaks/describe-report.js';
import { LeakFinder } from '../leaks/leak-finder.js';
import { append, appendList, appendSection, Line, MUTED, type Style } from './elements.js';

const MOST_GROUPS = 4;

const BUTTON_STYLE: Style = {
  margin: '2px 6px 2px 0',
  padding: '1px 8px',
  minHeight: '0',
  border: `1px solid ${MUTED}`,
  borderRadius: '4px',
  background: 'none',
  color: 'inherit',
  font: 'inherit',
  cursor: 'pointer',
  pointerEvents: 'auto',
};

/** A leak finder that watches while the section is unfolded. */
export class LeaksSection {
  readonly #count: Line;
  readonly #findings: HTMLElement;
  #finder: LeakFinder | null = null;
  #isDestroyed = false;

  constructor(panel: HTMLElement) {
    const section = appendSection(panel, 'Leaks');
    this.#count = new Line(appendList(section), 'Since mark');
    const mark = append(section, 'button', BUTTON_STYLE, 'Mark');
    const report = append(section, 'button', BUTTON_STYLE, 'Report');
    mark.type = report.type = 'button';
    this.#findings = append(section, 'div');
    section.ontoggle = mark.onclick = (): void => this.#restart(section.open);
    report.onclick = (): void => this.#report();
  }

  refresh(): void {
    if (this.#finder) this.#count.show(countObjects(this.#finder.count));
  }

  destroy(): void {
    this.#isDestroyed = true;
    this.#finder?.dispose();
  }

  #restart(isWatching: boolean): void {
    this.#finder?.dispose();
    // The event of a toggle comes a task later.
    this.#finder = isWatching && !this.#isDestroyed ? new LeakFinder() : null;
    this.#findings.replaceChildren();
    this.refresh();
  }

  #report(): void {
    const report = this.#finder?.report();
    if (!report) return;
    this.refresh();
    this.#findings.replaceChildren();
    for (const { title, byteLength, reason } of groupRoots(report).slice(0, MOST_GROUPS)) {
      const line = new Line(appendList(this.#findings), title);
      line.label.style.color = 'inherit';
      line.show(formatBytes(byteLength));
      append(this.#findings, 'div', { paddingLeft: '8px', color: MUTED, whiteSpace: 'normal' }, reason);
    }
    append(this.#findings, 'div', {}, report.alive.length > 0 ? 'Stacks are in the console.' : 'Nothing is alive.');
    // Not the engine's log: this was asked for, and only the console makes links of the stacks.
    if (report.alive.length > 0) console.info('%s', String(report), report);
  }
}
