import type { SceneNode } from '@tickwork/scene';
import { $markMoved, $page, $slot } from '@tickwork/scene/internal';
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
  readonly nodes: SceneNode[];
  readonly values: Float64Array;
  /** What was there before any clip moved it. */
  readonly rest: Float64Array;

  /** For each node, the bits of the parts that clips move. The other parts stay the user's. */
  readonly #parts: number[];
  /** Null for those that a later pose has taken over. */
  readonly #morphs: (MorphWeights | null)[] = [];
  readonly #morphOffsets: number[] = [];
  readonly #offsets = new Map<Sink, number>();

  constructor(playbacks: readonly { readonly binding: Binding }[]) {
    const morphs: MorphWeights[] = [];
    // The lists are made at their final length, since a level may have thousands of poses of one node.
    for (let at = 0; at < playbacks.length; at++) {
      const { sinks } = playbacks[at].binding;
      for (let index = 0; index < sinks.length; index++) {
        const sink = sinks[index];
        if (sink instanceof MorphWeights) morphs.push(sink);
        else if (sink !== null && !this.has(sink)) this.#offsets.set(sink, this.#offsets.size * TRANSFORM_LENGTH);
      }
    }
    this.nodes = new Array(this.#offsets.size);
    this.#parts = new Array(this.#offsets.size).fill(0);
    for (let at = 0; at < playbacks.length; at++) this.#addParts(playbacks[at].binding);
    let length = this.nodes.length * TRANSFORM_LENGTH;
    for (let index = 0; index < morphs.length; index++) {
      const morph = morphs[index];
      if (this.has(morph)) continue;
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
    for (let index = 0; index < sinks.length; index++) {
      const { property } = sampler.curves[index];
      const start = this.#offsets.get(sinks[index] as Sink);
      offsets[index] = start === undefined ? -1 : start + (property === 'weights' ? 0 : PART_OFFSETS[property]);
    }
    return offsets;
  }

  has(sink: Sink): boolean {
    return this.#offsets.has(sink);
  }

  /** Whether it has all that a clip moves. */
  covers({ sampler, sinks }: Binding): boolean {
    return sinks.every((sink, index) => {
      const { property } = sampler.curves[index];
      const at = this.#offsets.get(sink as Sink);
      if (at === undefined) return sink === null;
      return property === 'weights' || (this.#parts[at / TRANSFORM_LENGTH] & PART_BITS[property]) !== 0;
    });
  }

  /** Notes the rest pose. What former poses were moving too passes over with its rest value, and is no longer theirs. */
  takeOver(formerPoses: readonly Pose[]): void {
    const { rest, nodes } = this;
    for (let index = 0; index < nodes.length; index++) {
      const { [$page]: page, [$slot]: slot } = nodes[index];
      copy(rest, index * TRANSFORM_LENGTH, page.local, slot * TRANSFORM_LENGTH, TRANSFORM_LENGTH);
    }
    for (let index = 0; index < this.#morphs.length; index++) {
      rest.set((this.#morphs[index] as MorphWeights).values, this.#morphOffsets[index]);
    }
    for (let index = 0; index < formerPoses.length; index++) this.#inherit(formerPoses[index]);
    for (let index = 0; index < nodes.length; index++) {
      normalizeUnlessNearlyUnit(rest, index * TRANSFORM_LENGTH + PART_OFFSETS.rotation);
    }
  }

  /** Gives the values to the nodes and morph weights. A node that already has its own is not marked as moved. */
  write(): void {
    const { nodes, values } = this;
    const morphs = this.#morphs;
    for (let index = 0; index < morphs.length; index++) {
      const morph = morphs[index];
      if (morph !== null) copy(morph.values, 0, values, this.#morphOffsets[index], morph.length);
    }
    const parts = this.#parts;
    for (let index = 0; index < nodes.length; index++) {
      const node = nodes[index];
      const at = node[$slot] * TRANSFORM_LENGTH;
      if (copyParts(node[$page].local, at, values, index * TRANSFORM_LENGTH, parts[index])) node[$markMoved]();
    }
  }

  lengthOf(sink: Sink): number {
    return sink instanceof MorphWeights ? sink.length : TRANSFORM_LENGTH;
  }

  /** Writes a sink's rest values and then its present ones, which a game may have changed. Returns where they end. */
  saveSink(sink: Sink, out: Float64Array, at: number): number {
    const length = this.lengthOf(sink);
    copy(out, at, this.rest, this.#offsets.get(sink) as number, length);
    if (sink instanceof MorphWeights) copy(out, at + length, sink.values, 0, length);
    else copy(out, at + length, sink[$page].local, sink[$slot] * TRANSFORM_LENGTH, length);
    return at + 2 * length;
  }

  /** Takes what {@link saveSink} wrote, for the next {@link write}. */
  loadSink(sink: Sink, saved: Float64Array, at: number): number {
    const length = this.lengthOf(sink);
    copy(this.rest, this.#offsets.get(sink) as number, saved, at, length);
    copy(this.values, this.#offsets.get(sink) as number, saved, at + length, length);
    return at + 2 * length;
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
        copyParts(twin[$page].local, twin[$slot] * TRANSFORM_LENGTH, this.rest, at, this.#parts[at / TRANSFORM_LENGTH]);
      }
    }
  }

  #inherit(former: Pose): void {
    for (const [index, node] of former.nodes.entries()) {
      const at = this.#offsets.get(node);
      if (at === undefined) continue;
      copyParts(this.rest, at, former.rest, index * TRANSFORM_LENGTH, former.#parts[index]);
      former.#parts[index] &= ~this.#parts[at / TRANSFORM_LENGTH];
    }
    for (const [index, morph] of former.#morphs.entries()) {
      if (morph === null || !this.has(morph)) continue;
      copy(this.rest, this.#offsets.get(morph) as number, former.rest, former.#morphOffsets[index], morph.length);
      former.#morphs[index] = null;
    }
  }

  #addParts({ sampler, sinks }: Binding): void {
    for (let index = 0; index < sinks.length; index++) {
      const { property } = sampler.curves[index];
      if (sinks[index] === null || property === 'weights') continue;
      const place = (this.#offsets.get(sinks[index] as Sink) as number) / TRANSFORM_LENGTH;
      this.nodes[place] = sinks[index] as SceneNode;
      this.#parts[place] |= PART_BITS[property];
    }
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
