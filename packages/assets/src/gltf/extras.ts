import type { JsonValue } from '../files/json-value.js';
import { BYTES_PER_EXTRA } from './costs.js';
import type { ModelReader } from './model-reader.js';

/** What a copy of `extras` is reckoned to cost. It refuses those that nest too deep. */
export function measureExtras(extras: JsonValue): number {
  if (!extras.exists) return 0;
  let count = 0;
  // Extras that are no object get one around them.
  const isObject = typeof extras.value === 'object' && !Array.isArray(extras.value);
  let level = [isObject ? (extras.value as object) : [extras.value]];
  for (let depth = 1; level.length > 0; depth++) {
    extras.requireWithin('nesting', depth);
    const below: object[] = [];
    for (const holder of level) {
      const items = Array.isArray(holder) ? holder : Object.values(holder);
      count += items.length + 1;
      for (const item of items) if (typeof item === 'object' && item !== null) below.push(item);
    }
    level = below;
  }
  return count * BYTES_PER_EXTRA;
}

/** Copies `extras`, so that no two results share them. Extras that are no object go under the key `extras`. */
export function readExtras(extras: JsonValue, reader: ModelReader): Record<string, unknown> {
  const { value } = extras;
  const userData: Record<string, unknown> = {};
  if (value === undefined) return userData;
  reader.spend(measureExtras(extras), extras);
  const isObject = typeof value === 'object' && !Array.isArray(value);
  const pending = [{ source: isObject ? (value as object) : { extras: value }, target: userData }];
  for (let next = pending.pop(); next; next = pending.pop()) {
    for (const key of Array.isArray(next.source) ? next.source.keys() : Object.keys(next.source)) {
      // Assigning to this key would replace the prototype.
      if (key === '__proto__') continue;
      const item = (next.source as Record<string, unknown>)[key];
      const isNested = typeof item === 'object' && item !== null;
      const copy = isNested ? (Array.isArray(item) ? [] : {}) : item;
      next.target[key] = copy;
      if (isNested) pending.push({ source: item, target: copy as Record<string, unknown> });
    }
  }
  return userData;
}
