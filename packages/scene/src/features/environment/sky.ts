import { RowStruct } from '../row-struct.js';
import type { PassInput, ScreenShader, ViewPlanner } from '../view-planner.js';
import atlasCode from './atlas.wgsl';
import panoramaCode from './panorama.wgsl';
import { ENVIRONMENT_SETTINGS } from './settings.js';
import skyCode from './sky.wgsl';
import blurredCode from './sky-blurred.wgsl';
import sharpCode from './sky-sharp.wgsl';

/** Parallel rays would all see one point of the sky, so an orthographic view gets the sky of a 50 degree lens. */
const ORTHOGRAPHIC_TANGENT = 0.4663;

/** The ray through the view's middle, and the steps from there to its edges. */
const RAYS = /* @__PURE__ */ new RowStruct('SkyRays', {
  middle: 'vec3f',
  environmentRow: 'u32',
  toRight: 'vec3f',
  toTop: 'vec3f',
});
const SKY = [{ name: 'sky.wgsl', code: skyCode }, RAYS, ENVIRONMENT_SETTINGS];
const SHARP: ScreenShader = {
  name: 'sky',
  shader: [...SKY, { name: 'panorama.wgsl', code: panoramaCode }, { name: 'sky-sharp.wgsl', code: sharpCode }],
  inputs: { panorama: 'srgb' },
};
const BLURRED: ScreenShader = {
  name: 'blurred sky',
  shader: [
    ...SKY,
    { name: 'environment-atlas.wgsl', code: atlasCode },
    { name: 'sky-blurred.wgsl', code: blurredCode },
  ],
  inputs: { environmentAtlas: 'linear' },
};

/** Sets the backdrop, whose one input is the panorama if it is sharp, and otherwise the atlas. */
export function planSky(
  planner: ViewPlanner,
  environmentRow: number,
  isSharp: boolean,
  inputs: readonly PassInput[],
): void {
  const { eyeMatrix, projection, orthographic } = planner.camera;
  const halfHeight = orthographic ? ORTHOGRAPHIC_TANGENT : 1 / projection[5];
  const halfWidth = orthographic ? halfHeight * Math.abs(projection[5] / projection[0]) : 1 / projection[0];
  const { fields } = RAYS;
  for (let axis = 0; axis < 3; axis++) {
    const right = eyeMatrix[axis] * halfWidth;
    const up = eyeMatrix[4 + axis] * halfHeight;
    fields.middle[axis] = right * projection[8] + up * projection[9] - eyeMatrix[8 + axis];
    fields.toRight[axis] = right;
    fields.toTop[axis] = up;
  }
  fields.environmentRow[0] = environmentRow;
  planner.setBackdrop(isSharp ? SHARP : BLURRED, RAYS.append(planner.rows), inputs);
}
