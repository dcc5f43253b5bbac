import type { IDisposable } from '@tickwork/lifetime';
import type {
  BufferArray,
  ColoredMaterial,
  MapTransform,
  Material,
  Mesh,
  Primitive,
  SceneNode,
  TextureImage,
} from '@tickwork/scene';
import type { JsonValue } from '../files/json-value.js';
import type { ImageFormat } from '../images/load-image.js';
import type { Model } from '../model.js';
import type { AccessorData } from './accessors.js';

/** Where a map lies, with glTF's own number for its set of coordinates. */
export interface GltfMapPlacement extends Partial<Omit<MapTransform, 'uvSet'>> {
  /** The n of `TEXCOORD_n`. */
  texCoord?: number;
}

/** A material, with the geometry that has the texture coordinates it reads. */
export interface GltfLook {
  /** Shared with all other meshes that need the same. */
  readonly primitive: Primitive;
  /** Shared with all other meshes that refer to it. */
  readonly material: Material;
}

/**
 * Support for one glTF extension. A hook that takes `data` is called for each object that has the extension, with the
 * extension's JSON on that object. Of the hooks that return a replacement, the first extension's answer is taken.
 * One extension object serves every load, so keep a load's state in a WeakMap by its reader.
 */
export interface GltfExtension {
  /** As files spell it, such as `KHR_materials_unlit`. */
  readonly name: string;
  /** Runs first, for a file that lists the extension: the place to import a decoder. */
  prepare?(reader: GltfReader): void | Promise<void>;
  /** On a buffer: true leaves it unloaded, as for the fallback of compressed data. */
  skipBuffer?(data: JsonValue): boolean;
  /** On a buffer view: gives its bytes. */
  readBufferView?(data: JsonValue, reader: GltfReader): Uint8Array | undefined;
  /** On a primitive, before its accessors are read: the place for {@link GltfReader.supplyAccessor}. */
  preparePrimitive?(data: JsonValue, reader: GltfReader, primitive: JsonValue): void;
  /** On a texture: gives its image. */
  loadTextureImage?(data: JsonValue, reader: GltfReader): Promise<TextureImage> | undefined;
  /** On a material's reference to a texture: says where the map lies. */
  placeMap?(data: JsonValue): GltfMapPlacement;
  /**
   * On a material: makes one of another class. The reader then sets its name, alpha mode and sides; for a LitMaterial
   * also emission, normals and occlusion; and for a PbrMaterial everything else of core glTF.
   */
  createMaterial?(data: JsonValue, reader: GltfReader, material: JsonValue): Material | undefined;
  /** On a material: changes it after all of core glTF is set. */
  extendMaterial?(data: JsonValue, reader: GltfReader, material: Material): void;
  /** On a primitive: makes its mesh. `readLook` takes a reference to a material, by default the primitive's own. */
  createMesh?(data: JsonValue, reader: GltfReader, readLook: (material?: JsonValue) => GltfLook): Mesh | undefined;
  /** On a node: gives clones of one of its meshes, which become its children in place of that one. */
  repeatMesh?(data: JsonValue, reader: GltfReader, mesh: Mesh): Mesh[] | undefined;
  /** On a node: makes something that it carries, such as a light. */
  createAttachment?(data: JsonValue, reader: GltfReader): SceneNode | undefined;
  /** On a node: changes it once it has its transform and meshes, and before it has its children. */
  extendNode?(data: JsonValue, reader: GltfReader, node: SceneNode): void;
  /** Runs last, for a file that lists the extension. The model takes on nothing that is made here. */
  finish?(reader: GltfReader, model: Model): void | Promise<void>;
}

/** One load of one file, as extensions see it. A `reference` is the index in the JSON that refers to an object. */
export interface GltfReader {
  /** The file's JSON. */
  readonly json: JsonValue;
  /** Aborts when the load ends, for whatever reason. */
  readonly signal: AbortSignal;
  /** @internal The names that the model lists as its variants. */
  readonly variants: string[];
  /** Resolves when buffer views and accessors can be read. Hooks on views, primitives and nodes need not wait. */
  whenBuffersLoaded(): Promise<void>;
  /** Has `object` freed if the load fails, and returns it. The model holds it, unless it is a node. */
  own<Owned extends IDisposable>(object: Owned): Owned;
  /** Counts bytes against `limits.decodedBytes`. Call it before allocating by a number from the file. */
  spend(bytes: number, place: JsonValue): void;
  /** Counts nodes against `limits.nodes`. Call it before making as many as a number from the file says. */
  countNodes(count: number, place: JsonValue): void;
  /** A copy of an object's `extras`. */
  readUserData(object: JsonValue): Record<string, unknown>;
  /** The bytes of a buffer view, which must not be changed. */
  readBufferView(reference: JsonValue): Uint8Array;
  /** The bytes that an object's own `buffer`, `byteOffset` and `byteLength` mean, which must not be changed. */
  readBufferRange(range: JsonValue): Uint8Array;
  /** The numbers of an accessor, which must not be changed. */
  readAccessor(reference: JsonValue): AccessorData;
  /** The numbers of an accessor as packed floats in a new array, normalised if it says so. */
  readFloats(reference: JsonValue): Float32Array;
  /** Has an accessor's packed numbers come from `decode`, which is called only if they are needed. `count` replaces its own. */
  supplyAccessor(reference: JsonValue, decode: () => BufferArray, count?: number): void;
  /** Loads an image, shared with all else that uses it; `format` reads a kind that the manager does not know. */
  loadImage(reference: JsonValue, format?: ImageFormat): Promise<TextureImage>;
  /** The material of this load for a reference, or the default material for an absent one. */
  readMaterial(reference: JsonValue): Material;
  /** In a material hook: fills a map from a `textureInfo` object, if there is one, when its image has loaded. */
  readMap(material: Material, mapName: string, textureInfo: JsonValue): void;
  /** In a material hook: sets colour, opacity and colour map from a factor of four numbers and a `textureInfo`. */
  readColor(material: ColoredMaterial, factor: JsonValue, textureInfo: JsonValue): void;
}
