import { requireOptions } from '@tickwork/core';
import { $checkRanges } from '../../keys.js';
import * as property from '../../schema/property-makers.js';
import { assignOptions, defineSchema, type Schema } from '../../schema/schema.js';
import { RowStruct } from '../row-struct.js';
import type {
  PassImage,
  PassImageKind,
  ScreenFilter,
  ScreenShader,
  ViewFeature,
  ViewPlanner,
} from '../view-planner.js';
import code from './bloom.wgsl';

/** What {@link Bloom} is made with. Each is also a property, and changing one compiles nothing. */
export interface BloomOptions {
  /** Default true. */
  enabled?: boolean;
  /** The share of the light above the threshold that is spread out, from 0 to 1. Default 0.25. */
  strength?: number;
  /** The brightness, after exposure, up to which nothing glows. Default 1. */
  threshold?: number;
  /** How far a glow reaches, as a share of the view's height from 0 to 1. Default 0.2. */
  radius?: number;
}

const LEVEL: PassImageKind = { name: 'bloom', format: 'hdr' };
const SETTINGS = /* @__PURE__ */ new RowStruct('BloomSettings', { threshold: 'f32', strength: 'f32' });
const STEP = /* @__PURE__ */ new RowStruct('BloomStep', { smallerShare: 'f32' });
const SHARED = [{ name: 'bloom.wgsl', code }, SETTINGS, STEP];
const GATHER = /* @__PURE__ */ definePass('gatherBright');
const SHRINK = /* @__PURE__ */ definePass('shrink');
const ENLARGE = /* @__PURE__ */ definePass('enlarge', 'normal');
const FILTER: ScreenFilter = {
  name: 'bloom',
  shader: [
    ...SHARED,
    { name: 'entry.wgsl', code: 'fn filterPixel(pixel: Pixel) -> vec4f { return glow(pixel, readColor(pixel.uv)); }' },
  ],
  inputs: { source: 'linear' },
};

const inputs: PassImage[] = [];

function definePass(entry: string, blend?: 'normal'): ScreenShader {
  const paint = { name: 'entry.wgsl', code: `fn paint(pixel: Pixel) -> vec4f { return ${entry}(pixel); }` };
  return { name: `bloom: ${entry}`, shader: [...SHARED, paint], inputs: { source: 'linear' }, blend };
}

const PROPERTIES = {
  enabled: property.boolean(true),
  strength: property.fraction(0.25),
  threshold: property.number(1, { min: 0 }),
  radius: property.fraction(0.2),
};

/** A glow around bright things. It moves light and adds none, so the picture is no brighter in sum. */
export class Bloom implements ViewFeature {
  /** The class's properties. */
  static readonly schema: Schema = defineSchema(this, 'Bloom', PROPERTIES);

  /** Whether it is applied. */
  enabled!: boolean;
  /** The share of the light above the threshold that is spread out, from 0 to 1. */
  strength!: number;
  /** The brightness, after exposure, up to which nothing glows. */
  threshold!: number;
  /** How far a glow reaches, as a share of the view's height from 0 to 1. */
  radius!: number;

  constructor(options: BloomOptions = {}) {
    assignOptions(this, PROPERTIES, requireOptions('new Bloom', options, Object.keys(PROPERTIES)));
  }

  /** The renderer calls it for each view. */
  plan(planner: ViewPlanner): void {
    this[$checkRanges]();
    if (this.enabled) planner.insert('light', this);
  }

  /** @internal Fields are checked on use; a tween asks here how far it may overshoot. */
  [$checkRanges](): void {
    PROPERTIES.strength.check(this.strength);
    PROPERTIES.threshold.check(this.threshold);
    PROPERTIES.radius.check(this.radius);
  }

  /** The renderer calls it in its phase. */
  draw(planner: ViewPlanner): void {
    SETTINGS.fields.threshold[0] = this.threshold;
    SETTINGS.fields.strength[0] = this.strength;
    const row = SETTINGS.append(planner.rows);
    inputs[0] = this.#blur(planner, planner.picture, 1, row);
    planner.filter(FILTER, row, inputs);
  }

  /** Halves `source`, and mixes all smaller levels into the result so that each has the same weight. */
  #blur(planner: ViewPlanner, source: PassImage, level: number, settingsRow: number): PassImage {
    const image = planner.createImage(LEVEL, (source.width + 1) >> 1, (source.height + 1) >> 1);
    inputs[0] = source;
    planner.drawScreen(level === 1 ? GATHER : SHRINK, image, settingsRow, inputs);

    // The last level counts in part, so the glow grows smoothly with the radius and the view's size.
    const smallerLevels = Math.log2((this.radius * planner.output.height) / 2) - level;
    if (smallerLevels <= 0) return image;
    STEP.fields.smallerShare[0] = smallerLevels / (smallerLevels + 1);
    const row = STEP.append(planner.rows);
    inputs[0] = this.#blur(planner, image, level + 1, settingsRow);
    planner.drawScreen(ENLARGE, image, row, inputs);
    return image;
  }
}
