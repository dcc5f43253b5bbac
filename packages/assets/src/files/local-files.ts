import { refuseArgument } from '@tickwork/core';
import { AssetError, quote, reasonOf } from '../asset-error.js';
import { requireWithin } from '../limits.js';
import type { Services } from '../loading/services.js';
import { dataUriSource, isDataUri } from './data-uri.js';
import { type FileSource, type ReadResult, uniqueKey } from './file-source.js';
import { decodePath, parseReference, refuseUri, sourceAt } from './url-source.js';

/** A file that the user dropped or picked: a File, which a folder picker gives a path, or a path and its content. */
export type LocalFile = File | readonly [path: string, content: Blob];

const blobKeys = /* @__PURE__ */ new WeakMap<object, string>();

/** Resolves dots and backslashes, and composes the accents that macOS keeps apart. */
function normalizePath(path: string): string {
  const steps: string[] = [];
  for (const step of path.normalize().split(/[\\/]/)) {
    if (step === '..') steps.pop();
    else if (step !== '' && step !== '.') steps.push(step);
  }
  return steps.join('/');
}

function byPath(call: string, files: Iterable<LocalFile>): Map<string, Blob> {
  const expected = 'a list of File objects or [path, Blob] pairs';
  if (typeof files?.[Symbol.iterator] !== 'function') refuseArgument(call, 'files', files, expected);
  const blobs = new Map<string, Blob>();
  for (const file of files) {
    const [path, blob] = Array.isArray(file)
      ? file
      : [(file as File)?.webkitRelativePath || (file as File)?.name, file];
    if (typeof path !== 'string' || !(blob instanceof Blob)) refuseArgument(call, 'a file', file, expected);
    blobs.set(normalizePath(path), blob);
  }
  return blobs;
}

/** The paths of the .glb and .gltf files among `files`, those in the fewest folders first, then by name. */
export function findModelPaths(files: Iterable<LocalFile>): string[] {
  const depthOf = (path: string): number => path.split('/').length;
  return (
    [...byPath('findModelPaths', files).keys()]
      // macOS leaves a "._" twin of each file in archives and on other systems' disks.
      .filter((path) => /\.(glb|gltf)$/i.test(path) && !/(^|\/)\._[^/]*$/.test(path))
      .sort()
      .sort((first, second) => depthOf(first) - depthOf(second))
  );
}

/** Files in memory that refer to each other by path. */
export class LocalFiles {
  readonly #services: Services;
  readonly #blobs: Map<string, Blob>;
  readonly #fallback: FileSource | undefined;
  /** The paths, by their last step in lower case. */
  readonly #namesakes = new Map<string, string[]>();

  /** @param fallback The folder to look in for a file that is not among `files`. */
  constructor(services: Services, call: string, files: Iterable<LocalFile>, fallback?: FileSource) {
    this.#fallback = fallback;
    this.#services = services;
    this.#blobs = byPath(call, files);
    for (const path of this.#blobs.keys()) {
      const name = path.slice(path.lastIndexOf('/') + 1).toLowerCase();
      if (!this.#namesakes.get(name)?.push(path)) this.#namesakes.set(name, [path]);
    }
  }

  findModel(path?: string): FileSource {
    const paths = [...this.#blobs.keys()];
    const chosen =
      path ?? findModelPaths(this.#blobs)[0] ?? paths.find((each) => paths.length === 1 || !/\.[^/]*$/.test(each));
    if (chosen === undefined) {
      const problem = `there is no .glb or .gltf file among the files given (${quote(paths.join(', '))}).`;
      throw new AssetError('FILE_NOT_FOUND', 'openModel', problem);
    }
    const blob = this.#blobs.get(normalizePath(chosen));
    if (!blob) throw new AssetError('FILE_NOT_FOUND', chosen, 'this file is not among those given.');
    // What a model refers to depends on the files around it, so it is shared with no other list's.
    return { ...this.sourceOf(normalizePath(chosen), blob), key: uniqueKey() };
  }

  sourceOf(path: string, content: Blob | Uint8Array): FileSource {
    const { limits, downloader } = this.#services;
    const key = blobKeys.get(content) ?? uniqueKey();
    blobKeys.set(content, key);
    return {
      key,
      url: path,
      async read({ signal, report }): Promise<ReadResult> {
        requireWithin(limits, 'fileBytes', content instanceof Blob ? content.size : content.length, { url: path });
        if (!(content instanceof Blob)) return { bytes: content };
        report(0, content.size);
        try {
          return { bytes: new Uint8Array(await downloader.inTurn(signal, () => content.arrayBuffer())) };
        } catch (cause) {
          throw new AssetError('READ_FAILED', path, `it cannot be read (${reasonOf(cause)}).`, { cause });
        }
      },
      resolve: async (uri) => (isDataUri(uri) ? dataUriSource(limits, uri) : this.#resolve(uri, path)),
    };
  }

  #resolve(uri: string, from: string): FileSource | Promise<FileSource> {
    const spellings = [decodePath(uri), uri, decodePath(uri.split('?')[0])];
    const wanted = spellings.map((spelling) => normalizePath(`${from}/../${spelling}`));
    let matches = wanted.filter((path) => this.#blobs.has(path)).slice(0, 1);
    for (const path of wanted) if (matches.length === 0) matches = this.#findNamesakes(path);
    if (matches.length === 1) return this.sourceOf(matches[0], this.#blobs.get(matches[0]) as Blob);
    if (matches.length > 1) {
      const problem = `this file is missing, and several others have its name: ${quote(matches.join(', '))}.`;
      throw new AssetError('FILE_NOT_FOUND', wanted[0], problem);
    }
    if (this.#fallback) return this.#fallback.resolve(uri);
    const address = /^https?:/i.test(uri) ? parseReference(uri) : null;
    if (address && this.#services.allowUri?.(address)) return sourceAt(this.#services, address);
    if (address) refuseUri(address.href, 'a local file may not reach the network');
    const advice = this.#blobs.size > 0 ? 'Add it, or the whole folder' : 'Pass the files or the baseUrl that hold it';
    throw new AssetError('FILE_NOT_FOUND', wanted[0], `this file is missing from those given. ${advice}.`);
  }

  /** The files that end in the most steps of `path`, in any case: a picker flattens folders, and Windows ignores case. */
  #findNamesakes(path: string): string[] {
    const steps = path.toLowerCase().split('/').reverse();
    let best: string[] = [];
    let bestLength = 1;
    for (const candidate of this.#namesakes.get(steps[0]) ?? []) {
      const own = candidate.toLowerCase().split('/').reverse();
      let length = 0;
      while (length < steps.length && steps[length] === own[length]) length++;
      if (length > bestLength) [best, bestLength] = [[], length];
      if (length === bestLength) best.push(candidate);
    }
    return best;
  }
}
