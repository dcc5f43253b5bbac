/** The numbers in a layer's cells, by column and row from its first. An empty cell is 0. */
export interface Cells {
  get(column: number, row: number): number;
  set(column: number, row: number, cell: number): void;
  /** Visits those that are not empty, row by row. */
  forEach(visit: (cell: number, column: number, row: number) => void): void;
}

export class DenseCells implements Cells {
  readonly #columns: number;
  readonly #values: Int32Array;

  constructor(columns: number, rows: number) {
    this.#columns = columns;
    this.#values = new Int32Array(columns * rows);
  }

  get(column: number, row: number): number {
    return this.#values[row * this.#columns + column];
  }

  set(column: number, row: number, cell: number): void {
    this.#values[row * this.#columns + column] = cell;
  }

  forEach(visit: (cell: number, column: number, row: number) => void): void {
    const values = this.#values;
    for (let at = 0; at < values.length; at++) {
      if (values[at] !== 0) visit(values[at], at % this.#columns, Math.floor(at / this.#columns));
    }
  }
}

const inOrder = <Value>(map: Map<number, Value>): number[] => [...map.keys()].sort((one, other) => one - other);

/** For an infinite map whose parts lie far apart: it costs what it holds, whatever lies between. */
export class SparseCells implements Cells {
  /** How many are not empty. */
  count = 0;

  readonly #rows = new Map<number, Map<number, number>>();

  get(column: number, row: number): number {
    return this.#rows.get(row)?.get(column) ?? 0;
  }

  set(column: number, row: number, cell: number): void {
    const line = this.#rows.get(row) ?? new Map<number, number>();
    this.count -= line.size;
    if (cell === 0) line.delete(column);
    else line.set(column, cell);
    this.count += line.size;
    if (line.size === 0) this.#rows.delete(row);
    else this.#rows.set(row, line);
  }

  forEach(visit: (cell: number, column: number, row: number) => void): void {
    for (const row of inOrder(this.#rows)) {
      for (const column of inOrder(this.#rows.get(row) ?? new Map())) {
        // An earlier visit may have emptied it.
        const cell = this.get(column, row);
        if (cell !== 0) visit(cell, column, row);
      }
    }
  }
}
