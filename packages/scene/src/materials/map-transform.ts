import { requireOneOf } from '@tickwork/core';

/** Where a map lies on a surface. Coordinates are scaled, then rotated, then offset, as in glTF. */
export interface MapTransform {
  /** 0 reads the `uv` attribute, and 1 reads `uv1`. */
  uvSet: 0 | 1;
  /** Added to u and v. */
  offset: readonly [number, number];
  /** Counter-clockwise, in radians. */
  rotation: number;
  /** How often the map repeats across and down. */
  scale: readonly [number, number];
}

const UV_SETS = [0, 1] as const;

export function createMapTransform(): MapTransform {
  return { uvSet: 0, offset: [0, 0], rotation: 0, scale: [1, 1] };
}

/** Changes a transform in place, or not at all if a part is refused, and writes its two rows at `values[at]`. */
export function updateMapTransform(
  transform: MapTransform,
  changes: Partial<MapTransform>,
  values: Float64Array,
  at: number,
): void {
  const { offset = transform.offset, scale = transform.scale, rotation = transform.rotation } = changes;
  if (!Number.isFinite(offset[0] + offset[1] + scale[0] + scale[1] + rotation)) {
    throw new RangeError(
      `setMapTransform: offset is [${offset}], scale is [${scale}] and rotation is ${rotation}. ` +
        'Pass two finite numbers for each of the first two, and one for the last.',
    );
  }
  transform.uvSet = requireOneOf('setMapTransform', 'uvSet', changes.uvSet ?? transform.uvSet, UV_SETS);
  transform.rotation = rotation;
  for (let axis = 0; axis < 2; axis++) {
    (transform.offset as [number, number])[axis] = offset[axis];
    (transform.scale as [number, number])[axis] = scale[axis];
  }
  const sine = Math.sin(rotation);
  const cosine = Math.cos(rotation);
  values[at] = cosine * scale[0];
  values[at + 1] = sine * scale[1];
  values[at + 2] = offset[0];
  values[at + 4] = -sine * scale[0];
  values[at + 5] = cosine * scale[1];
  values[at + 6] = offset[1];
}
