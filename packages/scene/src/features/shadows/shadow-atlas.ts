import type { Rectangle } from '../../cameras/viewport.js';

/** Hands out squares of an image, row by row. */
export class ShadowAtlas {
  width = 1;
  height = 1;
  /** The tile sizes that fit, which are halved until they do. */
  sunSize = 1;
  lampSize = 1;

  #x = 0;
  #y = 0;
  #rowHeight = 0;
  readonly #scratch: Rectangle = { x: 0, y: 0, width: 0, height: 0 };

  /** Chooses the image's size by placing all the tiles, and then starts over. */
  layOut(sunTiles: number, sunSize: number, lampTiles: number, lampSize: number, maxSize: number): void {
    for (let shrink = 0; ; shrink++) {
      this.sunSize = Math.max(1, sunSize >> shrink);
      this.lampSize = Math.max(1, lampSize >> shrink);
      const area = sunTiles * this.sunSize ** 2 + lampTiles * this.lampSize ** 2;
      const unit = Math.max(sunTiles > 0 ? this.sunSize : 1, lampTiles > 0 ? this.lampSize : 1);
      // One row of suns wastes nothing, where three in a square would waste a quarter.
      const isOneRow = sunTiles * unit <= maxSize && sunTiles * unit >= Math.sqrt(area);
      this.width = Math.max(1, isOneRow ? sunTiles : Math.ceil(Math.sqrt(area) / unit)) * unit;
      this.#restart();
      for (let tile = 0; tile < sunTiles + lampTiles; tile++) {
        this.place(tile < sunTiles ? this.sunSize : this.lampSize, this.#scratch);
      }
      this.height = Math.max(1, this.#y + this.#rowHeight);
      this.#restart();
      if (Math.max(this.width, this.height) <= maxSize) return;
    }
  }

  place(size: number, out: Rectangle): void {
    if (this.#x + size > this.width) {
      this.#x = 0;
      this.#y += this.#rowHeight;
      this.#rowHeight = 0;
    }
    out.x = this.#x;
    out.y = this.#y;
    out.width = out.height = size;
    this.#x += size;
    this.#rowHeight = Math.max(this.#rowHeight, size);
  }

  #restart(): void {
    this.#x = this.#y = this.#rowHeight = 0;
  }
}
