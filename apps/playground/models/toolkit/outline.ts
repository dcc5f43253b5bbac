// Flat outlines, from which solids are turned and extruded.

export const TURN = 2 * Math.PI;

/** Seen from above, the second coordinate runs along -Z, so that positive angles turn as they do about +Y. */
export type Point = readonly [number, number];

/** A point of an outline, with the normal that points to the right of the direction of travel. */
export interface EdgePoint {
  readonly point: Point;
  readonly normal: Point;
}

/** Corners that turn by more than about 35 degrees are bevelled; gentler ones are shaded smoothly. */
const SMOOTH_COSINE = 0.82;

export function polar(radius: number, angle: number): Point {
  return [radius * Math.cos(angle), radius * Math.sin(angle)];
}

export function times<Item>(count: number, make: (index: number) => Item): Item[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

/** Both ends are included. */
export function arc(radius: number, from: number, to: number, steps: number, centre: Point = [0, 0]): Point[] {
  return times(steps + 1, (step) => advance(centre, polar(radius, from + ((to - from) * step) / steps), 1));
}

export function circle(radius: number, steps: number, centre?: Point): Point[] {
  return arc(radius, 0, TURN, steps, centre).slice(0, -1);
}

/** A piece of a ring between two angles, whose straight sides stand `margin` back from those angles. */
export function sector(inner: number, outer: number, from: number, to: number, margin: number): Point[] {
  const side = (radius: number): Point[] => {
    const inset = Math.asin(margin / radius);
    const steps = Math.max(2, Math.ceil((to - from) / 0.13));
    return arc(radius, from + inset, to - inset, steps);
  };
  return [...side(outer), ...side(inner).reverse()];
}

export function advance(point: Point, direction: Point, distance: number): Point {
  return [point[0] + direction[0] * distance, point[1] + direction[1] * distance];
}

function edge(from: Point, to: Point): { along: Point; normal: Point; length: number } {
  const length = Math.hypot(to[0] - from[0], to[1] - from[1]);
  const along: Point = [(to[0] - from[0]) / length, (to[1] - from[1]) / length];
  return { along, normal: [along[1], -along[0]], length };
}

/**
 * Cuts each sharp corner. The two new points keep their own edge's normal, so flat faces stay flat and the one facet
 * between them is shaded as if it were round.
 */
export function bevelCorners(points: readonly Point[], size: number, closed: boolean): EdgePoint[] {
  const last = points.length - 1;
  return points.flatMap((point, index): EdgePoint[] => {
    const before = edge(points[index === 0 ? last : index - 1], point);
    const after = edge(point, points[index === last ? 0 : index + 1]);
    if (!closed && index === 0) return [{ point, normal: after.normal }];
    if (!closed && index === last) return [{ point, normal: before.normal }];
    if (before.along[0] * after.along[0] + before.along[1] * after.along[1] > SMOOTH_COSINE) {
      return [{ point, normal: edge([0, 0], advance(before.normal, after.normal, 1)).along }];
    }
    const cut = Math.min(size, before.length * 0.4, after.length * 0.4);
    return [
      { point: advance(point, before.along, -cut), normal: before.normal },
      { point: advance(point, after.along, cut), normal: after.normal },
    ];
  });
}

/** Adds points along edges longer than `spacing`, which gives baked light somewhere to be stored. */
export function subdivide(points: readonly Point[], spacing: number): Point[] {
  return points.flatMap((point, index) => {
    if (index === points.length - 1) return [point];
    const { along, length } = edge(point, points[index + 1]);
    const steps = Math.ceil(length / spacing);
    return times(steps, (step) => advance(point, along, (length * step) / steps));
  });
}
