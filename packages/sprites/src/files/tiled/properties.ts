import type { JsonValue } from '@tickwork/assets';
import { parseColor } from '@tickwork/scene';
import type { MapFields, MapProperties } from '../../tiles/tile.js';
import { readFlag, readInteger, readNumber, readRecord, readString, sizeOf } from '../lenient.js';
import { rebasePath } from '../reading.js';
import type { Origin } from './budget.js';

export const NOTHING: MapProperties = /* @__PURE__ */ Object.freeze({});

/** A class does not say the types of its members, but this is just how Tiled writes a colour. */
const MEMBER_COLOR = /^#[\da-f]{8}$/;

export function readProperties(owner: JsonValue, origin: Origin): MapProperties {
  return readPropertyList(owner.get('properties'), owner.get('propertytypes'), origin);
}

/** Before version 1.2 properties were a record, with their `types` in another. */
export function readPropertyList(list: JsonValue, types: JsonValue, origin: Origin): MapProperties {
  const count = sizeOf(list.value);
  if (count === 0) return NOTHING;
  origin.budget.spend('value', count, list);
  return Object.fromEntries(
    Array.isArray(list.value)
      ? list.items().map((item) => [item.name, readValue(item.get('value'), item.get('type').value, origin, 0)])
      : list.keys().map((name) => [name, readValue(list.get(name), readRecord(types).get(name).value, origin, 0)]),
  );
}

function readValue(place: JsonValue, type: unknown, origin: Origin, depth: number): unknown {
  if (type === 'int' || type === 'object') return readInteger(place, 0);
  if (type === 'float') return typeof place.value === 'number' ? place.value : readNumber(place, 0);
  if (type === 'bool') return readFlag(place);
  if (type === 'color' || (type === null && MEMBER_COLOR.test(readString(place)))) return readColor(place);
  if (type === 'file') return rebasePath(readString(place), origin.folderUri);
  const value = place.value ?? (type === 'list' ? [] : type === 'class' ? {} : '');
  if (typeof value !== 'object') return type === 'string' ? String(value) : value;
  place.requireWithin('nesting', depth);
  origin.budget.spend('value', sizeOf(value), place);
  if (!Array.isArray(value))
    return Object.fromEntries(place.keys().map((name) => [name, readValue(place.get(name), null, origin, depth + 1)]));
  return value.map((item, index) =>
    item?.value === undefined && item?.type !== 'list' && item?.type !== 'class'
      ? item
      : readValue(place.at(index).get('value'), item.type, origin, depth + 1),
  );
}

/** Later ones win. Nothing is copied unless two have something. */
export function mergeProperties(sets: MapProperties[], origin: Origin, place: JsonValue): MapProperties {
  const filled = sets.filter((set) => set !== NOTHING);
  if (filled.length < 2) return filled[0] ?? NOTHING;
  const entries = filled.flatMap((set) => Object.entries(set));
  origin.budget.spend('value', entries.length, place);
  return Object.fromEntries(entries);
}

/** Tiled 1.9 called it `class`; other versions call it `type`. */
export function readClass(owner: JsonValue): string {
  return readString(owner.get('class')) || readString(owner.get('type'));
}

/** As a CSS colour. Tiled puts alpha first. */
export function readColor(place: JsonValue): string | null {
  const text = readString(place).trim();
  if (!text) return null;
  const [, alpha = '', rgb] = /^#?([\da-f]{2})?([\da-f]{6})$/i.exec(text) ?? [];
  if (rgb) return `#${rgb}${alpha}`;
  try {
    parseColor(text);
    return text;
  } catch {
    place.warn('this is no colour such as #RRGGBB or #AARRGGBB, so it is ignored.');
    return null;
  }
}

const BULK = ['layers', 'tilesets', 'objects', 'data', 'chunks', 'tiles', 'wangtiles'];

/** Less the lists that are read into other forms, which would otherwise be held twice. */
export function readFields({ value }: JsonValue): MapFields {
  return Object.fromEntries(Object.entries(value ?? NOTHING).filter(([name]) => !BULK.includes(name)));
}
