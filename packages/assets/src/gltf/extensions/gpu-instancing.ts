import type { Mesh } from '@tickwork/scene';
import type { JsonValue } from '../../files/json-value.js';
import type { GltfExtension, GltfReader } from '../extension.js';

const NAME = 'EXT_mesh_gpu_instancing';

const countOf = (reference: JsonValue): number => reference.follow('accessors').get('count').integer();

function readValues(reader: GltfReader, reference: JsonValue, shape: string): Float32Array | undefined {
  if (!reference.exists) return undefined;
  reference
    .follow('accessors')
    .get('type')
    .choice({ [shape]: true });
  const values = reader.readFloats(reference);
  const bad = values.findIndex((value) => !Number.isFinite(value));
  if (bad >= 0) reference.fail(`number ${bad} is ${values[bad]}. Transforms must be finite.`);
  return values;
}

/** Each instance is an ordinary mesh, which can be culled, picked and moved, and which batches with the others. */
export const gpuInstancing: GltfExtension = {
  name: NAME,
  /** Counts every copy before any is made. */
  prepare(reader): void {
    for (const node of reader.json.get('nodes').items()) {
      const data = node.get('extensions').get(NAME);
      const [first] = data.get('attributes').keys();
      if (first === undefined || !node.get('mesh').exists) continue;
      const { length } = node.get('mesh').follow('meshes').get('primitives');
      reader.countNodes(countOf(data.get('attributes').get(first)) * length, data);
    }
  },
  repeatMesh(data, reader, mesh): Mesh[] | undefined {
    const attributes = data.get('attributes');
    const references = attributes.keys().map((name) => attributes.get(name));
    if (references.length === 0) return undefined;
    const count = countOf(references[0]);
    for (const reference of references.filter((each) => countOf(each) !== count)) {
      reference.fail(`it has ${countOf(reference)} elements, but ${references[0].pointer} has ${count}.`);
    }
    const positions = readValues(reader, attributes.get('TRANSLATION'), 'VEC3');
    const rotations = readValues(reader, attributes.get('ROTATION'), 'VEC4');
    const scales = readValues(reader, attributes.get('SCALE'), 'VEC3');

    const copies: Mesh[] = [];
    for (let instance = 0; instance < count; instance++) {
      const copy = reader.own(mesh.clone());
      const at = instance * 3;
      if (positions) copy.setPosition(positions[at], positions[at + 1], positions[at + 2]);
      if (scales) copy.setScale(scales[at], scales[at + 1], scales[at + 2]);
      const [x, y, z, w] = rotations?.subarray(instance * 4, instance * 4 + 4) ?? [];
      // Exporters write four zeros for no rotation.
      if (x || y || z || w) copy.setRotation(x, y, z, w);
      copies.push(copy);
    }
    return copies;
  },
};
