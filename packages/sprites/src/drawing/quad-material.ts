import { FRAME_FILTER_SHADER, type MaterialDefinition } from '@tickwork/scene';
import placeCode from './place-quad.wgsl';
import shadeCode from './shade-quad.wgsl';
import snapCode from './snap-corner.wgsl';

/** As many textures as one draw can use. */
export const MAP_NAMES: readonly string[] = ['map0', 'map1', 'map2', 'map3', 'map4', 'map5', 'map6', 'map7'];

const definitions: MaterialDefinition[] = [];

export function definitionOf(isBillboard: boolean, isClipped: boolean): MaterialDefinition {
  const variant = Number(isBillboard) * 2 + Number(isClipped);
  const edges = [0, 0, 0, 0];
  definitions[variant] ??= {
    name: 'Sprites',
    blending: 'srgb',
    parameters: { pixelSize: [1, 1], clipNodes: edges, clip0: edges, clip1: edges, clip2: edges, clip3: edges },
    maps: Object.fromEntries(MAP_NAMES.map((name) => [name, 'srgb'])),
    cutoutMaps: MAP_NAMES,
    shader: [
      { name: 'sprite-flags.wgsl', code: `const isBillboard = ${isBillboard}; const isClipped = ${isClipped};` },
      { name: 'place-quad.wgsl', hook: 'deform', code: placeCode },
      { name: 'snap-corner.wgsl', hook: 'displace', code: snapCode },
      FRAME_FILTER_SHADER,
      { name: 'shade-quad.wgsl', code: shadeCode },
    ],
  };
  return definitions[variant];
}
