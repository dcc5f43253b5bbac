import { requireOptions, TickworkError } from '@tickwork/core';
import { $checkRanges } from '../../keys.js';
import { type ColorInput, parseColor } from '../../math/color.js';
import type { ReadonlyNumberArray } from '../../math/types.js';
import * as property from '../../schema/property-makers.js';
import { assignOptions, defineSchema, type Schema } from '../../schema/schema.js';
import { RowStruct } from '../row-struct.js';
import type { ShadingFeature, ViewFeature, ViewPlanner } from '../view-planner.js';
import code from './fog.wgsl';

/** What {@link Fog} is made with. Each is also a property, and changing one compiles nothing. */
export interface FogOptions {
  /** What far things fade to. Like a clear colour it is shown as given, so the two can match. Default white. */
  color?: ColorInput;
  /** The distance from the eye at which it starts. Default 0. */
  near?: number;
  /** The distance at which it hides everything. Default 100. */
  far?: number;
  /** Instead of `far`: the share of light that each metre takes, so that `3 / density` hides 95%. Default null. */
  density?: number | null;
  /** How fast it thins upwards: by a factor of e in every `1 / heightFalloff` metres. Default 0, the same at all heights. */
  heightFalloff?: number;
  /** The height at which it is as thick as stated. Default 0. */
  height?: number;
  /** It applies in viewports that share a layer with this mask, so a HUD's stays clear. Default 1, as for a node. */
  layers?: number;
}

const SETTINGS = /* @__PURE__ */ new RowStruct('FogSettings', {
  color: 'vec3f',
  hasDensity: 'bool',
  near: 'f32',
  // The density, or else 1 / (far - near).
  rate: 'f32',
  heightFalloff: 'f32',
  heightAboveEye: 'f32',
});
const SHADING: ShadingFeature = {
  name: 'fog',
  shader: [{ name: 'fog.wgsl', hook: 'fog', code }, SETTINGS],
  inputs: {},
};
const NO_INPUTS: readonly never[] = [];

const PROPERTIES = {
  color: property.color('#fff'),
  near: property.number(0, { min: 0 }),
  far: property.number(100, { max: Infinity }),
  density: property.number(null, { min: 0 }),
  heightFalloff: property.number(0, { min: 0 }),
  height: property.number(0),
  layers: property.mask(),
};

/** Fades every material with distance: `scene.fog = new Fog({ color, near, far })`, or `{ color, density }`. */
export class Fog implements ViewFeature {
  /** The class's properties. */
  static readonly schema: Schema = defineSchema(this, 'Fog', PROPERTIES);

  /** The distance from the eye at which it starts. */
  near!: number;
  /** The distance at which it hides everything, unless it has a density. */
  far!: number;
  /** The share of light that each metre takes; null to use {@link far}. */
  density!: number | null;
  /** It thins by a factor of e in every `1 / heightFalloff` metres upwards. */
  heightFalloff!: number;
  /** The height at which it is as thick as stated. */
  height!: number;
  /** It applies in viewports that share a layer with this mask. */
  layers!: number;

  readonly #color = [1, 1, 1, 1];

  constructor(options: FogOptions = {}) {
    assignOptions(this, PROPERTIES, requireOptions('new Fog', options, Object.keys(PROPERTIES)));
    if (this.density !== null && options.far !== undefined) {
      throw new TickworkError(
        'INVALID_ARGUMENT',
        `new Fog: got both far (${this.far}) and density (${this.density}). Pass one of them.`,
      );
    }
    this[$checkRanges]();
  }

  /** What far things fade to. It reads back as linear RGBA. */
  get color(): ReadonlyNumberArray {
    return this.#color;
  }
  set color(color: ColorInput) {
    parseColor(color, this.#color);
  }

  /** The renderer calls it for each view. */
  plan(planner: ViewPlanner): void {
    this[$checkRanges]();
    if (((planner.view.layers ?? -1) & this.layers) === 0) return;
    const { fields } = SETTINGS;
    for (let channel = 0; channel < 3; channel++) fields.color[channel] = this.#color[channel];
    fields.hasDensity[0] = this.density === null ? 0 : 1;
    fields.near[0] = this.near;
    // Not `??`, which would box the quotient.
    if (this.density === null) fields.rate[0] = 1 / (this.far - this.near);
    else fields.rate[0] = this.density;
    fields.heightFalloff[0] = this.heightFalloff;
    fields.heightAboveEye[0] = this.height - planner.camera.origin[1];
    planner.shadeWith(SHADING, SETTINGS.append(planner.rows), NO_INPUTS);
  }

  /** @internal Fields are checked on use; a tween asks here how far it may overshoot. */
  [$checkRanges](): void {
    PROPERTIES.near.check(this.near);
    PROPERTIES.heightFalloff.check(this.heightFalloff);
    PROPERTIES.height.check(this.height);
    if (this.density !== null) PROPERTIES.density.check(this.density);
    else if (!(this.far > this.near)) {
      throw new RangeError(`Fog: far is ${this.far}. Pass more than near, which is ${this.near}.`);
    }
  }
}
