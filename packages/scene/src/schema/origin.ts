// Origins are kept beside their objects, and name no live resource, so that knowing one keeps no memory from being freed.
import type { SceneNode } from '../nodes/scene-node.js';

/** An asset that was loaded from a URL. Each load has an origin of its own. */
export interface AssetOrigin {
  /** Its kind: `model`, `texture`, `image`, `environment`, or the token that was given to `assets.fetch`. */
  readonly asset: { readonly name: string };
  /** The URL or, in Node, the path. */
  readonly url: string;
  /** What it was loaded with, apart from what every load takes. */
  readonly options: object;
}

/** A piece of an asset, such as a model's material, or the root of an instance of one. */
export interface PartOrigin {
  /** The asset's own origin. */
  readonly owner: Origin;
  /** Which piece: `materials/Gold`, `scenes/0`. */
  readonly part: string;
  /** For an instance, its nodes as they were made, parents first. A clone has null for those that it lacks. */
  readonly nodes?: readonly (SceneNode | null)[];
}

/** What a function made from plain options, as `createBox` does. */
export interface MadeOrigin {
  /** What files call the function. */
  readonly maker: string;
  /** The function. */
  make(options: never): object;
  /** What it was given. */
  readonly options: object;
}

/** Where an object came from. A scene file stores that in place of its vertices or pixels. */
export type Origin = AssetOrigin | PartOrigin | MadeOrigin;

const origins = /* @__PURE__ */ new WeakMap<object, Origin>();

/** Where an object came from, if that is known. It may have been changed since. */
export function originOf(object: object): Origin | null {
  return origins.get(object) ?? null;
}

/** Notes where an object came from, and returns the object. */
export function setOrigin<Target extends object>(object: Target, origin: Origin): Target {
  origins.set(object, origin);
  return object;
}

/** Makes the clone of an instance an instance too. */
export function copyOrigins(copies: ReadonlyMap<SceneNode, SceneNode>): void {
  copies.forEach((copy, node) => {
    const origin = origins.get(node) as PartOrigin | undefined;
    if (origin?.nodes)
      origins.set(copy, { ...origin, nodes: origin.nodes.map((each) => copies.get(each as SceneNode) ?? null) });
  });
}
