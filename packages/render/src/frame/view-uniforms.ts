// Writes the `View` struct of shaders/view.wgsl.
import { requireAtLeast } from '@tickwork/core';
import type { ToneMapping, Viewport } from '@tickwork/scene';
import { requireOneOf } from '@tickwork/scene/internal';
import type { ViewCamera } from './view-camera.js';

const TO_CLIP = 0;
const ORIGIN = 16;
const EXPOSURE = 19;
const PARALLEL_TO_EYE = 20;
const TONE_MAPPING = 23;
const CLEAR_COLOR = 24;
const FIRST_LIGHT_ROW = 28;
const END_LIGHT_ROW = 29;
export const VIEW_UNIFORMS_LENGTH = 32;

const TONE_MAPPINGS: readonly ToneMapping[] = ['none', 'neutral', 'aces', 'agx'];

export function writeViewUniforms(
  out: Float32Array,
  view: Viewport,
  camera: ViewCamera,
  clearColor: Float32Array,
): void {
  out.set(camera.toClip, TO_CLIP);
  out.set(camera.origin, ORIGIN);
  out.set(clearColor, CLEAR_COLOR);
  for (let axis = 0; axis < 3; axis++)
    out[PARALLEL_TO_EYE + axis] = camera.isOrthographic ? camera.eyeMatrix[8 + axis] : 0;
  out[EXPOSURE] = requireAtLeast('Viewport', 'exposure', view.exposure ?? 1, 0);
  const toneMapping = requireOneOf('Viewport toneMapping', view.toneMapping ?? 'neutral', TONE_MAPPINGS);
  out[TONE_MAPPING] = TONE_MAPPINGS.indexOf(toneMapping);
}

export function writeLightRange(out: Float32Array, firstRow: number, endRow: number): void {
  out[FIRST_LIGHT_ROW] = firstRow;
  out[END_LIGHT_ROW] = endRow;
}
