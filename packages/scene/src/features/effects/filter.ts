import type { ShaderSource } from '../../materials/material-definition.js';
import type { PassInputs, ScreenShader } from '../view-planner.js';
import code from './filter.wgsl';

/** An effect's last pass. It tone maps and writes the view's output too, so that neither takes a pass of its own. */
export interface Filter {
  readonly replacing: ScreenShader;
  /** For a view that lies over earlier ones. */
  readonly blending: ScreenShader;
}

/** The sources declare `fn filterPixel(pixel: Pixel) -> vec4f`, and read `picture` before the other inputs. */
export function defineFilter(name: string, sources: readonly ShaderSource[], inputs: PassInputs = {}): Filter {
  const replacing: ScreenShader = {
    name,
    shader: [{ name: 'filter.wgsl', code }, ...sources],
    inputs: { picture: 'linear', ...inputs },
  };
  return { replacing, blending: { ...replacing, blend: 'normal' } };
}
