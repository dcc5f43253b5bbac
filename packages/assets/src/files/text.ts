import { AssetError, type AssetErrorCode, quote, reasonOf } from '../asset-error.js';
import { type AssetLimits, requireWithin } from '../limits.js';

const COMMA = 0x2c;
const OPENING_BRACKET = 0x5b;
const OPENING_BRACE = 0x7b;

/** Parsed JSON can take twenty times the memory of its text. */
function countValues(json: Uint8Array): number {
  let count = 0;
  for (let at = 0; at < json.length; at++) {
    const byte = json[at];
    if (byte === COMMA || byte === OPENING_BRACKET || byte === OPENING_BRACE) count++;
  }
  return count;
}

/** Decodes UTF-8, or what Windows editors save instead: UTF-16, or else Windows-1252. A byte-order mark is dropped. */
export function decodeText(bytes: Uint8Array): string {
  const mark = (bytes[0] << 8) | bytes[1];
  if (mark === 0xfffe || mark === 0xfeff)
    return new TextDecoder(mark === 0xfffe ? 'utf-16le' : 'utf-16be').decode(bytes);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder('windows-1252').decode(bytes);
  }
}

export function parseJson(bytes: Uint8Array, url: string, code: AssetErrorCode, limits: AssetLimits): unknown {
  requireWithin(limits, 'jsonBytes', bytes.length, { url });
  // A shorter text cannot have that many.
  if (bytes.length > limits.jsonValues) requireWithin(limits, 'jsonValues', countValues(bytes), { url });
  let text = '';
  try {
    text = decodeText(bytes);
    // Some exporters pad with zeros.
    let end = text.length;
    while (text[end - 1] === '\0') end--;
    return JSON.parse(text.slice(0, end));
  } catch (cause) {
    const problem = /^\s*[{[]/.test(text)
      ? `its JSON is malformed (${reasonOf(cause)}).`
      : `expected ${code === 'INVALID_MODEL' ? 'glTF' : 'JSON'}, but ${describeStart(bytes)}.`;
    throw new AssetError(code, url, problem, { cause });
  }
}

/** Throws `error`, or a refusal that names the file's format if that is one which `call` does not read. */
export async function refuseByFormat(
  error: unknown,
  code: AssetErrorCode,
  { bytes, url }: { bytes: Uint8Array; url: string },
  call?: string,
): Promise<never> {
  const problem = (await import('./foreign-formats.js')).describeForeignFile(bytes, url, call);
  throw problem ? new AssetError(code, url, problem) : error;
}

/** Lets the reader of a message recognise a file of the wrong kind. */
export function describeStart(bytes: Uint8Array): string {
  if (bytes.length === 0) return 'the file is empty';
  return `the file starts with ${quote(String.fromCharCode(...bytes.subarray(0, 32)).replace(/[^ -~]/g, '.'))}`;
}

/** The bytes of a string that has one in each character, as `atob` gives. */
export function bytesOfBinary(binary: string): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}
