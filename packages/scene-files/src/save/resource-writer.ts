// Writes objects' properties, and the resources that those refer to.
import type { IDisposable } from '@tickwork/lifetime';
import {
  type AssetOrigin,
  type MadeOrigin,
  originOf,
  Primitive,
  type Property,
  SceneNode,
  type Schema,
  TextureImage,
} from '@tickwork/scene';
import { type Fields, hasAny, omit, stemOf } from '../format.js';
import { sourceOf } from '../parts.js';
import { homes, identityOf, isAssetOrigin, keptData, spilledFiles, UnknownResource } from '../provenance.js';
import type { SceneFile } from '../scene-file.js';
import {
  listRemovedAttributes,
  removeAttributes,
  storedProperties,
  storedSchemaOf,
  UnreadablePixels,
} from '../stored-schemas.js';
import { encode, isSame, Unsavable } from '../values.js';
import type { Baselines } from './baselines.js';
import type { Ids } from './ids.js';
import { Id } from './text.js';
import { relativeUrl } from './urls.js';

/** What one attempt at a save shares. */
export interface Saving {
  readonly ids: Ids;
  readonly baselines: Baselines;
  readonly url: string | undefined;
  /** The file that the root came from, which this one takes the place of. */
  readonly ownFile: SceneFile | undefined;
  /** The ids of all the nodes that are saved. */
  readonly nodeIds: Map<SceneNode, Id>;
  /** For the nodes of the fresh instance that is being compared, the live ones. */
  readonly liveNodes: Map<object, SceneNode | null>;
  readonly losses: string[];
}

export function describe(object: object): string {
  const { name } = object as { name?: unknown };
  const type = storedSchemaOf(object)?.name ?? object.constructor?.name ?? 'object';
  return typeof name === 'string' && name ? `${type} ${JSON.stringify(name)}` : type;
}

export class ResourceWriter {
  readonly entries: Fields[] = [];
  readonly #saving: Saving;
  /** Null while its entry is being written. */
  readonly #ids = new Map<object, Id | null>();
  readonly #changes = new Map<object, Fields | null>();
  readonly #alike = new Map<object, Map<object, boolean>>();
  #depth = 0;

  constructor(saving: Saving) {
    this.#saving = saving;
  }

  /** Whether a file's own content is being written out again, and not referred to. */
  isInlined(file: SceneFile): boolean {
    return file === this.#saving.ownFile || spilledFiles.has(file);
  }

  /** The JSON of a value; undefined, with a loss noted, if a file cannot hold it. */
  write(value: unknown, property: Property | undefined, label: () => string): unknown {
    try {
      return encode(value, property, (target) => this.refer(target));
    } catch (error) {
      if (!(error instanceof Unsavable)) throw error;
      this.#saving.losses.push(`${label()} ${error.message}.`);
      return undefined;
    }
  }

  /** The fields that say what type an object has, and how it differs from that type's defaults. */
  describeByValue(object: object, label: () => string): Fields {
    const schema = storedSchemaOf(object) as Schema;
    const properties: Fields = {};
    for (const [name, each] of storedProperties(schema)) {
      const value = schema.get(object, name);
      if (each.default !== undefined && (each.equals(value, each.default) || isSame(value, each.default, () => false)))
        continue;
      const json = this.write(value, each, () => `${label()}: ${name}`);
      if (json !== undefined) properties[name] = json;
      else if (each.default === undefined || each.options.readOnly) throw new Unsavable(`needs its ${name}`);
    }
    return { type: schema.name, ...withProperties(schema, properties, true) };
  }

  /** The fields that turn a fresh object into a live one. Null if they differ in what cannot be changed. */
  describeChanges(live: object, fresh: object, label: () => string): Fields | null {
    const schema = storedSchemaOf(live);
    if (!schema) return {};
    const changed = storedProperties(schema).filter(
      ([name]) => !this.isSame(schema.get(live, name), schema.get(fresh, name)),
    );
    if (changed.some(([, { options }]) => options.readOnly)) return null;
    const entries = changed.map(([name, each]) => [
      name,
      this.write(schema.get(live, name), each, () => `${label()}: ${name}`),
    ]);
    return withProperties(schema, Object.fromEntries(entries.filter(([, json]) => json !== undefined)), false);
  }

  /** Whether a live value is what a fresh load gives. Pieces of assets that it refers to are saved if they were changed. */
  isSame(live: unknown, fresh: unknown): boolean {
    return isSame(live, fresh, this.#matches);
  }

  /** Adds what a file had for an object and the program does not know. */
  withKept(identity: object, fields: Fields, isPiece: boolean): Fields {
    const kept = keptData.get(identity);
    if (!kept || (isPiece && !this.isInlined(kept.file))) return fields;
    this.keepResourcesOf([kept.fields, kept.properties, [...kept.orphans.values()]], kept.file);
    const own = (fields.properties ?? {}) as Fields;
    const properties = { ...own, ...omit(kept.properties, Object.keys(own)) };
    const head = Object.entries(kept.fields).filter(([name]) => HEAD_FIELDS.includes(name));
    const rest = omit(fields, ['properties', ...(head.length > 0 ? HEAD_FIELDS : [])]);
    const ordered = {
      ...Object.fromEntries(head),
      ...Object.fromEntries(Object.entries(rest).filter(([name]) => HEAD_FIELDS.includes(name))),
    };
    return {
      ...ordered,
      ...(hasAny(properties) && { properties }),
      ...rest,
      ...omit(kept.fields, [...HEAD_FIELDS, ...Object.keys(rest)]),
    };
  }

  /** Unknown data may refer to resources, so those whose ids it mentions are saved. */
  keepResourcesOf(json: unknown, file: SceneFile): void {
    const resource = typeof json === 'string' && !file.disposed ? file.resources.get(json) : undefined;
    if (resource && this.#ids.get(identityOf(resource)) !== null) this.refer(resource);
    if (typeof json === 'object' && json !== null)
      for (const item of Object.values(json)) this.keepResourcesOf(item, file);
  }

  /** The id of a node or a resource, which is written if it has not been. */
  refer(target: object): Id {
    if (target instanceof SceneNode && this.#depth === 0 && this.#saving.nodeIds.has(target))
      return this.#saving.nodeIds.get(target) as Id;
    if (target instanceof SceneNode && !homes.has(identityOf(target))) {
      throw new Unsavable(
        `refers to ${describe(target)}, ${this.#depth > 0 ? 'and a resource cannot refer to a node' : 'which is not saved with it'}`,
      );
    }
    if ((target as { disposed?: boolean }).disposed)
      throw new Unsavable(`refers to ${describe(target)}, which is disposed`);
    return this.#enter(identityOf(target), target);
  }

  /** The id of an asset that is known only by its origin. */
  referToAsset(origin: object): Id {
    return this.#enter(origin, undefined);
  }

  /** What a fresh load has in the place of an asset or a piece of one. Undefined if that is still to be loaded. */
  freshOf(identity: object): object | undefined {
    const place = this.#placeOf(identity);
    if (!place) return this.#saving.baselines.of(identity as AssetOrigin);
    const owner = this.freshOf(place.owner);
    const fresh = owner && this.#saving.baselines.parts.find(owner, place.part);
    if (owner && !fresh) throw new Unsavable(`refers to ${place.part} of a file that no longer has it`);
    return fresh;
  }

  #placeOf(identity: object): { owner: object; part: string } | null {
    const home = homes.get(identity);
    const owner = home && !this.isInlined(home.file) && originOf(home.file);
    if (owner) return { owner, part: home.id };
    const origin = sourceOf(identity);
    return origin && 'owner' in origin ? origin : null;
  }

  #enter(identity: object, live: object | undefined): Id {
    const known = this.#ids.get(identity);
    if (known) return known;
    if (known === null) throw new Unsavable('refers to a resource that refers back to it');
    this.#ids.set(identity, null);
    this.#depth++;
    try {
      const [fields, hint] = this.#describe(identity, live);
      const id = this.#saving.ids.request(new Id(), identity, hint);
      this.#ids.set(identity, id);
      this.entries.push({ id, ...this.withKept(identity, fields, this.#placeOf(identity) !== null) });
      return id;
    } catch (error) {
      this.#ids.delete(identity);
      throw error;
    } finally {
      this.#depth--;
    }
  }

  #describe(identity: object, live: object | undefined): [fields: Fields, hint: string] {
    const place = this.#placeOf(identity);
    const origin = live ? (identity === live ? originOf(live) : identity) : identity;
    const asset = isAssetOrigin(origin) ? origin : null;
    // An image cannot be changed, and a prefab or a map is changed through its instances.
    const isFixed = !live || live instanceof TextureImage || live instanceof SceneNode || !storedSchemaOf(live);
    const changes = !(place || asset) ? null : isFixed ? {} : this.#changesOf(identity, live);
    if (place && changes)
      return [
        { of: this.referToAsset(place.owner), part: place.part, ...changes },
        place.part.slice(place.part.indexOf('/') + 1),
      ];
    if (asset && changes) {
      const given = omit(asset.options as Fields, asset.asset.name === 'scene' ? ['types', 'text'] : []);
      const options = encode(given, undefined, (target) => this.refer(target)) as Fields;
      const url = relativeUrl(asset.url, this.#saving.url);
      return [{ asset: asset.asset.name, url, ...(hasAny(options) && { options }), ...changes }, stemOf(asset.url)];
    }

    const object = live as object;
    if (object instanceof UnknownResource) return [{}, 'unknown'];
    if (object instanceof UnreadablePixels) throw new Unsavable('are neither an array nor from a URL');
    const made = origin && 'maker' in origin ? this.#describeMade(object, origin as MadeOrigin) : null;
    const schema = storedSchemaOf(object);
    const hint =
      (object as { name?: string }).name ||
      (made?.make as string | undefined)?.replace(/^create/, '') ||
      schema?.name ||
      '';
    if (made) return [made, hint];
    if (schema?.type !== object.constructor) {
      throw new Unsavable(
        `refers to a ${object.constructor?.name}, which came from no URL and has no schema of its own`,
      );
    }
    if (schema.name === 'Material')
      throw new Unsavable('refers to a Material made from a bare definition, which is code');
    try {
      return [this.describeByValue(object, () => describe(object)), hint];
    } catch (error) {
      throw error instanceof Unsavable ? new Unsavable(`refers to ${describe(object)}, which cannot be saved`) : error;
    }
  }

  #describeMade(live: object, { maker, make, options: given }: MadeOrigin): Fields | null {
    const fresh = make(given as never);
    try {
      const changes = this.#compare(live, fresh);
      const sorted = Object.fromEntries(Object.entries(given).sort(([one], [other]) => (one < other ? -1 : 1)));
      const options = encode(sorted, undefined, (target) => this.refer(target)) as Fields;
      return changes && { make: maker, ...(hasAny(options) && { options }), ...changes };
    } finally {
      (fresh as Partial<IDisposable>).dispose?.();
    }
  }

  #changesOf(identity: object, live: object): Fields | null {
    if (!this.#changes.has(identity)) {
      const fresh = this.freshOf(identity);
      this.#changes.set(identity, {});
      if (fresh) this.#changes.set(identity, this.#compare(live, fresh));
    }
    return this.#changes.get(identity) as Fields | null;
  }

  #compare(live: object, fresh: object): Fields | null {
    const without = live instanceof Primitive ? listRemovedAttributes(live, fresh as Primitive) : [];
    if (without.length > 0) removeAttributes(fresh as Primitive, without);
    const changes = this.describeChanges(live, fresh, () => describe(live));
    return changes && { ...(without.length > 0 && { without }), ...changes };
  }

  readonly #matches = (live: object, fresh: object): boolean => {
    if (live instanceof SceneNode) return this.#saving.liveNodes.get(fresh) === live;
    const identity = identityOf(live);
    if (this.#placeOf(identity)) {
      if (this.freshOf(identity) !== fresh) return false;
      const isFixed = live instanceof TextureImage || !storedSchemaOf(live);
      const changes = isFixed ? {} : this.#changesOf(identity, live);
      const kept = keptData.get(identity);
      const hasNews = changes && (hasAny(changes) || (kept && this.isInlined(kept.file)));
      if (hasNews && !this.#ids.has(identity)) this.#enter(identity, live);
      return changes !== null;
    }
    return live.constructor === fresh.constructor && !this.#placeOf(identityOf(fresh)) && this.#areAlike(live, fresh);
  };

  /** What an asset has inside it and files cannot name is compared by its content. */
  #areAlike(live: object, fresh: object): boolean {
    const schema = storedSchemaOf(live);
    const [one, other] = [originOf(live), originOf(fresh)];
    if (isAssetOrigin(one) && isAssetOrigin(other) && one.url !== other.url) return false;
    if (live instanceof UnreadablePixels || live instanceof Map || live instanceof Set) return false;
    if (!schema && one && other) return true;
    if (live instanceof TextureImage)
      return isSame(live.source, (fresh as TextureImage).source, () => false) || (one !== null && other !== null);
    const known = this.#alike.get(live) ?? new Map<object, boolean>();
    this.#alike.set(live, known);
    if (!known.has(fresh)) {
      known.set(fresh, true);
      known.set(
        fresh,
        schema
          ? storedProperties(schema).every(([name]) => this.isSame(schema.get(live, name), schema.get(fresh, name)))
          : this.isSame({ ...live }, { ...fresh }),
      );
    }
    return known.get(fresh) as boolean;
  }
}

const HEAD_FIELDS = ['type', 'instance', 'asset', 'url', 'make', 'of', 'part', 'options', 'without', 'version'];

function withProperties({ options: { version = 1 } }: Schema, properties: Fields, isWhole: boolean): Fields {
  return {
    ...(version > 1 && (isWhole || hasAny(properties)) && { version }),
    ...(hasAny(properties) && { properties }),
  };
}
