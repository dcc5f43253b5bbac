export const TILE = 16;

/** A level as letters, one for each cell. */
export class Plan {
  readonly columns: number;
  readonly rows: number;
  readonly #lines: string[];

  /** @param stretches Blocks of text that lie side by side. */
  constructor(...stretches: string[]) {
    const blocks = stretches.map((text) => text.trim().split(/\s+/));
    this.#lines = blocks[0].map((_, row) => blocks.map((block) => block[row]).join(''));
    this.columns = this.#lines[0].length;
    this.rows = this.#lines.length;
    const ragged = this.#lines.find((line) => line.length !== this.columns);
    if (ragged) throw new Error(`A row of a plan is not ${this.columns} cells long: ${ragged}`);
  }

  /** Beyond an edge, the cells at that edge go on. */
  at(column: number, row: number): string {
    const within = (value: number, count: number): number => Math.min(Math.max(value, 0), count - 1);
    return this.#lines[within(row, this.rows)][within(column, this.columns)];
  }

  isGround(x: number, y: number): boolean {
    return this.at(Math.floor(x / TILE), Math.floor(y / TILE)) === '#';
  }

  /** The cells that have a letter, from left to right. */
  find(letter: string): [column: number, row: number][] {
    const cells: [number, number][] = [];
    for (let column = 0; column < this.columns; column++) {
      for (let row = 0; row < this.rows; row++) if (this.at(column, row) === letter) cells.push([column, row]);
    }
    return cells;
  }
}
