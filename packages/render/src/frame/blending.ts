// Whether a view blends in linear light, as 3D does, or in sRGB, as CSS and the tools of 2D artists do.
import { requireOneOf } from '@tickwork/core';
import type { Viewport } from '@tickwork/scene';
import type { ResidentScene } from '../batching/resident-scene.js';
import type { ViewCamera } from './view-camera.js';

const BLENDINGS = ['linear', 'srgb'] as const;

export function blendsInSrgb(view: Viewport, camera: ViewCamera, scene: ResidentScene): boolean {
  if (view.blending !== undefined) return requireOneOf('Viewport', 'blending', view.blending, BLENDINGS) === 'srgb';
  if (!camera.orthographic) return false;
  if ('setSurfaceSize' in view.camera) return true;
  // All that its layers hold counts, in view or not, so that the picture does not change as the camera moves.
  const { list } = scene.batches;
  let isWanted = false;
  for (let index = 0; index < list.length; index++) {
    if ((list[index].layers & camera.eye.layers) === 0) continue;
    const { blending = 'linear' } = list[index].group.variant.definition;
    if (blending === 'linear') return false;
    isWanted ||= blending === 'srgb';
  }
  return isWanted;
}

/** Turns a premultiplied colour from linear light into sRGB values, in place. */
export function encodeColor(color: Float32Array): void {
  for (let channel = 0; channel < 3 && color[3] > 0; channel++) {
    const light = color[channel] / color[3];
    color[channel] = (light <= 0.0031308 ? light * 12.92 : 1.055 * light ** (1 / 2.4) - 0.055) * color[3];
  }
}
