import { createBits, setBit, withLength } from '@tickwork/scene/internal';
import type { Device } from '../device/device.js';
import { isOversized, ROW_LENGTH, Table } from './table.js';

const INITIAL_ROWS = 256;

/** A table in which runs of rows are allocated, written and freed. */
export class RowHeap {
  readonly table: Table;

  #rows: Float32Array = new Float32Array(INITIAL_ROWS * ROW_LENGTH);
  #changed: Int32Array = createBits(INITIAL_ROWS);
  #end = 0;
  #usedRows = 0;
  /** First rows of freed runs, by the length of the run. */
  readonly #free: number[][] = [];

  constructor(device: Device, label: string) {
    this.table = new Table(device, label, ROW_LENGTH);
  }

  allocate(rowCount: number): number {
    this.#usedRows += rowCount;
    const reused = this.#free[rowCount]?.pop();
    if (reused !== undefined) return reused;
    this.#end += rowCount;
    if (this.#end * ROW_LENGTH > this.#rows.length) {
      this.#rows = withLength(this.#rows, 2 * this.#end * ROW_LENGTH);
      this.#changed = withLength(this.#changed, Math.ceil((2 * this.#end) / 32));
    }
    return this.#end - rowCount;
  }

  write(row: number, values: ArrayLike<number>): void {
    this.#rows.set(values, row * ROW_LENGTH);
    for (let offset = 0; offset * ROW_LENGTH < values.length; offset++) setBit(this.#changed, row + offset);
  }

  free(row: number, rowCount: number): void {
    this.#usedRows -= rowCount;
    this.#free[rowCount] ??= [];
    this.#free[rowCount].push(row);
  }

  /** Whether it is far larger than what it holds and `otherRows` together. */
  isSparse(otherRows: number): boolean {
    return isOversized(this.#end * ROW_LENGTH, (this.#usedRows + otherRows) * ROW_LENGTH);
  }

  upload(): void {
    this.table.upload(this.#rows, this.#end, this.#changed);
  }
}
