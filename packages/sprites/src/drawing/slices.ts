import type { Borders, SpriteFrame } from '../frames/sprite-frame.js';
import { type Painter, REPEATS_PER_QUAD } from './painter.js';

/** A repeat that needs more quads is stretched to fit, so that no size can use up the memory. */
const MOST_QUADS = 2 ** 18;

/** A stretch of the picture along one axis, and where it goes. */
interface Span {
  from: number;
  to: number;
  start: number;
  size: number;
  repeats: number;
}

/** How the middle of a picture repeats along one axis. */
interface Tiling {
  perSpan: number;
  mostSpans: number;
}

/** Covers the painter's quad with a frame whose borders keep their size, and whose middle stretches or repeats. */
export function paintSlices(painter: Painter, frame: SpriteFrame, borders: Borders | null, repeats: boolean): void {
  const { quad } = painter;
  const { region, resolution, width, height } = frame;
  // The shader repeats texels, and has none for what was trimmed off.
  const perSpan = region.width / resolution < width || region.height / resolution < height ? 1 : REPEATS_PER_QUAD;
  const tilingBeside = (otherRepeats: number): Tiling | null => {
    const otherSpans = Math.min(Math.ceil(Math.abs(otherRepeats) / perSpan) || 1, Math.sqrt(MOST_QUADS));
    return repeats ? { perSpan, mostSpans: MOST_QUADS / otherSpans } : null;
  };
  const { left = 0, top = 0, right = 0, bottom = 0 } = borders ?? {};
  const across = tilingBeside(quad.height / Math.max(height - top - bottom, 1));
  const down = tilingBeside(quad.width / Math.max(width - left - right, 1));
  const columns = divide(width, left, right, quad.x, quad.width, across);
  const rows = divide(height, top, bottom, quad.y, quad.height, down);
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
      quad.repeatsX = column.repeats;
      quad.repeatsY = row.repeats;
      painter.addPart(frame);
    }
  }
}

function divide(
  length: number,
  before: number,
  after: number,
  start: number,
  size: number,
  tiling: Tiling | null,
): Span[] {
  const room = Math.abs(size);
  const spans: Span[] = [];
  let covered = 0;
  const add = (from: number, to: number, end: number, repeats = 1): void => {
    if (end > covered)
      spans.push({
        from,
        to,
        start: start + covered * Math.sign(size),
        size: (end - covered) * Math.sign(size),
        repeats,
      });
    covered = end;
  };
  // Borders that do not fit shrink alike.
  const shrink = Math.min(1, room / (before + after) || 1);
  const middle = length - before - after;
  const middleEnd = room - after * shrink;
  add(0, before, before * shrink);
  if (tiling && middle > 0) {
    const period = Math.max(middle, room / (tiling.perSpan * tiling.mostSpans));
    while (covered < middleEnd) {
      const end = Math.min(covered + period * tiling.perSpan, middleEnd);
      const repeats = (end - covered) / period;
      add(before, before + middle * Math.min(repeats, 1), end, Math.max(repeats, 1));
    }
  } else {
    // Where the borders meet, the line between them is what stretches. At the picture's edge, that is its last texel.
    const from = middle > 0 ? before : Math.max(Math.min(before - 0.5, length - 1), 0);
    add(from, from + (middle > 0 ? middle : 1), middleEnd);
  }
  add(length - after, length, room);
  return spans;
}
