import { readAttribute } from '../geometry/vertex-attribute.js';
import { $tintAlpha } from '../keys.js';
import { ColoredMaterial } from '../materials/colored-material.js';
import type { HitTest } from '../materials/custom/shader-material.js';
import type { Mesh } from '../nodes/mesh.js';
import { readAlpha } from '../textures/read-alpha.js';
import type { TriangleScan } from './triangle-scan.js';

/** Whether the point that a scan has just found is one that the material's `hitTest` refuses. */
export function failsHitTest(mesh: Mesh, scan: TriangleScan): boolean {
  const { hitTest } = mesh.material as { hitTest?: HitTest | null };
  return hitTest ? !hitTest(scan.describeHit(mesh, {})) : false;
}

/** The same, or one that a mask cuts away. */
export function isInHole(mesh: Mesh, scan: TriangleScan): boolean {
  return failsHitTest(mesh, scan) || isMaskedOut(mesh, scan);
}

function isMaskedOut(
  { material, primitive, [$tintAlpha]: tintAlpha }: Mesh,
  { vertices, weights }: TriangleScan,
): boolean {
  if (material.alphaMode !== 'mask' || !(material instanceof ColoredMaterial)) return false;
  const interpolate = (name: 'color' | 'uv' | 'uv1', component: number, absent: number): number => {
    const attribute = primitive.getAttribute(name);
    if (attribute === null || component >= attribute.components) return absent;
    return weights.reduce((sum, weight, at) => sum + weight * readAttribute(attribute, vertices[at], component), 0);
  };
  let alpha = material.opacity * tintAlpha * interpolate('color', 3, 1);
  const map = 'colorMap' in material.definition.maps ? material.colorMap : null;
  if (map !== null) {
    const { uvSet, scale, rotation, offset } = material.getMapTransform('colorMap');
    const [u, v] = scale.map((factor, axis) => factor * interpolate(uvSet === 0 ? 'uv' : 'uv1', axis, 0));
    const [sine, cosine] = [Math.sin(rotation), Math.cos(rotation)];
    alpha *= readAlpha(map, cosine * u + sine * v + offset[0], cosine * v - sine * u + offset[1]);
  }
  // The weights sum to 1 only within rounding, which must not cut a solid surface at a cutoff of 1.
  return Math.fround(alpha) < Math.fround(material.alphaCutoff);
}
