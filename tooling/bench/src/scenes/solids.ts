import type { GeometryData } from '../engines/stage.js';

/** A ring's radius and height. */
type Ring = readonly [radius: number, height: number];

/** A faceted solid from rings about the Y axis, bottom first. */
function turn(sides: number, rings: readonly Ring[], stretch: number): GeometryData {
  const positions: number[] = [];
  const normals: number[] = [];
  const indices: number[] = [];
  const step = (2 * Math.PI) / sides;
  for (let ring = 1; ring < rings.length; ring++) {
    const [lowRadius, lowHeight] = rings[ring - 1];
    const [highRadius, highHeight] = rings[ring];
    const outward = (highHeight - lowHeight) * stretch;
    const upward = (lowRadius - highRadius) * Math.cos(step / 2);
    const length = Math.hypot(outward, upward);
    for (let side = 0; side < sides; side++) {
      const first = positions.length / 3;
      const middle = (side + 0.5) * step;
      const corners = [
        [lowRadius, lowHeight, side],
        [lowRadius, lowHeight, side + 1],
        [highRadius, highHeight, side + 1],
        [highRadius, highHeight, side],
      ];
      for (const [radius, height, edge] of corners) {
        positions.push(radius * Math.sin(edge * step), height * stretch, radius * Math.cos(edge * step));
        normals.push((outward * Math.sin(middle)) / length, upward / length, (outward * Math.cos(middle)) / length);
      }
      if (lowRadius > 0) indices.push(first, first + 1, first + 2);
      if (highRadius > 0) indices.push(first, first + 2, first + 3);
    }
  }
  return {
    positions: new Float32Array(positions),
    normals: new Float32Array(normals),
    indices: new Uint16Array(indices),
  };
}

// biome-ignore format: one solid a line
const OUTLINES: readonly (readonly [sides: number, rings: readonly Ring[]])[] = [
  [4, [[0, -0.58], [0.82, -0.58], [0.82, 0.58], [0, 0.58]]], // a cube, 16 triangles
  [8, [[0, -0.6], [0.8, -0.6], [0, 1]]], // a cone, 16
  [6, [[0, -0.8], [0.6, -0.8], [0.6, 0.8], [0, 0.8]]], // a prism, 24
  [8, [[0, -1], [0.7, -0.7], [1, 0], [0.7, 0.7], [0, 1]]], // a ball, 48
];

export const SOLID_COUNT = OUTLINES.length;

/** One of the solids, in turn by index, about as large as a ball of radius 1 before its height is stretched. */
export function createSolid(index: number, stretch = 1): GeometryData {
  const [sides, rings] = OUTLINES[index % SOLID_COUNT];
  return turn(sides, rings, stretch);
}
