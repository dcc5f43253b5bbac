import { Mesh, Scene, type SceneNode, type Viewport } from '@tickwork/scene';
import * as mat4 from 'gl-matrix/esm/mat4.js';
import type { MaterialGroup } from '../residency/material-residency.js';
import type { FrameDrawer } from './frame-drawer.js';
import { ViewCamera } from './view-camera.js';

const ANY_RECTANGLE = { x: 0, y: 0, width: 1, height: 1 };

/**
 * Uploads what the meshes under `root` use, hidden and out-of-view ones too, and starts to compile their pipelines for
 * these views in the background. Returns the compilations that are under way; none of them rejects.
 */
export function startPreparing(drawer: FrameDrawer, root: SceneNode, views: readonly Viewport[]): Set<Promise<void>> {
  const { resources, surface } = drawer.context;
  const compiling = new Set<Promise<void>>();
  const camera = new ViewCamera();
  resources.flush();
  for (const view of views) {
    const target = view.target ? drawer.targetOf(view) : surface;
    if (target === null) continue;
    camera.update(view.camera, null, ANY_RECTANGLE, ANY_RECTANGLE);
    // A subtree could end up in any of the views' scenes.
    const shown = root instanceof Scene ? (view.scene ?? root) : root;
    forEachMesh(shown, (mesh, isMirrored) => {
      if ((mesh.layers & (view.layers ?? -1)) === 0 || mesh.primitive.disposed || mesh.material.disposed) return;
      const geometry = resources.geometries.get(mesh.primitive);
      const { variant } = resources.materials.get(mesh.material).group as MaterialGroup;
      if (geometry.handle === null) return;
      const pipeline = variant.pipelineFor(geometry, target, isMirrored !== camera.isMirrored, true);
      if (pipeline.compiling !== null) compiling.add(pipeline.compiling);
    });
  }
  return compiling;
}

/** Visits meshes parents first, with whether each one's world transform mirrors. */
function forEachMesh(root: SceneNode, visit: (mesh: Mesh, isMirrored: boolean) => void): void {
  const mirrored = new Set<SceneNode | null>();
  if (root.parent !== null && mat4.determinant(root.parent.getWorldMatrix()) < 0) mirrored.add(root.parent);
  const scale = [1, 1, 1];
  root.traverse((node) => {
    node.getScale(scale);
    const isMirrored = mirrored.has(node.parent) !== scale[0] * scale[1] * scale[2] < 0;
    if (isMirrored) mirrored.add(node);
    if (node instanceof Mesh) visit(node, isMirrored);
  });
}
