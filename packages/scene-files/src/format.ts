// A scene file is two flat lists of entries with ids. Flat, so that depth has no limit and moving a subtree changes one line.

export const FORMAT = 'tickwork-scene';
export const VERSION = 1;

/** A plain object of JSON. */
export type Fields = Record<string, unknown>;

export const FILE_FIELDS: readonly string[] = ['format', 'version', 'resources', 'nodes'];

export function isFields(value: unknown): value is Fields {
  return Object(value) === value && [Object.prototype, null].includes(Object.getPrototypeOf(value));
}

export function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && !(value instanceof DataView));
}

export function mapFields(fields: Fields, change: (value: unknown, key: string) => unknown): Fields {
  return Object.fromEntries(Object.entries(fields).map(([key, value]) => [key, change(value, key)]));
}

export function omit(fields: Fields, names: readonly string[]): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([key]) => !names.includes(key)));
}

export const hasAny = (fields: Fields): boolean => Object.keys(fields).length > 0;

/** The name of a file without its folder and extensions. */
export function stemOf(url: string): string {
  return /([^/\\.#]+)[^/\\]*$/.exec(url.slice(0, 2000).split('?')[0])?.[1] ?? 'scene';
}
