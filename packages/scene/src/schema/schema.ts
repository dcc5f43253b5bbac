import { givenOrDefault, type Properties } from './compound-properties.js';
import type { ClassOf, Property, PropertyOptions, ReferenceMap } from './property.js';

/** Values by the names of their properties. */
export type Values = Record<string, unknown>;

/** What {@link defineSchema} takes beside the properties. A subclass inherits `create`. */
export interface SchemaOptions {
  /** Makes an instance of `type`, which may be a subclass, from all its values. Default: `new type()`. */
  create?(type: never, values: never): object;
  /** Properties of the base class that this one works out for itself, and so does not have. */
  omit?: readonly string[];
  /** Raise it when stored values need {@link migrate}. Default 1. */
  version?: number;
  /** Turns values that an earlier `version` stored into today's. */
  migrate?(values: Values, version: number): Values;
}

/** A class that describes itself. */
export type DescribedClass = ClassOf & { readonly schema: Schema };

/** A property with its options. Every clone walks these, several times as fast as a map of objects of many shapes. */
interface Entry extends PropertyOptions {
  name: string;
  each: Property;
}

/** A class's properties, with their types and defaults. Option checks, `clone`, snapshots and scene files all read it. */
export class Schema {
  /** Snapshots keep it by identity, and do not look into its fields. */
  static readonly stateless = true;

  /** What files call the class. Unlike the class's own name, it survives minifying. */
  readonly name: string;
  /** The class that declared it. */
  readonly type: ClassOf;
  /** That of the nearest base class that has one. */
  readonly base: Schema | null;
  /** Every property, the inherited ones first. They are written in this order. */
  readonly properties: ReadonlyMap<string, Property>;
  /** What it was defined with, and its base's `create` if it has none. */
  readonly options: Readonly<SchemaOptions>;

  readonly #entries: Entry[];
  #rest: { base: Schema; entries: Entry[] } | null = null;

  /** Use {@link defineSchema}. */
  constructor(type: ClassOf, name: string, properties: Properties, options: SchemaOptions) {
    this.name = name;
    this.type = type;
    this.base = (Object.getPrototypeOf(type) as Partial<DescribedClass>).schema ?? null;
    this.options = { create: this.base?.options.create, ...options };
    const inherited = [...(this.base?.properties ?? [])].filter(([key]) => !options.omit?.includes(key));
    this.properties = new Map([...inherited, ...Object.entries(properties)]);
    this.#entries = Array.from(this.properties, ([key, each]) => {
      const { get, clone, readOnly } = each.options;
      return { name: key, each, get, clone, readOnly };
    });
    for (const [key, each] of Object.entries(properties)) each.label = `${name}: ${key}`;
  }

  /** One property's value. It may be the object's live data. */
  get(owner: object, name: string): unknown {
    const each = this.properties.get(name);
    return each ? read(owner, name, each.options) : (owner as Values)[name];
  }

  /** Checks and writes one property. */
  set(owner: object, name: string, value: unknown): void {
    const target = this.properties.get(name);
    if (!target || target.options.readOnly) {
      const names = [...this.properties].filter(([, { options }]) => !options.readOnly).map(([key]) => key);
      throw new RangeError(`${this.name}: "${name}" cannot be set. Use one of: ${names.join(', ')}.`);
    }
    write(owner, name, target, target.check(value));
  }

  /** Copies of an object's values, but for those that `base` has too. */
  read(owner: object, base?: Schema): Values {
    const values: Values = {};
    for (const entry of this.#beyond(base)) values[entry.name] = entry.each.copy(read(owner, entry.name, entry));
    return values;
  }

  /** Gives `copy` the values of `original`. References pass through `map`. */
  copy(original: object, copy: object, map?: ReferenceMap): void {
    for (const entry of this.#entries) {
      const { name, each, clone } = entry;
      clone?.(original as never, copy as never);
      if (clone || entry.readOnly) continue;
      const given = read(original, name, entry);
      const present = read(copy, name, entry);
      // A reference may still have to be mapped, and a list that both hold be parted.
      if (given === present && (typeof given !== 'object' || given === null || Object.isFrozen(given))) continue;
      const value = each.copy(given, map);
      if (!each.equals(present, value) || (given === present && value !== given)) write(copy, name, each, value);
    }
  }

  /** Writes each of `values` that is given, can be written, and differs from what the object has. */
  write(owner: object, values: Values): void {
    for (const [name, each] of this.properties) {
      const value = values[name];
      if (value === undefined || each.options.readOnly || each.equals(this.get(owner, name), value)) continue;
      write(owner, name, each, each.copy(each.check(value)));
    }
  }

  /** Makes an instance with the given values, and defaults for the rest. `type` may be a subclass with no schema. */
  create(given: Values, type: ClassOf = this.type): object {
    const values: Values = {};
    for (const [name, each] of this.properties) {
      if (each.options.transient && given[name] === undefined) continue;
      values[name] = each.copy(each.check(givenOrDefault(given[name], each)));
    }
    const instance = this.construct(values, type);
    try {
      this.write(instance, values);
    } catch (error) {
      (instance as { dispose?(): void }).dispose?.();
      throw error;
    }
    return instance;
  }

  /** Calls the constructor as the schema says, and writes nothing more. */
  construct(values: Values, type: ClassOf = this.type): object {
    return this.options.create?.(type as never, values as never) ?? new (type as new () => object)();
  }

  /** Calls the constructor of `original`'s class with its values, but for those that `base` has too. */
  constructLike(original: object, base?: Schema): object {
    return this.construct(this.options.create ? this.read(original, base) : {}, original.constructor as ClassOf);
  }

  #beyond(base: Schema | undefined): readonly Entry[] {
    if (base === undefined) return this.#entries;
    if (this.#rest?.base !== base) {
      this.#rest = { base, entries: this.#entries.filter(({ name, each }) => base.properties.get(name) !== each) };
    }
    return this.#rest.entries;
  }
}

function read(owner: object, name: string, { get }: PropertyOptions): unknown {
  return get ? get(owner as never) : (owner as Values)[name];
}

function write(owner: object, name: string, { options }: Property, value: unknown): void {
  if (options.set) options.set(owner as never, value);
  else (owner as Values)[name] = value;
}

/** Describes a class, in its `static readonly schema`. It has its base class's properties too. */
export function defineSchema(type: ClassOf, name: string, properties: Properties, options: SchemaOptions = {}): Schema {
  return new Schema(type, name, properties, options);
}

/** The schema of an object's class, or of the nearest base class that has one. */
export function schemaOf(object: object): Schema | null {
  const { schema } = (object.constructor ?? {}) as Partial<DescribedClass>;
  return schema instanceof Schema ? schema : null;
}

/** For constructors: checks and sets each of `properties` from the option of its name, or else to its default. */
export function assignOptions(owner: object, properties: Properties, options: object): void {
  for (const name in properties) {
    const each = properties[name];
    const given = (options as Values)[name];
    const value = given === null && !each.options.nullable ? each.default : givenOrDefault(given, each);
    write(owner, name, each, each.copy(each.check(value)));
  }
}

/** A schema's `create` for a class whose constructor takes its values as options. */
export function createFromOptions(type: new (options: Values) => object, values: Values): object {
  return new type(values);
}
