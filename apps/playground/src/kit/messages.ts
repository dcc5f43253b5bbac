import { element } from '../dom.js';

/** More than this many hide the picture; the console has them all. */
const MOST_MESSAGES = 3;

/** The errors and warnings that lie over the picture. */
export class Messages {
  readonly element: HTMLElement = element('div', { className: 'messages', role: 'alert' });

  add(level: 'error' | 'warn', text: string, retry?: () => void): void {
    const paragraphs = [...this.element.querySelectorAll('p')];
    const same = paragraphs.find(({ textContent }) => textContent === text);
    if (same && !retry) return;
    if (same) same.parentElement?.remove();
    else if (paragraphs.length === MOST_MESSAGES) this.element.firstElementChild?.remove();
    const dismiss = element(
      'button',
      { type: 'button' as const, ariaLabel: 'Dismiss', onclick: () => message.remove() },
      '×',
    );
    const message = element('div', { className: `message ${level}` }, element('p', {}, text), dismiss);
    if (retry) dismiss.before(element('button', { type: 'button', className: 'retry', onclick: retry }, 'Try again'));
    this.element.append(message);
  }

  clear(): void {
    this.element.replaceChildren();
  }
}

/** What to tell the user about something that was thrown. */
export function describeError(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
