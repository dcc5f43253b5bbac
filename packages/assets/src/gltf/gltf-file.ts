import { retain } from '@tickwork/lifetime';
import { Resource, type VertexAttribute } from '@tickwork/scene';
import { type FileContent, type FileSource, uniqueKey } from '../files/file-source.js';
import { JsonValue } from '../files/json-value.js';
import { letGo } from '../loading/load-task.js';
import type { Services } from '../loading/services.js';

interface ParsedGltf {
  readonly url: string;
  readonly origin: FileSource;
  readonly json: unknown;
  readonly binary: Uint8Array | undefined;
}

/**
 * A parsed file, from which each load builds a model of its own. What is made from it holds it, and not the other way
 * round: so removing part of a model frees that part's GPU memory, and the file is not fetched again while any is left.
 */
export class GltfFile extends Resource {
  /** Starts the keys of what is shared within this file. */
  readonly key: string = uniqueKey();
  readonly json: JsonValue;
  readonly binaryChunk: Uint8Array | undefined;
  readonly origin: FileSource;
  /** The indices that were found to draw most of their vertices, so that a later load need not decode them again. */
  readonly wideIndices: Set<string> = new Set();

  readonly #buffers = new Set<FileContent>();
  readonly #dependents = new WeakSet<Resource>();
  readonly #geometry = new Map<string, VertexAttribute>();

  constructor({ url, origin, json, binary }: ParsedGltf, { limits, warnOnce }: Services) {
    super();
    this.name = url;
    this.json = new JsonValue(json, { url, warnOnce, limits });
    this.binaryChunk = binary;
    this.origin = origin;
  }

  /** Holds one of the file's buffers. */
  keep(buffer: FileContent): void {
    if (!this.#buffers.has(buffer)) this.#buffers.add(retain(buffer));
  }

  /** Keeps this file for as long as `dependent` lives. */
  outlive(dependent: Resource): void {
    if (this.#dependents.has(dependent)) return;
    this.#dependents.add(dependent);
    retain(this);
    dependent.onDisposed.add(() => letGo(this));
  }

  /** The living geometry of `key`, or else what `make` gives. */
  shareGeometry(key: string, make: () => VertexAttribute): VertexAttribute {
    let geometry = this.#geometry.get(key);
    if (!geometry) {
      geometry = make();
      this.#geometry.set(key, geometry);
      geometry.buffer.onDisposed.add(() => this.#geometry.delete(key));
      this.outlive(geometry.buffer);
    }
    return geometry;
  }

  protected override onDispose(): void {
    for (const buffer of this.#buffers) letGo(buffer);
    this.#buffers.clear();
    super.onDispose();
  }
}
