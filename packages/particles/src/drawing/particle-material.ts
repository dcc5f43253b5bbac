import {
  ColoredMaterial,
  type ColoredMaterialOptions,
  FRAME_FILTER_SHADER,
  type MaterialDefinition,
} from '@tickwork/scene';
import code from './shaders/shade.wgsl';

const PARTICLE: MaterialDefinition = {
  name: 'ParticleMaterial',
  blending: 'either',
  parameters: { color: [1, 1, 1, 1] },
  maps: { colorMap: 'srgb' },
  shader: [FRAME_FILTER_SHADER, { name: 'particle-shade.wgsl', code }],
};

/** Unlit and blended. Which side of a particle is seen depends on the camera, so both are drawn. */
export class ParticleMaterial extends ColoredMaterial {
  constructor(options: ColoredMaterialOptions = {}) {
    super(PARTICLE, { toneMapped: false, doubleSided: true, alphaMode: 'blend' });
    this.applyOptions(options);
  }
}
