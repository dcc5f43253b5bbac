// The container of recordings and snapshots, as docs/replay.md lays it out. Each section has its own CRC, and the
// inputs come first, so that they can still be read from a file that is damaged or cut short further on.
import { TickworkError } from '@tickwork/core';
import { refuse } from '../checks.js';
import { ARRAY_TYPES, type ArrayType, arrayTypeOf, type Json, type TypedArray } from './packing.js';

export type FileKind = 'recording' | 'snapshot';
export type SectionName = 'INPT' | 'SUMS' | 'SNAP';

export interface Section {
  json: Json;
  arrays: readonly TypedArray[];
}

/** Raise it with any change to the layout, or to what the engine's own parts save or hash. */
const FORMAT_VERSION = 1;
const MAGIC: Record<FileKind, string> = { recording: 'TWRP', snapshot: 'TWSN' };
const FILE_HEADER_BYTES = 8;
const SECTION_HEADER_BYTES = 12;

let crcTable: Uint32Array | undefined;

function crc32(bytes: Uint8Array): number {
  crcTable ??= Uint32Array.from({ length: 256 }, (_, byte) => {
    let remainder = byte;
    for (let bit = 0; bit < 8; bit++) remainder = (remainder >>> 1) ^ (remainder & 1 ? 0xedb88320 : 0);
    return remainder;
  });
  let crc = -1;
  for (let index = 0; index < bytes.length; index++) crc = (crc >>> 8) ^ crcTable[(crc ^ bytes[index]) & 0xff];
  return ~crc >>> 0;
}

const encodeText = (text: string): Uint8Array => new TextEncoder().encode(text);
const decodeText = (bytes: Uint8Array): string => new TextDecoder().decode(bytes);
const encodeWord = (word: number): Uint8Array => Uint8Array.of(word, word >>> 8, word >>> 16, word >>> 24);
const decodeWord = (bytes: Uint8Array, at: number): number =>
  (bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24)) >>> 0;

function join(pieces: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(pieces.reduce((total, piece) => total + piece.length, 0));
  let at = 0;
  for (const piece of pieces) {
    bytes.set(piece, at);
    at += piece.length;
  }
  return bytes;
}

export function writeFile(kind: FileKind, sections: Partial<Record<SectionName, Section>>): Uint8Array<ArrayBuffer> {
  const pieces = [encodeText(MAGIC[kind]), encodeWord(FORMAT_VERSION)];
  for (const [name, { json, arrays }] of Object.entries(sections)) {
    const layout = arrays.map((array) => [arrayTypeOf(array), array.byteLength]);
    const text = encodeText(JSON.stringify({ arrays: layout, value: json }));
    const contents = arrays.map(({ buffer, byteOffset, byteLength }) => new Uint8Array(buffer, byteOffset, byteLength));
    const payload = join([encodeWord(text.length), text, ...contents]);
    pieces.push(encodeText(name), encodeWord(payload.length), encodeWord(crc32(payload)), payload);
  }
  return join(pieces);
}

function decodeSection(payload: Uint8Array): Section {
  let at = 4 + decodeWord(payload, 0);
  const { arrays, value } = JSON.parse(decodeText(payload.subarray(4, at))) as {
    arrays: [ArrayType, number][];
    value: Json;
  };
  return {
    json: value,
    arrays: arrays.map(([type, byteLength]) => {
      at += byteLength;
      return new ARRAY_TYPES[type](new Uint8Array(payload.subarray(at - byteLength, at)).buffer);
    }),
  };
}

/** Reads a file's sections in order, and only as far as it is asked to. */
export class SectionReader {
  readonly #call: string;
  readonly #bytes: Uint8Array;
  #at = FILE_HEADER_BYTES;

  constructor(call: string, kind: FileKind, source: Uint8Array | ArrayBuffer) {
    const bytes = source instanceof ArrayBuffer ? new Uint8Array(source) : source;
    if (!(bytes instanceof Uint8Array)) refuse(call, 'bytes', source, 'a Uint8Array or an ArrayBuffer');
    this.#call = call;
    this.#bytes = bytes;
    const start = decodeText(bytes.subarray(0, 4));
    if (start !== MAGIC[kind] || bytes.length < FILE_HEADER_BYTES) {
      const found = start.trimStart().startsWith('<') ? 'HTML' : `${bytes.length} bytes that start with "${start}"`;
      throw new TickworkError('NOT_A_REPLAY_FILE', `${call}: got ${found}. Pass the bytes of a ${kind}'s toBytes().`);
    }
    const version = decodeWord(bytes, 4);
    if (version !== FORMAT_VERSION) {
      throw new TickworkError(
        'UNSUPPORTED_FORMAT',
        `${call}: the file has format ${version}, and this engine reads ${FORMAT_VERSION}. Use the engine that wrote it.`,
      );
    }
  }

  /** Reads the next section. `parse` returns null, or throws, if the contents are not what they should be. */
  read<Value>(name: SectionName, parse: (section: Section) => Value | null): Value {
    const bytes = this.#bytes;
    const header = this.#at;
    const start = header + SECTION_HEADER_BYTES;
    this.#at = start + decodeWord(bytes, header + 4);
    if (this.#at > bytes.length) throw this.#damaged(name, 'is cut short');
    const payload = bytes.subarray(start, this.#at);
    const isIntact =
      decodeText(bytes.subarray(header, header + 4)) === name && decodeWord(bytes, header + 8) === crc32(payload);
    if (!isIntact) throw this.#damaged(name, 'fails its check');
    let value: Value | null;
    try {
      value = parse(decodeSection(payload));
    } catch (cause) {
      throw this.#damaged(name, 'is malformed', { cause });
    }
    if (value === null) throw this.#damaged(name, 'is malformed');
    return value;
  }

  #damaged(name: SectionName, problem: string, options?: ErrorOptions): TickworkError {
    const hasInputs = name !== 'INPT' && decodeText(this.#bytes.subarray(0, 4)) === MAGIC.recording;
    const advice = hasInputs ? 'RecordedInputs.fromBytes can still read its inputs.' : 'Get an intact copy.';
    const message = `${this.#call}: the file is damaged: its ${name} section ${problem}. ${advice}`;
    return new TickworkError('DAMAGED_FILE', message, options);
  }
}
