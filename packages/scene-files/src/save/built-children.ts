// The children that a class's constructor makes are saved as those of an instance are: by how they differ from fresh ones.
import { SceneNode, type Schema } from '@tickwork/scene';
import { builtChildren } from '../provenance.js';
import { ENGINE_TYPES } from '../types/engine-types.js';
import type { OnDemandTypes } from '../types.js';

/** The engine's own classes make no children, and need no trial. */
const CHILDLESS = /* @__PURE__ */ (() =>
  new Set(['SceneNode', 'Scene', 'Level', ...(ENGINE_TYPES as OnDemandTypes[]).flatMap(({ names }) => names)]))();

/** What a load makes of a node's entry, before any override. Null if that cannot have children. */
export function rebuild(node: SceneNode, schema: Schema): SceneNode | null {
  if (CHILDLESS.has(schema.name) || schema.type !== node.constructor) return null;
  const values = schema.read(node);
  // A setter must not get hold of live nodes.
  for (const [name, each] of schema.properties) {
    if (each.default === undefined || each.options.readOnly || each.options.transient) continue;
    each.copy(values[name], (target) => {
      if (target instanceof SceneNode) delete values[name];
      return target;
    });
  }
  return schema.create(values) as SceneNode;
}

/** Returns what finds the live twin of each of `fresh`'s descendants, which must be asked for parents first. */
export function matchChildren(
  live: SceneNode,
  fresh: SceneNode,
): (key: string, node: SceneNode) => SceneNode | undefined {
  const known = builtChildren.get(live);
  const twins = new Map<unknown, SceneNode | undefined>([[fresh, live]]);
  // A field that holds a child says which it is, whatever it is called now.
  for (const [name, value] of Object.entries(fresh)) {
    const own = Reflect.get(live, name);
    if (value instanceof SceneNode && value !== fresh) twins.set(value, own instanceof SceneNode ? own : undefined);
  }
  const taken = new Set([...twins.values(), ...(known?.values() ?? [])]);
  const spare = new Map<SceneNode | undefined, SceneNode[]>();
  return (key, node) => {
    // A setter may have made the children anew since the load.
    const loaded = known?.get(key);
    if (loaded?.parent) twins.set(node, loaded);
    if (!twins.has(node)) {
      const parent = twins.get(node.parent);
      if (!spare.has(parent)) spare.set(parent, parent?.children.filter((child) => !taken.has(child)) ?? []);
      const siblings = spare.get(parent) as SceneNode[];
      const index = siblings.findIndex(
        ({ constructor: type, name }) => type === node.constructor && name === node.name,
      );
      twins.set(node, index < 0 ? undefined : siblings.splice(index, 1)[0]);
    }
    return twins.get(node);
  };
}
