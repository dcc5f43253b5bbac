import { Primitive, type PrimitiveTopology, type VertexAttribute } from '@tickwork/scene';
import { type GltfAttribute, type Rejoining, readAttribute, readIndices, readPosedAttribute } from './geometry.js';
import type { JsonValue } from './json-value.js';
import type { ModelReader } from './model-reader.js';
import { deformationOf, type RestPose } from './rest-pose.js';

const TRIANGLES = 4;
const MODES: Record<number, [PrimitiveTopology, Rejoining?]> = {
  0: ['point-list'],
  1: ['line-list'],
  2: ['line-strip', 'loop'],
  3: ['line-strip'],
  4: ['triangle-list'],
  5: ['triangle-strip'],
  6: ['triangle-list', 'fan'],
};

/** What a primitive is reckoned to take on the heap. */
const PRIMITIVE_BYTES = 4096;

function countOf(reference: JsonValue): number {
  return reference.follow('accessors').get('count').integer();
}

/** Makes a primitive in its rest pose; null if it has nothing to draw. */
export function readPrimitive(reader: ModelReader, json: JsonValue, name: string, pose: RestPose): Primitive | null {
  const attributes = json.get('attributes');
  if (!attributes.exists) attributes.expected('an object');
  const [topology, rejoining] = json.get('mode').choice(MODES, TRIANGLES);
  const vertexCount = attributes.get('POSITION').exists ? countOf(attributes.get('POSITION')) : 0;
  const indexReference = json.get('indices');
  const drawCount = indexReference.exists ? countOf(indexReference) : vertexCount;
  if (vertexCount === 0 || drawCount < (rejoining === 'fan' ? 3 : 1)) return null;
  reader.extensions.all(json, (extension, data) => extension.preparePrimitive?.(data, reader, json));

  const read = (attribute: GltfAttribute, semantic: string): VertexAttribute | null => {
    const reference = attributes.get(semantic);
    if (!reference.exists) return null;
    const count = countOf(reference);
    if (count !== vertexCount) reference.fail(`it has ${count} elements, but POSITION has ${vertexCount}.`);
    const deformation = deformationOf(reader, pose, json, attribute, semantic);
    return deformation
      ? readPosedAttribute(reader, attribute, reference, pose.key, deformation)
      : readAttribute(reader, attribute, reference);
  };
  const { texCoords } = reader.materials.read(json.get('material'));
  const position = read('position', 'POSITION') as VertexAttribute;
  const normal = read('normal', 'NORMAL');
  const parts = {
    position,
    normal,
    // glTF ignores tangents that come without normals.
    tangent: normal && read('tangent', 'TANGENT'),
    uv: read('uv', `TEXCOORD_${texCoords[0]}`),
    uv1: read('uv1', `TEXCOORD_${texCoords[1]}`),
    color: read('color', 'COLOR_0'),
    indices: readIndices(reader, indexReference, vertexCount, rejoining),
  };
  // Each primitive checks its indices and measures its vertices, however many share them.
  reader.spend(PRIMITIVE_BYTES + vertexCount + (parts.indices?.data.length ?? 0), json);
  // All else has been checked, so only an index can be at fault.
  const primitive = reader.own(indexReference.attempt(() => new Primitive({ ...parts, topology, name })));
  reader.attachUserData(primitive, json);
  return primitive;
}
