// Turns one entry into an object, or changes one by it. What the program does not know is set aside for saving.
import type { JsonValue } from '@tickwork/assets';
import { SceneNode, type Schema, type Values } from '@tickwork/scene';
import { type Fields, hasAny, omit } from '../format.js';
import { type Kept, keptData, UnknownResource } from '../provenance.js';
import type { SceneFile } from '../scene-file.js';
import { storedSchemaOf } from '../stored-schemas.js';
import { decode } from '../values.js';

/** Gives the object that has an id, or {@link LATER} for a node that is still to come. */
export type Find = (id: string) => object;

export const LATER: object = {};

export class EntryReader {
  readonly json: JsonValue;
  /** Whether its node only stands in for one of an unknown type. */
  isPlaceholder = false;
  readonly #file: SceneFile;
  readonly #find: Find;
  #fields: Fields;
  #unknown: Fields = {};
  /** Properties that refer to nodes which are still to come. */
  #later: Fields = {};

  constructor(file: SceneFile, json: JsonValue, knownFields: readonly string[], find: Find) {
    this.json = json;
    this.#file = file;
    this.#find = find;
    this.#fields = omit(json.value as Fields, knownFields);
    for (const name of Object.keys(omit(this.#fields, ['comment']))) {
      const hint = SceneNode.schema.properties.has(name) ? ' Put it in "properties" to set it.' : '';
      json.get(name).warn(`the field ${JSON.stringify(name)} is unknown. It is kept for saving.${hint}`);
    }
  }

  /** The raw value of a field. Unlike `json.get`, it tells null from none. */
  raw(name: string): unknown {
    return (this.json.value as Fields)[name];
  }

  /** Sets fields aside for saving, as they are. */
  keep(...names: string[]): void {
    const given = names.filter((name) => this.raw(name) !== undefined);
    this.#fields = { ...Object.fromEntries(given.map((name) => [name, this.raw(name)])), ...this.#fields };
  }

  /** Null if the type is unknown, or cannot do without something that is. `provided` is for transient properties. */
  create(provided: Values = {}): object | null {
    const type = this.json.get('type');
    const schema = this.#file.content.types.schemas.get(type.string());
    if (!schema)
      type.warn(
        `the type ${JSON.stringify(type.value)} is not among the load's types. It does nothing, and is kept for saving.`,
      );
    const values = schema && this.#read(schema, this.#migrated(schema));
    const isLacking = ([name, each]: [string, { default: unknown }]): boolean =>
      each.default === undefined && Object.hasOwn(this.#unknown, name);
    if (!schema || !values || [...schema.properties].some(isLacking)) return null;
    for (const [name, value] of Object.entries(provided))
      if (value && schema.properties.get(name)?.options.transient) values[name] = value;
    return this.json.get('properties').attempt(() => schema.create(values));
  }

  /** Stands in for a node that {@link create} could not make. */
  createPlaceholder(): SceneNode {
    this.keep('type', 'version', 'instance', 'part');
    this.isPlaceholder = true;
    const node = new SceneNode();
    this.change(node, false);
    return node;
  }

  /** Writes the entry's properties to an object that exists. */
  change(object: object, warns = true, except: readonly string[] = []): void {
    const schema = storedSchemaOf(object);
    const given = omit(schema && warns ? this.#migrated(schema) : this.#given(), except);
    this.#later = {};
    this.#unknown = {};
    if (schema) this.#write(object, schema, this.#read(schema, given, warns));
    else this.#unknown = given;
  }

  /** Writes the properties that had to wait for other nodes, and remembers what is unknown. */
  finish(object: object, identity: object = object): void {
    const schema = storedSchemaOf(object);
    if (schema && hasAny(this.#later)) this.#write(object, schema, this.#read(schema, this.#later));
    if (hasAny(this.#fields) || hasAny(this.#unknown)) {
      const kept = keptBy(this.#file, identity);
      keptData.set(identity, { ...kept, fields: this.#fields, properties: this.#unknown });
    }
  }

  /** Decodes a value. `state` says whether it refers to anything that is unknown, or still to come. */
  decode(
    value: unknown,
    place: JsonValue,
    property?: Parameters<typeof decode>[1],
  ): { value: unknown; state?: 'unknown' | 'later' } {
    let state: 'unknown' | 'later' | undefined;
    const find: Find = (id) => {
      const found = this.#find(id);
      if (found instanceof UnknownResource) state = 'unknown';
      else if (found === LATER) state ??= 'later';
      return found;
    };
    return { value: place.attempt(() => decode(value, property, find)), state };
  }

  #given(): Fields {
    return (this.raw('properties') ?? {}) as Fields;
  }

  #migrated({ name, options: { version = 1, migrate } }: Schema): Fields {
    const place = this.json.get('version');
    const stored = place.integer(1);
    if (stored > version)
      place.fail(`this was saved by version ${stored} of ${name}, and the program has version ${version}.`);
    const given = this.#given();
    return stored < version && migrate ? place.attempt(() => migrate(structuredClone(given), stored)) : given;
  }

  #read(schema: Schema, given: Fields, warns = true): Values {
    const values: Values = {};
    for (const [name, json] of Object.entries(given)) {
      const place = this.json.get('properties').get(name);
      const property = schema.properties.get(name);
      if (!property && warns)
        place.warn(`${schema.name} has no property ${JSON.stringify(name)}. It is kept for saving.`);
      const { value, state } = property ? this.decode(json, place, property) : { value: json, state: 'unknown' };
      if (state === 'later' && (property?.options.readOnly || property?.default === undefined)) {
        place.fail('this is needed to make the node, so the node that it refers to must come earlier in the file.');
      }
      if (state)
        Object.defineProperty(state === 'later' ? this.#later : this.#unknown, name, {
          value: json,
          enumerable: true,
          configurable: true,
        });
      else values[name] = place.attempt(() => property?.check(value));
    }
    return values;
  }

  #write(object: object, schema: Schema, values: Values): void {
    const properties = this.json.get('properties');
    for (const name of Object.keys(values)) {
      if (schema.properties.get(name)?.options.readOnly)
        properties.get(name).fail(`${schema.name}: ${name} cannot be changed once it is made.`);
    }
    properties.attempt(() => schema.write(object, values));
  }
}

/** What is set aside for an object by a file. That of an inner prefab stays in that prefab's own file. */
export function keptBy(file: SceneFile, identity: object): Kept {
  const kept = keptData.get(identity);
  if (kept?.file === file) return kept;
  const fresh = { file, fields: {}, properties: {}, orphans: new Map() };
  keptData.set(identity, fresh);
  return fresh;
}
