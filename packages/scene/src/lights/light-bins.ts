// Clustered lighting. The view is cut into bins across, down and in depth, and each bin has a bit for each light that
// reaches it. A cluster's lights are those in all three of its bins, so 96 bins stand for 32,768 clusters and the cost
// does not grow with a light's size. The shader is the same for any number of lights.
//
// The header row is: the first bin's row | rows in a bin | the depth where bins start | 1 / the depth they span.
import type { ShadingFeature, ViewFeature, ViewPlanner } from '../features/view-planner.js';
import clusteredLights from './clustered-lights.wgsl';
import { LIGHT_INVERSE_RANGE, LIGHT_POSITION, lightOffset } from './light.js';

const BIN_COUNT = 32;
const LIGHTS_PER_WORD = 24;
const DEPTH_AXIS = 2;
/** Up to here, looking a pixel's lights up costs more than trying them all. */
const MOST_UNBINNED_LIGHTS = 4;
/** Keeps a light that surrounds the eye from dividing by zero. */
const NEAREST_DEPTH = 1e-6;

/** A range beyond this would put all the other lights in one bin of depth. */
const LONGEST_BINNED_RANGE = 1e9;

/** A light's centre in view space, and its range. */
const sphere = /* @__PURE__ */ new Float64Array(4);
/** Where a light starts and ends on each axis, from 0 to 1. */
const extents = /* @__PURE__ */ new Float64Array(6);

const SHADING: ShadingFeature = {
  name: 'clusters',
  shader: [{ name: 'clustered-lights.wgsl', hook: 'light-list', code: clusteredLights }],
  inputs: {},
};
const NO_INPUTS: readonly never[] = [];

export const CLUSTERED_LIGHTING: ViewFeature = {
  plan(planner: ViewPlanner): void {
    planner.shadeWith(SHADING, planner.lightHeaderRow, NO_INPUTS);
    if (planner.lightCount <= MOST_UNBINNED_LIGHTS) return;
    const rowsPerBin = Math.ceil(planner.lightCount / (4 * LIGHTS_PER_WORD));
    const firstRow = planner.rows.append(3 * BIN_COUNT * rowsPerBin);
    const { data } = planner.rows;
    const header = planner.lightHeaderRow * 4;
    data[header] = firstRow;
    data[header + 1] = rowsPerBin;
    writeDepthSpan(planner);

    for (let light = 0; light < planner.lightCount; light++) {
      if (!measureLight(planner, light)) continue;
      const word = firstRow * 4 + Math.floor(light / LIGHTS_PER_WORD);
      const bit = 1 << (light % LIGHTS_PER_WORD);
      for (let axis = 0; axis < 3; axis++) {
        const first = Math.floor(Math.min(BIN_COUNT - 1, Math.max(0, extents[2 * axis] * BIN_COUNT)));
        const last = Math.floor(Math.min(BIN_COUNT - 1, extents[2 * axis + 1] * BIN_COUNT));
        for (let bin = first; bin <= last; bin++) data[word + (axis * BIN_COUNT + bin) * rowsPerBin * 4] += bit;
      }
    }
  },
};

function readSphere(planner: ViewPlanner, light: number): void {
  const { data } = planner.rows;
  const { viewMatrix } = planner.camera;
  const at = lightOffset(planner, light) + LIGHT_POSITION;
  // Positions are relative to the eye already, so they need only turning.
  for (let axis = 0; axis < 3; axis++) {
    sphere[axis] =
      viewMatrix[axis] * data[at] + viewMatrix[4 + axis] * data[at + 1] + viewMatrix[8 + axis] * data[at + 2];
  }
  sphere[3] = 1 / data[at - LIGHT_POSITION + LIGHT_INVERSE_RANGE];
}

/** Spreads the depth bins over the lights that have a range. */
function writeDepthSpan(planner: ViewPlanner): void {
  let nearest = Infinity;
  let farthest = -Infinity;
  for (let light = 0; light < planner.lightCount; light++) {
    readSphere(planner, light);
    if (sphere[3] > LONGEST_BINNED_RANGE) continue;
    nearest = Math.min(nearest, -sphere[2] - sphere[3]);
    farthest = Math.max(farthest, -sphere[2] + sphere[3]);
  }
  if (!planner.camera.orthographic) nearest = Math.max(0, nearest);
  if (!(farthest > nearest)) return;
  planner.rows.data[planner.lightHeaderRow * 4 + 2] = nearest;
  planner.rows.data[planner.lightHeaderRow * 4 + 3] = 1 / (farthest - nearest);
}

/** Fills `extents` from the box around a light's sphere. Returns whether any of it is in view. */
function measureLight(planner: ViewPlanner, light: number): boolean {
  readSphere(planner, light);
  const range = sphere[3];
  if (range > LONGEST_BINNED_RANGE) {
    for (let index = 0; index < 6; index++) extents[index] = index % 2;
    return true;
  }
  const { projection, orthographic } = planner.camera;
  const farDepth = range - sphere[2];
  const nearDepth = orthographic ? -range - sphere[2] : Math.max(NEAREST_DEPTH, -range - sphere[2]);
  if (farDepth < nearDepth) return false;

  for (let axis = 0; axis < 2; axis++) {
    let low = Infinity;
    let high = -Infinity;
    for (let corner = 0; corner < 4; corner++) {
      const side = corner & 1 ? sphere[axis] + range : sphere[axis] - range;
      const z = corner & 2 ? -farDepth : -nearDepth;
      const clip =
        (projection[axis * 5] * side + projection[8 + axis] * z + projection[12 + axis]) /
        (projection[11] * z + projection[15]);
      const share = 0.5 + (axis === 0 ? clip : -clip) / 2;
      low = Math.min(low, share);
      high = Math.max(high, share);
    }
    if (high < 0 || low > 1) return false;
    extents[2 * axis] = low;
    extents[2 * axis + 1] = high;
  }
  const { data } = planner.rows;
  const header = planner.lightHeaderRow * 4;
  extents[2 * DEPTH_AXIS] = Math.sqrt(Math.max(0, (nearDepth - data[header + 2]) * data[header + 3]));
  extents[2 * DEPTH_AXIS + 1] = Math.sqrt(Math.max(0, (farDepth - data[header + 2]) * data[header + 3]));
  return true;
}
