import type { ShaderSource } from '../../materials/material-definition.js';
import type { PassInputs, ScreenShader } from '../view-planner.js';
import code from './filter.wgsl';
import toDisplayCode from './to-display.wgsl';

interface FilterShaders {
  readonly replacing: ScreenShader;
  /** For a view that lies over earlier ones. */
  readonly blending: ScreenShader;
}

/** An effect's last pass. It tone maps and writes the view's output too, so that neither takes a pass of its own. */
export interface Filter {
  /** With the picture. */
  readonly inputCount: number;
  readonly plain: FilterShaders;
  /** These read two more inputs: the scene's light, and its display copy. */
  readonly toneMapping: FilterShaders;
}

const AS_IT_IS = 'fn finishPixel(color: vec4f, texel: vec2i) -> vec4f { return color; }';

/** The sources declare `fn filterPixel(pixel: Pixel) -> vec4f`, and read `picture` before the other inputs. */
export function defineFilter(name: string, sources: readonly ShaderSource[], inputs: PassInputs = {}): Filter {
  const define = (finish: string, more: PassInputs): FilterShaders => {
    const replacing: ScreenShader = {
      name,
      shader: [{ name: 'filter.wgsl', code }, { name: 'finish.wgsl', code: finish }, ...sources],
      inputs: { picture: 'linear', ...inputs, ...more },
    };
    return { replacing, blending: { ...replacing, blend: 'normal' } };
  };
  return {
    inputCount: 1 + Object.keys(inputs).length,
    plain: define(AS_IT_IS, {}),
    toneMapping: define(toDisplayCode, { sceneLight: 'linear', sceneDisplayed: 'linear' }),
  };
}
