import { refuseArgument } from '@tickwork/core';
import { AssetError } from './asset-error.js';

/** What a file may ask for. Each is checked before the memory is taken, and `Infinity` turns one off. */
export interface AssetLimits {
  /** The size of one file, and of all of a model's buffers together. Default 1 GiB. */
  fileBytes: number;
  /** The size of a file's JSON, data URIs included. Default 256 MiB. */
  jsonBytes: number;
  /** The values in a file's JSON, counted as its commas and opening brackets. Default 10,000,000. */
  jsonValues: number;
  /** A model's buffers, and its images. Default 10,000 of each. */
  files: number;
  /** A model's materials, its textures, its scenes and its animations. Other lists may be as long as `nodes`. Default 50,000. */
  listLength: number;
  /** What a model's geometry and extras may expand to, counting each use that copies or scans them. Default 1 GiB. */
  decodedBytes: number;
  /** The width and the height of an image, in pixels. Default 16,384. */
  imageSize: number;
  /** All the images of one load, at four bytes a pixel. Default 6 GiB. */
  textureBytes: number;
  /** A model's nodes, counting one for each primitive that they show. Default 500,000. */
  nodes: number;
  /** How deep `extras` may nest. The hierarchy of nodes may have any depth. Default 128. */
  nesting: number;
  /** How long downloads may go with nothing arriving. Default 60. */
  stallSeconds: number;
}

/** The limits of a manager that is given none. */
const DEFAULT_LIMITS: Readonly<AssetLimits> = {
  fileBytes: 1_073_741_824,
  jsonBytes: 268_435_456,
  jsonValues: 10_000_000,
  files: 10_000,
  listLength: 50_000,
  decodedBytes: 1_073_741_824,
  imageSize: 16_384,
  textureBytes: 6_442_450_944,
  nodes: 500_000,
  nesting: 128,
  stallSeconds: 60,
};

export function resolveLimits(changes: Partial<AssetLimits> = {}): Readonly<AssetLimits> {
  const limits = { ...DEFAULT_LIMITS };
  for (const [name, value] of Object.entries(changes)) {
    if (!(name in limits))
      refuseArgument('new AssetManager', 'a limit', name, `one of: ${Object.keys(limits).join(', ')}`);
    if (value === undefined) continue;
    if (!(value > 0)) throw new RangeError(`new AssetManager: limits.${name} is ${value}. Pass a number above 0.`);
    limits[name as keyof AssetLimits] = value;
  }
  return Object.freeze(limits);
}

/** Throws `LIMIT_EXCEEDED` if `amount` is over the limit called `name`. */
export function requireWithin(
  limits: AssetLimits,
  name: keyof AssetLimits,
  amount: number,
  place: { readonly url: string; readonly pointer?: string },
): void {
  if (!(amount > limits[name])) return;
  throw new AssetError(
    'LIMIT_EXCEEDED',
    place.url,
    `needs ${amount}, but limits.${name} is ${limits[name]}. If you trust the file, raise that limit of the AssetManager.`,
    { pointer: place.pointer },
  );
}
