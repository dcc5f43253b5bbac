import { refuseArgument } from '@tickwork/core';
import { AssetError } from '../asset-error.js';
import type { Services } from '../loading/services.js';
import { dataUriSource, isDataUri } from './data-uri.js';
import type { FileSource } from './file-source.js';
import { followLinks, hasFileSystem, pathOfUrl, readFromDisk, urlOfPath } from './node-files.js';

/** A one-letter scheme is a Windows drive. */
const ABSOLUTE_URL = /^([a-z][a-z\d+.-]+:\/\/|data:|blob:|file:)/i;

function pageUrl(): string | undefined {
  return globalThis.document?.baseURI ?? globalThis.location?.href;
}

/** Whether this is Node or its like, where no browser stands between a file and the machine. */
function isUnsandboxed(): boolean {
  return hasFileSystem() && !pageUrl();
}

/** Undoes percent-encoding. Text that is not validly encoded, such as `100%.png`, was never encoded. */
export function decodePath(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

function escapeStrayPercents(uri: string): string {
  return uri.replace(/^[^?]*/, (path) => (decodePath(path) === path ? path.replaceAll('%', '%25') : path));
}

function parseUrl(text: string, base?: URL | string): URL | null {
  try {
    const url = new URL(text, base);
    url.hash = '';
    return url;
  } catch {
    return null;
  }
}

/** What a caller means by `location`. */
export function toUrl(call: string, location: string | URL, base?: URL): URL {
  const refuse = (): never => refuseArgument(call, 'the location', location, 'a URL, or in Node a path');
  if (location instanceof URL) return parseUrl(location.href) ?? refuse();
  if (typeof location !== 'string' || location === '') refuse();
  if (isDataUri(location)) return parseUrl(location) ?? refuse();
  const isPath = isUnsandboxed() && !ABSOLUTE_URL.test(location) && (!base || base.protocol === 'file:');
  if (!isPath) return parseUrl(escapeStrayPercents(location), base ?? pageUrl()) ?? refuse();
  const isRooted = /^([a-z]:)?[\\/]/i.test(location);
  return urlOfPath(base && !isRooted ? pathOfUrl(base) + location : location);
}

/** Like {@link toUrl} for a folder, with or without its last slash, or for a model in that folder. */
export function folderUrl(call: string, location: string | URL, base?: URL): URL {
  const url = toUrl(call, location, base);
  url.pathname = url.pathname.replace(/\/([^/]*\.(gltf|glb))?$/i, '').concat('/');
  return url;
}

/** The address of what a file at `base` refers to. Exporters often write file names as they are, unescaped. */
export function parseReference(uri: string, base?: URL): URL | null {
  const escaped = escapeStrayPercents(uri);
  return parseUrl(ABSOLUTE_URL.test(uri) ? escaped : escaped.replaceAll('#', '%23'), base);
}

function isWithin(url: URL, folder: URL): boolean {
  if (url.protocol !== folder.protocol || url.host !== folder.host) return false;
  const path = decodePath(url.pathname);
  // An escaped slash hides a step upwards from the URL parser, but not from every server.
  const climbs = /(^|[\\/]|%2f|%5c)(\.|%2e){2}([\\/]|%2f|%5c|$)/i.test(url.pathname);
  return !climbs && path.startsWith(decodePath(folder.pathname).replace(/\/?$/, '/'));
}

async function mayReach(target: URL, from: URL): Promise<boolean> {
  if (!isUnsandboxed()) {
    // A file or an object URL is the user's own, and opening it must tell no server.
    if (/^(file|blob):$/.test(from.protocol)) return target.protocol === from.protocol && target.host === from.host;
    return target.protocol === from.protocol || /^(https?|blob):$/.test(target.protocol);
  }
  const folder = parseUrl('.', from);
  if (!folder || !isWithin(target, folder)) return false;
  if (target.protocol !== 'file:') return true;
  const [realTarget, realFolder] = await Promise.all([followLinks(target), followLinks(folder)]);
  return !realTarget || (realFolder !== null && isWithin(realTarget, realFolder));
}

export function refuseUri(url: string, reason: string): never {
  throw new AssetError('URI_NOT_ALLOWED', url, `${reason}. To allow it, give the AssetManager an allowUri function.`);
}

export function sourceAt(services: Services, url: URL): FileSource {
  const { limits, downloader } = services;
  if (url.protocol === 'data:') return dataUriSource(limits, url.href, url.href);
  const isOnDisk = url.protocol === 'file:' && hasFileSystem();
  const name = isOnDisk ? pathOfUrl(url) : url.href;
  return {
    key: name,
    url: name,
    read: (reading) =>
      downloader.inTurn(reading.signal, async () => {
        if (isOnDisk) return { bytes: await readFromDisk(url, limits, reading.signal) };
        const { bytes, response } = await downloader.download(url.href, reading);
        const redirectedTo = response.redirected ? sourceAt(services, new URL(response.url)) : undefined;
        return { bytes, redirectedTo, contentType: response.headers.get('content-type') };
      }),
    async resolve(uri, project): Promise<FileSource> {
      if (isDataUri(uri)) return dataUriSource(limits, uri);
      const target = parseReference(uri, url);
      if (!target) throw new AssetError('FILE_NOT_FOUND', uri, `this is no address that can be found from ${name}.`);
      const source = sourceAt(services, target);
      if (await mayReach(target, url)) return source;
      if (project && isUnsandboxed() && isWithin(url, project) && (await mayReach(target, project))) return source;
      if (services.allowUri?.(target)) return source;
      return refuseUri(source.url, 'this is outside the folder of the file that refers to it');
    },
  };
}
