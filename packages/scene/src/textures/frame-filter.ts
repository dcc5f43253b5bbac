import type { ShaderSource } from '../materials/material-definition.js';
import code from './frame-filter.wgsl';

/** Declares `planFrameReads` and `mixCovered`, for shaders that show one frame of a sheet. */
export const FRAME_FILTER_SHADER: ShaderSource = { name: 'frame-filter.wgsl', code };
