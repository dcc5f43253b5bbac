import { AnimatedNode, type AnimationSet, type MeshDeformer } from '@tickwork/animation';
import { release, retain } from '@tickwork/lifetime';
import { type Deformer, Mesh, SceneNode } from '@tickwork/scene';
import { type InstanceMaker, withVariants } from '../../model-instance.js';

type Copies = Map<SceneNode, SceneNode>;

const AnimatedInstance = /* @__PURE__ */ withVariants(AnimatedNode);

const everyNode = (): boolean => true;
const isDeformed = (node: SceneNode): node is Mesh => node instanceof Mesh && !!node.deformer;

/** Copies a joint that the scene lacks, and its missing ancestors, as bare nodes. */
function addStrayJoint(joint: SceneNode, root: SceneNode, copies: Copies): void {
  const missing: SceneNode[] = [];
  for (let node: SceneNode | null = joint; node && !copies.has(node); node = node.parent) missing.push(node);
  for (const node of missing.reverse()) {
    const parent = (node.parent && copies.get(node.parent)) ?? root;
    copies.set(node, parent.add(new SceneNode({ name: node.name })).setMatrix(node.getMatrix()));
  }
}

/** Clones each root without its deformers, which would go through all of a shared skeleton for every root. */
function cloneUndeformed(root: SceneNode, originals: readonly SceneNode[]): Copies {
  const copies: Copies = new Map();
  for (const original of originals) {
    const nodes = original.findAll(everyNode);
    const deformers = new Map(nodes.filter(isDeformed).map((mesh) => [mesh, retain(mesh.deformer as Deformer)]));
    try {
      for (const mesh of deformers.keys()) mesh.deformer = null;
      for (const [at, copy] of root.add(original.clone()).findAll(everyNode).entries()) copies.set(nodes[at], copy);
    } finally {
      for (const [mesh, deformer] of deformers) {
        mesh.deformer = deformer;
        release(deformer);
      }
    }
  }
  return copies;
}

/** Makes instances that play `clips`, whose tracks are aimed at `targets`, the model's own nodes. */
export function animatedInstanceMaker(clips: AnimationSet, targets: readonly SceneNode[]): InstanceMaker {
  return {
    createRoot: () => new AnimatedInstance({ clips }),
    fill(root, originals): void {
      const copies = cloneUndeformed(root, originals);
      const deformed = [...copies.keys()].filter(isDeformed);
      for (const skeleton of new Set(deformed.map(({ deformer }) => (deformer as MeshDeformer).skeleton))) {
        for (const joint of skeleton?.joints ?? []) if (!copies.has(joint)) addStrayJoint(joint, root, copies);
      }
      for (const mesh of deformed) (copies.get(mesh) as Mesh).deformer = mesh.deformer?.clone(copies) ?? null;
      for (const target of targets) (root as SceneNode as AnimatedNode).targets.set(target, copies.get(target) ?? null);
    },
  };
}
