import type { GltfExtension } from '../extension.js';
import { emissiveStrength } from './emissive-strength.js';
import { textureAvif, textureBasisu, textureWebp } from './image-sources.js';
import { meshQuantization } from './mesh-quantization.js';
import { specularGlossiness } from './specular-glossiness.js';
import { textureTransform } from './texture-transform.js';
import { unlit } from './unlit.js';

/** In order of precedence, after the user's own. */
export const BUILT_IN_EXTENSIONS: readonly GltfExtension[] = [
  unlit,
  specularGlossiness,
  emissiveStrength,
  textureTransform,
  textureBasisu,
  textureWebp,
  textureAvif,
  meshQuantization,
];
