// How atlases and maps find and read the files that they name.
import { inspectJson, type JsonValue, type LoadContext } from '@tickwork/assets';
import type { Texture, TextureSampling } from '@tickwork/scene';

/** How the images of an atlas or a tile map are read. Pixel art wants `magFilter: 'nearest'`. */
export type SheetSampling = Partial<Pick<TextureSampling, 'magFilter' | 'minFilter' | 'mipmapFilter'>>;

const ADDRESS = /^(data|blob|https?):/i;
const ROOTED = /^([a-z]:|file:)?[\\/]/i;

/** Editors write plain paths, in which `%` and `#` stand for themselves. */
export function uriOfPath(path: string, folderUri = ''): string {
  if (ADDRESS.test(path)) return path;
  // Half of a surrogate pair cannot be encoded.
  const parts = path.replace(/\p{Cs}/gu, '\ufffd').split(/[\\/]/);
  // A path on the author's machine: the file is most likely beside the one that names it.
  return join(folderUri, (ROOTED.test(path) ? parts.slice(-1) : parts).map(encodeURIComponent).join('/'));
}

/** A path that a file in `folderUri` gives, as the file that is being loaded would give it. */
export function rebasePath(path: string, folderUri: string): string {
  if (!path || !folderUri || ADDRESS.test(path) || ROOTED.test(path)) return path;
  return join(decodeUri(folderUri), path);
}

/** Without its detours, so that one file has one name. */
function join(folder: string, path: string): string {
  if (ADDRESS.test(folder)) return folder + path;
  const steps: string[] = [];
  for (const step of (folder + path).split('/')) {
    if (step === '..' && steps.length > 0 && steps.at(-1) !== '..') steps.pop();
    else if (step !== '.') steps.push(step);
  }
  return steps.join('/');
}

export function folderOf(uri: string): string {
  const [path] = uri.split(/[?#]/, 1);
  return /^(data|blob):/i.test(path) ? '' : path.slice(0, path.lastIndexOf('/') + 1);
}

/** A path on disk is not encoded, and may hold a `%`. */
export function decodeUri(uri: string): string {
  try {
    return decodeURIComponent(uri);
  } catch {
    return uri;
  }
}

/** Wraps the content of the file being loaded, or of one that it refers to, so that errors name that file. */
export function inspectFile(context: LoadContext, json: unknown, uri?: string): JsonValue {
  if (uri === undefined) return inspectJson(json, context);
  const url = ADDRESS.test(uri) ? uri : folderOf(context.url) + (ADDRESS.test(context.url) ? uri : decodeUri(uri));
  return inspectJson(json, { url, limits: context.limits });
}

/** Waits for a file that `place` refers to, and names that place if it fails. */
export function blaming<Result>(place: JsonValue, context: LoadContext, loading: Promise<Result>): Promise<Result> {
  return loading.catch((cause) => (context.signal.aborted ? Promise.reject(cause) : place.blame(cause)));
}

export function fetchImage(
  context: LoadContext,
  place: JsonValue,
  uri: string,
  { magFilter, minFilter, mipmapFilter }: SheetSampling,
): Promise<Texture> {
  const sampling = { magFilter, minFilter, mipmapFilter, wrapU: 'clamp-to-edge', wrapV: 'clamp-to-edge' } as const;
  return blaming(place, context, context.fetchTexture(uri, sampling));
}
