import type { Controls } from '../controls.js';
import './menu.css';

/** A card of buttons over the game. They are the page's own, so they work with fingers and screen readers too. */
export class Menu {
  readonly #canvas: HTMLCanvasElement;
  readonly #controls: Controls;
  readonly #element = document.createElement('div');
  #buttons: HTMLButtonElement[] = [];

  constructor(
    canvas: HTMLCanvasElement,
    controls: Controls,
    readonly onMove: () => void,
  ) {
    this.#canvas = canvas;
    this.#controls = controls;
    Object.assign(this.#element, { className: 'platformer-menu', role: 'dialog', hidden: true });
    canvas.after(this.#element);
  }

  get isOpen(): boolean {
    return !this.#element.hidden;
  }

  /** Choosing closes the menu. */
  open(title: string, text: string, choices: Record<string, () => unknown>): void {
    const create = <Tag extends 'h2' | 'p' | 'button'>(tag: Tag, textContent: string): HTMLElementTagNameMap[Tag] =>
      Object.assign(document.createElement(tag), { textContent });
    this.#buttons = Object.entries(choices).map(([label, choose]) => {
      const button = create('button', label);
      button.onclick = () => {
        this.close();
        choose();
      };
      return button;
    });
    this.#element.replaceChildren(create('h2', title), create('p', text), ...this.#buttons);
    Object.assign(this.#element, { ariaLabel: title, hidden: false });
    if (document.hasFocus()) this.#buttons[0].focus({ preventScroll: true });
  }

  close(): void {
    if (!this.isOpen) return;
    this.#element.hidden = true;
    this.#canvas.focus({ preventScroll: true });
  }

  update(): void {
    if (!this.isOpen) return;
    const { previous, next, choose } = this.#controls.frame;
    const focused = this.#buttons.indexOf(document.activeElement as HTMLButtonElement);
    if (choose.pressed) this.#buttons[Math.max(focused, 0)].click();
    if (!previous.pressed && !next.pressed) return;
    this.#buttons.at((focused + (next.pressed ? 1 : -1)) % this.#buttons.length)?.focus();
    this.onMove();
  }

  destroy(): void {
    this.#element.remove();
  }
}
