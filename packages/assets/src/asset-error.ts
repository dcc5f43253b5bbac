import { TickworkError } from '@tickwork/core';

/** Why a file did not load. */
export type AssetErrorCode =
  | 'FILE_NOT_FOUND'
  | 'READ_FAILED'
  | 'UNEXPECTED_HTML'
  | 'URI_NOT_ALLOWED'
  | 'LIMIT_EXCEEDED'
  | 'INVALID_FILE'
  | 'INVALID_IMAGE'
  | 'INVALID_MODEL'
  | 'UNSUPPORTED_MODEL';

/** A file that cannot be loaded. The message starts with the file and the place in it. */
export class AssetError extends TickworkError {
  /** Why the file did not load. */
  declare readonly code: AssetErrorCode;
  /** The URL or path of the file. If it failed through another file, `cause` is that file's error. */
  readonly url: string;
  /** The place in the file, as a JSON pointer such as `/accessors/3/count`; empty for the file as a whole. */
  readonly pointer: string;

  constructor(code: AssetErrorCode, url: string, problem: string, options: ErrorOptions & { pointer?: string } = {}) {
    super(code, describeProblem(url, options.pointer, problem), options);
    this.url = url;
    this.pointer = options.pointer ?? '';
  }
}

/** Escapes control characters, so that text from a file cannot steer a terminal. */
export function describeProblem(url: string, pointer: string | undefined, problem: string): string {
  return `${url}${pointer ? ` at ${pointer}` : ''}: ${problem}`.replace(
    /[\p{Cc}\p{Bidi_Control}]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** Shows a value from a file or a caller, briefly. */
export function quote(value: unknown): string {
  if (typeof value === 'string') return `"${value.length > 200 ? `${value.slice(0, 200)}…` : value}"`;
  if (Array.isArray(value)) return `a list of ${value.length}`;
  return Object(value) === value ? 'an object' : String(value);
}

/** What a platform's error says, with the detail that Node's fetch keeps in the cause. */
export function reasonOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  return error.cause instanceof Error ? `${error.message}: ${error.cause.message}` : error.message;
}
