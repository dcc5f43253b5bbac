import type { JsonValue, LoadContext } from '@tickwork/assets';
import { FlipBook } from '../../frames/flip-book.js';
import type { Pivot, SpriteFrame } from '../../frames/sprite-frame.js';
import { readInteger, readList, readName, readNumber, readString, sizeOf } from '../lenient.js';
import { inspectFile } from '../reading.js';
import { dropDurations, LONGEST_NAME, splitLayers, splitNumbers } from './cel-names.js';
import { bordersAround, type Cel, readRectangle, type Spend } from './cels.js';
import { placeTags } from './place-tags.js';
import { cutStrips, type Strip, seek, type Tag, type TaggedSheet } from './strips.js';

/** What Aseprite adds to a sheet. */
export interface AsepriteParts {
  books: FlipBook[];
  slices: SpriteFrame[];
  /** Why some tags have no flip-book. */
  absences: Map<string, string>;
}

const NOT_EXPORTED = 'none of its frames is in the sheet, as after Ignore Empty or the export of one tag or a range';
const END_OF_CEL_NAME = /"(?=\s*:\s*\{\s*"frame"\s*:\s*\{)/g;

/**
 * Aseprite's hash may have one name twice, or names that are numbers. `JSON.parse` drops the first and reorders the
 * second, so such a sheet is read again as an array.
 */
export async function restoreOrder(
  context: LoadContext,
  root: JsonValue,
  spend: (count: number) => void,
): Promise<JsonValue> {
  const frames = root.get('frames').value;
  if (typeof frames !== 'object' || Array.isArray(frames)) return root;
  const names = root.get('frames').keys();
  if (names.length === 0 || !root.get('frames').get(names[0]).get('duration').exists) return root;
  const text = await context.readText();
  let count = 0;
  for (const _ of text.matchAll(END_OF_CEL_NAME)) count++;
  if (count < names.length || (count === names.length && !/^\d+$/.test(names[0]))) return root;
  spend(count - names.length);
  const marked = text.replace(END_OF_CEL_NAME, (_, at) => `\\u0000${at}"`);
  const json = root.attempt(() => JSON.parse(marked.slice(0, marked.lastIndexOf('}') + 1)));
  const list = Object.entries<object>(json.frames ?? {}).map(([name, entry]) => ({
    ...entry,
    filename: name.split('\0', 1)[0],
  }));
  return inspectFile(context, { ...json, frames: list });
}

/** A hash has no order that a formatter must keep, so each sprite's or layer's cels go by their numbers. */
export function sortHash(cels: Cel[]): Cel[] {
  const strips = new Map<string, Map<number, Cel>>();
  for (const cel of cels) {
    const [, title = '', digits] = /^(.* )?(\d+)\.ase(?:prite)?$/.exec(cel.frame.name.slice(0, LONGEST_NAME)) ?? [];
    const strip = strips.get(title) ?? new Map<number, Cel>();
    if (!digits || strip.has(Number(digits))) return cels;
    strips.set(title, strip.set(Number(digits), cel));
  }
  return [...strips.values()].flatMap((strip) =>
    [...strip].sort(([one], [other]) => one - other).map(([, cel]) => cel),
  );
}

export function readAseprite(meta: JsonValue, cels: Cel[], spend: Spend): AsepriteParts {
  const parts: AsepriteParts = { books: [], slices: [], absences: new Map() };
  if (cels.length === 0) return parts;
  if (cels.every(({ duration }) => duration > 0)) parts.books.push(bookOf(cels, 'default', true));
  const celNames = dropDurations(
    cels.map(({ frame }) => frame.name),
    cels.map(({ duration }) => Math.round(duration * 1000)),
  );
  const layers = readList(meta.get('layers')).filter(({ value }) => typeof value === 'object');
  const layerNames = layers.map((layer) => layer.name);
  const version = readString(meta.get('version'));
  readTags(meta.get('frameTags'), cels, { celNames, layerNames, version }, spend, parts);
  if (sizeOf(meta.get('slices').value) === 0) return parts;

  // A key's frame is a number in its sprite. Only gaps in one rising row of numbers say more than the order does.
  const strips = cutStrips(splitNumbers(splitLayers(celNames, layerNames)));
  const places = [...cels.keys()];
  const [first] = strips;
  const isNumbered = strips.length === 1 && (first.numbers[0] === 0 || /\.ase(prite)?$/.test(celNames[0]));
  const strip = isNumbered ? first : { ...first, cels: places, numbers: places };
  if (new Set(strips.map(({ title }) => title.split(' #', 1)[0])).size > 1 && /\.ase(prite)?$/.test(celNames[0]))
    meta
      .get('slices')
      .warn('the sheet holds several sprites, and does not say whose these are. They are cut from the first.');
  for (const slice of meta.get('slices').items()) spend(2 * sizeOf(slice.get('keys').value), slice);
  parts.slices = meta
    .get('slices')
    .items()
    .flatMap((slice) => readSlice(slice, cels, strip));
  return parts;
}

function readTags(
  list: JsonValue,
  cels: Cel[],
  names: Pick<TaggedSheet, 'celNames' | 'layerNames' | 'version'>,
  spend: Spend,
  { books, absences }: AsepriteParts,
): void {
  const places = readList(list);
  if (places.length === 0) return;
  const tags: Tag[] = [];
  const uses = new Map<string, number>();
  for (const place of places) {
    const [from, to] = ['from', 'to'].map((key) => readInteger(place.get(key)));
    // Aseprite lists a sprite's tags by their start, and the longer first.
    const last = tags.at(-1);
    const startsOver = last !== undefined && (from < last.from || (from === last.from && to >= last.to));
    tags.push({ name: place.name, from, to, sprite: (last?.sprite ?? 0) + Number(startsOver) });
    uses.set(place.name, (uses.get(place.name) ?? 0) + 1);
  }
  const warn = (problem: string): void => list.warn(problem);
  const placements = placeTags({ ...names, tags, warn, spend: (count) => spend(count, list) });

  const taken = new Set<string>();
  const add = (name: string, pass: Cel[], place: JsonValue): void => {
    const unique = taken.has(name) ? `${name}/${place.index}` : name;
    taken.add(unique);
    books.push(playTag(place, unique, pass, spend));
  };
  for (const [index, { strips, absence }] of placements.entries()) {
    const { name, from, to } = tags[index];
    spend(strips.length, places[index]);
    const passes = strips.flatMap((strip) => {
      const own = strip.cels.slice(seek(strip, from), seek(strip, to + 1));
      spend(own.length / 2, places[index]);
      return own.length > 0 ? { strip, pass: own.map((cel) => cels[cel]) } : [];
    });
    const isShared = (uses.get(name) as number) > 1;
    const hasTitles = isShared || passes.some(({ strip }) => strip.title !== passes[0].strip.title);
    const labelled: string[] = [];
    const isFirst = !taken.has(name) && !absences.has(name);
    if (!absence && passes.length > 0 && isFirst) add(name, passes[0].pass, places[index]);
    for (const [turn, { strip, pass }] of (isShared || absence || strips.length > 1 ? passes : []).entries()) {
      const label = [hasTitles || !strip.layer ? strip.title : '', strip.layer].filter(Boolean).join('/');
      labelled.push(`${label || (passes.length > 1 ? turn : index)}/${name}`);
      add(labelled[turn], pass, places[index]);
    }
    const choices = labelled.length > 0 ? `, or pass one of ${labelled.slice(0, 20).join(', ')}` : '';
    if (isFirst && !taken.has(name)) absences.set(name, `${absence ?? NOT_EXPORTED}${choices}`);
  }
}

function playTag(tag: JsonValue, name: string, frames: Cel[], spend: Spend): FlipBook {
  const direction = readName(tag.get('direction'), ['forward', 'reverse', 'pingpong', 'pingpong_reverse']);
  const bounces = direction.startsWith('pingpong');
  // Aseprite counts each way of a ping-pong as one.
  const repeat = Math.max(readInteger(tag.get('repeat'), 0), 0);
  const passes = repeat || (bounces ? 2 : 1);
  spend(2 + (passes * frames.length) / 2, tag);

  const pass = direction.endsWith('reverse') ? frames.toReversed() : [...frames];
  const sequence: Cel[] = [];
  for (let count = 0; count < passes; count++) {
    for (const cel of bounces && count > 0 ? pass.reverse().slice(1) : pass) sequence.push(cel);
  }
  if (bounces && repeat === 0 && sequence.length > 1) sequence.pop();
  return bookOf(sequence, name, repeat === 0);
}

/** The first key has the slice's name; each later one has its frame's number after a slash. */
function readSlice(slice: JsonValue, cels: Cel[], strip: Strip): SpriteFrame[] {
  return readList(slice.get('keys')).flatMap((key) => {
    const number = readInteger(key.get('frame'), 0);
    // A key holds until the next, so it also fits the frames after one that was dropped.
    const frame = cels[strip.cels[seek(strip, number)]]?.frame;
    const bounds = readRectangle(key.get('bounds'));
    if (!frame)
      key.warn(
        "a slice's frame is not in the sheet, as after Ignore Empty or the export of a range, so it is left out.",
      );
    if (!frame || bounds.width <= 0 || bounds.height <= 0) return [];
    const point = key.get('pivot');
    const name = key.index === 0 ? slice.name : `${slice.name}/${number}`;
    const pivot: Pivot | undefined = point.exists
      ? [readNumber(point.get('x')) / bounds.width, readNumber(point.get('y')) / bounds.height]
      : undefined;
    const borders = bordersAround(key.get('center'), bounds, frame.resolution);
    const [x, y, width, height] = [bounds.x, bounds.y, bounds.width, bounds.height].map(
      (texels) => texels / frame.resolution,
    );
    return key.attempt(() => frame.crop({ x, y, width, height }, { name, pivot, borders }));
  });
}

function bookOf(cels: Cel[], name: string, loop: boolean): FlipBook {
  const durations = cels.map(({ duration }) => (duration > 0 ? duration : 0.1));
  return new FlipBook(
    cels.map(({ frame }) => frame),
    { name, durations, loop },
  );
}
