// What tweens on the fixed clock have moved stays part of snapshots after they end. Else a restore could not undo a
// tween that began and ended since, on a target that is no state in its own right.
import { type Kept, keptObject, SceneNode, type ServiceState } from '@tickwork/scene';
import { attemptEach } from '@tickwork/scene/internal';
import { ownMorphWeights } from '../deformers/morph-weights.js';
import { createTweenedProperty, type TweenedProperty } from './tweened-property.js';

interface Touched {
  readonly property: TweenedProperty;
  /** From before the first tween. */
  readonly original: number[];
}

type SavedTarget = [target: Kept<object>, values: [name: string, original: number[], present: number[]][]];

const isDisposed = (target: object): boolean => (target as { disposed?: unknown }).disposed === true;

/** In place of a property's name: all of a mesh's morph weights, which another process finds only through that mesh. */
export const MORPH_WEIGHTS = '#weights';

function findProperty(target: object, name: string): TweenedProperty {
  if (name !== MORPH_WEIGHTS) return createTweenedProperty(target, name);
  return createTweenedProperty({ values: ownMorphWeights(target as SceneNode)?.values }, 'values');
}

export class TweenedValues implements ServiceState<SavedTarget[]> {
  #touched = new WeakMap<object, Map<string, Touched>>();
  /** Weak, since many a target is a throwaway object. */
  #targets: WeakRef<object>[] = [];
  #pruneAt = 64;

  /** Call it before a tween first writes. */
  note(target: object, name: string, original?: number[]): TweenedProperty {
    let byName = this.#touched.get(target);
    if (!byName) {
      byName = new Map();
      this.#touched.set(target, byName);
      if (this.#targets.push(new WeakRef(target)) >= this.#pruneAt) this.#prune();
    }
    const property = byName.get(name)?.property ?? findProperty(target, name);
    if (!byName.has(name)) byName.set(name, { property, original: original ?? property.readValue() });
    return property;
  }

  save(): SavedTarget[] {
    return this.#prune().map((target) => [
      new WeakRef(target),
      this.#entriesOf(target).map(([name, { property, original }]) => [name, original, property.readValue()]),
    ]);
  }

  /** A file brings these nodes back if it can, but is of use without them. */
  held(): object[] {
    return this.#prune().filter((target) => target instanceof SceneNode && target.inScene);
  }

  unload(): void {
    // Backwards, since `x` and `position` are the same number.
    const touched = this.#prune().flatMap((target) => this.#entriesOf(target).reverse());
    attemptEach(touched, ([, { property, original }]) => property.writeValue(original));
  }

  load(saved: SavedTarget[] | null): void {
    this.#touched = new WeakMap();
    this.#targets = [];
    attemptEach(saved ?? [], ([kept, values]) => {
      const target = keptObject(kept);
      if (!target || isDisposed(target)) return;
      for (const [name, original, present] of values)
        if (name !== MORPH_WEIGHTS || ownMorphWeights(target as SceneNode)?.length === present.length)
          this.note(target, name, original).writeValue(present);
    });
  }

  #entriesOf(target: object): [string, Touched][] {
    return [...(this.#touched.get(target) ?? [])];
  }

  /** Returns the targets that are left. */
  #prune(): object[] {
    this.#targets = this.#targets.filter((target) => target.deref() && !isDisposed(target.deref() as object));
    this.#pruneAt = 64 + this.#targets.length * 2;
    return this.#targets.map((target) => target.deref() as object);
  }
}
