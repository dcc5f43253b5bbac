// What loading remembers for saving. It is kept beside the objects, which need not know of files.
import { keysOf } from '@tickwork/assets';
import { type AssetOrigin, type Origin, originOf, type PartOrigin, SceneNode } from '@tickwork/scene';
import type { Fields } from './format.js';
import type { SceneFile } from './scene-file.js';

/** What an entry had that this program does not know. It is written back as it was. */
export interface Kept {
  readonly file: SceneFile;
  readonly fields: Fields;
  readonly properties: Fields;
  /** Overrides for nodes that an instance lacks, by their keys. */
  readonly orphans: Map<string, Fields>;
}

/** A node that a prefab made, with the nodes that came with it by their ids in that file. */
export interface PrefabInstance {
  readonly file: SceneFile;
  readonly nodes: ReadonlyMap<string, SceneNode>;
  /** What the file's root is itself an instance of. */
  readonly inner: PrefabInstance | undefined;
}

/** Stands for a resource of a kind that the program did not register. */
export class UnknownResource {}

/** The id that a node or resource had when it was last loaded or saved. */
export const entryIds: WeakMap<object, string> = /* @__PURE__ */ new WeakMap();
export const keptData: WeakMap<object, Kept> = /* @__PURE__ */ new WeakMap();
export const prefabInstances: WeakMap<SceneNode, PrefabInstance> = /* @__PURE__ */ new WeakMap();
/** For a node that a file made, the descendants that its constructor gave it, by their keys. */
export const builtChildren: WeakMap<SceneNode, ReadonlyMap<string, SceneNode>> = /* @__PURE__ */ new WeakMap();
/** For a node whose parent in the file is one that an instance lacks: that instance, and the key. It is saved so again. */
export const missingParents: WeakMap<SceneNode, { owner: SceneNode; key: string }> = /* @__PURE__ */ new WeakMap();
/** The file that defines a resource, and its id there. */
export const homes: WeakMap<object, { file: SceneFile; id: string }> = /* @__PURE__ */ new WeakMap();
/** Files whose content was put into a node of the program's. Saving writes that out again, and does not refer to them. */
export const spilledFiles: WeakSet<SceneFile> = /* @__PURE__ */ new WeakSet();
/** For such a node, the last of them. */
export const sourceFiles: WeakMap<SceneNode, SceneFile> = /* @__PURE__ */ new WeakMap();

export const isAssetOrigin = (origin: object | null): origin is AssetOrigin => origin !== null && 'asset' in origin;

/** What the maps above know a resource by. An asset may be gone while its pieces live, so it is known by its origin. */
export function identityOf(resource: object): object {
  const origin = originOf(resource);
  if (resource instanceof SceneNode) return (origin as PartOrigin | null)?.owner ?? resource;
  return isAssetOrigin(origin) ? (origin as Origin) : resource;
}

/** The nodes under a root that is fresh from a model, a map or its constructor, by the keys with which a file overrides them. */
export function keyNodes(root: SceneNode): Map<string, SceneNode> {
  const nodes = root.findAll(() => true).slice(1);
  return new Map(keysOf(nodes).map((key, index) => [key, nodes[index]]));
}
