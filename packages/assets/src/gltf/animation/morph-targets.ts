import { createMorphTable, type MorphTarget, MorphWeights } from '@tickwork/animation';
import type { DataBuffer } from '@tickwork/scene';
import type { JsonValue } from '../../files/json-value.js';
import { BYTES_PER_MORPH_ROW, BYTES_PER_MORPH_TARGET } from '../costs.js';
import { type GltfAttribute, SHAPES, share } from '../geometry.js';
import type { ModelReader } from '../model-reader.js';
import type { Semantics } from '../primitives.js';
import { isGiven, spare } from '../slips.js';
import type { Vertices } from '../vertices.js';

/** A node's weights for the targets of its mesh; null if that has none. */
export function readMorphWeights(reader: ModelReader, node: JsonValue, mesh: JsonValue): MorphWeights | null {
  let count = 0;
  for (const primitive of mesh.get('primitives').items())
    count = Math.max(count, primitive.lenient.get('targets').length);
  if (count === 0) return null;
  reader.spend(count * BYTES_PER_MORPH_TARGET, mesh);
  const weights = (node.get('weights').exists ? node : mesh).lenient.get('weights');
  // No part of glTF, but where every exporter puts them.
  const names = (mesh.get('extras').value as { targetNames?: unknown[] } | undefined)?.targetNames;
  const targets = [...Array(count).keys()];
  return new MorphWeights(
    targets.map((target) => (Array.isArray(names) && typeof names[target] === 'string' ? names[target] : '')),
    targets.map((target) => weights.at(target).number(0)),
  );
}

function readOffsets(reader: ModelReader, vertices: Vertices, name: GltfAttribute, reference: JsonValue): Float32Array {
  // Handedness does not morph, though some exporters write it.
  const [types, mostComponents] = SHAPES[name === 'tangent' ? 'normal' : name];
  const accessor = vertices.read(reference, types);
  const components = Math.min(accessor.components, mostComponents);
  const offsets = reader.accessors.toFloats({ ...accessor, components }, reference);
  for (let at = 0; at < offsets.length; at++) {
    if (!Number.isFinite(offsets[at])) reference.fail(`number ${at} is ${offsets[at]}. Offsets must be finite.`);
  }
  return offsets;
}

/** The table of `count` morph targets, for the attributes that a primitive has. */
export function readMorphTable(
  reader: ModelReader,
  targets: JsonValue,
  count: number,
  vertices: Vertices,
  semantics: Semantics,
): DataBuffer<Float32Array> {
  const { buffer } = share(reader, `morphs ${targets.pointer} ${Object.values(semantics)}`, () => {
    reader.spend(count * BYTES_PER_MORPH_TARGET, targets);
    const kinds = new Set(['position']);
    let movingTargets = 0;
    const offsets = Array.from({ length: count }, (_, index) => {
      const target: MorphTarget = {};
      for (const [name, semantic] of Object.entries(semantics) as [GltfAttribute, string][]) {
        const reference = targets.at(index).get(semantic);
        if (!isGiven(reference)) continue;
        const loss = `The target leaves ${semantic} as it is.`;
        const values = spare(reference, loss, () => readOffsets(reader, vertices, name, reference));
        if (!values) continue;
        target[name] = values;
        kinds.add(name);
      }
      if (Object.keys(target).length > 0) movingTargets++;
      return target;
    });
    reader.spend(movingTargets * kinds.size * vertices.count * BYTES_PER_MORPH_ROW, targets);
    const table = targets.attempt(() => createMorphTable(vertices.count, offsets));
    return { buffer: table, components: 4, offset: 0, stride: 4 };
  });
  return buffer as DataBuffer<Float32Array>;
}
