// What the commands that read models have in common.
import { existsSync, realpathSync, statSync } from 'node:fs';
import { isAbsolute, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { AssetManager, type ImageDecoder } from '@tickwork/assets';
import { type Arguments, type Option, UsageError } from './command.js';
import { messageOf } from './terminal.js';

export const ROOT_OPTION: Option = {
  value: '<folder>',
  help: "Let models use files anywhere in this folder (default: only in each model's own)",
};

function isInside(folder: string, url: URL): boolean {
  if (url.protocol !== 'file:' || !existsSync(url)) return false;
  const path = relative(folder, realpathSync(fileURLToPath(url)));
  return !isAbsolute(path) && path.split(sep)[0] !== '..';
}

export function requireModelFiles({ operands }: Arguments): string[] {
  if (operands.length === 0) throw new UsageError('name at least one .glb or .gltf file.');
  return operands;
}

export function createAssetManager({ values: { root } }: Arguments, decodeImage: ImageDecoder | null): AssetManager {
  if (root === undefined) return new AssetManager({ decodeImage });
  if (!existsSync(root) || !statSync(root).isDirectory()) throw new UsageError(`--root "${root}" is no folder.`);
  const folder = realpathSync(root);
  return new AssetManager({ decodeImage, allowUri: (url) => isInside(folder, url) });
}

/** An error's message, with advice for programmers turned into advice for the command line. */
export function describeFailure(error: unknown): string {
  return messageOf(error).replace(
    'give the AssetManager an allowUri function',
    'pass --root with a folder that holds it',
  );
}
