import { type CelName, tidy } from './cel-names.js';

/** A tag, in the frame numbers of its own sprite. */
export interface Tag {
  readonly name: string;
  readonly from: number;
  readonly to: number;
  /** Goes up wherever the list of tags shows that another sprite's begin. */
  readonly sprite: number;
}

/** An export, as far as the placing of its tags needs it. */
export interface TaggedSheet {
  /** Of Aseprite. */
  readonly version: string;
  readonly celNames: readonly string[];
  readonly layerNames: readonly string[];
  readonly tags: readonly Tag[];
  warn(problem: string): void;
  spend(count: number): void;
}

/** The cels of one sprite, or of one of its layers. */
export interface Strip {
  readonly title: string;
  readonly layer: string;
  /** Places in the sheet's list. */
  readonly cels: number[];
  /** The frame of the sprite that each is, rising. */
  numbers: number[];
}

/** Where a tag's frames are. */
export interface Placement {
  readonly strips: readonly Strip[];
  /** Why the plain name stands for none of them, if it does not. */
  readonly absence?: string;
}

export const UNNUMBERED =
  "the frames' names have no numbers, so nothing says whether Ignore Empty or Split Tags has moved them. They are taken in their order. Export with {frame} in the item filename to be sure.";

export const lastOf = ({ numbers }: Strip): number => numbers[numbers.length - 1];

/** A strip ends where the name changes or the numbers start over. */
export function cutStrips(names: readonly CelName[], keyOf: (index: number) => unknown = () => 0): Strip[] {
  const strips: Strip[] = [];
  names.forEach(({ title, layer, number }, index) => {
    const last = names[index - 1];
    const isAlike = last?.title === title && last.layer === layer && keyOf(index) === keyOf(index - 1);
    if (!isAlike || (number !== null && number <= lastOf(strips[strips.length - 1])))
      strips.push({ title: tidy(title), layer, cels: [], numbers: [] });
    const strip = strips[strips.length - 1];
    strip.numbers.push(number ?? (lastOf(strip) ?? -1) + 1);
    strip.cels.push(index);
  });
  return strips;
}

/** Puts together the strips that follow one another as the layers of one sprite. */
export function groupLayers(strips: readonly Strip[]): Strip[][] {
  const groups: Strip[][] = [];
  let layers = new Set<string>();
  for (const [index, strip] of strips.entries()) {
    if (strip.title !== strips[index - 1]?.title || layers.has(strip.layer)) {
      groups.push([]);
      layers = new Set();
    }
    groups[groups.length - 1].push(strip);
    layers.add(strip.layer);
  }
  return groups;
}

export function shifted(strip: Strip, by: number): Strip {
  return { ...strip, numbers: strip.numbers.map((number) => number + by) };
}

/** The place in a strip of the first frame from `number` up. */
export function seek({ numbers }: Strip, number: number): number {
  let low = 0;
  for (let high = numbers.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (numbers[middle] < number) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function greatest<Item>(items: readonly Item[], measure: (item: Item) => number): number {
  return items.reduce((most, item) => Math.max(most, measure(item)), -Infinity);
}

export function append<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  if (!lists.get(key)?.push(item)) lists.set(key, [item]);
}
