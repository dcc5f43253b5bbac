// Node's modules are asked for at run time, so that a bundler for browsers never sees them.
import { AssetError, reasonOf } from '../asset-error.js';
import { type AssetLimits, requireWithin } from '../limits.js';

interface NodeModules {
  'node:fs/promises': {
    stat(file: string): Promise<{ size: number; isFile(): boolean }>;
    readFile(file: string, options: { signal: AbortSignal }): Promise<Uint8Array>;
    realpath(file: string): Promise<string>;
  };
  'node:url': { pathToFileURL(path: string): URL; fileURLToPath(url: string): string };
}

interface NodeProcess {
  getBuiltinModule<Name extends keyof NodeModules>(name: Name): NodeModules[Name];
}

function nodeProcess(): NodeProcess {
  return (globalThis as unknown as { process: NodeProcess }).process;
}

export function hasFileSystem(): boolean {
  return typeof nodeProcess()?.getBuiltinModule === 'function';
}

export function urlOfPath(path: string): URL {
  return nodeProcess().getBuiltinModule('node:url').pathToFileURL(path);
}

/** The URL itself if it is no valid path, which reading it then reports. */
export function pathOfUrl(url: URL): string {
  try {
    return toPath(url);
  } catch {
    return url.href;
  }
}

function toPath(url: URL): string {
  return nodeProcess().getBuiltinModule('node:url').fileURLToPath(url.href);
}

/** Where a file really is, or null if it does not exist. */
export async function followLinks(url: URL): Promise<URL | null> {
  try {
    return urlOfPath(await nodeProcess().getBuiltinModule('node:fs/promises').realpath(toPath(url)));
  } catch {
    return null;
  }
}

export async function readFromDisk(url: URL, limits: AssetLimits, signal: AbortSignal): Promise<Uint8Array> {
  const files = nodeProcess().getBuiltinModule('node:fs/promises');
  const name = pathOfUrl(url);
  try {
    const path = toPath(url);
    const status = await files.stat(path);
    // A pipe or a device might never end.
    if (!status.isFile()) throw new AssetError('READ_FAILED', name, 'this is a folder or a device, not a file.');
    requireWithin(limits, 'fileBytes', status.size, { url: name });
    const buffer = await files.readFile(path, { signal });
    // A Buffer's slice() does not copy.
    return new Uint8Array(buffer.buffer, buffer.byteOffset, buffer.length);
  } catch (cause) {
    if (cause instanceof AssetError) throw cause;
    const { code } = cause as { code?: string };
    if (code === 'ENOENT' || code === 'ENOTDIR') {
      throw new AssetError('FILE_NOT_FOUND', name, 'there is no such file.', { cause });
    }
    throw new AssetError('READ_FAILED', name, `it cannot be read (${reasonOf(cause)}).`, { cause });
  }
}
