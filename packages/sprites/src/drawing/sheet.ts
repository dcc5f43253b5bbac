import type { SceneNode, Texture } from '@tickwork/scene';
import { $adaptToSight, $hasStaleQuads, $paintSheet } from '../keys.js';
import type { Node2D } from '../nodes/node-2d.js';
import { extendLook, type Look, PLAIN_LOOK } from './look.js';
import { type AnyNode, compareSiblings, sortChildren } from './paint-order.js';
import { Painter } from './painter.js';
import type { QuadBatch } from './quad-batch.js';
import type { Sight } from './sight.js';
import type { Stage } from './stage.js';

/** The settings of a `SpriteLayer`. */
export interface SheetStyle {
  readonly space: 'screen' | 'world';
  readonly pixelsPerUnit: number;
  readonly snapToPixels: boolean;
  readonly billboard: boolean;
  readonly depthTest: boolean;
  readonly alphaCutoff: number;
  readonly renderOrder: number;
}

export const DEFAULT_STYLE: SheetStyle = {
  space: 'screen',
  pixelsPerUnit: 1,
  snapToPixels: false,
  billboard: false,
  depthTest: false,
  alphaCutoff: 0,
  renderOrder: 0,
};

/** The children of one node that are still to be walked. */
interface Level {
  readonly look: Look;
  readonly sorted: AnyNode[] | null;
  index: number;
  next: AnyNode | null;
}

const isOutdated = (batch: QuadBatch): boolean => batch.isOutdated;

/** The 2D nodes under one `SpriteLayer`, or those of a scene that are under none, as batches in the order of painting. */
export class Sheet {
  readonly painter: Painter;
  /** The shown nodes that have `adaptToSight`. */
  readonly adapting: Set<Node2D> = new Set();

  readonly #down: number;
  readonly #stale: (Node2D | null)[] = [];
  #staleCount = 0;
  #isInvalid = false;
  /** The children of each node that sorts by Y, as last painted, and their places among their siblings. */
  #sortedByY: { children: AnyNode[]; places: number[] }[] = [];

  constructor(
    readonly stage: Stage,
    readonly root: SceneNode,
    readonly style: SheetStyle,
  ) {
    this.painter = new Painter(style.snapToPixels);
    this.#down = style.space === 'world' ? -1 : 1;
  }

  /** Has everything painted again before the next frame. */
  invalidate(): void {
    this.#isInvalid = true;
    // Without a renderer nothing else would ever let go of these.
    if (this.#staleCount > 0) this.#stale.fill(null, 0, this.#staleCount);
    this.#staleCount = 0;
  }

  noteStale(node: Node2D): void {
    if (node[$hasStaleQuads] || this.#isInvalid || !node.shown) return;
    node[$hasStaleQuads] = true;
    this.#stale[this.#staleCount++] = node;
  }

  /** The mask that decides which views see a node. */
  layersOf(node: SceneNode): number {
    return (this.root === this.stage.scene ? node : this.root).layers;
  }

  /** Brings the batches up to date. Returns whether any changed. */
  update(sight: Sight, blank: Texture): boolean {
    const { painter } = this;
    if (this.adapting.size > 0) for (const node of this.adapting) node[$adaptToSight]?.(sight.lookAt(node, this));
    if (!this.#isInvalid && (!this.#isStillSorted() || painter.batches.some(isOutdated))) this.invalidate();
    const hasChanged = this.#isInvalid || this.#staleCount > 0;
    while (this.#staleCount > 0) {
      const node = this.#stale[--this.#staleCount] as Node2D;
      this.#stale[this.#staleCount] = null;
      if (!painter.patch(node)) this.invalidate();
    }
    if (this.#isInvalid) {
      painter.begin();
      this.#sortedByY = [];
      this.walk((node, inherited) => painter.append(node, inherited, this.layersOf(node)), true);
      painter.end();
      this.#isInvalid = false;
    }
    if (hasChanged) for (const batch of painter.batches) batch.publish(this.style, blank);
    return hasChanged;
  }

  /** Visits the shown 2D nodes from back to front, without recursion. */
  walk(visit: (node: Node2D, inherited: Look) => void, watchesOrder = false): void {
    const levels: Level[] = [{ look: PLAIN_LOOK, sorted: [this.root], index: 0, next: null }];
    while (levels.length > 0) {
      const level = levels[levels.length - 1];
      const node = level.sorted === null ? level.next : (level.sorted[level.index++] ?? null);
      if (node === null) {
        levels.pop();
        continue;
      }
      level.next = node.nextSibling;
      const is2D = node[$paintSheet] === this;
      if (!node.shown || (node[$paintSheet] && !is2D)) continue;
      if (is2D) visit(node as Node2D, level.look);
      if (node.firstChild === null) continue;
      const sorted = sortChildren(node, this.#down);
      if (watchesOrder && node.sortByY) this.#watchOrder(node, sorted as AnyNode[]);
      levels.push({
        look: is2D ? extendLook(level.look, node as Node2D) : level.look,
        sorted,
        index: 0,
        next: node.firstChild,
      });
    }
  }

  dispose(): void {
    this.invalidate();
    this.painter.begin();
    this.painter.end();
  }

  #watchOrder(parent: SceneNode, children: AnyNode[]): void {
    const places = new Map(parent.children.map((child, index) => [child, index]));
    this.#sortedByY.push({ children, places: children.map((child) => places.get(child) as number) });
  }

  #isStillSorted(): boolean {
    for (const { children, places } of this.#sortedByY) {
      for (let index = 1; index < children.length; index++) {
        const order = compareSiblings(children[index - 1], children[index], this.#down);
        if ((order || places[index - 1] - places[index]) > 0) return false;
      }
    }
    return true;
  }
}
