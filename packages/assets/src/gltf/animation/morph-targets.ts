import { createMorphTable, type MorphTarget, MorphWeights } from '@tickwork/animation';
import type { DataBuffer } from '@tickwork/scene';
import type { JsonValue } from '../../files/json-value.js';
import { BYTES_PER_MORPH_ROW, BYTES_PER_MORPH_TARGET } from '../costs.js';
import { type GltfAttribute, SHAPES, share } from '../geometry.js';
import type { ModelReader } from '../model-reader.js';
import type { Semantics } from '../primitives.js';
import type { Vertices } from '../vertices.js';

/** A node's weights for the targets of its mesh; null if that has none. */
export function readMorphWeights(reader: ModelReader, node: JsonValue, mesh: JsonValue): MorphWeights | null {
  let count = 0;
  for (const primitive of mesh.get('primitives').items()) count = Math.max(count, primitive.get('targets').length);
  if (count === 0) return null;
  reader.spend(count * BYTES_PER_MORPH_TARGET, mesh);
  const weights = (node.get('weights').exists ? node : mesh).get('weights');
  // No part of glTF, but where every exporter puts them.
  const names = (mesh.get('extras').value as { targetNames?: unknown[] } | undefined)?.targetNames;
  const targets = [...Array(count).keys()];
  return new MorphWeights(
    targets.map((target) => (Array.isArray(names) && typeof names[target] === 'string' ? names[target] : '')),
    targets.map((target) => weights.at(target).number(0)),
  );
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
        if (!reference.exists) continue;
        // Handedness does not morph, though some exporters write it.
        const accessor = vertices.read(reference, name === 'tangent' ? ['VEC3', 'VEC4'] : SHAPES[name]);
        const components = name === 'tangent' ? 3 : accessor.components;
        target[name] = reader.accessors.toFloats({ ...accessor, components }, reference);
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
