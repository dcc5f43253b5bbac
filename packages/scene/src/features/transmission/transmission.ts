import type { ShaderSource } from '../../materials/material-definition.js';
import { RowStruct } from '../row-struct.js';
import type { PassImageKind, PassInput, ShadingFeature, ViewFeature } from '../view-planner.js';
import code from './light-behind.wgsl';

const IMAGE: PassImageKind = { name: 'transmission', format: 'hdr', antialias: true, mipmaps: true };

const SETTINGS = /* @__PURE__ */ new RowStruct('TransmissionSettings', { size: 'vec2f' });

const NO_IMAGE: PassInput = { width: 0, height: 0, drawn: false };
const inputs: PassInput[] = [NO_IMAGE];

/**
 * Declares `fn lightBehind(fromEye: vec3f, blur: f32) -> vec4f`: the premultiplied light that the eye sees towards a
 * point, with a blur from 0 to 1. It gives zeros unless the definition's `viewFeature` is {@link TRANSMISSION_FEATURE}.
 */
export const TRANSMISSION_SHADER: ShaderSource = {
  name: 'light-behind.wgsl',
  code: 'fn lightBehind(fromEye: vec3f, blur: f32) -> vec4f { return vec4f(); }',
};

const SHADING: ShadingFeature = {
  name: 'transmission',
  shader: [{ name: 'light-behind.wgsl', hook: TRANSMISSION_SHADER, code }, SETTINGS],
  inputs: { transmissionImage: 'linear' },
};

/** The `viewFeature` of a see-through material: a view that shows one first draws its opaque meshes into a picture. */
export const TRANSMISSION_FEATURE: ViewFeature = {
  plan(planner): void {
    const { output, rows } = planner;
    const image = planner.createImage(IMAGE, output.width, output.height);
    SETTINGS.fields.size[0] = image.width;
    SETTINGS.fields.size[1] = image.height;
    const row = SETTINGS.append(rows);
    planner.drawOpaque(image);
    inputs[0] = image;
    planner.shadeWith(SHADING, row, inputs);
    // The image would keep its renderer's device alive.
    inputs[0] = NO_IMAGE;
  },
};
