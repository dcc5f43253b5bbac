import { type AssetType, defineAssetType, inspectJson, type JsonValue, type LoadContext } from '@tickwork/assets';
import type { Rectangle, Texture } from '@tickwork/scene';
import { FlipBook } from '../frames/flip-book.js';
import { SpriteAtlas } from '../frames/sprite-atlas.js';
import { type Borders, type Pivot, SpriteFrame } from '../frames/sprite-frame.js';
import { blaming, fetchImage, readJsonFile, type SheetSampling, uriOfPath } from './reading.js';

/** For `assets.fetch`: a sheet's JSON from TexturePacker or Aseprite, as a hash or an array, with its images. */
export const SPRITE_ATLAS: AssetType<SpriteAtlas, SheetSampling> = /* @__PURE__ */ defineAssetType<
  SpriteAtlas,
  SheetSampling
>('sprite-atlas', loadAtlas);

/** A frame, and the seconds for which Aseprite shows it. */
interface Cel {
  frame: SpriteFrame;
  duration: number;
}

const DIRECTIONS = {
  forward: { isReversed: false, bounces: false },
  reverse: { isReversed: true, bounces: false },
  pingpong: { isReversed: false, bounces: true },
  pingpong_reverse: { isReversed: true, bounces: true },
};

async function loadAtlas(context: LoadContext, options: SheetSampling): Promise<SpriteAtlas> {
  const root = await readJsonFile(context);
  const meta = root.get('meta');
  const related = meta.get('related_multi_packs');
  root.requireWithin('files', related.length + root.get('textures').length);
  const readRelated = async (place: JsonValue): Promise<JsonValue> => {
    const url = uriOfPath(place.string());
    return inspectJson(await blaming(place, context, context.readJson(url)), { ...context, url });
  };
  const files = [root, ...(await Promise.all(related.items().map(readRelated)))];
  const pages = files.flatMap((file) => {
    // A related pack names its images from its own folder.
    const folderUri = file === root ? '' : folderOf(file.url);
    return (file.get('textures').exists ? file.get('textures').items() : [file]).map((page) => ({ page, folderUri }));
  });
  const reading = pages.map(({ page, folderUri }) => readPage(context, page, folderUri, options));
  const cels = (await Promise.all(reading)).flat();

  const byName = new Map(cels.map(({ frame }) => [frame.name, frame]));
  const books = files.flatMap((file) => readAnimations(file.get('animations'), byName));
  if (cels.length > 0 && cels.every(({ duration }) => duration > 0)) books.unshift(bookOf(cels, 'default', true));
  const budget = { frames: 0 };
  for (const tag of meta.get('frameTags').items()) books.push(readTag(tag, cels, budget));
  const slices = meta
    .get('slices')
    .items()
    .flatMap((slice) => readSlice(slice, cels));
  const atlas = new SpriteAtlas([...cels.map(({ frame }) => frame), ...slices], books);
  atlas.name = context.url;
  return atlas;
}

async function readPage(
  context: LoadContext,
  page: JsonValue,
  folderUri: string,
  options: SheetSampling,
): Promise<Cel[]> {
  const frames = page.get('frames');
  if (!frames.exists) frames.expected('the frames of a TexturePacker or Aseprite sheet');
  const entries = Array.isArray(frames.value)
    ? frames.items().map((entry) => [entry.get('filename').string(entry.name || `${entry.index}`), entry] as const)
    : frames.keys().map((name) => [name, frames.get(name)] as const);
  frames.requireWithin('nodes', entries.length);
  if (entries.length === 0) return [];
  const image = page.get('image').exists ? page.get('image') : page.get('meta').get('image');
  const namesake = /([^/\\?#]*)\.json([?#].*)?$/i.exec(page.url)?.[1];
  const texture = await fetchImage(context, image, options, namesake && `${decodeName(namesake)}.png`, folderUri);
  return entries.map(([name, entry]) => ({
    frame: readFrame(name, entry, texture),
    duration: entry.get('duration').number(0) / 1000,
  }));
}

function folderOf(uri: string): string {
  const [path] = uri.split(/[?#]/, 1);
  return /^(data|blob):/i.test(path) ? '' : path.slice(0, path.lastIndexOf('/') + 1);
}

/** A path on disk is not encoded, and may hold a `%`. */
function decodeName(name: string): string {
  try {
    return decodeURIComponent(name);
  } catch {
    return name;
  }
}

function readFrame(name: string, entry: JsonValue, texture: Texture): SpriteFrame {
  const region = readRectangle(entry.get('frame'));
  const kept = entry.get('spriteSourceSize');
  const whole = entry.get('sourceSize');
  const trim = {
    x: kept.get('x').number(0),
    y: kept.get('y').number(0),
    width: whole.get('w').number(region.width),
    height: whole.get('h').number(region.height),
  };
  const point = entry.get('anchor').exists ? entry.get('anchor') : entry.get('pivot');
  const pivot: Pivot | undefined = point.exists ? [point.get('x').number(), point.get('y').number()] : undefined;
  const sides = entry.get('borders');
  const side = (key: string): number => sides.get(key).number(0);
  const borders = sides.exists
    ? { left: side('left'), top: side('top'), right: side('right'), bottom: side('bottom') }
    : bordersAround(entry.get('scale9Borders'), trim);
  const rotated = entry.get('rotated').boolean();
  return entry.attempt(() => new SpriteFrame(texture, { ...region, name, rotated, trim, pivot, borders }));
}

function readAnimations(animations: JsonValue, byName: ReadonlyMap<string, SpriteFrame>): FlipBook[] {
  // Other tools keep a list of another shape under this name.
  if (Array.isArray(animations.value)) return [];
  return animations.keys().map((name) => {
    const list = animations.get(name);
    const frames = list.items().map((item) => byName.get(item.string()) ?? item.expected('the name of a frame'));
    return list.attempt(() => new FlipBook(frames, { name }));
  });
}

function readTag(tag: JsonValue, cels: Cel[], budget: { frames: number }): FlipBook {
  const [from, to] = ['from', 'to'].map((key) => celIndexAt(tag.get(key), cels));
  if (to < from) tag.get('to').expected(`a frame from ${from} up`);
  const { isReversed, bounces } = tag.get('direction').choice(DIRECTIONS, 'forward');
  // Aseprite writes the count as a string, and counts each way of a ping-pong as one.
  const repeat = Number(tag.get('repeat').value ?? 0);
  if (!Number.isSafeInteger(repeat) || repeat < 0) tag.get('repeat').expected('a whole number from 0 up');
  const passes = repeat || (bounces ? 2 : 1);
  budget.frames += passes * (to - from + 1);
  tag.requireWithin('nodes', budget.frames);

  const pass = cels.slice(from, to + 1);
  const sequence: Cel[] = [];
  if (isReversed) pass.reverse();
  for (let count = 0; count < passes; count++) {
    for (const cel of bounces && count > 0 ? pass.reverse().slice(1) : pass) sequence.push(cel);
  }
  if (bounces && repeat === 0 && sequence.length > 1) sequence.pop();
  return bookOf(sequence, tag.name, repeat === 0);
}

/** The first key has the slice's name; each later one has its frame's number after a slash. */
function readSlice(slice: JsonValue, cels: Cel[]): SpriteFrame[] {
  return slice
    .get('keys')
    .items()
    .flatMap((key) => {
      const index = celIndexAt(key.get('frame'), cels);
      const bounds = readRectangle(key.get('bounds'));
      if (bounds.width * bounds.height === 0) return [];
      const point = key.get('pivot');
      const name = key.index === 0 ? slice.name : `${slice.name}/${index}`;
      const pivot: Pivot | undefined = point.exists
        ? [point.get('x').number() / bounds.width, point.get('y').number() / bounds.height]
        : undefined;
      const borders = bordersAround(key.get('center'), bounds);
      return key.attempt(() => cels[index].frame.crop(bounds, { name, pivot, borders }));
    });
}

function bookOf(cels: Cel[], name: string, loop: boolean): FlipBook {
  const durations = cels.map(({ duration }) => (duration > 0 ? duration : 0.1));
  return new FlipBook(
    cels.map(({ frame }) => frame),
    { name, durations, loop },
  );
}

function celIndexAt(place: JsonValue, cels: Cel[]): number {
  return place.integer() < cels.length ? place.integer() : place.expected(`one of the ${cels.length} frames, from 0`);
}

function bordersAround(middle: JsonValue, whole: Rectangle): Borders | null {
  if (!middle.exists) return null;
  const { x, y, width, height } = readRectangle(middle);
  return {
    left: x,
    top: y,
    right: Math.max(0, whole.width - x - width),
    bottom: Math.max(0, whole.height - y - height),
  };
}

function readRectangle(place: JsonValue): Rectangle {
  const [x, y, width, height] = ['x', 'y', 'w', 'h'].map((key) => place.get(key).number());
  return { x, y, width, height };
}
