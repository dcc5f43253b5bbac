import { requireOptions } from '@tickwork/core';
import { $activeStage, $applyEffect, $checkRanges } from '../../keys.js';
import * as property from '../../schema/property-makers.js';
import { assignOptions, defineSchema, type Schema } from '../../schema/schema.js';
import type { PassImage, PassImageKind, ScreenShader, ViewEffect, ViewPlanner } from '../view-planner.js';
import code from './bloom.wgsl';
import { CHAIN, type Chain, type EffectStage } from './chain.js';
import { defineFilter } from './filter.js';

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
const SHARED = { name: 'bloom.wgsl', code };
const GATHER = /* @__PURE__ */ definePass('gatherBright');
const SHRINK = /* @__PURE__ */ definePass('shrink');
const ENLARGE = /* @__PURE__ */ definePass('enlarge', 'normal');
const FILTER = /* @__PURE__ */ defineFilter(
  'bloom',
  [
    SHARED,
    { name: 'entry.wgsl', code: 'fn filterPixel(pixel: Pixel) -> vec4f { return glow(pixel, readColor(pixel.uv)); }' },
  ],
  { source: 'linear' },
);

function definePass(entry: string, blend?: 'normal'): ScreenShader {
  const paint = { name: 'entry.wgsl', code: `fn paint(pixel: Pixel) -> vec4f { return ${entry}(pixel); }` };
  return { name: `bloom: ${entry}`, shader: [SHARED, paint], inputs: { source: 'linear' }, blend };
}

const PROPERTIES = {
  enabled: property.boolean(true),
  strength: property.fraction(0.25),
  threshold: property.number(1, { min: 0 }),
  radius: property.fraction(0.2),
};

/** A glow around bright things. It moves light and adds none, so the picture is no brighter in sum. */
export class Bloom implements ViewEffect {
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

  /** @internal */
  get [$activeStage](): EffectStage | null {
    return this.enabled ? 'light' : null;
  }

  /** Before the scene is drawn there are only the settings to check. */
  plan(): void {
    this[$checkRanges]();
  }

  /** @internal Fields are checked on use; a tween asks here how far it may overshoot. */
  [$checkRanges](): void {
    PROPERTIES.strength.check(this.strength);
    PROPERTIES.threshold.check(this.threshold);
    PROPERTIES.radius.check(this.radius);
  }

  /** The renderer calls it to draw a view through its effects. */
  compose(planner: ViewPlanner, effects: readonly ViewEffect[]): void {
    CHAIN.run(planner, effects);
  }

  /** @internal */
  [$applyEffect](chain: Chain, planner: ViewPlanner): void {
    const row = planner.rows.append(1);
    planner.rows.data[row * 4] = this.threshold;
    planner.rows.data[row * 4 + 1] = this.strength;
    chain.inputs[1] = this.#blur(chain, planner, chain.picture, 1, row);
    chain.filter(planner, FILTER, row);
  }

  /** Halves `source`, and mixes all smaller levels into the result so that each has the same weight. */
  #blur(chain: Chain, planner: ViewPlanner, source: PassImage, level: number, settingsRow: number): PassImage {
    const { inputs } = chain;
    const image = planner.createImage(LEVEL, (source.width + 1) >> 1, (source.height + 1) >> 1);
    inputs[0] = source;
    planner.drawScreen(level === 1 ? GATHER : SHRINK, image, settingsRow, inputs);

    // The last level counts in part, so the glow grows smoothly with the radius and the view's size.
    const smallerLevels = Math.log2((this.radius * planner.output.height) / 2) - level;
    if (smallerLevels <= 0) return image;
    const row = planner.rows.append(1);
    planner.rows.data[row * 4] = smallerLevels / (smallerLevels + 1);
    inputs[0] = this.#blur(chain, planner, image, level + 1, settingsRow);
    planner.drawScreen(ENLARGE, image, row, inputs);
    return image;
  }
}
