// Vertices and pixels are no properties to clones or snapshots, but a file must hold those that came from no URL.
import {
  ATTRIBUTE_NAMES,
  type AttributeName,
  type BufferArray,
  DataBuffer,
  type DetailLevel,
  defineSchema,
  getDetailLevels,
  Primitive,
  type PrimitiveOptions,
  type Property,
  property,
  type Schema,
  schemaOf,
  setDetailLevels,
  TextureImage,
  type TextureSource,
  type Values,
} from '@tickwork/scene';

function readAttribute(primitive: Primitive, name: string): BufferArray | null {
  const attribute = primitive.procedural ? null : primitive.getAttribute(name);
  if (!attribute) return null;
  const { buffer, components, offset, stride } = attribute;
  if (stride === components) return buffer.data;
  const packed = buffer.data.slice(0, primitive.vertexCount * components);
  for (let at = 0; at < packed.length; at++)
    packed[at] = buffer.data[offset + Math.floor(at / components) * stride + (at % components)];
  return packed;
}

/** Its arrays depend on each other's lengths, so they are one property. */
function readVertices(primitive: Primitive): Values {
  const arrays = ATTRIBUTE_NAMES.map((name) => [name, readAttribute(primitive, name)]);
  const own = primitive.attributeNames
    .filter((name) => !ATTRIBUTE_NAMES.includes(name as AttributeName))
    .map((name) => [name, readAttribute(primitive, name)]);
  const rest = [
    ['attributes', own.length > 0 && Object.fromEntries(own)],
    ['indices', primitive.indices?.data],
  ];
  return Object.fromEntries([...arrays, ...rest].filter(([, array]) => array));
}

const listLacking = (primitive: Primitive): AttributeName[] =>
  ATTRIBUTE_NAMES.filter((name) => !readAttribute(primitive, name));

function describePrimitive(): Schema {
  const fixed = (get: (primitive: Primitive) => unknown): Property => property.data(null, { readOnly: true, get });
  return defineSchema(
    Primitive,
    'Primitive',
    {
      name: property.string(''),
      topology: property.string('triangle-list', { readOnly: true }),
      vertices: fixed((primitive) => (primitive.procedural ? null : readVertices(primitive))),
      vertexTable: fixed((primitive) => primitive.vertexTable?.data ?? null),
      procedural: fixed((primitive) => primitive.procedural),
      shape: fixed((primitive) => primitive.shape),
      drawRange: property.data(null, {
        get({ drawFirst, drawCount, indices, vertexCount }: Primitive): unknown {
          return drawCount === (indices?.data.length ?? vertexCount) && drawFirst === 0 ? null : [drawFirst, drawCount];
        },
        set: (primitive: Primitive, range) => primitive.setDrawRange(...((range ?? [0]) as [number, number?])),
      }),
      detailLevels: property.list(
        property.record({ primitive: property.reference(() => Primitive), screenSize: property.number() }),
        {
          get: (primitive: Primitive) => getDetailLevels(primitive).map((level) => ({ ...level })),
          set: (primitive: Primitive, levels) => setDetailLevels(primitive, levels as unknown as DetailLevel[]),
        },
      ),
    },
    {
      create(_type, { vertices, vertexTable, topology, procedural, shape }: Values): Primitive {
        const table = vertexTable === null ? null : new DataBuffer(vertexTable as Float32Array);
        try {
          return new Primitive({
            ...(vertices as object),
            vertexTable: table,
            topology,
            procedural,
            shape,
          } as PrimitiveOptions);
        } catch (error) {
          table?.dispose();
          throw error;
        }
      },
    },
  );
}

function describeImage(): Schema {
  const size = { integer: true, min: 1, readOnly: true };
  const toText = (bytes: Uint8Array): string => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
  return defineSchema(
    TextureImage,
    'TextureImage',
    {
      name: property.string(''),
      width: property.number(undefined, size),
      height: property.number(undefined, size),
      mipmaps: property.boolean(true, { readOnly: true }),
      hdr: property.boolean(false, { readOnly: true }),
      // RGBA in base 64. Any other source is left for saving to refuse.
      pixels: property.data(null, {
        readOnly: true,
        get: ({ source }: TextureImage) =>
          'data' in source
            ? toText(new Uint8Array(source.data.buffer, source.data.byteOffset, source.data.byteLength))
            : new UnreadablePixels(),
      }),
    },
    {
      create(_type, { width, height, mipmaps, hdr, pixels }: Values): TextureImage {
        const bytes = Uint8Array.from(atob(pixels as string), (letter) => letter.charCodeAt(0));
        const source = { data: hdr ? new Uint16Array(bytes.buffer) : bytes, width, height };
        return new TextureImage(source as TextureSource, { mipmaps: mipmaps as boolean });
      },
    },
  );
}

/** The source of an image that is neither an array of pixels nor from a URL, such as a canvas or a FrameBuffer. */
export class UnreadablePixels {}

export const PRIMITIVE_SCHEMA: Schema = /* @__PURE__ */ describePrimitive();
export const IMAGE_SCHEMA: Schema = /* @__PURE__ */ describeImage();

/** The schema by which files store an object. */
export function storedSchemaOf(object: object): Schema | null {
  if (object instanceof Primitive) return PRIMITIVE_SCHEMA;
  return object instanceof TextureImage ? IMAGE_SCHEMA : schemaOf(object);
}

/** The attributes that were taken from a primitive, as for flat shading. */
export function listRemovedAttributes(primitive: Primitive, original: Primitive): string[] {
  return listLacking(primitive).filter((name) => readAttribute(original, name));
}

export function removeAttributes(primitive: Primitive, names: readonly string[]): Primitive {
  return primitive.set(Object.fromEntries(names.map((name) => [name, null])));
}

/** A schema's properties, without those that files leave out. */
export function storedProperties(schema: Schema): [string, Property][] {
  return [...schema.properties].filter(([, { options }]) => !options.transient);
}
