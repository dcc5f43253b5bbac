// Writes a hierarchy, parents first. An instance is one entry, and one more for each of its nodes that was changed.
import { Model } from '@tickwork/assets';
import {
  type Mesh,
  originOf,
  type PartOrigin,
  Scene,
  SceneNode,
  type Schema,
  schemaOf,
  stableIdOf,
} from '@tickwork/scene';
import * as mat4 from 'gl-matrix/esm/mat4.js';
import { isAnimated } from '../attachments/animation.js';
import type { Reading, ScenePhysics, Twin } from '../attachments/attachment.js';
import { ATTACHMENTS } from '../attachments/index.js';
import { between } from '../attachments/physics.js';
import { type Fields, hasAny } from '../format.js';
import { Assembly, type Instance } from '../load/assembly.js';
import { listScenePaths } from '../parts.js';
import { keptData, keyNodes, missingParents, type PrefabInstance, prefabInstances } from '../provenance.js';
import { SceneFile } from '../scene-file.js';
import { Unsavable } from '../values.js';
import { matchChildren, rebuild } from './built-children.js';
import { describe, type ResourceWriter, type Saving } from './resource-writer.js';
import { Id } from './text.js';

/** An instance, beside a fresh one of the same source. */
interface Pairing {
  /** Null for a node that is saved by value, and whose constructor makes children. */
  readonly head: Fields | null;
  readonly freshRoot: SceneNode;
  readonly removed: string[];
}

/** Classes of assets' nodes that are made only by their readers. */
const NOT_ON_THEIR_OWN = ['ModelInstance', 'TileMap', 'AnimatedNode'];

export class NodeWriter {
  readonly entries: Fields[] = [];
  readonly #pairings = new Map<SceneNode, Pairing>();
  /** For the live nodes of instances, roots too, the fresh ones. */
  readonly #twins = new Map<SceneNode, Twin>();
  readonly #reading: Reading;

  constructor(
    private readonly saving: Saving,
    private readonly resources: ResourceWriter,
    private readonly root: SceneNode,
    private readonly physics: ScenePhysics | null,
    private readonly leavesOut: (node: SceneNode) => boolean,
  ) {
    const world = mat4.identity([]) as number[];
    const toFile = between(world, root.parent?.getWorldMatrix() ?? world);
    this.#reading = { physics, toFile, isSame: (live, fresh) => resources.isSame(live, fresh) };
  }

  run(): void {
    try {
      const nodes = this.#listNodes();
      if (this.saving.baselines.missing.size > 0) return;
      const { nodeIds } = this.saving;
      for (const node of nodes) {
        const twin = this.#twins.get(node);
        const fresh = twin?.node;
        const pairing = this.#pairings.get(node);
        const isMember = fresh !== undefined && !pairing;
        const own = fresh ? { ...pairing?.head, ...this.#describeChanges(node, fresh) } : this.#describeByValue(node);
        const parent = node === this.root ? null : (node.parent as SceneNode);
        const missing = missingParents.get(node);
        const key = missing?.owner === parent ? missing.key : null;
        const usualParent = isMember ? this.saving.liveNodes.get(fresh.parent as SceneNode) : parent && this.root;
        const namesParent = parent !== usualParent || (key !== null && !isMember);
        const fields = this.resources.withKept(
          node,
          {
            ...own,
            ...this.#describeAttachments(node, twin),
            ...this.#describeOrder(node, fresh ?? pairing?.freshRoot),
          },
          fresh !== undefined,
        );
        const id = nodeIds.get(node) as Id;
        const parentId = nodeIds.get(parent as SceneNode) as Id;
        if (!isMember || namesParent || hasAny(fields))
          this.entries.push({
            id,
            ...(namesParent && { parent: key === null ? parentId : this.saving.ids.nested(parentId, key) }),
            ...fields,
          });
        for (const key of pairing?.removed ?? [])
          this.entries.push({ id: this.saving.ids.nested(id, key), removed: true });
        const kept = keptData.get(node);
        if (!kept || (fresh && !this.resources.isInlined(kept.file))) continue;
        for (const [key, orphan] of kept.orphans) this.entries.push({ id: this.saving.ids.nested(id, key), ...orphan });
      }
    } finally {
      for (const { freshRoot } of this.#pairings.values())
        for (const node of freshRoot.findAll(() => true)) node.removeFromParent().dispose();
    }
  }

  #listNodes(): SceneNode[] {
    const { nodeIds, ids } = this.saving;
    const nodes = this.#walk(this.root);
    // A root's id belongs to its file. As an instance in another file, the same node has another.
    const { ownFile } = this.saving;
    const rootIdentity = ownFile?.disposed === false ? ownFile.content : {};
    for (const node of nodes) {
      if (nodeIds.has(node)) continue;
      const hint = node === this.root ? 'root' : node.name || (schemaOf(node) as Schema).name;
      const id = ids.request(
        new Id(),
        node === this.root ? rootIdentity : node,
        hint,
        node === this.root ? undefined : stableIdOf(node)?.split('/').at(-1)?.replace(/^#+/, ''),
      );
      nodeIds.set(node, id);
      this.#pair(node, id);
    }
    return nodes;
  }

  #walk(root: SceneNode): SceneNode[] {
    const nodes: SceneNode[] = [];
    for (const stack = [root]; stack.length > 0; ) {
      const node = stack.pop() as SceneNode;
      if (node !== root && this.leavesOut(node)) continue;
      nodes.push(node);
      const { children } = node;
      for (let at = children.length - 1; at >= 0; at--) stack.push(children[at]);
    }
    return nodes;
  }

  /** If a node is the root of an instance, makes a fresh one and finds which of its nodes is which. */
  #pair(root: SceneNode, id: Id): void {
    let prefab: PrefabInstance | undefined = prefabInstances.get(root);
    if (root === this.root) prefab = prefab?.inner;
    const origin = originOf(root) as PartOrigin | null;
    const asset = prefab ? originOf(prefab.file) : origin?.nodes && origin.owner;
    const source = asset && this.resources.freshOf(asset);
    if (!asset) this.#pairBuilt(root, id);
    if (!source) return;

    const scene = Number(origin?.part.split('/')[1]);
    const fresh =
      source instanceof SceneFile
        ? new Assembly(this.physics).run(source, { id: 'fresh' })
        : new Assembly(null).instantiate(source, scene);
    const head = {
      instance: this.resources.referToAsset(asset),
      ...(source instanceof Model && source.scenes.length > 1 && { part: listScenePaths(source)[scene] }),
    };
    this.#twins.set(root, { node: fresh.root, root: fresh.root, liveRoot: root });
    if (!prefab && origin?.nodes?.length !== fresh.nodes.size + 1) {
      this.saving.losses.push(`${this.#label(root)} was made from a model whose own nodes the program had changed.`);
    }
    this.#match(root, id, head, fresh, (key, _node, index) =>
      prefab ? prefab.nodes.get(key) : origin?.nodes?.[index + 1],
    );
  }

  #pairBuilt(root: SceneNode, id: Id): void {
    const schema = schemaOf(root) as Schema;
    let fresh: SceneNode | null = null;
    try {
      if (!NOT_ON_THEIR_OWN.includes(schema.name)) fresh = rebuild(root, schema);
    } catch (error) {
      this.#lose(
        root,
        `cannot be made from its properties (${(error as Error).message}). Give its schema a \`create\``,
      );
    }
    if (fresh?.firstChild)
      this.#match(root, id, null, { root: fresh, nodes: keyNodes(fresh) }, matchChildren(root, fresh));
    else fresh?.dispose();
  }

  #match(
    root: SceneNode,
    id: Id,
    head: Fields | null,
    fresh: Instance,
    findLive: (key: string, node: SceneNode, index: number) => SceneNode | null | undefined,
  ): void {
    const { liveNodes, nodeIds, ids } = this.saving;
    const removed: string[] = [];
    this.#pairings.set(root, { head, freshRoot: fresh.root, removed });
    liveNodes.set(fresh.root, root);
    const inside = new Set(this.#walk(root));
    const lost: [string, SceneNode][] = [];
    for (const [index, [key, node]] of [...fresh.nodes].entries()) {
      const live = findLive(key, node, index);
      if (node.disposed) continue;
      if (!live || !inside.has(live) || live.constructor !== node.constructor) {
        lost.push([key, node]);
        continue;
      }
      liveNodes.set(node, live);
      this.#twins.set(live, { node, root: fresh.root, liveRoot: root });
      nodeIds.set(live, ids.nested(id, key));
    }
    // A node that goes takes its descendants with it.
    for (const [key, node] of lost) if (liveNodes.has(node.parent as SceneNode)) removed.push(key);
  }

  #describeChanges(node: SceneNode, fresh: SceneNode): Fields {
    const changes = this.resources.describeChanges(node, fresh, () => this.#label(node));
    if (!changes) this.#lose(node, 'differs from its file in what cannot be changed');
    // It chooses the materials of the nodes below, which then need no overrides.
    if ('variant' in node && 'variant' in fresh) fresh.variant = node.variant;
    if (!(node as Mesh).deformer !== !(fresh as Mesh).deformer)
      this.#lose(node, 'has another deformer than its file gives it');
    if (isAnimated(node) && isAnimated(fresh)) {
      const outline = ({ clips }: typeof node): unknown => [...clips].map(({ name }) => name);
      if (!this.resources.isSame(outline(node), outline(fresh))) this.#lose(node, 'has clips that the program added');
      if (node.animation.layers.length > 1) this.#lose(node, 'has animation layers');
    }
    return changes ?? {};
  }

  #describeByValue(node: SceneNode): Fields {
    const schema = schemaOf(node) as Schema;
    if (
      node instanceof Scene &&
      node.features.length > [node.fog, node.shadows, node.environment].filter(Boolean).length
    ) {
      this.#lose(node, 'has a feature other than fog, shadows and environment');
    }
    const makesOwnLook = schema.properties.get('material')?.options.transient;
    if (makesOwnLook && !/particle/i.test((node as Mesh).material.definition.name)) {
      this.#lose(node, 'has a material other than its own');
    }
    if ((node as Mesh).deformer && !makesOwnLook)
      this.#lose(node, 'has a deformer, and is no node of a whole model from a URL');
    try {
      if (NOT_ON_THEIR_OWN.includes(schema.name) || isAnimated(node))
        throw new Unsavable('is made by code or by a file that has no URL');
      if (schema.type !== node.constructor)
        this.#lose(node, `is a ${node.constructor.name}, which has no schema of its own`);
      const { type, ...fields } = this.resources.describeByValue(node, () => this.#label(node));
      return type === 'SceneNode' ? fields : { type, ...fields };
    } catch (error) {
      if (!(error instanceof Unsavable)) throw error;
      this.#lose(node, error.message);
      // A plain node in its place keeps its children where they are.
      const plain = new SceneNode();
      SceneNode.schema.copy(node, plain);
      const { type: _type, ...fields } = this.resources.describeByValue(plain, () => this.#label(node));
      plain.dispose();
      return fields;
    }
  }

  #describeAttachments(node: SceneNode, twin: Twin | undefined): Fields {
    const fields: Fields = {};
    for (const { field, read, readChanges } of ATTACHMENTS) {
      const value = twin ? readChanges(node, twin, this.#reading) : read?.(node, this.#reading);
      if (value === undefined) continue;
      const json = this.resources.write(value, undefined, () => `${this.#label(node)}: ${field}`);
      if (json !== undefined) fields[field] = json;
    }
    return fields;
  }

  /** Loading leaves an instance's own children first, and puts the others after them. */
  #describeOrder(node: SceneNode, fresh: SceneNode | undefined): Fields {
    const { liveNodes, nodeIds } = this.saving;
    const children = fresh ? node.children.filter((child) => nodeIds.has(child)) : [];
    const own = (fresh?.children ?? []).map((child) => liveNodes.get(child)).filter((child) => child?.parent === node);
    return own.every((child, index) => child === children[index])
      ? {}
      : { order: children.map((child) => nodeIds.get(child)) };
  }

  #lose(node: SceneNode, problem: string): void {
    this.saving.losses.push(`${this.#label(node)} ${problem}.`);
  }

  #label(node: SceneNode): string {
    let ancestor = node.parent;
    while (ancestor && !ancestor.name) ancestor = ancestor.parent;
    return describe(node) + (ancestor ? ` in ${JSON.stringify(ancestor.name)}` : '');
  }
}
