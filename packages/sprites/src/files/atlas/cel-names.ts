// Aseprite numbers a tag's frames within its sprite, and only a cel's name says which sprite, layer and frame it is.
// By default that is "{title} ({layer}) #{tag} {frame}.{extension}", but any pattern can be asked for.

/** What a cel's name says. */
export interface CelName {
  /** All that is not its layer, its number or its extension. */
  readonly title: string;
  readonly layer: string;
  readonly number: number | null;
}

/** A longer name is taken to say nothing. */
export const LONGEST_NAME = 256;
const MOST_WORDS = 32;

/** Takes {duration} out of the names, if they all have it. */
export function dropDurations(names: string[], milliseconds: readonly number[]): string[] {
  const short: string[] = [];
  for (const [index, name] of names.entries()) {
    const digits = `${milliseconds[index]}`;
    const at = name.lastIndexOf(digits);
    if (at < 1 || /\d/.test(name[at - 1] + name.charAt(at + digits.length))) return names;
    short.push(name.slice(0, at) + name.slice(at + digits.length));
  }
  return short;
}

/** Takes off the extension and the layer. The number is still in the title. */
export function splitLayers(names: readonly string[], layers: readonly string[]): CelName[] {
  const texts = names.map((name) => (name.length > LONGEST_NAME ? '' : name.replace(/\.[a-z]{2,8}$/i, '')));
  const usual = texts.map((text) => {
    const [, before = text, layer = '', after = ''] = /^(.*?) \((.*)\)( #.*| \d+|)$/.exec(text) ?? [];
    return { title: before + after, layer, number: null };
  });
  if (layers.length < 2 || usual.some(({ layer }) => layer)) return usual;
  const findLayer = createFinder(layers);
  const found = texts.map((text) => {
    const { name, rest } = findLayer(text);
    return { title: rest, layer: name, number: null };
  });
  return new Set(found.map(({ layer }) => layer)).size > 1 ? found : usual;
}

/** Of several numbers in a name, the frame's is the one that most often grows from one cel to the next. */
export function splitNumbers(names: readonly CelName[], isUsual = false): CelName[] {
  const splitBy = (pattern: RegExp): CelName[] =>
    names.map(({ title, layer }) => {
      const [, before = title, digits, after = ''] = pattern.exec(title) ?? [];
      return { title: before + after, layer, number: digits ? Number(digits) : null };
    });
  // Aseprite's own pattern gives a sprite of one frame no number, and digits at the end of its title are none.
  if (isUsual && names.some(({ title }) => / \d+$/.test(title))) return splitBy(/^(.* )(\d+)$/);
  let best: CelName[] = [];
  let bestScore = -1;
  let isCounted = false;
  for (const pattern of [/^(.*\D|)(\d+)(\D*)$/, /^(.*\D|)(\d+)(\D+\d+\D*)$/, /^(\D*)(\d+)(.*)$/]) {
    let score = 0;
    const split = splitBy(pattern);
    let counts = false;
    for (let index = 1; index < split.length; index++) {
      const [last, next] = [split[index - 1], split[index]];
      if ((next.number ?? -1) <= (last.number ?? Infinity)) continue;
      score += next.title === last.title ? 2 : 1;
      counts ||= next.title === last.title;
    }
    isCounted ||= counts;
    if (score > bestScore && (counts || bestScore < 0)) [best, bestScore] = [split, score];
    if (score === 2 * (names.length - 1)) break;
  }
  // Digits that never count up, in names that repeat, belong to a title.
  const repeats = names.some(({ title, layer }, at) => title === names[at - 1]?.title && layer === names[at - 1].layer);
  return !isCounted && repeats && best.some(({ number }) => number === null) ? [...names] : best;
}

/** Returns a function that finds the longest of `names` in a text, as whole words, and takes it out. */
export function createFinder(names: Iterable<string>): (text: string) => { name: string; rest: string } {
  const known = new Set(names);
  const lengths = new Set([...known].map((name) => name.length));
  return (text) => {
    const cuts = [0];
    for (const { index, 0: word } of text.slice(0, LONGEST_NAME).matchAll(/\p{Lu}+\p{Ll}*|\p{L}\p{Ll}*|./gsu)) {
      if (cuts.push(index + word.length) > MOST_WORDS * 2) break;
    }
    let [start, end] = [0, 0];
    for (const from of cuts) {
      for (const to of cuts) {
        if (to - from < end - start || !lengths.has(to - from) || !known.has(text.slice(from, to))) continue;
        // A name of only digits would be found in every frame's number.
        if (text[from - 1] === '#' || /\D/.test(text.slice(from, to))) [start, end] = [from, to];
      }
    }
    return { name: text.slice(start, end), rest: text.slice(0, start) + text.slice(end) };
  };
}

/** A title without the separators that were left when its other parts were taken out. */
export function tidy(title: string): string {
  return /[^\s#_./:-](.*[^\s#_./:-])?/s.exec(title)?.[0] ?? '';
}
