import { Reference } from '../data/packing.js';
import { type Contents, createData, isData, isObject, kindOf } from '../state/contents.js';
import { Image } from '../state/image.js';
import type { StatePart } from '../state/state-part.js';
import { unwrap } from './members.js';

class Lapsing {
  readonly #target: WeakRef<object>;

  constructor(
    target: object,
    readonly isWrapped: boolean,
  ) {
    this.#target = new WeakRef(target);
  }

  get value(): unknown {
    const target = this.#target.deref();
    return target && this.isWrapped ? new Reference(target) : target;
  }
}

const revive = (value: unknown): unknown => (value instanceof Lapsing ? value.value : value);

function mapContents(contents: Contents, map: (value: unknown) => unknown): Contents {
  const { values, extras, state } = contents;
  return {
    ...contents,
    values: values.map(map),
    extras: extras?.map(map),
    state: state && { saved: map(state.saved) },
  };
}

/** An image to look things up in, which keeps nothing alive but its nodes: a timer of the set-up is freed when it ends. */
export class WeakImage extends Image {
  #stored = new WeakMap<object, Contents>();
  readonly #revived = new WeakMap<object, WeakRef<Contents>>();

  constructor(image: Image) {
    super();
    for (const place of image.places) this.places.push(place);
    this.transforms = image.transforms;
    this.arrivals = image.arrivals;
    // A part's data may be live, and hold on to what it has now, so empty stand-ins take its place.
    const standIns = new Map(
      [...image.copied].map(([target, { kind }]) => [target, createData(kind, [new Uint8Array(0)])]),
    );
    const weaken = (value: unknown): unknown => {
      if (!isObject(value) || value instanceof WeakRef) return value;
      if (value instanceof Reference) return new Lapsing(unwrap(value) as object, true);
      return standIns.get(value) ?? (isData(kindOf(value)) && !image.find(value) ? value : new Lapsing(value, false));
    };
    for (const contents of image.kept) this.#stored.set(contents.target, mapContents(contents, weaken));
    for (const [original, target] of standIns) {
      if (!ArrayBuffer.isView(target))
        this.#stored.set(target, { ...mapContents(image.find(original) as Contents, weaken), target });
    }
    for (const part of image.parts)
      this.parts.push({ ...part, saved: standIns.get(part.saved as object) ?? part.saved });
  }

  /** The same lookups, for a time when its nodes and all but these parts may be gone. */
  outlast(parts: ReadonlySet<StatePart>): WeakImage {
    const image = new WeakImage(new Image());
    image.#stored = this.#stored;
    image.parts.push(...this.parts.filter(({ part }) => parts.has(part)));
    return image;
  }

  override find(target: object): Contents | undefined {
    const stored = this.#stored.get(target);
    if (!stored) return undefined;
    const contents = this.#revived.get(target)?.deref() ?? mapContents(stored, revive);
    this.#revived.set(target, new WeakRef(contents));
    return contents;
  }
}
