import type { PassInput, ScreenShader, ViewPlanner } from '../view-planner.js';
import atlasCode from './atlas.wgsl';
import panoramaCode from './panorama.wgsl';
import skyCode from './sky.wgsl';
import blurredCode from './sky-blurred.wgsl';
import sharpCode from './sky-sharp.wgsl';

/** Parallel rays would all see one point of the sky, so an orthographic view gets the sky of a 50 degree lens. */
const ORTHOGRAPHIC_TANGENT = 0.4663;

const SKY = { name: 'sky.wgsl', code: skyCode };
const SHARP: ScreenShader = {
  name: 'sky',
  shader: [SKY, { name: 'panorama.wgsl', code: panoramaCode }, { name: 'sky-sharp.wgsl', code: sharpCode }],
  inputs: { panorama: 'srgb' },
};
const BLURRED: ScreenShader = {
  name: 'blurred sky',
  shader: [SKY, { name: 'environment-atlas.wgsl', code: atlasCode }, { name: 'sky-blurred.wgsl', code: blurredCode }],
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
  const row = planner.rows.append(3);
  const { data } = planner.rows;
  const at = row * 4;
  for (let axis = 0; axis < 3; axis++) {
    const right = eyeMatrix[axis] * halfWidth;
    const up = eyeMatrix[4 + axis] * halfHeight;
    data[at + axis] = right * projection[8] + up * projection[9] - eyeMatrix[8 + axis];
    data[at + 4 + axis] = right;
    data[at + 8 + axis] = up;
  }
  data[at + 3] = environmentRow;
  planner.setBackdrop(isSharp ? SHARP : BLURRED, row, inputs);
}
