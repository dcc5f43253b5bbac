import type { Cells } from '@tickwork/physics-core/internal';
import type { SimpleShape } from './shapes.js';

/** The box around each cell of a height field. */
export function cellsOf(shape: SimpleShape): Cells | null {
  if (shape.type !== 'heightField') return null;
  const { heights, columns, width, depth } = shape;
  const rows = heights.length / columns;
  const [cellWidth, cellDepth] = [width / (columns - 1), depth / (rows - 1)];
  const lowest = heights.reduce((one, another) => Math.min(one, another));
  const highest = heights.reduce((one, another) => Math.max(one, another));
  return {
    middle: [0, (lowest + highest) / 2, 0],
    halves: [width / 2, (highest - lowest) / 2, depth / 2],
    size: [cellWidth, Infinity, cellDepth],
    visit(least, most, each): void {
      const firstColumn = Math.max(Math.floor((least[0] + width / 2) / cellWidth), 0);
      const lastColumn = Math.min((most[0] + width / 2) / cellWidth, columns - 2);
      const lastRow = Math.min((most[2] + depth / 2) / cellDepth, rows - 2);
      for (let row = Math.max(Math.floor((least[2] + depth / 2) / cellDepth), 0); row <= lastRow; row++) {
        for (let column = firstColumn; column <= lastColumn; column++) {
          const corners = [0, 1, columns, columns + 1].map((offset) => heights[row * columns + column + offset]);
          const [low, high] = [Math.min(...corners), Math.max(...corners)];
          if (high < least[1] || low > most[1]) continue;
          const middle = [
            (column + 0.5) * cellWidth - width / 2,
            (low + high) / 2,
            (row + 0.5) * cellDepth - depth / 2,
          ];
          each(middle, [cellWidth / 2, (high - low) / 2, cellDepth / 2], low === high);
        }
      }
    },
  };
}
