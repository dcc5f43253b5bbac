// A slip in a part that the meshes can be shown without costs that part and a warning, and not the model.
import { AssetError } from '../asset-error.js';
import type { JsonValue } from '../files/json-value.js';

/** Whether `error` is about malformed content, and not a limit, a failed download or an abort. */
export function isSlip(error: unknown): error is AssetError {
  return error instanceof AssetError && (error.code === 'INVALID_MODEL' || error.code === 'INVALID_IMAGE');
}

/** What `read` gives; after a slip, undefined and a warning that ends in `loss`. */
export function spare<Result>(part: JsonValue, loss: string, read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (!isSlip(error)) throw error;
    part.warnOfSlip(error.pointer, `${error.message} ${loss}`);
    return undefined;
  }
}

/** Whether a reference is meant to refer to something. Unity's exporters write -1 for nothing. */
export function isGiven(reference: JsonValue): boolean {
  return reference.exists && reference.value !== -1;
}

/** The side part that a reference means, to be read leniently; undefined if there is none. */
export function followPart(reference: JsonValue, list: string | JsonValue, loss: string): JsonValue | undefined {
  return isGiven(reference) ? spare(reference, loss, () => reference.lenient.follow(list).lenient) : undefined;
}
