import { AnimatedNode, type AnimationSet, type MeshDeformer } from '@tickwork/animation';
import { Mesh, SceneNode } from '@tickwork/scene';
import { type InstanceMaker, withVariants } from '../../model-instance.js';

type Copies = Map<SceneNode, SceneNode>;

const AnimatedInstance = /* @__PURE__ */ withVariants(AnimatedNode);

const everyNode = (): boolean => true;

/** Copies a joint that the scene lacks, and its missing ancestors, as bare nodes. */
function addStrayJoint(joint: SceneNode, root: SceneNode, copies: Copies): void {
  const missing: SceneNode[] = [];
  for (let node: SceneNode | null = joint; node && !copies.has(node); node = node.parent) missing.push(node);
  for (const node of missing.reverse()) {
    const parent = (node.parent && copies.get(node.parent)) ?? root;
    copies.set(node, parent.add(new SceneNode({ name: node.name })).setMatrix(node.getMatrix()));
  }
}

/** Makes instances that play `clips`, whose tracks are aimed at `targets`, the model's own nodes. */
export function animatedInstanceMaker(clips: AnimationSet, targets: readonly SceneNode[]): InstanceMaker {
  return {
    createRoot: () => new AnimatedInstance({ clips }),
    link(root, originals): void {
      const copies: Copies = new Map();
      for (const [index, original] of originals.entries()) {
        const copied = root.children[index].findAll(everyNode);
        for (const [at, node] of original.findAll(everyNode).entries()) copies.set(node, copied[at]);
      }
      const deformed = [...copies.keys()].filter((node): node is Mesh => node instanceof Mesh && !!node.deformer);
      for (const skeleton of new Set(deformed.map(({ deformer }) => (deformer as MeshDeformer).skeleton))) {
        for (const joint of skeleton?.joints ?? []) if (!copies.has(joint)) addStrayJoint(joint, root, copies);
      }
      // Each root was cloned on its own, but a mesh's joints may hang from another.
      for (const mesh of deformed) (copies.get(mesh) as Mesh).deformer = mesh.deformer?.clone(copies) ?? null;
      for (const target of targets) (root as SceneNode as AnimatedNode).targets.set(target, copies.get(target) ?? null);
    },
  };
}
