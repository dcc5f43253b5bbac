// What the program has registered: names, and spawners. They give ids to what they make and to all that it is made with.

import { refuseArgument } from '@tickwork/core';
import { nodeState, type Scene, SceneNode } from '@tickwork/scene';
import { register } from '../named-entries.js';
import { type Contents, forEachLink, type Hold, isObject, kindOf, readContents } from '../state/contents.js';
import { keyAt, type Membership } from './members.js';

export interface Spawn {
  readonly spawner: string;
  readonly args: unknown[];
  /** Those of its nodes, parents first, as it made them. */
  readonly names: readonly string[];
}

export class Directory {
  scene: Scene | null = null;
  readonly named: Map<string, object> = new Map();
  readonly spawners: Map<string, (...args: never[]) => SceneNode> = new Map();

  // A name that is freed stays here, for the snapshots that were taken while it held.
  readonly names: WeakMap<object, string> = new WeakMap();
  readonly origins: WeakMap<object, [spawn: Spawn, node: number]> = new WeakMap();
  readonly memberships: WeakMap<object, Membership> = new WeakMap();
  /** What each object held when it was spawned or defined. */
  readonly births: WeakMap<object, Contents> = new WeakMap();

  define(call: string, name: string, target: object): () => void {
    if (Object(target) !== target) refuseArgument(call, 'the target', target, 'a function or an object');
    const undo = register(call, this.named, name, target);
    this.names.set(target, name);
    this.noteBirth(target);
    return undo;
  }

  /** The defined objects that are state. A node or a resource is so only once state refers to it. */
  defined(): object[] {
    return [...this.named.values()].filter((target) => ['object', 'instance'].includes(kindOf(target)));
  }

  addSpawner(call: string, name: string, create: (...args: never[]) => SceneNode): () => void {
    return register(call, this.spawners, name, create);
  }

  noteSpawned<Node extends SceneNode>(spawner: string, args: unknown[], root: Node): Node {
    if (!(root instanceof SceneNode))
      refuseArgument(`The spawner "${spawner}"`, 'its result', root, 'a function that returns a node');
    const nodes = root.findAll(() => true);
    const spawn = { spawner, args, names: nodes.map(({ name }) => name) };
    nodes.forEach((node, index) => {
      this.origins.set(node, [spawn, index]);
      this.noteBirth(node);
    });
    return root;
  }

  /** Whether a node was made by a spawner or a pool, or is below one of a pool's. */
  canRemake(node: SceneNode): boolean {
    for (let at: SceneNode | null = node; at; at = at.parent) if (nodeState.poolOf(at)) return true;
    return this.origins.has(node);
  }

  /** Notes what an object holds, and so on through all that no earlier one held. */
  noteBirth(first: object): void {
    const unread = [first];
    const adopt = (value: object, hold: Hold, index: number, contents: Contents): void => {
      const isMember = isObject(value) && (hold === 'field' || hold === 'loose') && !(value instanceof SceneNode);
      if (!isMember || value === first || this.memberships.has(value) || this.births.has(value)) return;
      this.memberships.set(value, { owner: contents.target, path: [keyAt(contents, index, false)] });
      unread.push(value);
    };
    for (const target of unread) {
      if (!['object', 'array', 'map', 'set', 'instance', 'node', 'resource'].includes(kindOf(target))) continue;
      const contents = readContents(target, null, false);
      this.births.set(target, contents);
      forEachLink(contents, adopt, contents);
    }
  }
}
