import type { Sight } from '../drawing/sight.js';

/** Beyond these a text is too small to read, or larger than any screen. */
const LEAST_SCALE = 1 / 4;
const MOST_SCALE = 32;
/** How long a scale must last before a text is drawn again to match it exactly. */
const CALM_FRAMES = 3;

/** Chooses the size of a text's image, so that one whose size is animated is not drawn again in every frame. */
export class RasterScale {
  /** Texels along one pixel of the text; 0 before the first look. */
  value = 0;
  /** Whether each texel covers just one pixel of the screen. */
  isExact = false;

  #lastSeen = 0;
  #calmFrames = 0;

  /** @param isFree Whether the text is to be drawn again anyway. */
  follow({ scale, isAligned }: Sight, isFree: boolean): void {
    this.#calmFrames = isSame(scale, this.#lastSeen) ? Math.min(this.#calmFrames + 1, CALM_FRAMES) : 0;
    this.#lastSeen = scale;
    const wanted = Math.min(Math.max(scale, LEAST_SCALE), MOST_SCALE);
    if (isAligned && (isFree || this.#calmFrames === CALM_FRAMES)) {
      if (!isSame(wanted, this.value)) this.value = wanted;
    } else if (wanted > this.value * 1.1 || wanted < this.value / 4) {
      this.value = 2 ** Math.ceil(Math.log2(wanted));
    }
    this.isExact = isAligned && isSame(scale, this.value);
  }
}

function isSame(one: number, other: number): boolean {
  return Math.abs(one - other) <= one * 1e-5;
}
