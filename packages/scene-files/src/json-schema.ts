import type { ChoiceProperty, NumberProperty, Property, RecordProperty, Schema, VectorProperty } from '@tickwork/scene';
import { SceneNode } from '@tickwork/scene';
import { type Fields, FORMAT, mapFields, VERSION } from './format.js';
import { storedProperties } from './stored-schemas.js';
import { type SceneType, TypeTable } from './types.js';
import { innerOf } from './values.js';

const TEXT = { type: 'string' };
const OBJECT = { type: 'object' };
const listOf = (items: object, more: Fields = {}): Fields => ({ type: 'array', items, ...more });

function describeNumber({ range: { min, max, above, below, integer } }: NumberProperty): Fields {
  const bounds = Object.entries({ minimum: min, maximum: max, exclusiveMinimum: above, exclusiveMaximum: below });
  const number = {
    type: integer ? 'integer' : 'number',
    ...Object.fromEntries(bounds.filter(([, bound]) => Number.isFinite(bound))),
  };
  const infinite = [min, max].filter((bound) => Math.abs(bound ?? 0) === Infinity).map(String);
  return infinite.length > 0 ? { anyOf: [number, { enum: infinite }] } : number;
}

function describeValue(property: Property): Fields {
  const item = (): Fields => describeProperty(innerOf(property, '') as Property);
  switch (property.type) {
    case 'number':
      return describeNumber(property as NumberProperty);
    case 'boolean':
    case 'string':
      return { type: property.type };
    case 'reference':
      return TEXT;
    case 'choice':
      return { enum: (property as ChoiceProperty<string>).choices };
    case 'color':
      return { $ref: '#/definitions/color' };
    case 'vector': {
      const { length } = property as VectorProperty;
      return listOf({ type: 'number' }, { minItems: length, maxItems: length });
    }
    case 'list':
      return listOf(item());
    case 'dictionary':
      return { ...OBJECT, additionalProperties: item() };
    case 'record':
      return {
        ...OBJECT,
        properties: mapFields((property as RecordProperty).fields, (field) => describeProperty(field as Property)),
        additionalProperties: false,
      };
    default:
      return {};
  }
}

function describeProperty(property: Property): Fields {
  const value = describeValue(property);
  return property.options.nullable ? { anyOf: [value, { type: 'null' }] } : value;
}

/** A class's own properties. It refers to its base class for the rest, unless it changes or omits any of them. */
function describeClass(schema: Schema, definitions: Fields): Fields {
  const { base, name } = schema;
  if (!Object.hasOwn(definitions, name)) {
    const inherits = base && [...base.properties].every(([key, each]) => schema.properties.get(key) === each);
    const own = storedProperties(schema).filter(([key]) => !(inherits && base.properties.has(key)));
    const required = own.filter(([, each]) => each.default === undefined).map(([key]) => key);
    definitions[name] = {
      ...OBJECT,
      ...(inherits && { allOf: [describeClass(base, definitions)] }),
      properties: Object.fromEntries(own.map(([key, each]) => [key, describeProperty(each)])),
      ...(required.length > 0 && { required }),
    };
  }
  return { $ref: `#/definitions/${encodeURIComponent(name.replaceAll('~', '~0').replaceAll('/', '~1'))}` };
}

/**
 * Resolves to a JSON Schema (draft 7) of files that use `types`, for editors to check and complete them by. Like the
 * loader, it lets unknown types and fields pass.
 */
export async function createJsonSchema(types: SceneType): Promise<Record<string, unknown>> {
  const table = new TypeTable(types);
  await table.import();
  const definitions: Fields = {
    color: { anyOf: [TEXT, { type: 'integer' }, listOf({ type: 'number' }, { minItems: 3, maxItems: 4 })] },
  };
  const schemas = [...table.schemas.values()].sort((one, other) => (one.name < other.name ? -1 : 1));
  const named = (names: Iterable<string>): Fields => ({ ...TEXT, examples: [...names].sort() });
  const describeEntry = (isNode: boolean, fields: Fields, more: Fields): Fields => {
    const own = schemas.filter(({ type }) => (type === SceneNode || type.prototype instanceof SceneNode) === isNode);
    return {
      ...OBJECT,
      required: ['id'],
      properties: {
        id: { ...TEXT, pattern: isNode ? '^[^#/]' : '^[^#/][^/]*$' },
        type: named(own.map(({ name }) => name)),
        version: { type: 'integer', minimum: 1 },
        part: TEXT,
        properties: OBJECT,
        ...fields,
      },
      allOf: own.map((schema) => ({
        if:
          schema === SceneNode.schema
            ? { not: { required: ['type'] } }
            : { required: ['type'], properties: { type: { const: schema.name } } },
        // biome-ignore lint/suspicious/noThenProperty: it is JSON Schema's keyword
        then: { properties: { properties: describeClass(schema, definitions) } },
      })),
      ...more,
    };
  };
  const optional = (type: string): Fields => ({ anyOf: [{ type }, { type: 'null' }] });
  const resource = describeEntry(
    false,
    {
      asset: named(['model', 'texture', 'image', 'environment', 'scene', ...table.assets.keys()]),
      url: TEXT,
      make: named(table.makers.keys()),
      options: OBJECT,
      of: TEXT,
      without: listOf(TEXT),
    },
    { anyOf: [['type'], ['asset', 'url'], ['make'], ['of', 'part']].map((required) => ({ required })) },
  );
  const node = describeEntry(
    true,
    {
      ...{
        parent: TEXT,
        instance: TEXT,
        order: listOf(TEXT),
        removed: { type: 'boolean' },
        morphWeights: listOf({ type: 'number' }),
      },
      ...{
        animation: optional('object'),
        clipEvents: optional('array'),
        tiles: optional('object'),
        objects: { type: ['array', 'object', 'null'] },
        body: optional('object'),
        character: optional('object'),
        joints: optional('array'),
      },
    },
    {},
  );
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'Tickwork scene or prefab file',
    ...OBJECT,
    required: ['format', 'version', 'nodes'],
    properties: {
      format: { const: FORMAT },
      version: { const: VERSION },
      resources: listOf(resource),
      nodes: listOf(node, { minItems: 1 }),
    },
    definitions,
  };
}
