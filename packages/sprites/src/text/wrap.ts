/** One line of a text, as it is laid out. */
export interface TextLine {
  /** Its characters. */
  readonly text: string;
  /** In pixels. */
  readonly width: number;
}

/** Scripts that are written without spaces. In the first kind a line may end after any character; in the second, after a word. */
const IDEOGRAPHIC = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\u3000-\u303f\uff01-\uff60]|\p{Emoji_Presentation}/u;
const UNSPACED = /[\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
const NEVER_STARTS_LINE = /^[\s\p{Pe}\p{Pf}\p{Lm}!,.:;?…、。，．！？：；・ぁぃぅぇぉっゃゅょァィゥェォッャュョ]/u;
const NEVER_ENDS_LINE = /[\p{Ps}\p{Pi}\u00a0\u202f\u2060]$/u;
const TRAILING_SPACE = /[ \u200b\u3000]+$/;

const segmenters: Partial<Record<'word' | 'grapheme', Intl.Segmenter>> = {};

function segment(text: string, granularity: 'word' | 'grapheme'): string[] {
  if (!Intl.Segmenter) return [...text];
  segmenters[granularity] ??= new Intl.Segmenter(undefined, { granularity });
  return Array.from(segmenters[granularity].segment(text), (part) => part.segment);
}

/** Cuts a paragraph wherever a line may end. */
function splitAtBreaks(paragraph: string): string[] {
  const parts = segment(paragraph, 'word').flatMap((word) =>
    IDEOGRAPHIC.test(word) ? segment(word, 'grapheme') : word,
  );
  const pieces: string[] = [];
  let previous = '';
  for (const part of parts) {
    const isAfterGap =
      /[ \u200b\u3000]$/.test(previous) || (/[-\u2010\u2013\u2014]$/.test(previous) && /^\p{L}/u.test(part));
    const needsNoGap = IDEOGRAPHIC.test(previous + part) || (UNSPACED.test(previous) && UNSPACED.test(part));
    const mayBreak = (isAfterGap || needsNoGap) && !NEVER_STARTS_LINE.test(part) && !NEVER_ENDS_LINE.test(previous);
    if (mayBreak || pieces.length === 0) pieces.push(part);
    else pieces[pieces.length - 1] += part;
    previous = part;
  }
  return pieces;
}

/** Breaks a text into lines of at most `room` pixels. A word that fits on no line is broken between characters. */
export function wrapText(text: string, room: number, measure: (text: string) => number): TextLine[] {
  const lines: string[] = [];
  const trim = (line: string): string => line.replace(TRAILING_SPACE, '');
  const fits = (line: string): boolean => measure(trim(line)) <= room;
  for (const paragraph of text.replaceAll('\t', '    ').split(/\r\n|[\n\r\u2028\u2029]/)) {
    if (room === Infinity || fits(paragraph)) {
      lines.push(room === Infinity ? paragraph : trim(paragraph));
      continue;
    }
    let line = '';
    for (const piece of splitAtBreaks(paragraph)) {
      const isTooLong = !fits(piece);
      for (const [index, part] of (isTooLong ? segment(piece, 'grapheme') : [piece]).entries()) {
        if (trim(line) !== '' && trim(part) !== '' && ((isTooLong && index === 0) || !fits(line + part))) {
          lines.push(trim(line));
          line = '';
        }
        line += part;
      }
    }
    lines.push(trim(line));
  }
  return lines.map((line) => ({ text: line, width: measure(line) }));
}
