// Makes the nodes of a file and of the prefabs in it. Bodies come last, so that overrides have had their say and
// colliders are fitted to finished nodes, and nothing enters a scene until all of it stands.
import { type JsonValue, Model } from '@tickwork/assets';
import { liveMemory } from '@tickwork/lifetime';
import { SceneNode, schemaOf, setId } from '@tickwork/scene';
import type { ScenePhysics, Writing } from '../attachments/attachment.js';
import { ATTACHMENTS } from '../attachments/index.js';
import { moveFrom } from '../attachments/physics.js';
import { type Fields, omit } from '../format.js';
import { listScenePaths } from '../parts.js';
import {
  builtChildren,
  entryIds,
  keyNodes,
  missingParents,
  prefabInstances,
  sourceFiles,
  spilledFiles,
  UnknownResource,
} from '../provenance.js';
import type { InstantiateOptions, SceneFile } from '../scene-file.js';
import { EntryReader, keptBy, LATER } from './entry-reader.js';

const NODE_FIELDS = /* @__PURE__ */ (() => [
  ...['id', 'type', 'version', 'instance', 'part', 'parent', 'order', 'removed', 'properties'],
  ...ATTACHMENTS.map(({ field }) => field),
])();

/** A root, and all that came with it by key. */
export interface Instance {
  readonly root: SceneNode;
  readonly nodes: Map<string, SceneNode>;
}

type ToWorld = Writing['toWorld'];

const bytesInUse = (): number => liveMemory('buffer') + liveMemory('texture');

export function sceneIndexOf(model: Model, entry: JsonValue): number {
  const part = entry.get('part');
  if (!part.exists) return model.defaultScene;
  const paths = listScenePaths(model);
  const index = Number(/^scenes\/(\d+)$/.exec(part.string())?.[1] ?? paths.indexOf(part.string()));
  return index in paths ? index : part.expected(`one of its scenes (${paths.slice(0, 20).join(', ')})`);
}

export class Assembly {
  readonly #physics: ScenePhysics | null;
  readonly #made: SceneNode[] = [];
  /** The last word on each node's body, character and joints. */
  readonly #waiting = new Map<SceneNode, Map<string, { value: unknown; place: JsonValue; toWorld: ToWorld }>>();
  readonly #bytesAtStart = bytesInUse();
  /** Stands in for `into` until all is made. */
  #stage: SceneNode | null = null;

  constructor(physics: ScenePhysics | null) {
    this.#physics = physics;
  }

  run(file: SceneFile, { into, id, properties }: InstantiateOptions & { id: string }): Instance {
    let instance: Instance;
    try {
      setId({}, id);
      instance = this.#build(file, into);
      for (const [name, value] of Object.entries(properties ?? {}))
        schemaOf(instance.root)?.set(instance.root, name, value);
      this.#addPhysics();
    } catch (error) {
      for (const node of this.#made) node.removeFromParent().dispose();
      throw error;
    }
    const { root, nodes } = instance;
    for (const [key, node] of nodes) setId(node, `${id}/${key}`);
    root.keep(file);
    if (!into) return { root: setId(root, id), nodes };

    spilledFiles.add(file);
    sourceFiles.set(into, file);
    const stage = this.#stage as SceneNode;
    this.#stage = null;
    for (const child of stage.children) into.add(child);
    stage.dispose();
    return instance;
  }

  #build(file: SceneFile, into?: SceneNode): Instance {
    const entries = file.content.json.get('nodes').items();
    const rootId = entries[0].get('id').string();
    const byId = new Map<string, SceneNode>();
    const done: [EntryReader, SceneNode][] = [];
    const placeholders = new Set<string>();
    let isComplete = false;
    const find = (id: string): object => {
      const found = byId.get(id) ?? file.resources.get(id);
      if (found || !isComplete) return found ?? LATER;
      if (placeholders.has(id.split('/')[0])) return new UnknownResource();
      throw new RangeError(`nothing has the id ${JSON.stringify(id)}.`);
    };
    if (into) this.#stage = this.#own(new SceneNode());

    for (const entry of entries) {
      const id = entry.get('id').string();
      const reader = new EntryReader(file, entry, NODE_FIELDS, find);
      const isOverride = id.includes('/');
      const named = entry.index === 0 ? null : this.#findParent(entry, rootId, byId);
      const parent = named && named === into ? this.#stage : named;
      const node = isOverride
        ? this.#findMember(file, entry, byId)
        : entry.index === 0 && into
          ? into
          : this.#make(file, reader, byId);
      if (!node) continue;
      if (isOverride) reader.change(node);
      else entryIds.set(entry.index === 0 ? file.content : node, id);
      byId.set(id, node);
      if (reader.isPlaceholder) placeholders.add(id);
      const [, ...key] = entry.get('parent').string('').split('/');
      if (named && key.length > 0 && !byId.has(entry.get('parent').string()))
        missingParents.set(node, { owner: named, key: key.join('/') });
      if (parent && (!isOverride || entry.get('parent').exists)) entry.get('parent').attempt(() => parent.add(node));
      entry.requireWithin('decodedBytes', bytesInUse() - this.#bytesAtStart);
      done.push([reader, node]);
    }

    isComplete = true;
    const root = byId.get(rootId) as SceneNode;
    const toWorld = this.#spaceOf(root, into && entries[0]);
    // The program's own node is changed last, when least can still go wrong.
    for (const [reader, node] of into ? [...done.slice(1), done[0]] : done) {
      if (node === into) this.#fill(reader, into);
      reader.finish(node);
      this.#attach(reader, node, toWorld);
    }
    for (const [{ json }, node] of done) this.#arrange(json, node, byId);
    byId.delete(rootId);
    if (!into) prefabInstances.set(root, { file, nodes: byId, inner: prefabInstances.get(root) });
    return { root, nodes: byId };
  }

  /** The root stands in the file's space as the file places it. `entry` is given for one that is the program's node. */
  #spaceOf(root: SceneNode, entry: JsonValue | undefined): ToWorld {
    const placed = entry ? this.#own(new SceneNode()) : root;
    for (const name of entry ? ['position', 'rotation', 'scale'] : []) {
      const place = (entry as JsonValue).get('properties').get(name);
      if (place.exists) place.attempt(() => SceneNode.schema.set(placed, name, place.value));
    }
    const inFile = placed.getMatrix();
    if (entry) placed.dispose();
    return () => moveFrom(inFile, ((entry && this.#stage) || root).getWorldMatrix());
  }

  #fill(reader: EntryReader, into: SceneNode): void {
    if (reader.json.get('instance').exists)
      reader.json.get('instance').fail('a root that is an instance cannot be put "into" a node.');
    // A level's name is the one that it was opened by.
    reader.change(into, true, into.name ? ['name'] : []);
  }

  #findParent(entry: JsonValue, rootId: string, byId: Map<string, SceneNode>): SceneNode {
    const place = entry.get('parent');
    const id = place.string(rootId);
    if (!byId.has(id) && id.includes('/')) place.warn('the instance has no such node, so its root is the parent.');
    return (
      byId.get(id) ?? byId.get(id.split('/')[0]) ?? place.expected('the id of a node that comes earlier in the file')
    );
  }

  /** Null if the model or prefab has changed, and lacks it now. */
  #findMember(file: SceneFile, entry: JsonValue, byId: Map<string, SceneNode>): SceneNode | null {
    const place = entry.get('id');
    const id = place.string();
    if (byId.has(id)) return byId.get(id) as SceneNode;
    const [ownerId, ...key] = id.split('/');
    const owner =
      byId.get(ownerId) ?? place.expected('the id of an instance that comes earlier, a slash, and a node of it');
    place.warn(
      `${JSON.stringify(ownerId)} has no node ${JSON.stringify(key.join('/'))}. The override is kept for saving.`,
    );
    keptBy(file, owner).orphans.set(key.join('/'), omit(entry.value as Fields, ['id']));
    return null;
  }

  #make(file: SceneFile, reader: EntryReader, byId: Map<string, SceneNode>): SceneNode {
    const entry = reader.json;
    if (!entry.get('instance').exists) return this.#create(reader, byId);
    const source = file.resources.get(entry.get('instance').string()) as object;
    if (source instanceof UnknownResource) return this.#own(reader.createPlaceholder());
    const { root, nodes } = entry
      .get('instance')
      .attempt(() => this.instantiate(source, source instanceof Model ? sceneIndexOf(source, entry) : 0));
    for (const [key, node] of nodes) byId.set(`${entry.get('id').value}/${key}`, node);
    reader.change(root);
    // Before overrides pose its nodes, so that the player takes the model's own pose as the one at rest.
    this.#attach(reader, root, null);
    return root;
  }

  /** Makes an instance of a model, a map or a prefab. */
  instantiate(source: object, scene: number): Instance {
    if (source instanceof Model || source instanceof SceneNode) {
      const root = this.#own(source instanceof Model ? source.instantiate(scene) : source.clone());
      return { root, nodes: keyNodes(root) };
    }
    return this.#build(source as SceneFile);
  }

  #create(reader: EntryReader, byId: Map<string, SceneNode>): SceneNode {
    const type = reader.json.get('type');
    const node = type.exists
      ? (reader.create({ physics: this.#physics }) ?? reader.createPlaceholder())
      : new SceneNode();
    if (!(node instanceof SceneNode)) {
      (node as { dispose?(): void }).dispose?.();
      return type.fail('this is no type of node. List it under "resources".');
    }
    this.#own(node);
    if (!type.exists) reader.change(node);
    if (node.firstChild) {
      const children = keyNodes(node);
      builtChildren.set(node, children);
      for (const [key, child] of children) byId.set(`${reader.json.get('id').value}/${key}`, child);
    }
    return node;
  }

  /** Without `toWorld`, it adds only what must come before an instance's overrides. */
  #attach(reader: EntryReader, node: SceneNode, toWorld: ToWorld | null): void {
    const isLast = toWorld !== null;
    const isInstance = reader.json.get('instance').exists;
    for (const { field, isPhysics, write } of ATTACHMENTS) {
      if (reader.raw(field) === undefined || isLast === (isInstance && field === 'animation')) continue;
      const place = reader.json.get(field);
      const { value, state } = reader.decode(reader.raw(field), place);
      if (
        state ||
        (reader.isPlaceholder &&
          field !== 'joints' &&
          !(isPhysics && typeof (value as Fields | null)?.collider === 'object'))
      ) {
        reader.keep(field);
        reader.finish(node);
      } else if (isPhysics)
        this.#waiting.set(
          node,
          (this.#waiting.get(node) ?? new Map()).set(field, { value, place, toWorld: toWorld as ToWorld }),
        );
      else place.attempt(() => write(node, value as never, {} as Writing));
    }
  }

  #arrange(entry: JsonValue, node: SceneNode, byId: Map<string, SceneNode>): void {
    for (const place of entry.get('order').items()) {
      const child = byId.get(place.string());
      if (child?.parent === node) node.add(child);
    }
    if (!entry.get('removed').boolean()) return;
    if (!entry.get('id').string().includes('/'))
      entry.get('removed').fail('only a node of an instance can be removed.');
    // Its children are let go of, and would live until the next frame.
    for (const each of node.findAll(() => true)) each.removeFromParent().dispose();
  }

  #addPhysics(): void {
    // Children first: a collider that is fitted to a node leaves out the descendants that have bodies.
    const depths = new Map([...this.#waiting.keys()].map((node) => [node, depthOf(node)]));
    const nodes = [...depths.keys()]
      .filter((node) => !node.disposed)
      .sort((one, other) => (depths.get(other) as number) - (depths.get(one) as number));
    for (const isJoints of [false, true]) {
      for (const node of nodes) {
        for (const { field, write } of ATTACHMENTS) {
          const { value, place, toWorld } = this.#waiting.get(node)?.get(field) ?? {};
          if (!place || !toWorld || value === null || isJoints !== (field === 'joints')) continue;
          const physics =
            this.#physics ??
            place.fail('this needs a physics world. Pass one, as in instantiate({ physics: app.physics }).');
          place.attempt(() => write(node, value as never, { physics, toWorld }));
        }
      }
    }
  }

  #own<Node extends SceneNode>(node: Node): Node {
    this.#made.push(node);
    return node;
  }
}

/** Bodies are seldom nested, and counting no further keeps a very deep file from costing its square. */
function depthOf(node: SceneNode): number {
  let depth = 0;
  for (let ancestor = node.parent; ancestor && depth < 256; ancestor = ancestor.parent) depth++;
  return depth;
}
