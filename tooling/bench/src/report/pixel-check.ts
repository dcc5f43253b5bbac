// Whether engines drew the same scene. Their shading models differ, so colours are compared loosely and shapes tightly.
import type { Pictures } from '../measure/plan.js';

/** The background is black, and ambient light keeps every surface well above this. */
const DARKEST_SURFACE = 12;
/** Outside these, coverage says too little: the picture is all but blank, or all but full. */
const COVERAGE_RANGE = [0.01, 0.9];
/** The cosine between two colours, less their grey, below which they are different materials: about 25 degrees. */
const SAME_HUE = 0.9;

/** How far one engine's pictures agree with another's, each from 0 to 1. */
export interface Agreement {
  /** Of the pixels that either covers, those that both do. */
  coverage: number;
  /** The same, of the pixels that were covered or uncovered between the two frames. */
  motion: number;
  /** Of the pixels that both cover, those of the same hue. */
  hue: number;
  /** The darker one's mean over the brighter one's. */
  brightness: number;
}

const LEAST_AGREEMENT: Agreement = { coverage: 0.97, motion: 0.95, hue: 0.9, brightness: 0.8 };

export interface PixelCheck {
  /** Null if there was no other picture to compare with. */
  agreement: Agreement | null;
  problems: string[];
}

function isCovered(picture: Uint8Array, at: number): boolean {
  return Math.max(picture[at], picture[at + 1], picture[at + 2]) >= DARKEST_SURFACE;
}

function sumChannels(picture: Uint8Array, at: number): number {
  return picture[at] + picture[at + 1] + picture[at + 2];
}

function hasSameHue(one: Uint8Array, other: Uint8Array, at: number): boolean {
  const oneGrey = sumChannels(one, at) / 3;
  const otherGrey = sumChannels(other, at) / 3;
  let product = 0;
  let oneSquared = 0;
  let otherSquared = 0;
  for (let channel = at; channel < at + 3; channel++) {
    product += (one[channel] - oneGrey) * (other[channel] - otherGrey);
    oneSquared += (one[channel] - oneGrey) ** 2;
    otherSquared += (other[channel] - otherGrey) ** 2;
  }
  if (oneSquared === 0 || otherSquared === 0) return oneSquared === otherSquared;
  return product >= SAME_HUE * Math.sqrt(oneSquared * otherSquared);
}

/** Intersection over union of two sets of pixels. Two empty sets agree. */
function overlap(length: number, inOne: (at: number) => boolean, inOther: (at: number) => boolean): number {
  let both = 0;
  let either = 0;
  for (let at = 0; at < length; at += 4) {
    const members = Number(inOne(at)) + Number(inOther(at));
    if (members > 0) either++;
    if (members > 1) both++;
  }
  return either === 0 ? 1 : both / either;
}

function compareFrame(one: Uint8Array, other: Uint8Array): Omit<Agreement, 'motion'> {
  let shared = 0;
  let sameHue = 0;
  let oneLight = 0;
  let otherLight = 0;
  for (let at = 0; at < one.length; at += 4) {
    if (!isCovered(one, at) || !isCovered(other, at)) continue;
    shared++;
    if (hasSameHue(one, other, at)) sameHue++;
    oneLight += sumChannels(one, at);
    otherLight += sumChannels(other, at);
  }
  return {
    coverage: overlap(
      one.length,
      (at) => isCovered(one, at),
      (at) => isCovered(other, at),
    ),
    hue: sameHue / Math.max(1, shared),
    brightness: Math.min(oneLight, otherLight) / Math.max(1, oneLight, otherLight),
  };
}

function compare(one: Pictures, other: Pictures): Agreement {
  const first = compareFrame(one[0], other[0]);
  const later = compareFrame(one[1], other[1]);
  const changedIn =
    ([before, after]: Pictures) =>
    (at: number): boolean =>
      isCovered(before, at) !== isCovered(after, at);
  return {
    coverage: Math.min(first.coverage, later.coverage),
    motion: overlap(one[0].length, changedIn(one), changedIn(other)),
    hue: Math.min(first.hue, later.hue),
    brightness: Math.min(first.brightness, later.brightness),
  };
}

function percent(share: number): string {
  return `${(share * 100).toFixed(1)}%`;
}

function findOwnProblems([first, later]: Pictures): string[] {
  for (const picture of [first, later]) {
    const share = overlap(
      picture.length,
      (at) => isCovered(picture, at),
      () => true,
    );
    if (share < COVERAGE_RANGE[0] || share > COVERAGE_RANGE[1])
      return [`The scene covers ${percent(share)} of its picture.`];
  }
  return first.every((byte, at) => byte === later[at]) ? ['Nothing moved between its two pictures.'] : [];
}

function findDisagreements(agreement: Agreement): string[] {
  return (Object.keys(agreement) as (keyof Agreement)[])
    .filter((aspect) => agreement[aspect] < LEAST_AGREEMENT[aspect])
    .map(
      (aspect) =>
        `Its ${aspect} agrees with the others' to ${percent(agreement[aspect])}, short of ${percent(LEAST_AGREEMENT[aspect])}.`,
    );
}

/**
 * Checks each engine's pictures against those of the engine that agrees best with the rest, so that no engine is right
 * by decree. That one is checked against its closest match.
 */
export function checkPictures(all: readonly Pictures[]): PixelCheck[] {
  const checks = all.map((pictures): PixelCheck => ({ agreement: null, problems: findOwnProblems(pictures) }));
  const usable = [...all.keys()].filter((index) => checks[index].problems.length === 0);
  if (usable.length < 2) return checks;

  const pairs = usable.flatMap((one) =>
    usable
      .filter((other) => other < one)
      .map((other) => ({ ends: [one, other], agreement: compare(all[one], all[other]) })),
  );
  // A passing pair outweighs any number of near misses.
  const score = ({ agreement }: (typeof pairs)[number]): number =>
    (findDisagreements(agreement).length === 0 ? all.length : 0) + Math.min(...Object.values(agreement));
  const pairsOf = (index: number): typeof pairs => pairs.filter(({ ends }) => ends.includes(index));
  const support = (index: number): number => pairsOf(index).reduce((sum, pair) => sum + score(pair), 0);
  const reference = usable.reduce((best, index) => (support(index) > support(best) ? index : best));

  for (const index of usable) {
    const candidates = pairsOf(index).filter(({ ends }) => ends.includes(reference));
    const { agreement } = candidates.reduce((best, pair) => (score(pair) > score(best) ? pair : best));
    checks[index] = { agreement, problems: findDisagreements(agreement) };
  }
  return checks;
}
