import { AssetError } from '../asset-error.js';

const MAGIC = 0x46546c67;
const JSON_CHUNK = 0x4e4f534a;
const BINARY_CHUNK = 0x004e4942;
const HEADER_BYTES = 12;
const CHUNK_HEADER_BYTES = 8;

function readWord(bytes: Uint8Array, at: number): number {
  return (bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24)) >>> 0;
}

/** The size that a GLB file states in its first bytes; undefined for any other file. */
export function glbLength(head: Uint8Array): number | undefined {
  return readWord(head, 0) === MAGIC ? readWord(head, 8) : undefined;
}

/** Views the chunks of a GLB file. Any other file is taken to be all JSON. */
export function splitGlb(bytes: Uint8Array, url: string): { json: Uint8Array; binary?: Uint8Array } {
  const length = glbLength(bytes);
  if (length === undefined) return { json: bytes };
  const refuse = (problem: string): never => {
    throw new AssetError('INVALID_MODEL', url, problem);
  };
  if (bytes.length < Math.max(length, HEADER_BYTES)) {
    refuse(`the file is cut short: it ends at byte ${bytes.length} of ${Math.max(length, HEADER_BYTES)}.`);
  }
  const version = readWord(bytes, 4);
  if (version !== 2) {
    const problem = `this is glTF ${version}, in a GLB file of version ${version}. Export it as glTF 2.0.`;
    throw new AssetError('UNSUPPORTED_MODEL', url, problem);
  }
  let json: Uint8Array | undefined;
  let binary: Uint8Array | undefined;
  for (let at = HEADER_BYTES; at + CHUNK_HEADER_BYTES <= length && !binary; ) {
    const type = readWord(bytes, at + 4);
    const start = at + CHUNK_HEADER_BYTES;
    const end = start + readWord(bytes, at);
    if (!json && type !== JSON_CHUNK) refuse(`the chunk at byte ${at} must be the JSON chunk.`);
    if (end > bytes.length) refuse(`the chunk at byte ${at} ends at byte ${end}, past the file's ${bytes.length}.`);
    json ??= bytes.subarray(start, end);
    if (type === BINARY_CHUNK) binary = bytes.subarray(start, end);
    at = end;
  }
  return { json: json ?? refuse(`there is no JSON chunk at byte ${HEADER_BYTES}.`), binary };
}
