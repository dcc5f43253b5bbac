import type { ShaderSource } from '../../materials/material-definition.js';
import type { MeshOutput } from '../view-planner.js';
import codingCode from './normal-coding.wgsl';
import code from './normal-output.wgsl';

/** Declares `fn decodeNormal(stored: vec2f) -> vec3f`, which makes a world normal of a {@link NORMAL_OUTPUT} texel's `xy`. */
export const NORMAL_SHADER: ShaderSource = { name: 'normal-coding.wgsl', code: codingCode };

/**
 * The opaque surface at each pixel, for `planner.obtainOutput`. `xy` is its normal, `z` its roughness, and `w` the share
 * of ambient light that it mirrors to the eye, in the strongest channel. A lit material gives its shading normal; any
 * other gives the geometry's, a roughness of 1 and a share of 0. Where there is no mesh, all is 0.
 */
export const NORMAL_OUTPUT: MeshOutput = {
  name: 'normal',
  format: 'hdr',
  shader: [NORMAL_SHADER, { name: 'normal-output.wgsl', code }],
};
