// A sun's shadow is several maps, each around one slice of the view. They do not shimmer: a slice is wrapped in a sphere,
// whose size does not change as the camera turns, and the sphere moves only by whole texels.
import type { ViewGeometry } from '../view-planner.js';
import { type ShadowTile, TILE } from './shadow-tile.js';

/** How far the splits lean from even spacing towards equal ratios, which give near things more texels. */
const LOGARITHMIC_SHARE = 0.75;
/** The last part of a cascade, over which it fades into the next, or into light. */
const FADE_SHARE = 0.1;
/** Casters are drawn from this many times the shadows' distance towards the sun. */
const CASTER_REACH = 8;

/** How many times as far as the one before each coarse cascade reaches. The last takes all that is left. */
const COARSE_RATIO = 4;
const MOST_COARSE = 3;

export interface CascadeSettings {
  /** How many sharp cascades share `distance`. */
  cascades: number;
  distance: number;
  /** How many more cover the rest of `reach`. */
  coarseCascades: number;
  /** How far from the eye the scene ends; 0 for shadows that fade out at `distance`. */
  reach: number;
}

/** The depths at which cascades start and end. */
const splits = /* @__PURE__ */ new Float64Array(8);
/** A slice's nearest and farthest depth. */
const depths = /* @__PURE__ */ new Float64Array(2);
/** A slice's middle x and y and half diagonal, at its near and at its far end. */
const ends = /* @__PURE__ */ new Float64Array(6);
/** For each cascade, its slice's centre in view space, and its radius. */
const spheres = /* @__PURE__ */ Array.from({ length: 7 }, () => new Float64Array(4));
/** The projection and settings that the splits and spheres were worked out for. */
const sliced = { cascades: 0, distance: 0.5, coarseCascades: 0, reach: 0 };
const slicedProjection = /* @__PURE__ */ new Float64Array(16);
/** The depths of the camera's near plane, and of the ends of the sharp cascades and of the coarse ones. */
const range = /* @__PURE__ */ new Float64Array(3);

/** How many coarse cascades it takes to cover what the camera can see of the scene. */
export function countCoarseCascades(camera: ViewGeometry, settings: CascadeSettings): number {
  measureRange(camera, settings);
  if (range[2] <= range[1]) return 0;
  let count = 1;
  // A little more than a cascade's share is not worth another.
  while (count < MOST_COARSE && range[2] - range[0] > 1.25 * settings.distance * COARSE_RATIO ** count) count++;
  return count;
}

/** Sets a tile, which already looks along the light, to cover one cascade with `margin` texels to spare. */
export function fitCascade(
  tile: ShadowTile,
  camera: ViewGeometry,
  settings: CascadeSettings,
  index: number,
  margin: number,
): void {
  if (!isSlicedFor(camera, settings)) sliceView(camera, settings);
  const sphere = spheres[index];

  const { view, projection } = tile;
  const { eyeMatrix, origin } = camera;
  const size = tile.rectangle.width;
  const texel = (2 * sphere[3]) / (size - 2 * margin - 2);
  for (let axis = 0; axis < 3; axis++) {
    let centre = 0;
    let eye = 0;
    for (let world = 0; world < 3; world++) {
      const coordinate =
        eyeMatrix[world] * sphere[0] +
        eyeMatrix[4 + world] * sphere[1] +
        eyeMatrix[8 + world] * sphere[2] +
        eyeMatrix[12 + world];
      centre += view[world * 4 + axis] * coordinate;
      eye += view[world * 4 + axis] * origin[world];
    }
    view[12 + axis] = eye - Math.round(centre / texel) * texel;
  }

  // Depth is 0 just behind the sphere, where floats are densest, so the long reach costs no precision.
  const behind = sphere[3] + texel * (margin + 2);
  const depthRange = 2 * behind + Math.max(CASTER_REACH * (splits[settings.cascades] - splits[0]), settings.reach);
  projection.fill(0);
  projection[0] = projection[5] = 2 / (texel * size);
  projection[10] = 1 / depthRange;
  projection[14] = behind / depthRange;
  projection[15] = 1;
  const { texelWidth, fade } = TILE.fields;
  texelWidth[0] = texel;
  fade[0] = splits[index + 1] - (splits[index + 1] - splits[index]) * FADE_SHARE;
  fade[1] = splits[index + 1];
  // Nothing is seen past the last, so its fade is put out of the way.
  if (settings.reach > 0 && index === settings.cascades + settings.coarseCascades - 1) {
    fade[0] = fade[1];
    fade[1] += settings.distance;
  }
}

function isSlicedFor({ projection }: ViewGeometry, settings: CascadeSettings): boolean {
  for (let at = 0; at < 16; at++) if (projection[at] !== slicedProjection[at]) return false;
  const hasSameCounts = settings.cascades === sliced.cascades && settings.coarseCascades === sliced.coarseCascades;
  return hasSameCounts && settings.distance === sliced.distance && settings.reach === sliced.reach;
}

function sliceView(camera: ViewGeometry, settings: CascadeSettings): void {
  splitView(camera, settings);
  for (let index = 0; index < settings.cascades + settings.coarseCascades; index++) {
    depths[0] = index === 0 ? splits[0] : splits[index] - (splits[index] - splits[index - 1]) * FADE_SHARE;
    depths[1] = splits[index + 1];
    wrapSlice(camera, spheres[index]);
  }
  slicedProjection.set(camera.projection);
  sliced.cascades = settings.cascades;
  sliced.distance = settings.distance;
  sliced.coarseCascades = settings.coarseCascades;
  sliced.reach = settings.reach;
}

function measureRange({ projection }: ViewGeometry, settings: CascadeSettings): void {
  const near = (projection[14] - projection[15]) / (projection[10] - projection[11]);
  const cameraFar = projection[14] / Math.max(projection[10], 0);
  range[0] = near;
  range[1] = Math.min(cameraFar, near + settings.distance);
  range[2] = Math.min(cameraFar, settings.reach);
}

function splitView(camera: ViewGeometry, settings: CascadeSettings): void {
  measureRange(camera, settings);
  const { cascades, coarseCascades } = settings;
  const near = range[0];
  const far = range[1];
  // A near plane of a millimetre would spend the first cascades on what nobody sees.
  const ratioNear = Math.max(near, far / 100);
  for (let index = 0; index <= cascades; index++) {
    const even = near + ((far - near) * index) / cascades;
    const byRatio = camera.orthographic || index === 0 ? even : ratioNear * (far / ratioNear) ** (index / cascades);
    splits[index] = even + (byRatio - even) * LOGARITHMIC_SHARE;
  }
  for (let index = 1; index <= coarseCascades; index++)
    splits[cascades + index] = index < coarseCascades ? near + settings.distance * COARSE_RATIO ** index : range[2];
}

function wrapSlice({ projection }: ViewGeometry, sphere: Float64Array): void {
  for (let end = 0; end < 2; end++) {
    const z = -depths[end];
    const w = projection[11] * z + projection[15];
    ends[end * 3] = -(projection[8] * z + projection[12]) / projection[0];
    ends[end * 3 + 1] = -(projection[9] * z + projection[13]) / projection[5];
    ends[end * 3 + 2] = w * Math.sqrt(1 / projection[0] ** 2 + 1 / projection[5] ** 2);
  }
  // The point between the two ends that is as far from the near corners as from the far ones.
  const length = depths[1] - depths[0];
  const share = Math.min(1, Math.max(0, 0.5 + (ends[5] ** 2 - ends[2] ** 2) / (2 * length * length)));
  sphere[0] = ends[0] + (ends[3] - ends[0]) * share;
  sphere[1] = ends[1] + (ends[4] - ends[1]) * share;
  sphere[2] = -depths[0] - length * share;
  sphere[3] = 0;
  for (let end = 0; end < 2; end++) {
    const aside =
      ends[end * 3 + 2] + Math.sqrt((ends[end * 3] - sphere[0]) ** 2 + (ends[end * 3 + 1] - sphere[1]) ** 2);
    sphere[3] = Math.max(sphere[3], Math.sqrt(aside ** 2 + (depths[end] + sphere[2]) ** 2));
  }
}
