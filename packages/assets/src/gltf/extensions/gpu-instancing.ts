import type { Mesh } from '@tickwork/scene';
import type { JsonValue } from '../../files/json-value.js';
import type { GltfExtension, GltfReader } from '../extension.js';
import { isGiven, spare } from '../slips.js';

const NAME = 'EXT_mesh_gpu_instancing';

const SHOWN_ONCE = 'The mesh is shown once.';

/** How many instances have every attribute; undefined if there are no attributes. */
function countInstances(data: JsonValue): number | undefined {
  const attributes = data.get('attributes');
  const counts = new Set(
    attributes.keys().map((name) => attributes.get(name).follow('accessors').get('count').integer()),
  );
  if (counts.size > 1) attributes.warn('the attributes of the instances differ in length, so the shortest counts.');
  return [...counts].sort((first, second) => first - second)[0];
}

function readValues(reader: GltfReader, reference: JsonValue, ...shapes: string[]): Float32Array | undefined {
  if (!reference.exists) return undefined;
  const shape = reference.follow('accessors').get('type');
  if (!shapes.includes(shape.string())) shape.expected(`${shapes.join(' or ')} for ${reference.pointer}`);
  const values = reader.readFloats(reference);
  const bad = values.findIndex((value) => !Number.isFinite(value));
  if (bad >= 0) reference.fail(`number ${bad} is ${values[bad]}, but must be finite.`);
  return values;
}

function repeat(data: JsonValue, reader: GltfReader, mesh: Mesh): Mesh[] | undefined {
  const count = countInstances(data);
  if (count === undefined) return undefined;
  const attributes = data.get('attributes');
  const positions = readValues(reader, attributes.get('TRANSLATION'), 'VEC3');
  const rotations = readValues(reader, attributes.get('ROTATION'), 'VEC4');
  const scales = readValues(reader, attributes.get('SCALE'), 'VEC3');
  // No part of the extension, but where three.js and gltfpack put the colours of instances.
  const color = attributes.get('_COLOR_0');
  const colors = spare(color, 'The colours are left out.', () => readValues(reader, color, 'VEC3', 'VEC4'));
  const channels = colors ? reader.readAccessor(color).components : 0;

  const copies: Mesh[] = [];
  for (let instance = 0; instance < count; instance++) {
    const copy = reader.own(mesh.clone());
    const at = instance * 3;
    if (positions) copy.setPosition(positions[at], positions[at + 1], positions[at + 2]);
    if (scales) copy.setScale(scales[at], scales[at + 1], scales[at + 2]);
    const [x, y, z, w] = rotations?.subarray(instance * 4, instance * 4 + 4) ?? [];
    // Exporters write four zeros for no rotation.
    if (x || y || z || w) copy.setRotation(x, y, z, w);
    if (colors) copy.tint = [0, 1, 2].map((channel) => Math.max(0, colors[instance * channels + channel]));
    copies.push(copy);
  }
  return copies;
}

/** Each instance is an ordinary mesh, which can be culled, picked and moved, and which batches with the others. */
export const gpuInstancing: GltfExtension = {
  name: NAME,
  /** Counts every copy before any is made. */
  prepare(reader): void {
    for (const node of reader.json.get('nodes').items()) {
      const data = node.lenient.get('extensions').get(NAME).strict;
      if (!data.exists || !isGiven(node.get('mesh'))) continue;
      const { length } = node.get('mesh').follow('meshes').get('primitives');
      reader.countNodes((spare(data, SHOWN_ONCE, () => countInstances(data)) ?? 0) * length, data);
    }
  },
  repeatMesh: (data, reader, mesh) => spare(data, SHOWN_ONCE, () => repeat(data, reader, mesh)),
};
