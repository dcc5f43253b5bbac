import { Primitive, type PrimitiveTopology, type VertexAttribute } from '@tickwork/scene';
import type { JsonValue } from '../files/json-value.js';
import type { Deformation } from './animation/rig.js';
import { BYTES_PER_PRIMITIVE } from './costs.js';
import { type GltfAttribute, type Rejoining, readAttribute, readIndices } from './geometry.js';
import type { ModelReader } from './model-reader.js';
import { isGiven, isSlip, spare } from './slips.js';
import { dropStrayVertices } from './stray-vertices.js';
import { Vertices } from './vertices.js';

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

/** The file's name for each attribute that a primitive has. */
export type Semantics = Partial<Record<GltfAttribute, string>>;

/** How one of a mesh's primitives is used. */
export interface PrimitiveUse {
  readonly name: string;
  /** The n of the `TEXCOORD_n` that its material reads as `uv`, and as `uv1`. */
  readonly texCoords: readonly [number, number];
  readonly deformation: Deformation | undefined;
}

function findSemantics(attributes: JsonValue, texCoords: PrimitiveUse['texCoords']): Semantics {
  const wanted: Semantics = {
    position: 'POSITION',
    normal: 'NORMAL',
    tangent: 'TANGENT',
    uv: `TEXCOORD_${texCoords[0]}`,
    uv1: `TEXCOORD_${texCoords[1]}`,
    color: 'COLOR_0',
  };
  return Object.fromEntries(Object.entries(wanted).filter(([, semantic]) => isGiven(attributes.get(semantic))));
}

/** Makes a primitive; null if it has nothing to draw. */
export function readPrimitive(reader: ModelReader, json: JsonValue, use: PrimitiveUse): Primitive | null {
  const attributes = json.get('attributes');
  if (!attributes.exists) attributes.expected('an object');
  const mode = json.get('mode').choice(MODES, TRIANGLES);
  if (!attributes.get('POSITION').exists) return null;
  // Compressed primitives may share an accessor, which then only describes the numbers that each has of its own.
  let origin = '';
  reader.extensions.all(json, (extension, data) => {
    extension.preparePrimitive?.(data, reader, json);
    if (extension.preparePrimitive) origin += JSON.stringify(data.value);
  });
  const vertexCount = reader.accessors.countOf(attributes.get('POSITION'));
  const indexReference = isGiven(json.get('indices')) ? json.get('indices') : json.get('indices').blank;
  const drawCount = indexReference.exists ? reader.accessors.countOf(indexReference) : vertexCount;
  if (vertexCount === 0 || drawCount < (mode[1] === 'fan' ? 3 : 1)) return null;

  try {
    const vertices = new Vertices(reader, vertexCount, indexReference, origin);
    return assemble(reader, json, use, vertices, indexReference, mode);
  } catch (error) {
    const position = attributes.get('POSITION');
    const mayBeStray =
      isSlip(error) && [`/accessors/${position.value}`, indexReference.pointer].includes(error.pointer);
    const part = mayBeStray && dropStrayVertices(reader, position, indexReference, mode);
    if (!part) throw error;
    json.warn('a vertex is not finite or an index is past the vertices, so what touches it is left out.');
    if (part.indices.length === 0) return null;
    const vertices = new Vertices(reader, vertexCount, indexReference, `${origin} ${position.value} ${mode}`, part);
    return assemble(reader, json, use, vertices, indexReference, [part.topology]);
  }
}

function assemble(
  reader: ModelReader,
  json: JsonValue,
  use: PrimitiveUse,
  vertices: Vertices,
  indexReference: JsonValue,
  [topology, rejoining]: (typeof MODES)[number],
): Primitive {
  const attributes = json.get('attributes');
  const semantics = findSemantics(attributes, use.texCoords);
  const values = {} as Record<GltfAttribute, VertexAttribute>;
  for (const [name, semantic] of Object.entries(semantics) as [GltfAttribute, string][]) {
    const read = (): VertexAttribute => readAttribute(reader, vertices, name, attributes.get(semantic));
    // glTF ignores tangents that come without normals.
    const isVoid = name === 'tangent' && !values.normal;
    const value = name === 'position' ? read() : !isVoid && spare(json, `${semantic} is left out.`, read);
    if (value) values[name] = value;
    else delete semantics[name];
  }
  const parts = {
    ...values,
    ...use.deformation?.readParts(json, vertices, semantics),
    indices: readIndices(reader, indexReference, vertices, rejoining),
  };
  // Each primitive checks its indices and measures its vertices, however many share them.
  reader.spend(BYTES_PER_PRIMITIVE + vertices.count + (parts.indices?.data.length ?? 0), json);
  // All else has been checked, so only an index can be at fault.
  const primitive = reader.own(indexReference.attempt(() => new Primitive({ ...parts, topology, name: use.name })));
  reader.attachUserData(primitive, json);
  return primitive;
}
