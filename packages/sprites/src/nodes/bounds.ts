import { type Bounds, createBounds, type Rectangle, type SceneNode } from '@tickwork/scene';

/** The size of a pixel along Y, in the units of a node: negative where Y points up. Along X it is the same, but positive. */
export function pixelHeightAt(node: SceneNode): number {
  for (let at: SceneNode | null = node; at !== null; at = at.parent) {
    // Only a SpriteLayer has these, and importing it to test for it would be a cycle.
    const { space, pixelsPerUnit } = at as { space?: string; pixelsPerUnit?: number };
    if (space && pixelsPerUnit) return (space === 'world' ? -1 : 1) / pixelsPerUnit;
  }
  return 1;
}

/** A rectangle of a node's pixels as a box in its units. */
export function boundsOf(node: SceneNode, { x, y, width, height }: Rectangle): Bounds {
  const bounds = createBounds();
  const unitY = pixelHeightAt(node);
  const unitX = Math.abs(unitY);
  bounds.min[0] = x * unitX;
  bounds.max[0] = (x + width) * unitX;
  bounds.min[1] = Math.min(y * unitY, (y + height) * unitY);
  bounds.max[1] = Math.max(y * unitY, (y + height) * unitY);
  bounds.min[2] = bounds.max[2] = 0;
  return bounds;
}
