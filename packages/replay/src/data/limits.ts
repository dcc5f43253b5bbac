import { describeValue, refuseArgument, TickworkError } from '@tickwork/core';

/** The most that a recording or a snapshot may ask for. Lower them to read strangers' files. `Infinity` turns one off. */
export interface ReplayLimits {
  /** The whole file. Default 1 GiB. */
  fileBytes: number;
  /** The JSON of one section. Default 256 MiB. */
  jsonBytes: number;
  /** The memory that the file's values take, estimated before it is read. Default 8 times the file, from 384 MiB to 2 GiB. */
  decodedBytes: number;
  /** The nodes and other objects that a snapshot refers to, which a restore may have to make. Default 500,000. */
  nodes: number;
  /** The steps of a recording, all of which checking it has to run. Default 10,000,000: 46 hours at 60 Hz. */
  steps: number;
}

/** How to read a recording or a snapshot from bytes. */
export interface ReplayFileOptions {
  /** Changes some of the limits. A file that is over one is refused with `LIMIT_EXCEEDED`. */
  limits?: Partial<ReplayLimits>;
}

const DEFAULT_LIMITS: Readonly<Omit<ReplayLimits, 'decodedBytes'>> = {
  fileBytes: 1_073_741_824,
  jsonBytes: 268_435_456,
  nodes: 500_000,
  steps: 10_000_000,
};

export function resolveLimits(call: string, options: ReplayFileOptions | undefined, fileBytes: number): ReplayLimits {
  // The least fits a heap of 512 MB. A long recording needs more, but only in proportion to its size.
  const limits = { ...DEFAULT_LIMITS, decodedBytes: Math.min(Math.max(fileBytes * 8, 402_653_184), 2_147_483_648) };
  for (const [name, value] of Object.entries(options?.limits ?? {})) {
    if (!Object.hasOwn(limits, name)) refuseArgument(call, 'a limit', name, `one of ${Object.keys(limits).join(', ')}`);
    if (value === undefined) continue;
    if (typeof value !== 'number' || !(value > 0)) {
      throw new RangeError(`${call}: limits.${name} is ${describeValue(value)}. Pass a number above 0.`);
    }
    limits[name as keyof ReplayLimits] = value;
  }
  return limits;
}

/** Throws `LIMIT_EXCEEDED` if an amount is over the limit of that name. */
export function requireWithin(call: string, limits: ReplayLimits, name: keyof ReplayLimits, amount: number): void {
  if (!(amount > limits[name])) return;
  const needs = name === 'decodedBytes' ? `at least ${amount}` : amount;
  throw new TickworkError(
    'LIMIT_EXCEEDED',
    `${call}: the file needs ${needs}, but limits.${name} is ${limits[name]}. If you trust it, raise that limit.`,
  );
}
