import type { SceneNode } from '@tickwork/scene';
import type { JsonValue } from '../files/json-value.js';

export const NO_PARENT = -1;

export const IDENTITY: number[] = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

export function applyTransform(node: SceneNode, source: JsonValue): void {
  const json = source.lenient;
  const matrix = json.get('matrix');
  if (matrix.length >= IDENTITY.length) {
    node.setMatrix(matrix.numbers(IDENTITY));
    return;
  }
  if (matrix.length > 0) matrix.warn('a matrix needs 16 numbers, so it is ignored.');
  const rotation = json.get('rotation').numbers([0, 0, 0, 1]);
  // Exporters write four zeros for no rotation.
  if (Math.hypot(...rotation) < 1e-30) rotation[3] = 1;
  node.setPosition(...json.get('translation').numbers([0, 0, 0]));
  node.setRotation(...rotation);
  node.setScale(...json.get('scale').numbers([1, 1, 1]));
}

/**
 * A file's nodes as a forest. A scene starts at the nodes that it lists: what lies above them, such as the wrapper that
 * UniGLTF leaves, is no part of it. Nothing here recurses, so depth has no limit.
 */
export class Hierarchy {
  /** The indices of the roots of each scene. A file with no scenes gets one of all roots. */
  readonly sceneRoots: readonly (readonly number[])[];
  /** The indices of the nodes that are in some scene, each followed by its descendants. */
  readonly used: readonly number[];
  /** A node that is in a scene has no parent that is in none. */
  readonly parents: Int32Array;

  readonly #nodes: JsonValue;
  readonly #children = new Map<number, number[]>();

  constructor(json: JsonValue) {
    const nodes = json.get('nodes');
    nodes.requireWithin('nodes', nodes.length);
    this.#nodes = nodes;
    this.parents = new Int32Array(nodes.length).fill(NO_PARENT);
    const scenes = json.lenient.get('scenes').items();
    const lists = scenes.map((scene) => this.#readList(scene.get('nodes')));
    const reached = new Set(scenes.length > 0 ? lists.flat() : this.parents.keys());
    const depths = new Int32Array(nodes.length);
    for (const index of reached) this.#claimChildren(index, reached, depths);

    const roots = [...reached].filter((index) => this.parents[index] === NO_PARENT);
    this.used = this.#orderFrom(roots);
    if (this.used.length < reached.size) this.#refuseCycle(reached);
    this.sceneRoots = scenes.length > 0 ? this.#keepTopmost(lists) : [roots];
    if (json.get('skins').exists) this.#linkUnused(reached);
  }

  #readList(list: JsonValue): number[] {
    return [...new Set(list.items().map((reference) => reference.follow(this.#nodes).index))];
  }

  /** As in three.js, a node that has two parents is shown once: under the higher, or the later of two that are as high. */
  #claimChildren(index: number, reached: Set<number>, depths: Int32Array): void {
    const list = this.#nodes.at(index).get('children');
    if (!list.exists) return;
    const children = this.#readList(list.lenient);
    for (const child of children) {
      const rival = this.parents[child];
      if (rival !== NO_PARENT) list.warn('a node here has another parent too, and is shown under only one of them.');
      if (rival !== NO_PARENT && depths[rival] < depths[index]) continue;
      this.parents[child] = index;
      if (!reached.has(child)) depths[child] = depths[index] + 1;
      reached.add(child);
    }
    this.#children.set(index, children);
  }

  #orderFrom(roots: readonly number[]): number[] {
    const order: number[] = [];
    const pending = [...roots].reverse();
    for (let index = pending.pop(); index !== undefined; index = pending.pop()) {
      order.push(index);
      const children = this.#children.get(index) ?? [];
      for (let at = children.length - 1; at >= 0; at--)
        if (this.parents[children[at]] === index) pending.push(children[at]);
    }
    return order;
  }

  /** Each node has at most one parent, so one that no root reaches is in a cycle, or hangs from one. */
  #refuseCycle(reached: Set<number>): never {
    for (const index of this.used) reached.delete(index);
    let [stray] = reached;
    for (let step = 0; step < reached.size; step++) stray = this.parents[stray];
    return this.#nodes.at(stray).get('children').fail(`node ${stray} is its own descendant: the nodes form a cycle.`);
  }

  /** Listing a descendant besides its ancestor changes nothing. */
  #keepTopmost(lists: readonly number[][]): number[][] {
    const { used, parents } = this;
    const places = new Int32Array(parents.length);
    const sizes = new Int32Array(parents.length);
    for (let place = used.length - 1; place >= 0; place--) {
      const index = used[place];
      places[index] = place;
      sizes[index]++;
      if (parents[index] !== NO_PARENT) sizes[parents[index]] += sizes[index];
    }
    return lists.map((list) => {
      const topmost = new Set<number>();
      let end = 0;
      for (const index of [...list].sort((first, second) => places[first] - places[second])) {
        if (places[index] < end) continue;
        topmost.add(index);
        end = places[index] + sizes[index];
      }
      return list.filter((index) => topmost.has(index));
    });
  }

  /** Joints may be in no scene. Nothing shows such nodes, so links among them that make no tree are passed over. */
  #linkUnused(used: ReadonlySet<number>): void {
    const unused = new Set([...this.parents.keys()].filter((index) => !used.has(index)));
    const childrenOf = (index: number): number[] => {
      const list = (this.#nodes.at(index).value as { children?: unknown } | undefined)?.children;
      return Array.isArray(list) ? list.filter((child) => unused.has(child)) : [];
    };
    const linked = new Set(unused);
    for (const index of unused) for (const child of childrenOf(index)) linked.delete(child);
    for (const index of linked) {
      for (const child of childrenOf(index).filter((each) => !linked.has(each))) {
        this.parents[child] = index;
        linked.add(child);
      }
    }
  }
}
