import type { JsonValue } from '@tickwork/assets';
import type { MapProperties } from '../../tiles/tile.js';

export function readProperties(owner: JsonValue): MapProperties {
  const list = owner.get('properties');
  // Before version 1.2 they were a plain record.
  if (!Array.isArray(list.value)) return Object.fromEntries(list.keys().map((name) => [name, list.get(name).value]));
  const readValue = (property: JsonValue): unknown =>
    property.get('type').value === 'color' ? readColor(property.get('value')) : property.get('value').value;
  return Object.fromEntries(list.items().map((property) => [property.name, readValue(property)]));
}

/** Tiled 1.9 called it `class`; other versions call it `type`. */
export function readClass(owner: JsonValue): string {
  return owner.get('class').string('') || owner.get('type').string('');
}

/** As a CSS colour. Tiled puts alpha first. */
export function readColor(place: JsonValue): string | null {
  if (!place.value) return null;
  const [, alpha = '', rgb] =
    /^#?([\da-f]{2})?([\da-f]{6})$/i.exec(place.string()) ?? place.expected('#RRGGBB or #AARRGGBB');
  return `#${rgb}${alpha}`;
}
