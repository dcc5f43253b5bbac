import { findBreaks } from './line-breaks.js';
import { findSegmentEnds } from './segments.js';

/** One line of a text, as it is laid out. */
export interface TextLine {
  /** Its characters. A soft hyphen is a hyphen where the line ends at it, and is otherwise left out. */
  readonly text: string;
  /** In pixels. */
  readonly width: number;
}

const NEWLINE = /\r\n|[\n-\r\x85\u2028\u2029]/;
/** The spaces that take no room at the end of a line: all but those that forbid a break. */
const HANGING = /[ \u1680\u2000-\u2006\u2008-\u200b\u205f\u3000]/;
const SOFT_HYPHEN = '\xad';

/** Breaks a text into lines of at most `room` pixels. A word that fits on no line is broken between characters. */
export function wrapText(text: string, room: number, measure: (text: string) => number): TextLine[] {
  return text
    .replaceAll('\t', '    ')
    .split(NEWLINE)
    .flatMap((paragraph) =>
      room === Infinity
        ? paragraph.replaceAll(SOFT_HYPHEN, '')
        : wrapParagraph(paragraph, (line) => line === '' || measure(line) <= room),
    )
    .map((line) => ({ text: line, width: measure(line) }));
}

function wrapParagraph(paragraph: string, fits: (line: string) => boolean): string[] {
  const lines: string[] = [];
  let start = 0;
  const inkEnd = (end: number): number => {
    let at = end;
    while (at > start && HANGING.test(paragraph[at - 1])) at--;
    return at;
  };
  const lineTo = (end: number): string => {
    const hyphen = end < paragraph.length && paragraph[end - 1] === SOFT_HYPHEN ? '-' : '';
    return paragraph.slice(start, inkEnd(end)).replaceAll(SOFT_HYPHEN, '') + hyphen;
  };
  const whole = lineTo(paragraph.length);
  if (fits(whole)) return [whole];

  // The places to end at that are still to come, with the nearest last.
  const ends = findBreaks(paragraph).reverse();
  // An indent stays with its first word.
  let indent = 0;
  while (HANGING.test(paragraph.charAt(indent))) indent++;
  while (ends.length > 1 && ends[ends.length - 1] <= indent) ends.pop();
  let splitUntil = 0;
  while (ends.length > 0) {
    const count = countWhile(ends.length, (taken) => fits(lineTo(ends[ends.length - taken])));
    const next = ends[ends.length - 1];
    if (count === 0 && next > splitUntil) {
      splitUntil = next;
      for (const end of findSegmentEnds(paragraph, start, inkEnd(next), 'grapheme').reverse().slice(1)) {
        if (paragraph[end] !== SOFT_HYPHEN && !HANGING.test(paragraph[end - 1])) ends.push(end);
      }
      continue;
    }
    const [end] = ends.splice(-Math.max(count, 1));
    lines.push(lineTo(end));
    start = end;
  }
  return lines;
}

/**
 * The largest count up to `most` that passes, or 0. A line is measured whole, for its kerning and its ligatures, so
 * trying each word in turn would cost the square of its length.
 */
function countWhile(most: number, passes: (count: number) => boolean): number {
  let [passed, failed] = [0, 1];
  while (failed <= most && passes(failed)) [passed, failed] = [failed, failed * 2];
  failed = Math.min(failed, most + 1);
  while (failed - passed > 1) {
    const middle = (passed + failed) >> 1;
    if (passes(middle)) passed = middle;
    else failed = middle;
  }
  return passed;
}
