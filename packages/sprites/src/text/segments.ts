/** Some engines take time in proportion to the whole string for each segment, so a long one is cut into windows. */
const WINDOW = 256;
/** What comes later can still move a boundary that is this near to a window's end. */
const LOOK_AHEAD = 64;

const segmenters: Partial<Record<'word' | 'grapheme', Intl.Segmenter>> = {};

/** The offsets at which the words or the perceived characters of `text` end, from `start` to `end`. */
export function findSegmentEnds(text: string, start: number, end: number, granularity: 'word' | 'grapheme'): number[] {
  segmenters[granularity] ??= new Intl.Segmenter(undefined, { granularity });
  const ends: number[] = [];
  for (let from = start, size = WINDOW; from < end; ) {
    const to = Math.min(from + size, end);
    let reached = from;
    for (const { segment } of segmenters[granularity].segment(text.slice(from, to))) {
      if (to < end && reached + segment.length > to - LOOK_AHEAD) break;
      reached += segment.length;
      ends.push(reached);
    }
    size = reached > from ? WINDOW : size * 2;
    from = reached;
  }
  return ends;
}
