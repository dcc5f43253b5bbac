import { ViewArea } from './view-area.js';
import type { ViewCamera } from './view-camera.js';

const NEVER = -2;

/** What a renderer remembers of a viewport from frame to frame. It does not refer to it, and so keeps nothing alive. */
export class ViewState {
  readonly area = new ViewArea();
  /** How many frames have drawn it. */
  age = 0;

  #lastFrame = NEVER;
  readonly #toClip = new Float64Array(16);
  readonly #origin = new Float64Array(3);

  /** Gives a camera the matrix of the view's last frame, which does not count towards its age if it was left out. */
  recall({ toClip, origin, previousToClip }: ViewCamera, lastLeftOut: number): void {
    if (this.#lastFrame === lastLeftOut) this.age--;
    this.#lastFrame = NEVER;
    previousToClip.set(this.age === 0 ? toClip : this.#toClip);
    for (let at = 0; at < 12 && this.age > 0; at++) {
      previousToClip[12 + (at & 3)] += this.#toClip[at] * (origin[at >> 2] - this.#origin[at >> 2]);
    }
  }

  remember({ toClip, origin }: ViewCamera, frame: number): void {
    this.#lastFrame = frame;
    this.#toClip.set(toClip);
    this.#origin.set(origin);
    this.age++;
  }
}
