// Tiled and PixiJS convert a value of another type, such as "16" or 1 for true, and scripts that write their files rely on it.
import type { JsonValue } from '@tickwork/assets';

export function readNumber(place: JsonValue, fallback?: number): number {
  const { value } = place;
  if (typeof value === 'number' || value === undefined) return place.number(fallback);
  const number = typeof value === 'object' || value === '' ? Number.NaN : Number(value);
  if (Number.isFinite(Math.fround(number))) return number;
  if (fallback === undefined) return place.expected('a finite number');
  if (value !== '') place.warn('this is no number, so the default is used.');
  return fallback;
}

export function readInteger(place: JsonValue, fallback?: number): number {
  return Math.round(readNumber(place, fallback)) + 0;
}

export function readFlag({ value }: JsonValue, fallback = false): boolean {
  if (value === undefined) return fallback;
  return typeof value === 'string' ? !/^(0|false|)$/i.test(value) : Boolean(value);
}

export function readString({ value }: JsonValue): string {
  return value === undefined || typeof value === 'object' ? '' : String(value);
}

/** The first of `names` stands for a value that is none of them. */
export function readName<const Name extends string>(place: JsonValue, names: readonly Name[]): Name {
  if (names.includes(place.value as Name)) return place.value as Name;
  if (place.value) place.warn(`this is none of ${names.join(', ')}, so the first is used.`);
  return names[0];
}

/** Lua and PHP write an empty list as `{}`. */
export function readList(place: JsonValue): JsonValue[] {
  return sizeOf(place.value) === 0 ? [] : place.items();
}

/** The place itself, or an empty one if it holds no record. Lua and PHP write an empty record as `[]`. */
export function readRecord(place: JsonValue): JsonValue {
  return Array.isArray(place.value) && place.length === 0 ? place.at(0) : place;
}

/** How many items or members a value has. */
export function sizeOf(value: unknown): number {
  if (Array.isArray(value)) return value.length;
  return typeof value === 'object' && value !== null ? Object.keys(value).length : 0;
}
