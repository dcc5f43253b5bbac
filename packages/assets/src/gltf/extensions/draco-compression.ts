import type { BufferArray } from '@tickwork/scene';
import type {
  Draco,
  DracoDataType,
  DracoDecoder,
  DracoGeometry,
  DracoMesh,
  DracoStatus,
} from '../../../decoders/draco.js';
import type { JsonValue } from '../../files/json-value.js';
import { loadOnce, startEmbeddedWasm } from '../../loading/embedded-wasm.js';
import type { GltfExtension, GltfReader } from '../extension.js';
import { isGiven } from '../slips.js';

interface ArrayType {
  readonly BYTES_PER_ELEMENT: number;
  new (buffer: ArrayBuffer): BufferArray;
}

const COMPONENT_TYPES: Record<number, [ArrayType, DracoDataType]> = {
  5120: [Int8Array, 'DT_INT8'],
  5121: [Uint8Array, 'DT_UINT8'],
  5122: [Int16Array, 'DT_INT16'],
  5123: [Uint16Array, 'DT_UINT16'],
  5125: [Uint32Array, 'DT_UINT32'],
  5126: [Float32Array, 'DT_FLOAT32'],
};
const TRIANGLE_STRIP = 5;
/** Where the header says whether faces follow. */
const GEOMETRY_TYPE_BYTE = 7;

interface Counts {
  readonly vertices: number;
  readonly indices: number;
}

interface Decoded extends Counts {
  /** By semantic, and the indices under the empty name. */
  readonly arrays: Map<string, BufferArray>;
}

// The decoder takes memory by the counts in its stream, before it finds out whether they are true. These bound that at
// several times what a true stream needs.
const BYTES_FOR_ANY_STREAM = 32_000_000;
const BYTES_PER_STREAM_BYTE = 256;
const BYTES_PER_STATED_ELEMENT = 256;
const MOST_BYTES_PER_STREAM_BYTE = 65_536;

let draco: Draco;
/** By how many more bytes the decoder's memory may grow. */
let allowance = Infinity;
let wasRefusedMemory = false;

function approveGrowth(bytes: number): void {
  wasRefusedMemory = bytes > allowance;
  if (wasRefusedMemory) throw new RangeError('The stream may take no more memory.');
  allowance -= bytes;
}

async function startDraco(): Promise<void> {
  draco = await startEmbeddedWasm(await import('../../../decoders/draco.js'), approveGrowth);
}

let loadDraco = /* @__PURE__ */ loadOnce(startDraco);

/** Runs `decode` within the memory that a stream of `byteLength` for this primitive can need. */
function withinAllowance(
  view: JsonValue,
  byteLength: number,
  primitive: JsonValue,
  decode: () => DracoStatus,
): DracoStatus {
  const stated = [primitive.get('attributes').get('POSITION'), primitive.get('indices')]
    .filter(isGiven)
    .reduce((sum, reference) => sum + reference.follow('accessors').get('count').integer(), 0);
  const plausible = byteLength * BYTES_PER_STREAM_BYTE + stated * BYTES_PER_STATED_ELEMENT;
  allowance = BYTES_FOR_ANY_STREAM + Math.min(plausible, byteLength * MOST_BYTES_PER_STREAM_BYTE);
  wasRefusedMemory = false;
  try {
    return decode();
  } catch (error) {
    // It has stopped half way, with memory that it cannot free, so later loads start another.
    loadDraco = loadOnce(startDraco);
    if (!wasRefusedMemory) throw error;
    return view.fail(
      `its Draco data asks for far more memory than its ${byteLength} bytes can need, so it is damaged.`,
    );
  } finally {
    allowance = Infinity;
  }
}

/** By the extension's JSON, which loads of one file share, so that a later load need not decode to learn them. */
const knownCounts = /* @__PURE__ */ new WeakMap<object, Counts>();

/** One primitive in the decoder's memory. */
class DracoPrimitive {
  readonly #reader: GltfReader;
  readonly #data: JsonValue;
  readonly #decoder: DracoDecoder = new draco.Decoder();
  #geometry: DracoGeometry | undefined;

  constructor(reader: GltfReader, data: JsonValue) {
    this.#reader = reader;
    this.#data = data;
  }

  decode(primitive: JsonValue): Decoded {
    const view = this.#data.get('bufferView');
    const bytes = this.#reader.readBufferView(view);
    const mesh = bytes[GEOMETRY_TYPE_BYTE] === 0 ? undefined : new draco.Mesh();
    const geometry = mesh ?? new draco.PointCloud();
    this.#geometry = geometry;
    const status = withinAllowance(view, bytes.length, primitive, () =>
      mesh
        ? this.#decoder.DecodeArrayToMesh(bytes, bytes.length, mesh)
        : this.#decoder.DecodeArrayToPointCloud(bytes, bytes.length, geometry),
    );
    if (!status.ok()) view.fail(`its Draco data cannot be decoded (${status.error_msg()}).`);

    const isIndexed = isGiven(primitive.get('indices'));
    if (isIndexed && !mesh) primitive.get('indices').fail('the Draco data is a point cloud, which has no indices.');
    const indices = mesh && this.#readIndices(mesh, primitive.get('mode').value === TRIANGLE_STRIP);
    // Draco welds vertices, which a primitive without indices needs apart again.
    const corners = isIndexed ? undefined : indices;
    const arrays = new Map<string, BufferArray>(indices && [['', indices]]);
    for (const [semantic, reference] of attributesOf(this.#data, primitive)) {
      arrays.set(semantic, this.#readAttribute(geometry, semantic, reference.follow('accessors'), corners));
    }
    return { arrays, vertices: corners?.length ?? geometry.num_points(), indices: indices?.length ?? 0 };
  }

  dispose(): void {
    if (this.#geometry) draco.destroy(this.#geometry);
    draco.destroy(this.#decoder);
  }

  #readIndices(mesh: DracoMesh, isStrip: boolean): BufferArray {
    const decoder = this.#decoder;
    if (!isStrip) {
      const isLong = mesh.num_points() > 0xffff;
      return this.#copyOut(isLong ? Uint32Array : Uint16Array, mesh.num_faces() * 3, this.#data, (size, address) =>
        decoder[isLong ? 'GetTrianglesUInt32Array' : 'GetTrianglesUInt16Array'](mesh, size, address),
      );
    }
    const strip = new draco.DracoInt32Array();
    try {
      decoder.GetTriangleStripsFromMesh(mesh, strip);
      this.#reader.spend(strip.size() * Uint32Array.BYTES_PER_ELEMENT, this.#data);
      return Uint32Array.from({ length: strip.size() }, (_, at) => strip.GetValue(at));
    } finally {
      draco.destroy(strip);
    }
  }

  #readAttribute(geometry: DracoGeometry, semantic: string, accessor: JsonValue, corners?: BufferArray): BufferArray {
    const id = this.#data.get('attributes').get(semantic);
    const attribute = this.#decoder.GetAttributeByUniqueId(geometry, id.integer());
    if (attribute.ptr === 0 || id.integer() > 0x7fffffff) id.fail(`the Draco data has no attribute ${id.value}.`);
    const [type, dataType] = accessor.get('componentType').choice(COMPONENT_TYPES);
    const components = attribute.num_components();
    const values = this.#copyOut(type, geometry.num_points() * components, id, (size, address) =>
      this.#decoder.GetAttributeDataArrayForAllPoints(geometry, attribute, draco[dataType], size, address),
    );
    if (!corners) return values;
    const byteLength = corners.length * components * type.BYTES_PER_ELEMENT;
    this.#reader.spend(byteLength, id);
    const apart = new type(new ArrayBuffer(byteLength));
    for (let at = 0; at < apart.length; at++) {
      apart[at] = values[corners[Math.floor(at / components)] * components + (at % components)];
    }
    return apart;
  }

  #copyOut(
    type: ArrayType,
    length: number,
    place: JsonValue,
    write: (size: number, address: number) => boolean,
  ): BufferArray {
    const byteLength = length * type.BYTES_PER_ELEMENT;
    this.#reader.spend(byteLength, place);
    const address = draco._malloc(byteLength);
    if (address === 0) place.fail(`the Draco decoder has no room for ${byteLength} bytes.`, 'LIMIT_EXCEEDED');
    try {
      if (!write(byteLength, address)) place.fail("the Draco data does not fit the accessor's type.");
      return new type(draco.HEAPU8.slice(address, address + byteLength).buffer);
    } finally {
      draco._free(address);
    }
  }
}

/** The primitive's references to accessors, for the attributes that are compressed. */
function attributesOf(data: JsonValue, primitive: JsonValue): [semantic: string, reference: JsonValue][] {
  const attributes = primitive.get('attributes');
  const semantics = data.get('attributes').keys();
  return semantics.filter((name) => name && isGiven(attributes.get(name))).map((name) => [name, attributes.get(name)]);
}

export const dracoCompression: GltfExtension = {
  name: 'KHR_draco_mesh_compression',
  prepare: () => loadDraco(),
  preparePrimitive(data, reader, primitive): void {
    let decoded: Decoded | undefined;
    const decode = (): Decoded => {
      if (decoded) return decoded;
      const source = new DracoPrimitive(reader, data);
      try {
        decoded = data.attempt(() => source.decode(primitive));
        return decoded;
      } finally {
        source.dispose();
      }
    };
    // Encoding splits and drops vertices, and exporters leave the counts from before it in the accessors.
    const { vertices, indices } = knownCounts.get(data.value as object) ?? decode();
    knownCounts.set(data.value as object, { vertices, indices });
    const supply = (name: string, reference: JsonValue, count: number): void =>
      reader.supplyAccessor(reference, () => decode().arrays.get(name) as BufferArray, count);
    for (const [semantic, reference] of attributesOf(data, primitive)) supply(semantic, reference, vertices);
    if (isGiven(primitive.get('indices'))) supply('', primitive.get('indices'), indices);
  },
};
