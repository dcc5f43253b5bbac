import { type AssetType, defineAssetType, type JsonValue, type LoadContext } from '@tickwork/assets';
import { requirePositive } from '@tickwork/core';
import { FlipBook } from '../../frames/flip-book.js';
import { SpriteAtlas, sortByNumber } from '../../frames/sprite-atlas.js';
import type { SpriteFrame } from '../../frames/sprite-frame.js';
import { $absences } from '../../keys.js';
import { readList, readRecord, readString, sizeOf } from '../lenient.js';
import { blaming, decodeUri, fetchImage, folderOf, inspectFile, type SheetSampling, uriOfPath } from '../reading.js';
import { readAseprite, restoreOrder, sortHash } from './aseprite.js';
import { type Cel, readCels, type Spend } from './cels.js';

/** How an atlas is read. */
export interface SpriteAtlasOptions extends SheetSampling {
  /** Texels in a pixel. Default: the sheet's `meta.scale`, or else the 2 of an image named as in `ui@2x.png`, or 1. */
  resolution?: number;
}

/** For `assets.fetch`: a sheet's JSON from TexturePacker or Aseprite, as a hash or an array, with its images. */
export const SPRITE_ATLAS: AssetType<SpriteAtlas, SpriteAtlasOptions> = /* @__PURE__ */ defineAssetType<
  SpriteAtlas,
  SpriteAtlasOptions
>('sprite-atlas', loadAtlas);

/** A frame takes as much memory and time as this many of a map's objects. */
const FRAME_WEIGHT = 2;

async function loadAtlas(context: LoadContext, options: SpriteAtlasOptions): Promise<SpriteAtlas> {
  if (options.resolution !== undefined) requirePositive('SPRITE_ATLAS', 'resolution', options.resolution);
  let spent = 0;
  const spend: Spend = (count, place) => {
    spent += count;
    place.requireWithin('nodes', spent);
  };
  const root = inspectFile(context, await context.readJson());
  const meta = readRecord(root.get('meta'));
  const packs = [{ file: root, folderUri: '' }, ...(await readRelatedPacks(context, meta.get('related_multi_packs')))];
  const pages = packs.flatMap(({ file, folderUri }) => {
    const textures = file.get('textures');
    textures.requireWithin('files', textures.length);
    return (textures.exists ? textures.items() : [file]).map((page) => ({ page, folderUri }));
  });
  root.requireWithin('files', pages.length);
  for (const { page } of pages) spend(FRAME_WEIGHT * sizeOf(page.get('frames').value), page.get('frames'));
  for (const list of [meta.get('frameTags'), meta.get('slices'), ...packs.map(({ file }) => file.get('animations'))])
    list.requireWithin('listLength', sizeOf(list.value));
  if (pages[0]?.page === root)
    pages[0].page = await restoreOrder(context, root, (count) => spend(FRAME_WEIGHT * count, root));

  const cels = (
    await Promise.all(pages.map(({ page, folderUri }) => readPage(context, page, folderUri, options)))
  ).flat();
  const frames = cels.map(({ frame }) => frame);
  const animations = readAnimations(
    packs.map(({ file }) => file.get('animations')),
    frames,
    spend,
  );
  const { books, slices, absences } = readAseprite(
    meta,
    Array.isArray(root.get('frames').value) ? cels : sortHash(cels),
    spend,
  );
  const atlas = new SpriteAtlas([...frames, ...slices], [...animations, ...books]);
  atlas[$absences] = absences;
  atlas.name = context.url;
  return atlas;
}

/** Each names its images from its own folder. */
function readRelatedPacks(context: LoadContext, list: JsonValue): Promise<{ file: JsonValue; folderUri: string }[]> {
  list.requireWithin('files', sizeOf(list.value));
  const named = readList(list).filter(({ value }) => typeof value === 'string');
  const ownName = decodeUri(context.url.split(/[\\/]/).at(-1) as string);
  const places = new Map(named.map((place) => [uriOfPath(place.string()), place]));
  const others = [...places].filter(([uri]) => decodeUri(uri) !== ownName);
  return Promise.all(
    others.map(async ([uri, place]) => ({
      file: inspectFile(context, await blaming(place, context, context.readJson(uri)), uri),
      folderUri: folderOf(uri),
    })),
  );
}

async function readPage(
  context: LoadContext,
  page: JsonValue,
  folderUri: string,
  options: SpriteAtlasOptions,
): Promise<Cel[]> {
  const frames = page.get('frames');
  if (typeof frames.value !== 'object') frames.expected('the frames of a TexturePacker or Aseprite sheet');
  if (sizeOf(frames.value) === 0) return [];
  const meta = readRecord(page.get('meta'));
  const image = page.get('image').exists ? page.get('image') : meta.get('image');
  const namesake = /^([^?#]*)\.json([?#]|$)/i.exec(page.url)?.[1].split(/[\\/]/).at(-1);
  const path = image.string(namesake && `${decodeUri(namesake)}.png`);
  const texture = await fetchImage(context, image, uriOfPath(path, folderUri), options);
  // As PixiJS does. Phaser's pages have no `meta`, and it shows them as they are.
  const stated = [readString(meta.get('scale')), meta.exists ? /@([\d.]{1,8})x[^\\/]{0,255}$/.exec(path)?.[1] : ''];
  const resolution = stated.map((text) => Number.parseFloat(text ?? '')).find((value) => value > 0 && value < Infinity);
  return readCels(frames, texture, options.resolution ?? resolution ?? 1);
}

function readAnimations(records: JsonValue[], frames: SpriteFrame[], spend: Spend): FlipBook[] {
  // Other tools keep a list of another shape under this name.
  const lists = records.flatMap((record) =>
    Array.isArray(record.value) ? [] : record.keys().map((name) => [name, record.get(name)] as const),
  );
  for (const [, list] of lists) spend(sizeOf(list.value), list);
  const byName = new Map(lists.length > 0 ? frames.map((frame) => [frame.name, frame]) : []);
  const parts = new Map<string, SpriteFrame[][]>();
  for (const [name, list] of lists) {
    const found = readList(list).flatMap((item) => {
      const frame = byName.get(readString(item));
      if (!frame) item.warn('there is no frame of this name, so the animation goes without it.');
      return frame ?? [];
    });
    if (found.length > 0 && !parts.get(name)?.push(found)) parts.set(name, [found]);
  }
  // Several packs may each list the whole of an animation, or only the frames that they hold.
  return [...parts].map(([name, [first, ...others]]) => {
    const all = new Set([first, ...others].flat());
    return new FlipBook(all.size === new Set(first).size ? first : sortByNumber([...all]), { name });
  });
}
