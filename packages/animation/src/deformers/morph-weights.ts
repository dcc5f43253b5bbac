import { requireFinite, TickworkError } from '@tickwork/core';
import { Mesh, type SceneNode } from '@tickwork/scene';

/** How much of each morph target shows. The meshes that make up one shape share one of these. */
export class MorphWeights {
  /** One weight for each target, usually from 0 to 1. Writes show in the next frame. */
  readonly values: Float64Array;
  /** The targets' names; empty for one that has none. */
  readonly names: readonly string[];

  /**
   * @param targets The number of targets, or their names.
   * @param values The first weights. By default all are 0.
   */
  constructor(targets: number | readonly string[], values: ArrayLike<number> = []) {
    const count = typeof targets === 'number' ? targets : targets?.length;
    if (!Number.isInteger(count) || count < values.length) {
      throw new RangeError(
        `new MorphWeights: got ${count} targets and ${values.length} weights. Pass a count or names, and no more weights.`,
      );
    }
    this.names = typeof targets === 'number' ? new Array(count).fill('') : targets;
    this.values = new Float64Array(count);
    for (let index = 0; index < values.length; index++) this.set(index, values[index]);
  }

  /** The number of targets. */
  get length(): number {
    return this.values.length;
  }

  /** The weight of a target, by name or index. */
  get(target: string | number): number {
    return this.values[this.indexOf(target)];
  }

  /** Sets the weight of a target, by name or index. */
  set(target: string | number, weight: number): this {
    this.values[this.indexOf(target)] = requireFinite('morphWeights.set', 'weight', weight);
    return this;
  }

  /** The index of a target. Throws `UNKNOWN_MORPH_TARGET` if there is none. */
  indexOf(target: string | number): number {
    const index = typeof target === 'string' ? this.names.indexOf(target) : target;
    if (this.values[index] !== undefined) return index;
    const names = this.names.flatMap((name) => (name ? ` or "${name}"` : [])).join('');
    throw new TickworkError(
      'UNKNOWN_MORPH_TARGET',
      `morphWeights: there is no target "${target}". Pass an index below ${this.length}${names}.`,
    );
  }

  /** Makes weights of their own, with the same values. */
  clone(): MorphWeights {
    return new MorphWeights(this.names, this.values);
  }
}

/** The morph weights of a mesh, or of a node whose children are the meshes of one shape; null if there are none. */
export function findMorphWeights(node: SceneNode): MorphWeights | null {
  let weights = ownMorphWeights(node);
  for (let child = node.firstChild; weights === null && child !== null; child = child.nextSibling) {
    weights = ownMorphWeights(child);
  }
  return weights;
}

/** Goes by shape, so that a program that only moves nodes carries no deformer and no shader. */
export function ownMorphWeights(node: SceneNode): MorphWeights | null {
  const deformer = node instanceof Mesh ? (node.deformer as { morphWeights?: unknown } | null) : null;
  return deformer?.morphWeights instanceof MorphWeights ? deformer.morphWeights : null;
}
