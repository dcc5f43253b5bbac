// What a material's definition has beyond the properties of its class. With these, one of any kind is stored whole.
import { describe, log } from '@tickwork/core';
import { $layout, $mapTransforms, $values } from '../keys.js';
import type { ReadonlyNumberArray } from '../math/types.js';
import type { Properties } from '../schema/compound-properties.js';
import type { Property } from '../schema/property.js';
import * as property from '../schema/property-makers.js';
import { schemaOf } from '../schema/schema.js';
import { Texture } from '../textures/texture.js';
import { createMapTransform, type MapTransform } from './map-transform.js';
import type { Material } from './material.js';

/**
 * A dictionary of what differs from its default, by the names of the definition's parameters or maps.
 * Setting it puts the rest back to their defaults.
 */
function describeEach<Item>(
  item: Property<Item>,
  listNames: (material: Material) => string[],
  get: (material: Material, name: string) => Item,
  set: (material: Material, name: string, value: Item) => void,
  getDefault: (material: Material, name: string) => Item,
  clone?: (material: Material, copy: Material) => void,
): Property {
  return property.dictionary(item, {
    clone,
    get: (material: Material) =>
      Object.fromEntries(
        listNames(material)
          .filter((name) => !item.equals(get(material, name), getDefault(material, name)))
          .map((name) => [name, get(material, name)]),
      ),
    set(material: Material, values): void {
      for (const name of new Set([...listNames(material), ...Object.keys(values)])) {
        const { parameters, maps } = material[$layout];
        // A save may come from a run that had a hook which this one has not made.
        if (parameters.has(name) || maps.has(name)) set(material, name, values[name] ?? getDefault(material, name));
        else log.warn(`${describe(material)} has no parameter or map "${name}", so its stored value is left out.`);
      }
    },
  });
}

const listUndeclared = (material: Material, kind: 'parameters' | 'maps'): string[] =>
  [...material[$layout][kind].keys()].filter((name) => !schemaOf(material)?.properties.has(name));

function readParameter(material: Material, name: string, values: Float64Array): number | ReadonlyNumberArray {
  const { offset, size } = material[$layout].parameters.get(name) as { offset: number; size: number };
  return size === 1 ? values[offset] : [...values.subarray(offset, offset + size)];
}

export const DEFINITION_PROPERTIES: Properties = {
  parameters: describeEach(
    property.data(),
    (material) => listUndeclared(material, 'parameters'),
    (material, name) => readParameter(material, name, material[$values]),
    (material, name, value) => material.setParameter(name, value as number),
    (material, name) => readParameter(material, name, material[$layout].defaults),
    // The declared ones too, since `setParameter` can have stored numbers that their properties would refuse.
    (material, copy) => copy[$values].set(material[$values]),
  ),
  textures: describeEach(
    property.reference(() => Texture),
    (material) => listUndeclared(material, 'maps'),
    (material, name) => material.getMap(name),
    (material, name, texture) => material.setMap(name, texture),
    () => null,
  ),
  mapTransforms: describeEach(
    property.data(),
    (material) => [...material[$layout].maps.keys()].filter((name) => material[$mapTransforms][name]),
    (material, name) => structuredClone(material.getMapTransform(name)),
    (material, name, value) => material.setMapTransform(name, { ...createMapTransform(), ...(value as MapTransform) }),
    createMapTransform,
  ),
};
