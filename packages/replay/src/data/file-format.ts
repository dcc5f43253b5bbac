// The container of recordings and snapshots, as docs/replay.md lays it out. Each section has its own CRC, and the
// inputs come first, so that they can still be read from a file that is damaged or cut short further on.
import { refuseArgument, TickworkError } from '@tickwork/core';
import { surveyJson } from './json-survey.js';
import { type ReplayFileOptions, type ReplayLimits, requireWithin, resolveLimits } from './limits.js';
import { ARRAY_TYPES, type ArrayType, arrayTypeOf, DEEPEST, type Json, type TypedArray } from './packing.js';
import { expectThat, isIndex, isRecord, Malformed } from './shape.js';

export type FileKind = 'recording' | 'snapshot';
export type SectionName = 'INPT' | 'SUMS' | 'SNAP';

export interface Section {
  json: Json;
  arrays: readonly TypedArray[];
}

/** A section that came from a file. */
export interface ReadSection extends Section {
  /** Counts one more mention of an array against the limits, since each is copied or hashed apart. */
  noteUse(index: number): void;
}

/** Raise it with any change to the layout, or to what the engine's own parts save or hash. */
const FORMAT_VERSION = 2;
const MAGIC: Record<FileKind, string> = { recording: 'TWRP', snapshot: 'TWSN' };
/** How the inputs of every recording begin, which tells its length before the rest is read. */
const STEP_RANGE = /^:\{"firstStep":(\d+),"lastStep":(\d+),/;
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

export function writeFile(
  kind: FileKind,
  sections: Partial<Record<SectionName, Section>>,
  version: number = FORMAT_VERSION,
): Uint8Array<ArrayBuffer> {
  const pieces = [encodeText(MAGIC[kind]), encodeWord(version)];
  for (const [name, { json, arrays }] of Object.entries(sections)) {
    const layout = arrays.map((array) => [arrayTypeOf(array), array.byteLength]);
    const text = encodeText(JSON.stringify({ arrays: layout, value: json }));
    const contents = arrays.map(({ buffer, byteOffset, byteLength }) => new Uint8Array(buffer, byteOffset, byteLength));
    const payload = join([encodeWord(text.length), text, ...contents]);
    pieces.push(encodeText(name), encodeWord(payload.length), encodeWord(crc32(payload)), payload);
  }
  return join(pieces);
}

function parseJson(bytes: Uint8Array): unknown {
  try {
    return JSON.parse(decodeText(bytes));
  } catch (cause) {
    throw new Malformed(`its JSON cannot be read (${(cause as Error).message})`, { cause });
  }
}

function decodeSection(payload: Uint8Array): Section {
  let at = 4 + decodeWord(payload, 0);
  const json = parseJson(payload.subarray(4, at));
  expectThat(isRecord(json) && Array.isArray(json.arrays), '/arrays', 'a list');
  const arrays = json.arrays.map((layout, index) => {
    const [name, byteLength] = Array.isArray(layout) ? layout : [];
    const type = typeof name === 'string' && Object.hasOwn(ARRAY_TYPES, name) ? ARRAY_TYPES[name as ArrayType] : null;
    expectThat(type !== null, `/arrays/${index}/0`, 'the name of a typed array');
    const fits = isIndex(byteLength, payload.length - at + 1) && byteLength % type.BYTES_PER_ELEMENT === 0;
    expectThat(fits, `/arrays/${index}/1`, 'a length of whole elements within the section');
    at += byteLength;
    return new type(new Uint8Array(payload.subarray(at - byteLength, at)).buffer);
  });
  return { json: json.value, arrays };
}

/** Names what was found in place of a file. Programs that take it for text replace the bytes that are none. */
function describeStart(bytes: Uint8Array): string {
  const start = decodeText(bytes.subarray(0, 4));
  if (start.trimStart().startsWith('<')) return 'HTML';
  const withoutMarks = String.fromCharCode(...bytes.subarray(0, 12)).replace(/[^A-Za-z]/g, '');
  if (
    (/^TW(RP|SN)/.test(withoutMarks) && !start.startsWith('TW')) ||
    (start.includes('\0') && withoutMarks.startsWith('TW'))
  ) {
    return 'a file that was saved as text, which destroys it';
  }
  return `${bytes.length} bytes that start with "${start}"`;
}

/** Reads a file's sections in order, and only as far as it is asked to. */
export class SectionReader {
  readonly version: number;
  readonly #limits: ReplayLimits;
  readonly #call: string;
  readonly #bytes: Uint8Array;
  #at = FILE_HEADER_BYTES;
  #decodedBytes = 0;

  constructor(call: string, kind: FileKind, source: Uint8Array | ArrayBuffer, options?: ReplayFileOptions) {
    const bytes = source instanceof ArrayBuffer ? new Uint8Array(source) : source;
    if (!(bytes instanceof Uint8Array)) refuseArgument(call, 'bytes', source, 'a Uint8Array or an ArrayBuffer');
    this.#call = call;
    this.#bytes = bytes;
    this.#limits = resolveLimits(call, options, bytes.length);
    this.requireWithin('fileBytes', bytes.length);
    const start = decodeText(bytes.subarray(0, 4));
    if (start !== MAGIC[kind] || bytes.length < FILE_HEADER_BYTES) {
      const found = describeStart(bytes);
      throw new TickworkError('NOT_A_REPLAY_FILE', `${call}: got ${found}. Pass the bytes of a ${kind}'s toBytes().`);
    }
    const version = decodeWord(bytes, 4);
    this.version = version;
    if (version < 1 || version > FORMAT_VERSION) {
      throw new TickworkError(
        'UNSUPPORTED_FORMAT',
        `${call}: the file has format ${version}, and this engine reads up to ${FORMAT_VERSION}. Use the engine that wrote it.`,
      );
    }
  }

  requireWithin(name: keyof ReplayLimits, amount: number): void {
    requireWithin(this.#call, this.#limits, name, amount);
  }

  /** Checks the sections that will be read against the limits, all before any is parsed, so that a refusal is quick. */
  expect(...names: SectionName[]): this {
    const bytes = this.#bytes;
    const texts: Uint8Array[] = [];
    for (let at = this.#at; texts.length < names.length; ) {
      const start = at + SECTION_HEADER_BYTES;
      at = start + decodeWord(bytes, at + 4);
      // `read` reports it as cut short.
      if (at > bytes.length) break;
      const text = bytes.subarray(start + 4, Math.min(start + 4 + decodeWord(bytes, start), at));
      this.requireWithin('jsonBytes', text.length);
      texts.push(text);
    }
    texts.forEach((text, index) => {
      const survey = surveyJson(text, this.#limits.decodedBytes - this.#decodedBytes);
      if (survey.isTooDeep)
        throw this.#damaged(names[index], `is malformed: it should be nested at most ${DEEPEST} deep`);
      if (names[index] === 'SNAP') this.requireWithin('nodes', survey.nodes);
      if (names[index] === 'INPT') {
        const range = STEP_RANGE.exec(decodeText(text.subarray(survey.valueAt, survey.valueAt + 80)));
        if (range) this.requireWithin('steps', Number(range[2]) - Number(range[1]));
      }
      this.#spend(survey.bytes);
    });
    return this;
  }

  /** Reads the next section. `parse` throws `Malformed` if the contents are not what they should be. */
  read<Value>(name: SectionName, parse: (section: ReadSection) => Value): Value {
    const bytes = this.#bytes;
    const header = this.#at;
    const start = header + SECTION_HEADER_BYTES;
    this.#at = start + decodeWord(bytes, header + 4);
    if (this.#at > bytes.length) throw this.#damaged(name, 'is cut short');
    const payload = bytes.subarray(start, this.#at);
    const isIntact =
      decodeText(bytes.subarray(header, header + 4)) === name && decodeWord(bytes, header + 8) === crc32(payload);
    if (!isIntact) throw this.#damaged(name, 'fails its check, as after being saved or sent as text');
    try {
      const section = decodeSection(payload);
      const isUsed = new Uint8Array(section.arrays.length);
      const noteUse = (index: number): void => {
        if (isUsed[index]) this.#spend(section.arrays[index].byteLength);
        isUsed[index] = 1;
      };
      return parse({ ...section, noteUse });
    } catch (cause) {
      if (cause instanceof TickworkError && cause.code === 'LIMIT_EXCEEDED') throw cause;
      throw this.#damaged(name, `is malformed: ${(cause as Error).message}`, { cause });
    }
  }

  #spend(bytes: number): void {
    this.#decodedBytes += bytes;
    this.requireWithin('decodedBytes', this.#decodedBytes);
  }

  #damaged(name: SectionName, problem: string, options?: ErrorOptions): TickworkError {
    const hasInputs = name !== 'INPT' && decodeText(this.#bytes.subarray(0, 4)) === MAGIC.recording;
    const advice = hasInputs ? 'RecordedInputs.fromBytes can still read its inputs.' : 'Get an intact copy.';
    const message = `${this.#call}: the file is damaged: its ${name} section ${problem}. ${advice}`;
    return new TickworkError('DAMAGED_FILE', message, options);
  }
}
