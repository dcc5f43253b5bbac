// Scenery becomes state when a step puts it below a node that is. Earlier snapshots lack it, so where it was is noted here.
import { release, retain } from '@tickwork/lifetime';
import { nodeState, type SceneNode } from '@tickwork/scene';
import type { Image } from './image.js';
import { type Attempt, type Place, TRANSFORM_LENGTH } from './placement.js';

interface Pickup {
  readonly place: Place;
  readonly transform: Float64Array;
  readonly arrival: number;
  /** The number of the latest snapshot before it. */
  readonly after: number;
}

export class Pickups {
  #list: Pickup[] = [];
  /** The number of each live snapshot's image, oldest first. */
  readonly #images = new Map<Image, number>();
  #count = 0;

  addImage(image: Image): void {
    this.#images.set(image, ++this.#count);
  }

  removeImage(image: Image): void {
    this.#images.delete(image);
    if (this.#list.length === 0) return;
    const [oldest = Infinity] = this.#images.values();
    while (this.#list[0]?.after < oldest) release((this.#list.shift() as Pickup).place.node);
  }

  note(node: SceneNode): void {
    const isNoted = ({ place, after }: Pickup): boolean => place.node === node && after === this.#count;
    if (this.#images.size === 0 || this.#list.some(isNoted)) return;
    const { parent, nextSibling: next, visible } = retain(node);
    const transform = new Float64Array(TRANSFORM_LENGTH);
    nodeState.readTransform(node, transform, 0);
    const place = { node, parent, next, rank: nodeState.rankOf(node), visible, isWeak: true, pool: undefined };
    this.#list.push({ place, transform, arrival: nodeState.arrivalOf(node), after: this.#count });
  }

  /** Puts back what was scenery in an image. Last first, so that each ends where it was before its first move. */
  putBack(image: Image, attempt: Attempt): void {
    const number = this.#images.get(image) ?? Infinity;
    for (let at = this.#list.length - 1; at >= 0 && this.#list[at].after >= number; at--) {
      const { place, transform, arrival } = this.#list[at];
      const { node, parent, next } = place;
      if (arrival > image.arrivals || image.indexOf(node) >= 0 || node.disposed || !parent || parent.disposed) continue;
      attempt(() => {
        node.visible = place.visible;
        nodeState.writeTransform(node, transform, 0);
        parent.insertBefore(node, next?.parent === parent ? next : null);
      });
    }
  }
}
