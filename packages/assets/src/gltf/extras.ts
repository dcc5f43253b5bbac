import { requireWithin } from '../limits.js';
import type { JsonValue } from './json-value.js';
import type { ModelReader } from './model-reader.js';

/** A mesh's extras are copied for every node that shows it, so a small file could otherwise fill the heap. */
const BYTES_PER_VALUE = 256;

/** Copies `extras`, so that no two results share them. Extras that are no object go under the key `extras`. */
export function readExtras(extras: JsonValue, reader: ModelReader): Record<string, unknown> {
  const { value } = extras;
  const userData: Record<string, unknown> = {};
  if (value === undefined) return userData;
  const isObject = typeof value === 'object' && !Array.isArray(value);
  const pending = [{ source: isObject ? (value as object) : { extras: value }, target: userData, depth: 1 }];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const keys = Object.keys(next.source);
    requireWithin(reader.services.limits, 'nesting', next.depth, extras);
    reader.spend((keys.length + 1) * BYTES_PER_VALUE, extras);
    // Assigning to this key would replace the prototype.
    for (const key of keys.filter((each) => each !== '__proto__')) {
      const item = (next.source as Record<string, unknown>)[key];
      const isNested = typeof item === 'object' && item !== null;
      const copy = isNested ? (Array.isArray(item) ? [] : {}) : item;
      next.target[key] = copy;
      if (isNested) pending.push({ source: item, target: copy as Record<string, unknown>, depth: next.depth + 1 });
    }
  }
  return userData;
}
