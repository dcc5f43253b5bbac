import { AssetError } from '../asset-error.js';
import { dataUriSource, isDataUri } from '../files/data-uri.js';
import { type FileSource, readFile } from '../files/file-source.js';
import type { JsonValue } from '../files/json-value.js';
import { refuseByFormat } from '../files/text.js';
import type { ModelReader } from './model-reader.js';

/** The file behind a buffer's or an image's `uri`. */
export async function locateUri({ services, file }: ModelReader, uri: JsonValue): Promise<FileSource> {
  const text = uri.string();
  if (text === '') uri.expected('the name of a file');
  return isDataUri(text) ? dataUriSource(services.limits, text, file.key + uri.pointer) : file.origin.resolve(text);
}

/** Exporters count padding that they do not write. */
const MOST_PADDING = 3;

/** A file's buffers, and the views of them. */
export class Buffers {
  readonly #reader: ModelReader;
  readonly #buffers = new Map<number, Uint8Array>();
  readonly #views = new Map<number, Uint8Array>();
  /** The errors of missing buffers that no view lies in. One matters only if an extension asks for that buffer. */
  readonly #failures = new Map<number, unknown>();
  #loading: Promise<void> | undefined;
  #reaches: Map<unknown, number> | undefined;
  #loadedBytes = 0;

  constructor(reader: ModelReader) {
    this.#reader = reader;
  }

  /** Loads every buffer, once. */
  load(): Promise<void> {
    this.#loading ??= this.#loadAll();
    return this.#loading;
  }

  readView(view: JsonValue): Uint8Array {
    const reader = this.#reader;
    const bytes =
      this.#views.get(view.index) ??
      reader.extensions.first(view, (extension, data) => extension.readBufferView?.(data, reader)) ??
      this.readRange(view);
    this.#views.set(view.index, bytes);
    return bytes;
  }

  /** The bytes that an object's `buffer`, `byteOffset` and `byteLength` mean. */
  readRange(range: JsonValue): Uint8Array {
    const buffer = range.get('buffer').follow('buffers');
    if (this.#failures.has(buffer.index)) throw this.#failures.get(buffer.index);
    const bytes =
      this.#buffers.get(buffer.index) ?? buffer.fail('it has no uri, and is no binary chunk of a GLB file.');
    const start = range.get('byteOffset').integer(0);
    const end = start + range.get('byteLength').integer();
    if (start > bytes.length)
      range.fail(`it starts at byte ${start}, but ${buffer.pointer} has ${bytes.length} bytes.`);
    // A length that is too great does no harm: what reads the bytes checks that its own are there.
    return bytes.subarray(start, end);
  }

  async #loadAll(): Promise<void> {
    const { json, extensions, signal } = this.#reader;
    const buffers = json.lenient
      .get('buffers')
      .items()
      .filter((buffer) => !extensions.first(buffer, (extension, data) => extension.skipBuffer?.(data)));
    let totalBytes = 0;
    for (const buffer of buffers) {
      totalBytes += buffer.get('byteLength').integer(0);
      buffer.get('byteLength').requireWithin('fileBytes', totalBytes);
    }
    const load = (buffer: JsonValue): Promise<void> =>
      this.#loadOne(buffer).catch((error) => {
        const isLeftOver = this.#reachOf(buffer) === 0 && json.get('bufferViews').exists;
        if (!isLeftOver || error?.code !== 'FILE_NOT_FOUND') throw error;
        this.#failures.set(buffer.index, error);
      });
    await Promise.all(buffers.map(load));
    signal.throwIfAborted();
  }

  /** The end of the last view in a buffer. */
  #reachOf(buffer: JsonValue): number {
    if (!this.#reaches) {
      this.#reaches = new Map();
      for (const view of this.#reader.json.lenient.get('bufferViews').items()) {
        // Compression keeps the bytes' real place in an extension.
        const extensions = view.get('extensions');
        for (const range of [view, ...extensions.keys().map((name) => extensions.get(name))]) {
          const { value } = range.get('buffer');
          const end = range.get('byteOffset').integer(0) + range.get('byteLength').integer(0);
          this.#reaches.set(value, Math.max(end, this.#reaches.get(value) ?? 0));
        }
      }
    }
    return this.#reaches.get(buffer.index) ?? 0;
  }

  async #loadOne(buffer: JsonValue): Promise<void> {
    const { services, task, file } = this.#reader;
    const uri = buffer.get('uri');
    const length = buffer.get('byteLength');
    const total = length.integer(0);
    const content = uri.exists
      ? await locateUri(this.#reader, uri)
          .then((source) => readFile(services, task, source, () => ({ total })))
          .catch((error) => uri.blame(error))
      : undefined;
    task.signal.throwIfAborted();
    const bytes = content?.bytes ?? (buffer.index === 0 ? file.binaryChunk : undefined);
    if (!bytes) return;
    // The stated lengths were added up before the download, but they need not be true.
    this.#loadedBytes += bytes.length;
    length.requireWithin('fileBytes', this.#loadedBytes);
    if (bytes.length < total && bytes.length + MOST_PADDING < (this.#reachOf(buffer) || Infinity)) {
      const url = content?.origin.url ?? 'the binary chunk';
      const problem = `${total} bytes are promised, but ${url} has only ${bytes.length}.`;
      const error = new AssetError('INVALID_MODEL', length.url, problem, { pointer: length.pointer });
      await refuseByFormat(error, 'INVALID_FILE', { bytes, url }).catch((refusal) => uri.blame(refusal));
    }
    if (content) file.keep(content);
    this.#buffers.set(buffer.index, bytes);
  }
}
