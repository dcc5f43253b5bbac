import earcut from 'earcut';
import { quat, vec3 } from 'gl-matrix';
import { advance, bevelCorners, type EdgePoint, type Point, polar, subdivide, TURN, times } from './outline.js';

export type Vector = readonly [number, number, number];

export interface Vertex {
  readonly position: Vector;
  readonly normal: Vector;
  readonly uv: Point;
}

export interface Solid {
  readonly vertices: readonly Vertex[];
  readonly indices: readonly number[];
}

/** A point of an outline, at a height. */
export function lift([x, y]: Point, height: number): Vector {
  return [x, height, -y];
}

export function merge(solids: readonly Solid[]): Solid {
  let first = 0;
  const indices = solids.flatMap((solid) => {
    const shifted = solid.indices.map((index) => index + first);
    first += solid.vertices.length;
    return shifted;
  });
  return { vertices: solids.flatMap((solid) => solid.vertices), indices };
}

/** Turns a solid by degrees about X, then Y, then Z, and moves it. */
export function place(solid: Solid, offset: Vector, degrees: Vector = [0, 0, 0]): Solid {
  const rotation = quat.fromEuler([0, 0, 0, 1], ...degrees);
  const turn = (vector: Vector, [x, y, z]: Vector): Vector => {
    const turned = vec3.transformQuat([0, 0, 0], vector, rotation);
    return [turned[0] + x, turned[1] + y, turned[2] + z];
  };
  const vertices = solid.vertices.map(({ position, normal, uv }) => ({
    position: turn(position, offset),
    normal: turn(normal, [0, 0, 0]),
    uv,
  }));
  return { vertices, indices: solid.indices };
}

/** Joins rows of vertices that run counter-clockwise seen from above, from the lowest row up. */
export function stitch(rows: readonly Vertex[][]): Solid {
  const width = rows[0].length;
  const indices: number[] = [];
  for (let row = 0; row < rows.length - 1; row++) {
    for (let corner = row * width; corner < (row + 1) * width - 1; corner++) {
      indices.push(corner, corner + 1, corner + width + 1, corner, corner + width + 1, corner + width);
    }
  }
  return { vertices: rows.flat(), indices };
}

function revolve(profile: readonly EdgePoint[], segments: number, verticalUvs: readonly number[]): Solid {
  return stitch(
    profile.map(({ point: [radius, height], normal }, row) =>
      times(segments + 1, (column) => ({
        position: lift(polar(radius, (column / segments) * TURN), height),
        normal: lift(polar(normal[0], (column / segments) * TURN), normal[1]),
        uv: [column / segments, verticalUvs[row]],
      })),
    ),
  );
}

/** Turns a profile of [radius, height] about Y. The profile goes up the outside. */
export function lathe(profile: readonly Point[], segments = 20, bevel = 0.005): Solid {
  const points = bevelCorners(subdivide(profile, 0.2), bevel, false);
  const verticalUvs = points.map(({ point: [radius, height] }) => 2 * (height - radius));
  return revolve(points, segments, verticalUvs);
}

/** A ring of rectangular section around Y. */
export function ring(inner: number, outer: number, bottom: number, top: number, segments: number): Solid {
  const middle = (inner + outer) / 2;
  // biome-ignore format: one profile to a line
  const section: Point[] = [[middle, bottom], [outer, bottom], [outer, top], [inner, top], [inner, bottom], [middle, bottom]];
  return lathe(section, segments, Math.min(outer - inner, top - bottom) / 4);
}

/** An image wraps once around it, with north at the top. */
export function sphere(radius: number, segments: number): Solid {
  const heights = times(segments / 2 + 1, (row) => row / (segments / 2));
  const normals = heights.map((height) => polar(1, (height - 0.5) * Math.PI));
  const profile = normals.map((normal) => ({ point: advance([0, 0], normal, radius), normal }));
  return revolve(profile, segments, heights.toReversed());
}

/** A disc that faces up and shows the circle inside an image. */
export function disc(radius: number, rings: number, segments: number): Solid {
  return stitch(
    times(rings + 1, (row) =>
      times(segments + 1, (column): Vertex => {
        const [x, y] = polar(1 - row / rings, (column / segments) * TURN);
        return { position: lift([x * radius, y * radius], 0), normal: [0, 1, 0], uv: [0.5 + x / 2, 0.5 - y / 2] };
      }),
    ),
  );
}

/** Raises an outline and its holes, all counter-clockwise, from one height to another, with every edge bevelled. */
export function extrude(outlines: readonly Point[][], bottom: number, top: number, bevel: number): Solid {
  const loops = outlines.map((points, index) => bevelCorners(index ? points.toReversed() : points, bevel * 1.2, true));
  // The image lies on the top and hangs down over the sides, like a tablecloth.
  const onFace = ({ point, normal }: EdgePoint, height: number): Vertex => ({
    position: lift(advance(point, normal, -bevel), height),
    normal: [0, height === top ? 1 : -1, 0],
    uv: advance(point, normal, top - height - bevel),
  });
  const onSide = ({ point, normal }: EdgePoint, height: number): Vertex => ({
    position: lift(point, height),
    normal: lift(normal, 0),
    uv: advance(point, normal, top - height - bevel / 2),
  });
  const walls = loops.map((loop) => {
    const around = [...loop, loop[0]];
    return stitch([
      around.map((point) => onFace(point, bottom)),
      around.map((point) => onSide(point, bottom + bevel)),
      around.map((point) => onSide(point, top - bevel)),
      around.map((point) => onFace(point, top)),
    ]);
  });

  const points = loops.flat();
  const holeStarts = loops.slice(1).map((_, index) => loops.slice(0, index + 1).flat().length);
  const coordinates = points.flatMap(({ point, normal }) => advance(point, normal, -bevel));
  const indices = earcut(coordinates, holeStarts);
  const underside = points.map((point) => ({ ...onFace(point, bottom), uv: point.point }));
  return merge([
    ...walls,
    { vertices: points.map((point) => onFace(point, top)), indices },
    { vertices: underside, indices: indices.toReversed() },
  ]);
}
