// Sheets whose cels are named after their tags: by Split Tags, by exporting one tag, or by {tag} in the pattern.
import { type CelName, createFinder, LONGEST_NAME, splitNumbers, tidy } from './cel-names.js';
import {
  append,
  cutStrips,
  greatest,
  lastOf,
  type Placement,
  type Strip,
  seek,
  type Tag,
  type TaggedSheet,
  UNNUMBERED,
} from './strips.js';

const NAMESAKES =
  'several tags share a name, and the frames do not say which are whose, so they are taken in turn. Export with {title} and {layer} in the item filename, and with --tagname-format "{title}_{tag}".';
const NO_FIT =
  "the frames' names have tags, but numbers that do not fit those, as after the export of a range. Export all frames, or with Split Tags, to be sure.";
const NESTED =
  "some tags overlap, and the frames' names do not say which frames they share. Export with Split Tags to be sure.";
const SEPARATOR = /[\s_./:-]+/g;

/** Null unless all the names bear this reading out. */
export function placeByName(sheet: TaggedSheet, layered: readonly CelName[]): Placement[] | null {
  const { tags } = sheet;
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
  // Of "{title}_{tag}", `beforeTitle` leaves the title: there are few of those, and no cel has what was cut off.
  const starts = new Set(tags.map(({ name }) => beforeTitle(name)));
  const ends = new Set(tags.map(({ name }) => tidy(name.slice(beforeTitle(name).length))));
  const findEnd = createFinder(ends);
  const mayEndInTitle = layered[0].title.includes(' #') || starts.size > ends.size || findEnd(layered[0].title).name;
  for (const shorten of [String, afterTitle, ...(mayEndInTitle ? [beforeTitle] : [])]) {
    const short = tags.map((tag) => ({ ...tag, name: shorten(tag.name) }));
    const isUsable = shorten === String || short.every(({ name }) => name);
    const placements = isUsable ? matchNames(short, layered, sheet) : null;
    if (placements) return placements;
  }
  return null;
}

function matchNames(
  tags: readonly Tag[],
  layered: readonly CelName[],
  { spend, warn }: TaggedSheet,
): Placement[] | null {
  const byName = new Map<string, Tag[]>();
  for (const tag of tags) if (tag.name) append(byName, tag.name, tag);
  const findTag = createFinder(byName.keys());
  const found = layered.map(({ title }) => {
    const [, sprite, name, number = ''] = /^(.*?) #(.*?)( \d+)?$/.exec(title) ?? [];
    return byName.has(name) ? { name, rest: sprite + number } : findTag(title);
  });
  if (!found.some(({ name }) => name)) return null;
  // Under {tag}{tagframe}, "attack2" is a frame of `attack` even if there is a tag `attack2`.
  const isNumbered = found.some(({ name, rest }) => name && /^\d+$/.test(rest));
  for (const [index, { name, rest }] of found.entries()) {
    const [, stem, digits] = /^(.*\D)(\d+)$/.exec(name) ?? [];
    if (isNumbered && !rest && byName.has(stem)) found[index] = { name: stem, rest: digits };
  }
  const names = splitNumbers(layered.map((name, index) => ({ ...name, title: found[index].rest })));

  const nests = findNests(tags);
  const strips = cutStrips(names, (index) => found[index].name);
  const { runs, isSure } = dealRuns(strips, (strip) => byName.get(found[strip.cels[0]].name), nests);

  const hasSeveral = found.some(({ name }) => name !== found[0].name);
  const titleCount = new Set(strips.map(({ title }) => title)).size;
  // Sprites may merely have the names of tags.
  const mayBeRange =
    hasSeveral && titleCount === 1 && !layered.some(({ title }, at) => title.startsWith(`${found[at].name} `));
  const [shiftOf, ...others] = findShifts(runs, mayBeRange);
  if (!shiftOf) {
    if (mayBeRange) warn(NO_FIT);
    return null;
  }

  // A cel is named after its innermost tag, so an outer one finds the rest of its frames among those of its nest.
  const wholes = new Map<Strip, Map<number, number>>();
  const latest = new Map<string, Strip>();
  const ofTag = new Map<Tag, Strip[]>();
  const ofNest = new Map<Nest | undefined, Strip[]>();
  for (const { strip, tag } of runs) {
    const key = JSON.stringify([nests.get(tag)?.id, strip.title, strip.layer]);
    const numbers = strip.numbers.map((number) => number + shiftOf(tag));
    const last = latest.get(key);
    // A frame that comes again is another export of it by Split Tags, or is another sprite's.
    const goesOn = last && !numbers.some((number) => wholes.get(last)?.has(number));
    const whole = goesOn ? last : { ...strip, cels: [], numbers: [] };
    if (!goesOn) append(ofNest, nests.get(tag), whole);
    const cels = wholes.get(whole) ?? new Map<number, number>();
    for (const [index, cel] of strip.cels.entries()) cels.set(numbers[index], cel);
    wholes.set(whole, cels);
    latest.set(key, whole);
    append(
      ofTag,
      tag,
      isWhole({ strip, tag }) ? { ...strip, numbers: strip.cels.map((_, index) => tag.from + index) } : whole,
    );
  }
  for (const [strip, cels] of wholes) {
    strip.numbers = [...cels.keys()].sort((one, other) => one - other);
    for (const number of strip.numbers) strip.cels.push(cels.get(number) as number);
  }
  const areWhole = runs.every(isWhole);
  const placements = tags.map((tag) => {
    if (ofTag.has(tag)) return { strips: [...new Set(ofTag.get(tag))] };
    const around = ofNest.get(nests.get(tag)) ?? [];
    spend(around.length);
    // Beside the one tag that was exported, another exists only if it is whole.
    const least = hasSeveral || !areWhole ? 1 : tag.to - tag.from + 1;
    return { strips: around.filter((strip) => seek(strip, tag.to + 1) - seek(strip, tag.from) >= least) };
  });
  // Another sprite's cels that no tag claims, beside a tag with no cels: a sprite merely has the name of a tag.
  const claimed = new Set(runs.map(({ strip }) => strip.title));
  const hasStranger = names.some(({ title }) => !claimed.has(tidy(title)));
  if (hasStranger && placements.some(({ strips }) => strips.length === 0)) return null;
  if (!isSure) warn(NAMESAKES);
  if (runs.some((run) => !isWhole(run) && names[run.strip.cels[0]].number === null)) warn(UNNUMBERED);
  // Where a run lies in its tag matters only to the tags that overlap it.
  const isAdrift = (run: Run): boolean =>
    nests.get(run.tag)?.size !== 1 && !isWhole(run) && others.some((shift) => shift(run.tag) !== shiftOf(run.tag));
  // A tag that no cel is named after may be the next sprite's.
  const mayBeOthers = hasSeveral && (titleCount > 1 || !strips[0].title);
  if (runs.some(isAdrift) || (mayBeOthers && tags.some((tag, at) => !ofTag.has(tag) && placements[at].strips[0])))
    warn(NESTED);
  return placements;
}

/** Cels in a row that are named after one tag. */
interface Run {
  readonly strip: Strip;
  readonly tag: Tag;
}

const isWhole = ({ strip, tag }: Run): boolean => strip.cels.length === tag.to - tag.from + 1;

/** The ways from a name's number to its sprite's frame that put each run within its tag, the likeliest first. */
function findShifts(runs: readonly Run[], mayBeRange: boolean): ((tag: Tag) => number)[] {
  // Numbers count from the tag's start or the sprite's, and from 0 or 1.
  const shifts = [0, 1].flatMap((base) => [(tag: Tag) => tag.from - base, () => -base]);
  // A range counts from its own start, which shows where one tag gives way to another.
  const earliest = greatest(runs, ({ strip, tag }) => tag.from - strip.numbers[0]);
  const latest = -greatest(runs, ({ strip, tag }) => lastOf(strip) - tag.to);
  if (mayBeRange && earliest > 0) shifts.push(...[earliest, latest].map((start) => () => start));
  return shifts.filter((shift) =>
    runs.every(({ strip, tag }) => strip.numbers[0] + shift(tag) >= tag.from && lastOf(strip) + shift(tag) <= tag.to),
  );
}

/** Tags of one sprite that overlap, and so may share cels. */
interface Nest {
  readonly id: number;
  size: number;
  end: number;
}

function findNests(tags: readonly Tag[]): Map<Tag, Nest> {
  const nests = new Map<Tag, Nest>();
  for (const [id, tag] of tags.entries()) {
    const last = tag.sprite === tags[id - 1]?.sprite ? nests.get(tags[id - 1]) : undefined;
    const nest = last && tag.from <= last.end ? last : { id, size: 0, end: tag.to };
    nest.size++;
    nest.end = Math.max(nest.end, tag.to);
    nests.set(tag, nest);
  }
  return nests;
}

/** Of tags with one name, the first gets the first sprite's cels of that name, and so on. */
function dealRuns(
  strips: readonly Strip[],
  namesakesOf: (strip: Strip) => Tag[] | undefined,
  nests: ReadonlyMap<Tag, Nest>,
): { runs: Run[]; isSure: boolean } {
  const deals = new Map<Tag[], { turn: number; title: string; ends: Map<string, number> }>();
  const runs = strips.flatMap((strip) => {
    const namesakes = namesakesOf(strip);
    if (!namesakes) return [];
    const deal = deals.get(namesakes) ?? { turn: 0, title: strip.title, ends: new Map<string, number>() };
    deals.set(namesakes, deal);
    const end = deal.ends.get(strip.layer);
    // Only a tag with others inside it comes in several runs.
    const goesOn = end === undefined || (nests.get(namesakes[deal.turn])?.size !== 1 && strip.numbers[0] > end);
    if (strip.title !== deal.title || !goesOn) {
      deal.turn++;
      deal.title = strip.title;
      deal.ends.clear();
    }
    deal.ends.set(strip.layer, lastOf(strip));
    return { strip, tag: namesakes[Math.min(deal.turn, namesakes.length - 1)] };
  });
  return { runs, isSure: [...deals].every(([{ length }, { turn }]) => length === 1 || length === turn + 1) };
}
