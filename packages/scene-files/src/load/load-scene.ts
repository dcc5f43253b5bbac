import { AssetError, type AssetType, defineAssetType, type JsonValue, type LoadContext, Model } from '@tickwork/assets';
import type { IDisposable } from '@tickwork/lifetime';
import { Primitive, SceneNode, TextureImage } from '@tickwork/scene';
import { type Fields, omit } from '../format.js';
import { Parts } from '../parts.js';
import { entryIds, homes, identityOf, UnknownResource } from '../provenance.js';
import { SceneFile } from '../scene-file.js';
import { removeAttributes } from '../stored-schemas.js';
import { type SceneType, TypeTable } from '../types.js';
import { sceneIndexOf } from './assembly.js';
import { EntryReader } from './entry-reader.js';
import { readJson } from './read-json.js';
import { Budget, checkStructure } from './structure.js';

/** What `assets.fetch(SCENE_FILE, ...)` takes. */
export interface SceneFileOptions {
  /** All that the file, and the prefabs in it, may use: `ENGINE_TYPES` or single classes, and your own. */
  types: SceneType;
  /** The file's text, where you have it already. The URL then only says what its own URLs are relative to. */
  text: string;
}

/** What a prefab's load has from the load of the file that refers to it. */
interface Outer {
  readonly budget: Budget;
  readonly types: TypeTable;
  readonly urls: readonly string[];
}

const RESOURCE_FIELDS = [
  'id',
  'type',
  'version',
  'asset',
  'url',
  'make',
  'options',
  'of',
  'part',
  'without',
  'properties',
];
const LOAD_OPTIONS = ['signal', 'scope', 'onProgress', 'types', 'text'];

/** For `assets.fetch`: a scene or prefab file, with every asset and prefab that it refers to. */
export const SCENE_FILE: AssetType<SceneFile, SceneFileOptions> = /* @__PURE__ */ defineAssetType(
  'scene',
  (context, options) =>
    loadScene(context, options, { budget: new Budget(), types: new TypeTable(options.types ?? []), urls: [] }),
);

async function loadScene(
  context: LoadContext,
  options: Partial<SceneFileOptions>,
  { budget, types, urls }: Outer,
): Promise<SceneFile> {
  const { url } = context;
  if (urls.includes(url))
    throw new AssetError('INVALID_FILE', url, `this prefab contains itself: ${[...urls, url].join(' > ')}.`);
  const json = await readJson(context, options.text);
  json.requireWithin('nesting', urls.length);
  checkStructure(json, budget);
  const entries = json.get('resources').items();
  const nodes = json.get('nodes').items();
  const assetEntries = entries.filter((entry) => entry.get('asset').exists);
  budget.spend('files', assetEntries.length, json.get('resources'));
  await types.import(
    [...entries, ...nodes].flatMap((entry) => ['type', 'make', 'asset'].map((field) => entry.get(field).string(''))),
  );

  const file = context.own(new SceneFile(url, { json, types, resources: new Map(), nodeCount: 0 }));
  const outer = { budget, types, urls: [...urls, url] };
  const fetchOne = (entry: JsonValue): Promise<[JsonValue, object | null]> =>
    fetchAsset(context, entry, options, outer).then(
      (asset) => [entry, asset],
      (error) => (context.signal.aborted ? Promise.reject(error) : entry.get('url').blame(error)),
    );
  const assets = new Map(await Promise.all(assetEntries.map(fetchOne)));
  context.signal.throwIfAborted();
  new ResourceMaker(context, file, budget, entries, assets).makeAll();

  for (const entry of nodes) {
    file.content.nodeCount += countNodes(file, entry);
    entry.requireWithin('nodes', file.content.nodeCount);
  }
  return file;
}

/** Null for a kind of asset that the program did not register. */
async function fetchAsset(
  context: LoadContext,
  entry: JsonValue,
  { types }: Partial<SceneFileOptions>,
  outer: Outer,
): Promise<object | null> {
  const kind = entry.get('asset').string();
  const url = entry.get('url').string();
  entry.get('options').keys();
  const options = omit((entry.get('options').value ?? {}) as Fields, LOAD_OPTIONS);
  if (kind === 'model') return context.fetchModel(url, options);
  if (kind === 'texture') return context.fetchTexture(url, options);
  if (kind === 'environment') return context.fetchEnvironment(url, options);
  if (kind === 'image') return context.fetchTexture(url);
  if (kind === SCENE_FILE.name) {
    // The token is this load's own, which keeps the budget out of the options that the result's origin remembers.
    const nested = defineAssetType<SceneFile, SceneFileOptions>('scene', (inner, given) =>
      loadScene(inner, given, outer),
    );
    return context.fetch(nested, url, { types });
  }
  const type = outer.types.assets.get(kind);
  return type ? ((await context.fetch(type as AssetType<unknown>, url, options)) as object) : null;
}

function countNodes(file: SceneFile, entry: JsonValue): number {
  const place = entry.get('instance');
  if (!place.exists) return entry.get('type').exists || !entry.get('id').string().includes('/') ? 1 : 0;
  const source = file.resources.get(place.string());
  if (source instanceof UnknownResource) return 1;
  if (source instanceof SceneFile) return source.content.nodeCount;
  const roots = source instanceof Model ? source.scenes[sceneIndexOf(source, entry)].nodes : [source];
  if (roots.every((root) => root instanceof SceneNode))
    return roots.reduce((sum, root) => sum + root.findAll(() => true).length, 1);
  return place.expected('the id of a resource that is a model, a prefab or a map');
}

/** Makes a file's resources, each after those that it refers to. */
class ResourceMaker {
  readonly #entries: Map<string, JsonValue>;
  readonly #begun = new Set<string>();
  readonly #parts = new Parts();
  #depth = 0;

  constructor(
    private readonly context: LoadContext,
    private readonly file: SceneFile,
    private readonly budget: Budget,
    entries: readonly JsonValue[],
    private readonly assets: ReadonlyMap<JsonValue, object | null>,
  ) {
    this.#entries = new Map(entries.map((entry) => [entry.get('id').string(), entry]));
  }

  makeAll(): void {
    for (const id of this.#entries.keys()) this.#find(id);
  }

  readonly #find = (id: string): object => {
    const { file } = this;
    const known = file.resources.get(id);
    if (known) return known;
    const entry = this.#entries.get(id);
    if (!entry) throw new RangeError(`no resource has the id ${JSON.stringify(id)}.`);
    if (this.#begun.has(id)) throw new RangeError(`the resource ${JSON.stringify(id)} depends on itself.`);
    this.#begun.add(id);
    entry.requireWithin('nesting', ++this.#depth);

    const reader = new EntryReader(file, entry, RESOURCE_FIELDS, this.#find);
    const resource = this.#make(reader) ?? new UnknownResource();
    file.add(id, resource);
    if (resource instanceof UnknownResource) {
      reader.keep(...RESOURCE_FIELDS.slice(1, -1));
      reader.change(resource);
    } else if (!entry.get('type').exists) {
      const without = entry.get('without');
      const names = without.items().map((name) => name.string());
      if (resource instanceof Primitive && names.length > 0) without.attempt(() => removeAttributes(resource, names));
      reader.change(resource);
    }
    const identity = identityOf(resource);
    reader.finish(resource, identity);
    entryIds.set(identity, id);
    if (!entry.get('of').exists || resource instanceof UnknownResource) homes.set(identity, { file, id });
    this.#depth--;
    return resource;
  };

  #make(reader: EntryReader): object | null {
    const entry = reader.json;
    const { types } = this.file.content;
    const unknown = (field: string): null => {
      entry
        .get(field)
        .warn(`${JSON.stringify(entry.get(field).value)} is not among the load's types. It is kept for saving.`);
      return null;
    };
    if (entry.get('asset').exists) {
      const asset = this.assets.get(entry) ?? unknown('asset');
      if (entry.get('asset').value !== 'image') return asset;
      // The file holds the texture only for its image's sake.
      const { image } = asset as { image: TextureImage };
      this.file.onDisposed.once(() => (asset as IDisposable).dispose());
      return image;
    }
    if (entry.get('of').exists) return this.#findPart(entry);
    if (entry.get('make').exists) {
      const maker = types.makers.get(entry.get('make').string());
      if (!maker) return unknown('make');
      const place = entry.get('options');
      place.keys();
      const options = reader.decode(place.value ?? {}, place).value as never;
      this.budget.spend('decodedBytes', maker.bytes?.(options) ?? 0, place);
      return this.#own(place.attempt(() => maker.make(options)));
    }
    const resource = reader.create();
    if (resource) this.#own(resource);
    if (resource instanceof SceneNode) entry.get('type').fail('this is a type of node. List it under "nodes".');
    if (resource instanceof TextureImage) entry.requireWithin('imageSize', Math.max(resource.width, resource.height));
    return resource;
  }

  #findPart(entry: JsonValue): object | null {
    const owner = entry.get('of').attempt(() => this.#find(entry.get('of').string()));
    if (owner instanceof UnknownResource) return null;
    const names = (): string => [...this.#parts.of(owner).keys()].slice(0, 20).join(', ') || 'none';
    return (
      this.#parts.find(owner, entry.get('part').string()) ?? entry.get('part').expected(`one of its parts (${names()})`)
    );
  }

  #own(resource: object): object {
    return 'dispose' in resource ? this.context.own(resource as IDisposable) : resource;
  }
}
