const BAYER = [0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5];

/** A number from 0 to 1 that looks random, and is always the same for the same whole numbers. */
export function hash(...numbers: number[]): number {
  let state = 0x9e3779b9;
  for (const number of numbers) {
    state = Math.imul(state ^ number, 0x85ebca6b);
    state = Math.imul(state ^ (state >>> 15), 0xc2b2ae35);
    state ^= state >>> 13;
  }
  return (state >>> 0) / 2 ** 32;
}

/** The colour of a ramp at a level from 0 to 1. */
export function pick(ramp: readonly string[], level: number): string {
  return ramp[Math.min(Math.max(Math.floor(level * ramp.length), 0), ramp.length - 1)];
}

/** Like {@link pick}, with a pattern where two colours meet. */
export function dither(ramp: readonly string[], level: number, x: number, y: number): string {
  return pick(ramp, level + ((BAYER[(y & 3) * 4 + (x & 3)] / 15 - 0.5) * 0.45) / ramp.length);
}

/** How bright a point of a ball is that is lit from the top left, from 0 to 1. */
export const lit = (across: number, down: number): number => 0.5 - 0.22 * across - 0.42 * down;

export const times = <Item>(count: number, make: (index: number) => Item): Item[] =>
  Array.from({ length: count }, (_, index) => make(index));
