import { dataUriSource, isDataUri } from '../files/data-uri.js';
import { type FileSource, readFile } from '../files/file-source.js';
import type { JsonValue } from '../files/json-value.js';
import type { ModelReader } from './model-reader.js';

/** The file behind a buffer's or an image's `uri`. */
export async function locateUri({ services, file }: ModelReader, uri: JsonValue): Promise<FileSource> {
  const text = uri.string();
  if (text === '') uri.expected('the name of a file');
  return isDataUri(text) ? dataUriSource(services.limits, text, file.key + uri.pointer) : file.origin.resolve(text);
}

/** A file's buffers, and the views of them. */
export class Buffers {
  readonly #reader: ModelReader;
  readonly #buffers = new Map<number, Uint8Array>();
  readonly #views = new Map<number, Uint8Array>();
  #loading: Promise<void> | undefined;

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
    const bytes =
      this.#buffers.get(buffer.index) ?? buffer.fail('it has no uri, and is no binary chunk of a GLB file.');
    const start = range.get('byteOffset').integer(0);
    const end = start + range.get('byteLength').integer();
    if (end > bytes.length) range.fail(`it ends at byte ${end}, but ${buffer.pointer} has ${bytes.length} bytes.`);
    return bytes.subarray(start, end);
  }

  async #loadAll(): Promise<void> {
    const { json, extensions, signal } = this.#reader;
    const buffers = json
      .get('buffers')
      .items()
      .filter((buffer) => !extensions.first(buffer, (extension, data) => extension.skipBuffer?.(data)));
    let totalBytes = 0;
    for (const buffer of buffers) {
      totalBytes += buffer.get('byteLength').integer();
      buffer.get('byteLength').requireWithin('fileBytes', totalBytes);
    }
    await Promise.all(buffers.map((buffer) => this.#loadOne(buffer)));
    signal.throwIfAborted();
  }

  async #loadOne(buffer: JsonValue): Promise<void> {
    const { services, task, file } = this.#reader;
    const uri = buffer.get('uri');
    const total = buffer.get('byteLength').integer();
    const content = uri.exists
      ? await locateUri(this.#reader, uri)
          .then((source) => readFile(services, task, source, () => ({ total })))
          .catch((error) => uri.blame(error))
      : undefined;
    task.signal.throwIfAborted();
    const bytes = content?.bytes ?? (buffer.index === 0 ? file.binaryChunk : undefined);
    if (!bytes) return;
    if (bytes.length < total) {
      const name = content?.origin.url ?? 'the binary chunk';
      buffer.get('byteLength').fail(`${total} bytes are promised, but ${name} has only ${bytes.length}.`);
    }
    if (content) file.keep(content);
    this.#buffers.set(buffer.index, bytes);
  }
}
