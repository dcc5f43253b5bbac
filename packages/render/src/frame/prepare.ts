import { Light, Mesh, Scene, type SceneNode, type ViewFeature, type Viewport } from '@tickwork/scene';
import { $lighting, isMirroring } from '@tickwork/scene/internal';

import type { FrameDrawer } from './frame-drawer.js';

interface Relighting {
  readonly before: ViewFeature | null | undefined;
  readonly lighting: ViewFeature;
}

/**
 * Uploads what the meshes under `root` use, hidden and out-of-view ones too, and starts to compile their pipelines in
 * the background. It learns which passes they will meet by planning a frame that is never submitted.
 * @param lastScene Where a subtree that is not attached is expected to go, unless a view names its scene.
 * @returns What to call once the pipelines are ready.
 */
export function startPreparing(
  drawer: FrameDrawer,
  root: SceneNode,
  views: readonly Viewport[],
  lastScene: Scene | null,
): () => void {
  const { context } = drawer;
  const { resources, steps } = context;
  const emptyScene = new Scene();
  const relit = new Map<Scene, Relighting>();
  try {
    const shownScene = root.scene ?? lastScene;
    drawer.begin(shownScene, views, shownScene?.poses ?? null);
    for (const view of views) {
      const scene = view.scene ?? shownScene ?? view.camera.scene ?? emptyScene;
      const lighting = root instanceof Scene || scene[$lighting] ? null : findLighting(root);
      if (lighting !== null) {
        relit.set(scene, { before: scene[$lighting], lighting });
        scene[$lighting] = lighting;
      }
      const layers = view.layers ?? -1;
      const meshes = new Map([
        ...(root instanceof Scene || relit.has(scene) ? listMeshes(scene, layers) : []),
        ...(root instanceof Scene ? [] : listMeshes(root, layers)),
      ]);
      const features = [...meshes.keys()].flatMap((mesh) => mesh.material.definition.viewFeature ?? []);
      const firstStep = steps.meshSteps.count;
      drawer.planView(view, scene, scene.poses, features);

      const viewSteps = steps.meshSteps.items.slice(firstStep, steps.meshSteps.count);
      const seen = new Set<string>();
      for (const [mesh, isMirrored] of meshes) {
        const shape = { geometry: resources.geometries.get(mesh.primitive), deform: mesh.deformer?.shader ?? null };
        const { variant } = resources.materials.groupOf(mesh, resources.materials.get(mesh.material));
        const key = shape.deform ? '' : `${variant.id} ${shape.geometry.id} ${isMirrored} ${mesh.castShadow}`;
        if (shape.geometry.handle === null || (key && seen.has(key))) continue;
        seen.add(key);
        for (const step of viewSteps) {
          const state = step.stateFor(variant);
          if (state === null || (state.isShadow && !mesh.castShadow)) continue;
          variant.pipelineFor(shape, state, isMirrored !== step.isMirrored, true);
        }
      }
    }
    context.surface.prepare(context.frame);
  } finally {
    context.end(false);
    emptyScene.dispose();
    // Until then the scene is drawn with the pipelines that it has. Otherwise its meshes would vanish meanwhile.
    for (const [scene, { before }] of relit) scene[$lighting] = before;
  }
  return () => {
    for (const [scene, { lighting }] of relit) scene[$lighting] ??= lighting;
  };
}

/** What readies a scene for any number of copies of a subtree's lights. It changes the shaders of all its meshes. */
function findLighting(root: SceneNode): ViewFeature | null {
  let lighting: ViewFeature | null = null;
  root.traverse((node) => {
    if (node instanceof Light) lighting ??= node[$lighting];
  });
  return lighting;
}

/** The drawable meshes of a subtree, with whether each one's world transform mirrors. */
function listMeshes(root: SceneNode, layers: number): Map<Mesh, boolean> {
  const meshes = new Map<Mesh, boolean>();
  const mirrored = new Set<SceneNode | null>();
  if (root.parent !== null && isMirroring(root.parent.getWorldMatrix())) mirrored.add(root.parent);
  const scale = [1, 1, 1];
  const visit = (node: SceneNode): void => {
    node.getScale(scale);
    const isMirrored = mirrored.has(node.parent) !== scale[0] * scale[1] * scale[2] < 0;
    if (isMirrored) mirrored.add(node);
    const isDrawable = node instanceof Mesh && !node.primitive.disposed && !node.material.disposed;
    if (isDrawable && (node.layers & layers) !== 0) meshes.set(node, isMirrored);
  };
  root.traverse(visit);
  if (root instanceof Scene && !root.disposed) root.backstage.traverse(visit);
  return meshes;
}
