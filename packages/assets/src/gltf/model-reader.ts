import type { IDisposable } from '@tickwork/lifetime';
import {
  type BufferArray,
  type ColoredMaterial,
  type Material,
  type Resource,
  SceneNode,
  type TextureImage,
} from '@tickwork/scene';
import type { JsonValue } from '../files/json-value.js';
import type { ImageFormat } from '../images/load-image.js';
import type { LoadTask } from '../loading/load-task.js';
import type { Services } from '../loading/services.js';
import type { ModelLoadOptions } from '../options.js';
import { type AccessorData, Accessors } from './accessors.js';
import { Buffers } from './buffers.js';
import type { GltfExtension, GltfReader } from './extension.js';
import { ExtensionSet } from './extension-set.js';
import { readExtras } from './extras.js';
import type { GltfFile } from './gltf-file.js';
import { Materials } from './materials.js';
import { Textures } from './textures.js';

/** The state of one load. Each part reads one kind of glTF object, only when asked for it, and once. */
export class ModelReader implements GltfReader {
  readonly services: Services;
  readonly task: LoadTask;
  readonly file: GltfFile;
  readonly json: JsonValue;
  readonly signal: AbortSignal;
  readonly extensions: ExtensionSet;
  readonly buffers: Buffers = new Buffers(this);
  readonly accessors: Accessors = new Accessors(this);
  readonly materials: Materials = new Materials(this);
  readonly textures: Textures;
  /** What the model will hold, besides its nodes. */
  readonly resources: Set<IDisposable> = new Set();
  readonly resourceUserData: Map<Resource, Record<string, unknown>> = new Map();
  readonly variants: string[] = [];

  #decodedBytes = 0;
  #nodeCount = 0;

  constructor(
    services: Services,
    task: LoadTask,
    file: GltfFile,
    options: ModelLoadOptions,
    onDemand: readonly GltfExtension[],
  ) {
    this.services = services;
    this.task = task;
    this.file = file;
    this.json = file.json;
    this.signal = task.signal;
    this.extensions = new ExtensionSet(services, file.json, onDemand);
    this.textures = new Textures(this, options.textures);
  }

  whenBuffersLoaded(): Promise<void> {
    return this.buffers.load();
  }

  own<Owned extends IDisposable>(object: Owned): Owned {
    this.task.own(object);
    if (!(object instanceof SceneNode)) this.resources.add(object);
    return object;
  }

  spend(bytes: number, place: JsonValue): void {
    this.#decodedBytes += bytes;
    place.requireWithin('decodedBytes', this.#decodedBytes);
  }

  countNodes(count: number, place: JsonValue): void {
    this.#nodeCount += count;
    place.requireWithin('nodes', this.#nodeCount);
  }

  readUserData(object: JsonValue): Record<string, unknown> {
    return readExtras(object.get('extras'), this);
  }

  /** Notes the `extras` of the object that `resource` was made from. */
  attachUserData(resource: Resource, object: JsonValue): void {
    if (object.get('extras').exists) this.resourceUserData.set(resource, this.readUserData(object));
  }

  readBufferView(reference: JsonValue): Uint8Array {
    return this.buffers.readView(reference.follow('bufferViews'));
  }

  readBufferRange(range: JsonValue): Uint8Array {
    return this.buffers.readRange(range);
  }

  readAccessor(reference: JsonValue): AccessorData {
    return this.accessors.read(reference);
  }

  readFloats(reference: JsonValue): Float32Array {
    return this.accessors.toFloats(this.accessors.read(reference), reference);
  }

  supplyAccessor(reference: JsonValue, decode: () => BufferArray, count?: number): void {
    this.accessors.supply(reference, decode, count);
  }

  loadImage(reference: JsonValue, format?: ImageFormat): Promise<TextureImage> {
    return this.textures.loadImage(reference, format);
  }

  readMaterial(reference: JsonValue): Material {
    return this.materials.read(reference).material;
  }

  readMap(material: Material, mapName: string, textureInfo: JsonValue): void {
    this.materials.readMap(material, mapName, textureInfo);
  }

  readColor(material: ColoredMaterial, factor: JsonValue, textureInfo: JsonValue): void {
    material.color = factor.lenient.fractions([1, 1, 1, 1]);
    this.readMap(material, 'colorMap', textureInfo);
  }
}
