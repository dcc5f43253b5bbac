import { Disposable, referenceCount, release, retain } from '@tickwork/lifetime';
import { Scene, SceneNode } from '@tickwork/scene';
import { kindOf } from '../state/contents.js';
import type { Acquaintance } from '../state/simulation-state.js';
import type { Live } from '../state/snapshot.js';

/**
 * What a playback's start had outside its level. Opening that level again makes only its own nodes anew, and by then the
 * rest have moved or left, so no id would tell them apart.
 */
export class Survivors {
  readonly #originals: readonly (WeakRef<object> | undefined)[];
  readonly #arrivals: number;
  /** Each with the parent that it had. */
  readonly #nodes = new Map<SceneNode, SceneNode | null>();
  /** What the services would need back, such as a player that is disposed meanwhile, and its clips. */
  readonly #others: ReadonlySet<object>;
  readonly #counted: Disposable[];

  constructor({ image, describe }: Live) {
    this.#originals = describe().originals.map((target) =>
      Object(target) === target ? new WeakRef(target) : undefined,
    );
    this.#arrivals = image.arrivals;
    this.#others = new Set(image.held.filter((target) => kindOf(target) === 'opaque'));
    this.#counted = [...this.#others].flatMap((target) =>
      target instanceof Disposable && !target.disposed && referenceCount(target) > 0 ? retain(target) : [],
    );
    for (const { node, parent, isWeak } of image.places) {
      if (!isWeak && !(node instanceof Scene)) this.#nodes.set(retain(node), parent);
    }
  }

  /** Lets go of what a transition takes out of the scene, and of all that was below that. */
  async follow(transition: () => Promise<void>): Promise<void> {
    const present = [...this.#nodes.keys()].filter((node) => node.inScene);
    await transition();
    const ended = new Set(present.filter((node) => !node.inScene));
    const hasEnded = (first: SceneNode): boolean => {
      for (let node: SceneNode | null | undefined = first; node; node = this.#nodes.get(node))
        if (ended.has(node)) return true;
      return false;
    };
    for (const node of [...this.#nodes.keys()].filter(hasEnded)) {
      this.#nodes.delete(node);
      release(node);
    }
  }

  /** @param isState Whether an object is state now, once the level has been opened again. */
  recall(isState: (target: object) => boolean): Acquaintance {
    const lasts = (target?: object): boolean =>
      target instanceof SceneNode
        ? this.#nodes.has(target)
        : target !== undefined && (this.#others.has(target) || isState(target));
    const originals = this.#originals.map((weak) => (lasts(weak?.deref()) ? weak?.deref() : undefined));
    return { originals, arrivals: this.#arrivals };
  }

  dispose(): void {
    for (const node of this.#nodes.keys()) release(node);
    for (const target of this.#counted.splice(0)) release(target);
    this.#nodes.clear();
  }
}
