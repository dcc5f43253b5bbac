import { type ColorInput, getViewportRectangle, parseColor, type Rectangle, type Viewport } from '@tickwork/scene';
import type { RenderTarget } from '../graph/render-target.js';
import { setRectangle } from '../graph/step.js';

/** A viewport's pixels in its target, and what they are cleared to. */
export class ViewArea {
  readonly whole: Rectangle = { x: 0, y: 0, width: 0, height: 0 };
  /** The part of it that is inside the target. */
  readonly shown: Rectangle = { x: 0, y: 0, width: 0, height: 0 };
  /** Premultiplied; zeros without a clear colour. */
  readonly clearColor: Float32Array = new Float32Array(4);

  #clearInput: ColorInput | null = null;

  get hasClearColor(): boolean {
    return this.#clearInput !== null;
  }

  /** Returns whether any pixel is shown. `surface` is in CSS pixels. */
  update(view: Viewport, surface: { width: number; height: number }, target: RenderTarget): boolean {
    const area = view.target ?? surface;
    const whole = getViewportRectangle(view, area, this.whole);
    if (!Number.isFinite(whole.x + whole.y + whole.width + whole.height)) {
      const { x, y, width, height } = view;
      throw new RangeError(`Viewport: x, y, width and height are ${[x, y, width, height]}. Give four finite numbers.`);
    }
    // Edges are rounded, not sizes, so that viewports that touch neither overlap nor leave a gap.
    const left = Math.round((whole.x * target.width) / area.width) | 0;
    const top = Math.round((whole.y * target.height) / area.height) | 0;
    const right = Math.round(((whole.x + whole.width) * target.width) / area.width) | 0;
    const bottom = Math.round(((whole.y + whole.height) * target.height) / area.height) | 0;
    setRectangle(whole, left, top, right - left, bottom - top);
    const x = Math.max(0, left);
    const y = Math.max(0, top);
    setRectangle(this.shown, x, y, Math.min(target.width, right) - x, Math.min(target.height, bottom) - y);
    this.#readClearColor(view.clearColor ?? null);
    return this.shown.width > 0 && this.shown.height > 0;
  }

  #readClearColor(input: ColorInput | null): void {
    // A string is parsed once; an array may have been changed in place.
    if (input === this.#clearInput && (input === null || typeof input !== 'object')) return;
    const color = this.clearColor.fill(0);
    this.#clearInput = null;
    if (input === null) return;
    color[3] = 1;
    parseColor(input, color);
    for (let channel = 0; channel < 3; channel++) color[channel] *= color[3];
    this.#clearInput = input;
  }
}
