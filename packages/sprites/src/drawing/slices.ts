import type { Borders, SpriteFrame } from '../frames/sprite-frame.js';
import type { Painter } from './painter.js';

/** More repeats than this along an axis are stretched to fit, so that no size can use up the memory. */
const MOST_REPEATS = 512;

/** A stretch of the picture along one axis, and where it goes. */
interface Span {
  from: number;
  to: number;
  start: number;
  size: number;
}

/** Covers the painter's quad with a frame whose borders keep their size, and whose middle stretches or repeats. */
export function paintSlices(painter: Painter, frame: SpriteFrame, borders: Borders | null, repeats: boolean): void {
  const { quad } = painter;
  const columns = divide(frame.width, borders?.left ?? 0, borders?.right ?? 0, quad.x, quad.width, repeats);
  const rows = divide(frame.height, borders?.top ?? 0, borders?.bottom ?? 0, quad.y, quad.height, repeats);
  for (const row of rows) {
    for (const column of columns) {
      quad.x = column.start;
      quad.width = column.size;
      quad.left = column.from;
      quad.right = column.to;
      quad.y = row.start;
      quad.height = row.size;
      quad.top = row.from;
      quad.bottom = row.to;
      painter.addPart(frame);
    }
  }
}

function divide(length: number, before: number, after: number, start: number, size: number, repeats: boolean): Span[] {
  const room = Math.abs(size);
  const spans: Span[] = [];
  let covered = 0;
  const add = (from: number, to: number, end: number): void => {
    if (end > covered)
      spans.push({ from, to, start: start + covered * Math.sign(size), size: (end - covered) * Math.sign(size) });
    covered = end;
  };
  // Borders that do not fit shrink alike.
  const shrink = Math.min(1, room / (before + after) || 1);
  const middle = length - before - after;
  const middleEnd = room - after * shrink;
  add(0, before, before * shrink);
  if (repeats && middle > 0) {
    const step = Math.max(middle, room / MOST_REPEATS);
    while (covered < middleEnd) {
      const end = Math.min(covered + step, middleEnd);
      add(before, before + (middle * (end - covered)) / step, end);
    }
  } else {
    // Where the borders meet, the line between them is what stretches. At the picture's edge, that is its last texel.
    const from = middle > 0 ? before : Math.max(Math.min(before - 0.5, length - 1), 0);
    add(from, from + (middle > 0 ? middle : 1), middleEnd);
  }
  add(length - after, length, room);
  return spans;
}
