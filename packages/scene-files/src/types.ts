import type { AssetType } from '@tickwork/assets';
import { TickworkError } from '@tickwork/core';
import { type DescribedClass, Scene, SceneNode, Schema, Texture } from '@tickwork/scene';
import { IMAGE_SCHEMA, PRIMITIVE_SCHEMA } from './stored-schemas.js';

/** A function that files may call with plain options, as in `{ "make": "createBox", "options": { "width": 2 } }`. */
export interface Maker {
  /** What files call it. */
  readonly maker: string;
  /** Makes the resource. It checks its options, and gives it an origin with `setOrigin`. */
  make(options: never): object;
  /** About how many bytes that would take, so that a file which asks for too many is refused first. */
  bytes?(options: Readonly<Record<string, number | undefined>>): number;
}

/** Types that are downloaded when a file first uses one. {@link onDemand} makes it. */
export interface OnDemandTypes {
  /** What files call them. */
  readonly names: readonly string[];
  /** Resolves to a module, or another object, that has them among its values. */
  load(): Promise<object>;
}

/** What a file may use: a class with a schema, a kind of asset, a maker, some of these on demand, or a list of them. */
export type SceneType = DescribedClass | AssetType<unknown, never> | Maker | OnDemandTypes | readonly SceneType[];

/** Lets files use the types of a module, which is imported only if one of them does. */
export function onDemand(names: readonly string[], load: () => Promise<object>): OnDemandTypes {
  return { names, load };
}

/** The types of one load. Nothing else is ever looked up, so a file can run no other code. */
export class TypeTable {
  readonly schemas: Map<string, Schema> = new Map(
    [SceneNode.schema, Scene.schema, Texture.schema, PRIMITIVE_SCHEMA, IMAGE_SCHEMA].map((schema) => [
      schema.name,
      schema,
    ]),
  );
  readonly assets: Map<string, AssetType<unknown, never>> = new Map();
  readonly makers: Map<string, Maker> = new Map();
  readonly #waiting = new Map<string, OnDemandTypes>();

  constructor(types: SceneType) {
    this.#add(types);
  }

  /** Imports those of `names` that come on demand; by default all. A type that was given outright wins. */
  async import(names: Iterable<string> = this.#waiting.keys()): Promise<void> {
    const isKnown = (name: string): boolean => this.schemas.has(name) || this.assets.has(name) || this.makers.has(name);
    const groups = new Set(
      [...names].filter((name) => !isKnown(name)).flatMap((name) => this.#waiting.get(name) ?? []),
    );
    await Promise.all(
      [...groups].map(async (group) => {
        for (const type of Object.values(await group.load()).flat()) {
          const name = nameOf(type);
          if (name !== undefined && this.#waiting.get(name) === group && !isKnown(name)) this.#add(type);
        }
      }),
    );
  }

  #add(type: SceneType): void {
    if (Array.isArray(type)) return void type.map((each) => this.#add(each));
    const name = nameOf(type);
    if (typeof type === 'object' && type !== null && 'names' in type) {
      for (const each of type.names) this.#waiting.set(each, type);
    } else if (name === undefined) {
      const given = typeof type === 'function' ? `${type.name}, which has no schema of its own` : String(type);
      throw new TickworkError(
        'INVALID_ARGUMENT',
        `types: got ${given}. Pass classes with a static schema, asset types or onDemand(...).`,
      );
    } else if (typeof type === 'function') {
      if ((this.schemas.get(name) ?? type.schema) !== type.schema) {
        throw new TickworkError(
          'INVALID_ARGUMENT',
          `types: two classes are called "${name}". Give one schema another name.`,
        );
      }
      this.schemas.set(name, type.schema);
    } else if ('maker' in type) this.makers.set(name, type);
    else this.assets.set(name, type as AssetType<unknown, never>);
  }
}

function nameOf(type: unknown): string | undefined {
  const { schema, maker, name } = (type ?? {}) as Partial<DescribedClass & Maker & AssetType<unknown>>;
  if (typeof type === 'function') return schema instanceof Schema && schema.type === type ? schema.name : undefined;
  return [maker, name].find((each) => typeof each === 'string');
}
