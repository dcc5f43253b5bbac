/** How vertices are joined. Points and lines are one pixel wide. */
export type PrimitiveTopology = 'triangle-list' | 'triangle-strip' | 'line-list' | 'line-strip' | 'point-list';

export const TOPOLOGIES: readonly PrimitiveTopology[] = [
  'triangle-list',
  'triangle-strip',
  'line-list',
  'line-strip',
  'point-list',
];

/** How many triangles a run of `count` indices makes. */
export function countTriangles(topology: PrimitiveTopology, count: number): number {
  if (topology === 'triangle-list') return Math.floor(count / 3);
  return topology === 'triangle-strip' ? Math.max(0, count - 2) : 0;
}

/** Where a triangle's corner is in a run of indices. Every other triangle of a strip is turned, to face as the rest. */
export function cornerOffset(isStrip: boolean, triangle: number, corner: number): number {
  if (!isStrip) return triangle * 3 + corner;
  return triangle + (triangle & 1 && corner > 0 ? 3 - corner : corner);
}
