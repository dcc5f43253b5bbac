// How atlases and maps read their own JSON, and the files that it names.
import { inspectJson, type JsonValue, type LoadContext } from '@tickwork/assets';
import type { Texture, TextureSampling } from '@tickwork/scene';

/** How the images of an atlas or a tile map are read. Pixel art wants `magFilter: 'nearest'`. */
export type SheetSampling = Partial<Pick<TextureSampling, 'magFilter' | 'minFilter' | 'mipmapFilter'>>;

export async function readJsonFile(context: LoadContext): Promise<JsonValue> {
  return inspectJson(await context.readJson(), context);
}

/** Editors write plain paths, in which `%` and `#` stand for themselves. */
export function uriOfPath(path: string, folderUri = ''): string {
  if (/^(data|blob|https?):/i.test(path)) return path;
  // Half of a surrogate pair cannot be encoded.
  const parts = path.replace(/\p{Cs}/gu, '\ufffd').split(/[\\/]/);
  // A path on the author's machine: the file is most likely beside the one that names it.
  return folderUri + (/^([a-z]:)?[\\/]/i.test(path) ? parts.slice(-1) : parts).map(encodeURIComponent).join('/');
}

/** Waits for a file that `place` refers to, and names that place if it fails. */
export function blaming<Result>(place: JsonValue, context: LoadContext, loading: Promise<Result>): Promise<Result> {
  return loading.catch((cause) => (context.signal.aborted ? Promise.reject(cause) : place.blame(cause)));
}

export function fetchImage(
  context: LoadContext,
  place: JsonValue,
  options: SheetSampling,
  fallback?: string,
  folderUri?: string,
): Promise<Texture> {
  const { magFilter, minFilter, mipmapFilter } = options;
  const sampling = { magFilter, minFilter, mipmapFilter, wrapU: 'clamp-to-edge', wrapV: 'clamp-to-edge' } as const;
  return blaming(place, context, context.fetchTexture(uriOfPath(place.string(fallback), folderUri), sampling));
}
