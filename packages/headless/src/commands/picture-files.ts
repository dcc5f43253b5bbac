// Writes the pictures of `tickwork render`, and tells them from files that are not its to replace.
import { createHash, randomUUID } from 'node:crypto';
import { constants } from 'node:fs';
import { access, chmod, lstat, readFile, realpath, rename, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { crc32 } from 'node:zlib';
import { changeFiles } from '../file-changes.js';

/** PNG's signature and its IHDR chunk, which must come first. */
const HEADER_BYTES = 33;

/** A tEXt chunk. It holds a hash of the rest of the file, because an editor may keep the chunk and change the picture. */
function createMark(png: Uint8Array): Buffer {
  const body = Buffer.from(`tEXtSoftware\0tickwork render ${createHash('sha256').update(png).digest('hex')}`);
  const chunk = Buffer.alloc(body.length + 8);
  chunk.writeUInt32BE(body.length - 'tEXt'.length);
  body.copy(chunk, 4);
  chunk.writeUInt32BE(crc32(body), body.length + 4);
  return chunk;
}

function addMark(png: Uint8Array): Buffer {
  return Buffer.concat([png.subarray(0, HEADER_BYTES), createMark(png), png.subarray(HEADER_BYTES)]);
}

async function isOwnPicture(path: string): Promise<boolean> {
  const file = await readFile(path);
  const markEnd = HEADER_BYTES + createMark(new Uint8Array()).length;
  return addMark(Buffer.concat([file.subarray(0, HEADER_BYTES), file.subarray(markEnd)])).equals(file);
}

function ignoreMissing(error: NodeJS.ErrnoException): null {
  if (error.code !== 'ENOENT') throw error;
  return null;
}

export interface Destination {
  path: string;
  /** Whether the user named this very file, rather than a folder or a pattern. */
  isNamed: boolean;
  /** Whether the file at a path is one that the run reads. */
  isSource(path: string): Promise<boolean>;
}

async function requireReplaceable({ path, isNamed, isSource }: Destination, isFile: boolean): Promise<void> {
  if (await isSource(path)) {
    throw new Error(`${path} is part of a model, and is left as it is. Choose another --output.`);
  }
  if (!isNamed && !(isFile && (await isOwnPicture(path)))) {
    throw new Error(
      `${path} exists and is not as this command wrote it, so it is left as it is. Choose another --output, or name that file with --output to replace it.`,
    );
  }
  // Renaming would get past a file's protection.
  await access(path, constants.W_OK).catch(ignoreMissing);
}

/** Writes a PNG file whole or not at all. */
export function writePicture(png: Uint8Array, destination: Destination): Promise<void> {
  const { path } = destination;
  return changeFiles(async (changes) => {
    // First, since "new/../a.png" means nothing until "new" exists.
    await changes.makeFolder(dirname(path));
    const entry = await lstat(path).catch(ignoreMissing);
    if (entry) await requireReplaceable(destination, entry.isFile());
    const former = await stat(path).catch(ignoreMissing);
    // A pipe or a device that the user named takes the bytes, and must not be replaced by a file.
    if (former && !former.isFile()) return writeFile(path, addMark(png));

    const target = former ? await realpath(path) : join(await realpath(dirname(path)), basename(path));
    const draft = join(dirname(target), `.tickwork-${randomUUID()}.tmp`);
    await changes.makeFile(draft, addMark(png));
    if (former) await chmod(draft, former.mode);
    // Claiming the name fails if another program has taken it since.
    if (!entry) await changes.makeFile(target, '');
    await rename(draft, target);
  });
}
