import { encode } from 'fast-png';

/** `#rrggbb` or `#rrggbbaa`. Null is transparent. */
export type Colour = string | null;

/** A grid of colours, with the few tools that pixel art needs. */
export class Picture {
  readonly width: number;
  readonly height: number;
  readonly pixels: Colour[];
  /** Whether what goes past one side comes in at the other, for a picture that repeats. */
  readonly #wraps: boolean;

  constructor(width: number, height: number, { wraps = false } = {}) {
    this.width = width;
    this.height = height;
    this.pixels = new Array(width * height).fill(null);
    this.#wraps = wraps;
  }

  /** Each letter stands for a colour, and any other for none. */
  static fromText(text: string, colours: Record<string, string>): Picture {
    const rows = text.trim().split(/\s+/);
    return new Picture(rows[0].length, rows.length).paint((x, y) => colours[rows[y][x]] ?? null);
  }

  get(x: number, y: number): Colour {
    return this.pixels[this.#indexOf(x, y)] ?? null;
  }

  set(x: number, y: number, colour: Colour): void {
    const index = this.#indexOf(x, y);
    if (colour !== null && index >= 0) this.pixels[index] = colour;
  }

  /** Asks for the colour of each pixel, counted from the corner of a rectangle. Null leaves a pixel as it is. */
  paint(colourAt: (x: number, y: number) => Colour, left = 0, top = 0, width = this.width, height = this.height): this {
    for (let y = 0; y < height; y++) for (let x = 0; x < width; x++) this.set(left + x, top + y, colourAt(x, y));
    return this;
  }

  fill(colour: string, left: number, top: number, width: number, height: number): this {
    return this.paint(() => colour, left, top, width, height);
  }

  /** `shade` gets each pixel's place from -1 to 1 across the ellipse, and then its place in the picture. */
  ellipse(
    [middleX, middleY]: number[],
    [radiusX, radiusY = radiusX]: number[],
    shade: (across: number, down: number, x: number, y: number) => Colour,
  ): this {
    for (let y = Math.floor(middleY - radiusY); y < middleY + radiusY; y++) {
      for (let x = Math.floor(middleX - radiusX); x < middleX + radiusX; x++) {
        const [across, down] = [(x + 0.5 - middleX) / radiusX, (y + 0.5 - middleY) / radiusY];
        if (across * across + down * down <= 1) this.set(x, y, shade(across, down, x, y));
      }
    }
    return this;
  }

  draw(other: Picture, left: number, top: number): this {
    return this.paint((x, y) => other.get(x, y), left, top, other.width, other.height);
  }

  crop(left: number, top: number, width: number, height: number): Picture {
    return new Picture(width, height).paint((x, y) => this.get(left + x, top + y));
  }

  outlined(colour: string): Picture {
    const isBeside = (x: number, y: number): Colour =>
      this.get(x - 1, y) ?? this.get(x + 1, y) ?? this.get(x, y - 1) ?? this.get(x, y + 1);
    return new Picture(this.width, this.height).paint((x, y) => this.get(x, y) ?? (isBeside(x, y) && colour));
  }

  toPng(): Uint8Array {
    const data = Buffer.from(
      this.pixels.map((colour) => colour?.slice(1).padEnd(8, 'f') ?? '00000000').join(''),
      'hex',
    );
    return encode({ width: this.width, height: this.height, data });
  }

  #indexOf(x: number, y: number): number {
    const column = this.#wraps ? (Math.floor(x) + this.width) % this.width : Math.floor(x);
    return column < 0 || column >= this.width || y < 0 || y >= this.height ? -1 : Math.floor(y) * this.width + column;
  }
}

/** Pictures of one size, in rows. */
export function arrange(pictures: Picture[], columns: number): Picture {
  const [{ width, height }] = pictures;
  const sheet = new Picture(columns * width, Math.ceil(pictures.length / columns) * height);
  for (const [index, picture] of pictures.entries()) {
    sheet.draw(picture, (index % columns) * width, Math.floor(index / columns) * height);
  }
  return sheet;
}
