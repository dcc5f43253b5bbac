// Sheets whose cels are named after their tags: by Split Tags, by exporting one tag, or by {tag} in the pattern.
import { type CelName, createFinder, LONGEST_NAME, splitNumbers } from './cel-names.js';
import { append, cutStrips, lastOf, type Placement, type Strip, seek, type Tag } from './strips.js';

const SEPARATOR = /[\s_./:-]+/g;

/** Null unless all the names bear this reading out. */
export function placeByName(
  tags: readonly Tag[],
  layered: readonly CelName[],
  spend: (count: number) => void,
): Placement[] | null {
  // The list may name a tag "{title}_{tag}" or "{tag}_{title}" while its cels have only the tag.
  const cutsOf = (text: string): RegExpExecArray[] => [...text.slice(0, LONGEST_NAME).matchAll(SEPARATOR)].slice(0, 8);
  const titles = new Set<string>();
  for (const title of new Set(layered.map(({ title }) => title.replace(/\d+$/, ''))))
    for (const { index } of cutsOf(title)) titles.add(title.slice(0, index));
  const afterTitle = (name: string): string => {
    const cuts = cutsOf(name);
    const cut = cuts.findLast(({ index }) => titles.has(name.slice(0, index))) ?? cuts[0];
    return cut ? name.slice(cut.index + cut[0].length) : '';
  };
  const beforeTitle = (name: string): string => name.slice(0, cutsOf(name).at(-1)?.index ?? 0);
  for (const shorten of [String, afterTitle, beforeTitle]) {
    const short = tags.map((tag) => ({ ...tag, name: shorten(tag.name) }));
    const placements = short.every(({ name }) => name) || shorten === String ? matchNames(short, layered, spend) : null;
    // What is left of "{title}_{tag}" here is the title, which all cels have.
    const isOfTitles =
      shorten === beforeTitle &&
      !layered[0].title.includes(' #') &&
      placements?.some(({ strips }) => strips.length === 0);
    if (placements && !isOfTitles) return placements;
  }
  return null;
}

function matchNames(
  tags: readonly Tag[],
  layered: readonly CelName[],
  spend: (count: number) => void,
): Placement[] | null {
  const byName = new Map<string, Tag[]>();
  for (const tag of tags) append(byName, tag.name, tag);
  const findTag = createFinder(byName.keys());
  const found = layered.map(({ title }) => {
    const [, sprite, name, number = ''] = /^(.*?) #(.*?)( \d+)?$/.exec(title) ?? [];
    return byName.has(name) ? { name, rest: sprite + number } : findTag(title);
  });
  if (!found.some(({ name }) => name)) return null;
  const names = splitNumbers(layered.map((name, index) => ({ ...name, title: found[index].rest })));

  // Of tags with one name, the first belongs to the first sprite that has such cels, and so on.
  const titlesByName = new Map<string, Map<string, number>>();
  const runs = cutStrips(names, (index) => found[index].name).flatMap((strip) => {
    const { name } = found[strip.cels[0]];
    const namesakes = name ? byName.get(name) : undefined;
    if (!namesakes) return [];
    const titles = titlesByName.get(name) ?? new Map<string, number>();
    const turn = titles.get(strip.title) ?? titles.size;
    titlesByName.set(name, titles.set(strip.title, turn));
    return { strip, tag: namesakes[Math.min(turn, namesakes.length - 1)] };
  });

  // Numbers count from the tag's start or the sprite's, and from 0 or 1.
  const readings = [0, 1].flatMap((base) => [(tag: Tag) => tag.from - base, () => -base]);
  const shiftOf = readings.find((shift) =>
    runs.every(({ strip, tag }) => strip.numbers[0] + shift(tag) >= tag.from && lastOf(strip) + shift(tag) <= tag.to),
  );
  if (!shiftOf) return null;

  // A cel is named after its innermost tag, so an outer one finds the rest of its frames in the whole strip.
  const wholes = new Map<string, { strip: Strip; cels: Map<number, number> }>();
  const ofTag = new Map<Tag, Strip[]>();
  const ofSprite = new Map<number, Strip[]>();
  for (const { strip, tag } of runs) {
    const key = JSON.stringify([tag.sprite, strip.title, strip.layer]);
    const whole = wholes.get(key) ?? { strip: { ...strip, cels: [], numbers: [] }, cels: new Map() };
    if (!wholes.has(key)) append(ofSprite, tag.sprite, whole.strip);
    wholes.set(key, whole);
    for (const [index, cel] of strip.cels.entries()) whole.cels.set(strip.numbers[index] + shiftOf(tag), cel);
    const isOwn = strip.cels.length === tag.to - tag.from + 1;
    const own = isOwn ? { ...strip, numbers: strip.cels.map((_, index) => tag.from + index) } : whole.strip;
    append(ofTag, tag, own);
  }
  for (const { strip, cels } of wholes.values()) {
    strip.numbers = [...cels.keys()].sort((one, other) => one - other);
    for (const number of strip.numbers) strip.cels.push(cels.get(number) as number);
  }
  const placements = tags.map((tag) => {
    if (ofTag.has(tag)) return { strips: [...new Set(ofTag.get(tag))] };
    const strips = ofSprite.get(tag.sprite) ?? [];
    spend(strips.length);
    return { strips: strips.filter((strip) => seek(strip, tag.to + 1) - seek(strip, tag.from) > tag.to - tag.from) };
  });
  // Cels that no tag claims beside a tag with no cels: a sprite merely has the name of a tag.
  const isDoubtful = found.some(({ name }) => !name) && placements.some(({ strips }) => strips.length === 0);
  return isDoubtful ? null : placements;
}
