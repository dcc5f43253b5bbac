import type { SceneNode } from '@tickwork/scene';
import { MorphWeights } from '../deformers/morph-weights.js';
import { copy, normalizeRotation } from '../math/blend.js';
import { PART_OFFSETS, TRANSFORM_LENGTH, type TransformPart } from '../math/transform-layout.js';
import type { Binding, Sink } from './binding.js';

/** A part's bits stand for its numbers among a transform's ten. */
const PART_BITS: Readonly<Record<TransformPart, number>> = {
  position: 0b111,
  rotation: 0b1111000,
  scale: 0b1110000000,
};

/** A quaternion this near to length 1 is left alone, so that it comes back exactly. */
const UNIT_TOLERANCE = 1e-6;

/** A value of all that a set of clips moves on one character: ten numbers for each node, and then morph weights. */
export class Pose {
  readonly nodes: SceneNode[] = [];
  readonly values: Float64Array;
  /** What was there before any clip moved it. */
  readonly rest: Float64Array;

  /** For each node, the bits of the parts that clips move. The other parts stay the user's. */
  readonly #parts: number[] = [];
  #morphs: MorphWeights[] = [];
  #morphOffsets: number[] = [];
  readonly #offsets = new Map<Sink, number>();

  constructor(bindings: readonly Binding[]) {
    const morphs = new Set<MorphWeights>();
    for (const { sampler, sinks } of bindings) {
      for (const { index, property } of sampler.curves) {
        const sink = sinks[index];
        if (sink instanceof MorphWeights) morphs.add(sink);
        else if (sink !== null) this.#addPart(sink, property as TransformPart);
      }
    }
    let length = this.nodes.length * TRANSFORM_LENGTH;
    for (const morph of morphs) {
      this.#morphs.push(morph);
      this.#morphOffsets.push(length);
      this.#offsets.set(morph, length);
      length += morph.length;
    }
    this.values = new Float64Array(length);
    this.rest = new Float64Array(length);
  }

  /** Where each curve's value lies; -1 for one that has no place here. */
  offsetsOf({ sampler, sinks }: Binding): Int32Array {
    const offsets = new Int32Array(sinks.length);
    for (const { index, property } of sampler.curves) {
      const start = this.#offsets.get(sinks[index] as Sink);
      offsets[index] = start === undefined ? -1 : start + (property === 'weights' ? 0 : PART_OFFSETS[property]);
    }
    return offsets;
  }

  /** Notes the rest pose. What `previous` was moving too passes over with its rest value, and is no longer its. */
  takeOver(previous: Pose | null): void {
    const { rest } = this;
    for (const [index, node] of this.nodes.entries()) {
      const at = index * TRANSFORM_LENGTH;
      copy(rest, at, node.page.local, node.slot * TRANSFORM_LENGTH, TRANSFORM_LENGTH);
      const previousAt = previous === null ? undefined : previous.#offsets.get(node);
      if (previous !== null && previousAt !== undefined) {
        copyParts(rest, at, previous.rest, previousAt, previous.#parts[previousAt / TRANSFORM_LENGTH]);
        previous.#parts[previousAt / TRANSFORM_LENGTH] &= ~this.#parts[index];
      }
      normalizeUnlessNearlyUnit(rest, at + PART_OFFSETS.rotation);
    }
    for (const [index, morph] of this.#morphs.entries()) {
      const previousAt = previous === null ? undefined : previous.#offsets.get(morph);
      const source = previous === null || previousAt === undefined ? morph.values : previous.rest;
      copy(rest, this.#morphOffsets[index], source, previousAt ?? 0, morph.length);
    }
    if (previous === null) return;
    const isReleased = (_: unknown, index: number): boolean => !this.#offsets.has(previous.#morphs[index]);
    previous.#morphOffsets = previous.#morphOffsets.filter(isReleased);
    previous.#morphs = previous.#morphs.filter(isReleased);
  }

  /** Gives the values to the nodes and morph weights. A node that already has its own is not marked as moved. */
  write(): void {
    const { nodes, values } = this;
    const morphs = this.#morphs;
    for (let index = 0; index < morphs.length; index++) {
      copy(morphs[index].values, 0, values, this.#morphOffsets[index], morphs[index].length);
    }
    const parts = this.#parts;
    for (let index = 0; index < nodes.length; index++) {
      const node = nodes[index];
      const at = node.slot * TRANSFORM_LENGTH;
      if (copyParts(node.page.local, at, values, index * TRANSFORM_LENGTH, parts[index])) node.markMoved();
    }
  }

  /** Puts back what was there before. */
  restore(): void {
    this.values.set(this.rest);
    this.write();
  }

  /** Like {@link restore}, for a copy of the character that was made while it moved. */
  restoreCopy(copyOf: (sink: Sink) => Sink | undefined): void {
    for (const [sink, at] of this.#offsets) {
      const twin = copyOf(sink);
      if (twin instanceof MorphWeights) {
        copy(twin.values, 0, this.rest, at, twin.length);
      } else if (twin) {
        copyParts(twin.page.local, twin.slot * TRANSFORM_LENGTH, this.rest, at, this.#parts[at / TRANSFORM_LENGTH]);
      }
    }
  }

  #addPart(node: SceneNode, part: TransformPart): void {
    let at = this.#offsets.get(node);
    if (at === undefined) {
      at = this.nodes.length * TRANSFORM_LENGTH;
      this.#offsets.set(node, at);
      this.nodes.push(node);
      this.#parts.push(0);
    }
    this.#parts[at / TRANSFORM_LENGTH] |= PART_BITS[part];
  }
}

/** Returns whether any number changed. */
function copyParts(out: Float64Array, outAt: number, source: Float64Array, sourceAt: number, parts: number): boolean {
  let hasChanged = false;
  for (let index = 0; index < TRANSFORM_LENGTH; index++) {
    const value = source[sourceAt + index];
    if (out[outAt + index] === value || (parts & (1 << index)) === 0) continue;
    out[outAt + index] = value;
    hasChanged = true;
  }
  return hasChanged;
}

function normalizeUnlessNearlyUnit(values: Float64Array, at: number): void {
  let lengthSquared = 0;
  for (let index = at; index < at + 4; index++) lengthSquared += values[index] * values[index];
  if (Math.abs(lengthSquared - 1) > UNIT_TOLERANCE) normalizeRotation(values, at);
}
