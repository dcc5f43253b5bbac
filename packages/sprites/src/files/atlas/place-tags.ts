// Works out which cels of a sheet each of Aseprite's tags stands for.
import { type CelName, createFinder, splitLayers, splitNumbers } from './cel-names.js';
import { placeByName } from './named-tags.js';
import {
  cutStrips,
  greatest,
  groupLayers,
  lastOf,
  type Placement,
  type Strip,
  shifted,
  type Tag,
  type TaggedSheet,
  UNNUMBERED,
} from './strips.js';

const NO_NUMBERS =
  "the tags count more frames than the sheet has, as after Ignore Empty or the export of a range, and the frames' names do not say which are left. Export with {frame} in the item filename";
const SOME_SPRITE =
  'the sheet holds several sprites, and does not say which has this tag. Export with --tagname-format "{title}_{tag}"';

const NAMES_REPEAT =
  "the frames' numbers start over, and their names do not say for which sprite, layer or tag. Export with {title}, {layer} and {tag} in the item filename to be sure.";
const NAMES_DIFFER =
  "the frames' numbers rise with gaps while the rest of their names changes, so they are taken as one sprite's. Export with {title} and {frame} in the item filename and without Ignore Empty to be sure.";
/** These versions take the frames that Ignore Empty drops out of the tags' numbers too. */
const SHIFTS_TAGS = /^1\.(2\.(1[4-9]|2\d|3[0-4])|3-beta(\d|1[0-4]))\b/;

export function placeTags(sheet: TaggedSheet): Placement[] {
  const { tags, celNames } = sheet;
  const layered = splitLayers(celNames, sheet.layerNames);
  const byName = placeByName(sheet, layered);
  if (byName) return byName;

  const isOwnForm = celNames.every((name) => /\.ase(prite)?$/.test(name));
  const names = splitNumbers(layered, isOwnForm);
  const lastTagged = greatest(tags, ({ to }) => to);
  const isUsual = isOwnForm || names.some(({ layer }) => layer);
  const isNumbered = names.some(({ number }) => number !== null);
  const spriteCount = tags[tags.length - 1].sprite + 1;
  const isMixed = names.some(({ title, layer }) => title !== names[0].title || layer !== names[0].layer);
  const isJoined = isOneStrip(names, isUsual) && !(isMixed && spriteCount > 1);
  const cut = cutStrips(isJoined ? names.map(({ number }) => ({ title: '', layer: '', number })) : names);
  if (isJoined && isMixed && lastOf(cut[0]) - cut[0].numbers[0] >= names.length) sheet.warn(NAMES_DIFFER);
  const inTurn = placeInTurn(sheet, groupLayers(cut));
  if (inTurn) return inTurn;
  if (SHIFTS_TAGS.test(sheet.version) && cut.length === 1 && !names[0].layer && lastTagged < names.length)
    return placeByCount(sheet, lastTagged);
  if (!isNumbered && (cut.length === 1 || (!isUsual && cut.length === names.length))) {
    const isSplit = countTagged(tags) === names.length;
    const isPlain = lastTagged === names.length - 1 && tags.every(followsOn);
    if (!isPlain && (isSplit || lastTagged < names.length)) sheet.warn(UNNUMBERED);
    return placeByCount(sheet, lastTagged, isSplit);
  }
  if (!isNumbered && !isUsual) sheet.warn(UNNUMBERED);
  else if (new Set(cut.map(({ title, layer }) => `${title}\n${layer}`)).size < cut.length) sheet.warn(NAMES_REPEAT);
  const { base, doubt } = findBase(cut, tags, isUsual);
  const sprites = groupLayers(cut.map((strip) => shifted(strip, -base)));

  // Names that were made by hand or by another tool need not mean anything.
  const ends = sprites.map((layers) => greatest(layers, lastOf));
  const isBorneOut = base <= 1 && lastTagged <= greatest(ends, Number) && sprites.length < names.length;
  const isSingle = sprites.length === 1 && cut.length === 1;
  if (!isUsual && !isBorneOut && !(isSingle && base <= 1) && lastTagged < names.length) {
    if ((cut.length < names.length / 2 || spriteCount > 1) && !isSingle) sheet.warn(NAMES_REPEAT);
    return placeByCount(sheet, lastTagged);
  }
  if (doubt) sheet.warn(doubt);

  // What looked like a layer was a part of a title, as in "hero (2)".
  if (sprites.length === 1 && spriteCount > 1 && spriteCount === cut.length && !sheet.layerNames.length)
    return placeAmongSprites(
      sheet,
      sprites[0].map((strip) => [strip]),
      isUsual,
    );
  return sprites.length > 1 ? placeAmongSprites(sheet, sprites, isUsual) : placeInSprite(sheet, sprites[0]);
}

/** Whether the numbers only rise, whatever else changes in the names, as a tag or a duration does. */
function isOneStrip(names: readonly CelName[], isUsual: boolean): boolean {
  return names.every(({ number }, index) => {
    const step = (number ?? Number.NaN) - (names[index - 1]?.number ?? -1);
    return index === 0 ? step > 0 : isUsual ? step === 1 : step > 0;
  });
}

/** What the first frame is called: {frame1} counts from 1, but Ignore Empty may also have dropped frame 0. */
function findBase(strips: readonly Strip[], tags: readonly Tag[], isUsual: boolean): { base: number; doubt?: string } {
  const least = -greatest(strips, ({ numbers }) => -numbers[0]);
  const most = greatest(strips, lastOf);
  const lastTagged = greatest(tags, ({ to }) => to);
  const endsAsTags = most === lastTagged + 1;
  const isWhole = strips.every((strip) => strip.cels.length === lastOf(strip));
  if (least === 0) return { base: 0 };
  const doubting = (base: number): { base: number; doubt: string } => ({
    base,
    doubt: `the frames' names start at ${least}: either they count from ${base || 1}, or Ignore Empty dropped the first. They are taken to count from ${base}. Export with {frame} and without Ignore Empty to be sure.`,
  });
  // Aseprite's own pattern counts from 0, but one that looks like it need not.
  if (isUsual && (most <= lastTagged || (least > 1 && !endsAsTags))) return doubting(0);
  if (!isUsual && isWhole && endsAsTags) return { base: 1 };
  if (!isUsual && least > Math.max(lastTagged, 1))
    return strips.every(({ cels }) => cels.length > lastTagged) ? { base: least } : doubting(least);
  // A whole row from 1 that ends with the tags has lost frame 0, unless it is one tag.
  const isRow = isWhole && (most !== lastTagged || tags.some(({ from, to }) => from > 0 && to - from + 1 === most));
  return doubting(Number((endsAsTags || isRow) && (!isUsual || (least === 1 && tags.some(({ from }) => from === 0)))));
}

/** With Split Tags each tag has a strip of its own, in the order of the list. */
function placeInTurn({ tags, warn }: TaggedSheet, sprites: readonly Strip[][]): Placement[] | null {
  if (tags.length < 2 || sprites.length !== tags.length) return null;
  // Without a sign of it in the names, only the exact lengths tell such strips from sprites.
  const isSplit = sprites.some(([{ title }], index) => title.includes(' #') || title === sprites[index + 1]?.[0].title);
  const spare = tags.map(({ from, to }, index) => to - from - greatest(sprites[index], lastOf));
  const base = sprites.flat().some(({ numbers }) => numbers[0] === 0) || !spare.includes(-1) ? 0 : 1;
  if (!spare.every((count) => (isSplit ? count + base >= 0 : count + base === 0))) return null;
  // Strips of one length and one name may as well be the layers of one tag.
  const mayBeLayers = isSplit && tags.every(({ from, to }) => to - from === tags[0].to - tags[0].from);
  const hasGaps = sprites.flat().some((strip) => strip.cels.length + base <= lastOf(strip));
  const isInDoubt = mayBeLayers || hasGaps || spare.some((count) => count + base > 0);
  if (isInDoubt && !sprites[0][0].title.includes(' #')) warn(NAMES_REPEAT);
  return tags.map(({ from }, index) => ({ strips: sprites[index].map((strip) => shifted(strip, from - base)) }));
}

const countTagged = (tags: readonly Tag[]): number => tags.reduce((sum, { from, to }) => sum + to - from + 1, 0);
const followsOn = ({ from }: Tag, index: number, tags: readonly Tag[]): boolean =>
  from === (tags[index - 1]?.to ?? -1) + 1;

/** With only the cels' order to go by. */
function placeByCount({ tags, celNames, warn }: TaggedSheet, lastTagged: number, isSplit = false): Placement[] {
  const cels = [...celNames.keys()];
  const whole = { title: '', layer: '', cels, numbers: cels };
  if (lastTagged < cels.length && !isSplit) return tags.map(() => ({ strips: [whole] }));
  if (countTagged(tags) !== cels.length) {
    warn(`${NO_NUMBERS}.`);
    return tags.map(() => ({ strips: [], absence: NO_NUMBERS }));
  }
  let end = 0;
  return tags.map(({ from, to }) => {
    const own = cels.slice(end, end + to - from + 1);
    end += own.length;
    return { strips: [{ ...whole, cels: own, numbers: own.map((_, index) => from + index) }] };
  });
}

function placeInSprite({ tags, warn }: TaggedSheet, strips: Strip[]): Placement[] {
  const count = greatest(strips, lastOf) + 1;
  if (tags.some(({ to }) => to >= count)) {
    // A range is numbered from 0 wherever it starts, so only a tag of just its length can be told.
    const asLong = tags.some(({ from }) => from >= count) ? tags.filter(({ from, to }) => to - from + 1 === count) : [];
    const [only] = asLong.length === 1 ? asLong : [];
    warn(
      `the tags count more frames than the sheet has: Ignore Empty dropped the last, or only a range or a tag was exported. It is taken to start at frame ${only?.from ?? 0}. Export all frames, or with Split Tags, to be sure.`,
    );
    if (only)
      return tags.map((tag) => ({ strips: tag === only ? strips.map((strip) => shifted(strip, tag.from)) : [] }));
  }
  return tags.map(() => ({ strips }));
}

/** The frame that a tag's sprite must reach. Ignore Empty may have dropped the tag's last frames, or all of them. */
type Need = (tag: Tag) => number;
const NEEDS: readonly Need[] = [(tag) => tag.to, (tag) => tag.from, () => 0];

/** Tags are listed sprite by sprite, so each lies between the earliest and the latest sprite that the order allows. */
function placeAmongSprites({ tags, warn, spend }: TaggedSheet, sprites: Strip[][], isUsual: boolean): Placement[] {
  const ends = sprites.map((layers) => greatest(layers, lastOf));
  const findTitle = createFinder(sprites.map(([{ title }]) => title));
  const titles = tags.map(({ name }) => findTitle(name).name);
  // A pattern for tags' names applies to them all.
  const isTitled = titles.every(Boolean);
  const holds = (sprite: number, index: number, needed: Need): boolean =>
    isTitled ? sprites[sprite][0].title === titles[index] : ends[sprite] >= needed(tags[index]);
  const walk = (needed: Need, step: number): number[] | null => {
    const places: number[] = [];
    let sprite = step > 0 ? 0 : sprites.length - 1;
    for (const index of step > 0 ? tags.keys() : [...tags.keys()].reverse()) {
      if (tags[index].sprite !== (tags[index - step] ?? tags[index]).sprite && !isTitled) sprite += step;
      while (sprites[sprite] && !holds(sprite, index, needed)) sprite += step;
      if (!sprites[sprite]) return null;
      places[index] = sprite;
    }
    return places;
  };
  for (const needed of NEEDS) {
    const [earliest, latest] = [walk(needed, 1), walk(needed, -1)];
    if (!earliest || !latest) continue;
    const isOneUntagged = new Set([...earliest, ...latest]).size < sprites.length;
    if (isOneUntagged && `${walk(NEEDS[1], 1) ?? earliest} ${walk(NEEDS[1], -1) ?? latest}` !== `${earliest} ${latest}`)
      warn(`${SOME_SPRITE}. It is taken to be the one that has all its frames.`);
    return tags.map((_, index) => {
      spend(latest[index] - earliest[index]);
      const between = sprites.slice(earliest[index], latest[index] + 1);
      const candidates = between.filter((_, offset) => holds(earliest[index] + offset, index, needed));
      if (tags[index].from > ends[earliest[index]])
        warn(
          'a tag starts past the last frame of its sprite: Ignore Empty dropped its frames, or only a range was exported.',
        );
      if (candidates.length === 1) return { strips: candidates[0] };
      // Under a pattern of the user's own they may as well be layers, which all have the tag.
      warn(
        `${isUsual ? SOME_SPRITE : 'the sheet holds several sprites or layers, so a tag stands for its frames in the first'}. Each has a flip-book of its own, named as in "title/tag".`,
      );
      return { strips: candidates.flat(), absence: isUsual ? SOME_SPRITE : undefined };
    });
  }
  warn(`${SOME_SPRITE}.`);
  const strips = sprites.flat();
  return tags.map(() => ({ strips, absence: SOME_SPRITE }));
}
