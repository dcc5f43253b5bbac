import type { SceneNode } from '@tickwork/scene';
import type { JsonValue } from '../files/json-value.js';

export const NO_PARENT = -1;

const TRANSFORM_PARTS = /* @__PURE__ */ Object.entries({ translation: 3, rotation: 4, scale: 3 });

export function checkTransform(json: JsonValue): void {
  if (json.get('matrix').exists) json.get('matrix').numbers(new Array<number>(16));
  else for (const [name, length] of TRANSFORM_PARTS) json.get(name).numbers(new Array<number>(length));
}

export function applyTransform(node: SceneNode, json: JsonValue): void {
  if (json.get('matrix').exists) {
    node.setMatrix(json.get('matrix').numbers(new Array<number>(16)));
    return;
  }
  const rotation = json.get('rotation').numbers([0, 0, 0, 1]);
  // Exporters write four zeros for no rotation.
  if (Math.hypot(...rotation) < 1e-30) rotation[3] = 1;
  node.setPosition(...json.get('translation').numbers([0, 0, 0]));
  node.setRotation(...rotation);
  node.setScale(...json.get('scale').numbers([1, 1, 1]));
}

/** A file's nodes, checked to be a forest. Nothing here recurses, so depth has no limit. */
export class Hierarchy {
  /** The indices of the roots of each scene. A file with no scenes gets one of all roots. */
  readonly sceneRoots: readonly (readonly number[])[];
  /** The indices of the nodes that are in some scene, parents first. */
  readonly used: readonly number[];
  readonly parents: Int32Array;
  /** Each node's topmost ancestor. */
  readonly roots: Int32Array;

  readonly #nodes: JsonValue;

  constructor(json: JsonValue) {
    const nodes = json.get('nodes');
    nodes.requireWithin('nodes', nodes.length);
    this.#nodes = nodes;
    this.parents = new Int32Array(nodes.length).fill(NO_PARENT);
    this.roots = new Int32Array(nodes.length).fill(NO_PARENT);
    for (let index = 0; index < nodes.length; index++) this.#claimChildren(nodes.at(index));

    const allRoots = [...this.parents.keys()].filter((index) => this.parents[index] === NO_PARENT);
    const order = this.#orderFrom(allRoots);
    const scenes = json.get('scenes').items();
    this.sceneRoots = scenes.length > 0 ? scenes.map((scene) => this.#readRoots(scene)) : [allRoots];
    const usedRoots = new Set(this.sceneRoots.flat());
    this.used = order.filter((index) => usedRoots.has(this.roots[index]));
  }

  #claimChildren(node: JsonValue): void {
    for (const reference of node.get('children').items()) {
      const { index } = reference.follow('nodes');
      const parent = this.parents[index];
      if (parent !== NO_PARENT) reference.fail(`node ${index} is already a child of node ${parent}.`);
      this.parents[index] = node.index;
    }
  }

  #orderFrom(roots: number[]): number[] {
    const order = [...roots];
    for (const index of order) {
      const parent = this.parents[index];
      this.roots[index] = parent === NO_PARENT ? index : this.roots[parent];
      for (const child of this.#nodes.at(index).get('children').items()) order.push(child.integer());
    }
    // Each node has at most one parent, so one that no root reaches is in a cycle, or hangs from one.
    let stray = this.roots.indexOf(NO_PARENT);
    if (stray < 0) return order;
    for (let step = 0; step < this.parents.length; step++) stray = this.parents[stray];
    return this.#nodes.at(stray).get('children').fail(`node ${stray} is its own descendant: the nodes form a cycle.`);
  }

  #readRoots(scene: JsonValue): number[] {
    const references = scene.get('nodes').items();
    const listed = new Set(references.map((reference) => reference.follow('nodes').index));
    for (const reference of references) {
      const index = reference.integer();
      // Listing a descendant besides its root changes nothing.
      if (!listed.has(this.roots[index])) {
        reference.fail(`node ${index} is a child of node ${this.parents[index]}, so it cannot be a root of a scene.`);
      }
    }
    return [...listed].filter((index) => this.parents[index] === NO_PARENT);
  }
}
