// It imports only what the package exports, so that a plugin can start from a copy.
import { requireOptions } from '@tickwork/core';
import * as property from '../../schema/property-makers.js';
import { assignOptions, defineSchema, type Schema } from '../../schema/schema.js';
import { VELOCITY } from '../velocity/velocity.js';
import type {
  PassImage,
  PassImageKind,
  ScreenFilter,
  ScreenShader,
  ViewFeature,
  ViewPlanner,
} from '../view-planner.js';
import blendCode from './temporal-blend.wgsl';
import motionCode from './temporal-motion.wgsl';
import trustCode from './temporal-trust.wgsl';

/** What {@link TemporalAntialiasing} is made with. Each is also a property, and changing one compiles nothing. */
export interface TemporalAntialiasingOptions {
  /** Default true. */
  enabled?: boolean;
  /** About how many frames a still pixel is the mean of, from 2 to 64. Default 16. */
  frames?: number;
}

const COLOR: PassImageKind = { name: 'antialiased colour', format: 'hdr' };
const TRUST: PassImageKind = { name: 'trust in the history', format: 'hdr' };
const MOTION = { name: 'temporal-motion.wgsl', code: motionCode };
const JUDGE: ScreenShader = {
  name: 'temporal antialiasing: trust',
  shader: [MOTION, { name: 'temporal-trust.wgsl', code: trustCode }],
  inputs: { sceneDepth: 'depth', velocities: 'linear', history: 'linear', scenePicture: 'linear' },
};
const BLEND: ScreenFilter = {
  name: 'temporal antialiasing',
  shader: [MOTION, { name: 'temporal-blend.wgsl', code: blendCode }],
  inputs: { sceneDepth: 'depth', velocities: 'linear', history: 'linear', trust: 'linear' },
};
const KEEP: ScreenShader = {
  name: 'temporal antialiasing: keep',
  shader: [
    {
      name: 'keep.wgsl',
      code: 'fn paint(pixel: Pixel) -> vec4f { return textureLoad(kept, vec2i(pixel.position), 0); }',
    },
  ],
  inputs: { kept: 'linear' },
};

/** Sobol's first points in sixteenths of a pixel, shifted to start in its middle. Any few in a row are spread evenly. */
const JITTER_X = [8, 0, 12, 4, 10, 2, 14, 6, 9, 1, 13, 5, 11, 3, 15, 7];
const JITTER_Y = [8, 0, 4, 12, 2, 10, 14, 6, 7, 15, 11, 3, 13, 5, 1, 9];
/** After so many times `frames`, less than 2% of an earlier picture is left. */
const SETTLING = 4;

const PROPERTIES = {
  enabled: /* @__PURE__ */ property.boolean(true),
  frames: /* @__PURE__ */ property.number(16, { min: 2, max: 64 }),
};

const inputs: PassImage[] = [];

/**
 * Smooths edges, highlights and cut-outs, in place of multisampling. Each frame samples another part of each pixel, and
 * is mixed with the earlier ones where their surfaces have moved to.
 */
export class TemporalAntialiasing implements ViewFeature {
  /** The class's properties. */
  static readonly schema: Schema = defineSchema(this, 'TemporalAntialiasing', PROPERTIES);

  /** Whether it is applied. */
  enabled!: boolean;
  /** About how many frames a still pixel is the mean of. More is steadier, and slower to follow light on fine detail. */
  frames!: number;

  constructor(options: TemporalAntialiasingOptions = {}) {
    assignOptions(this, PROPERTIES, requireOptions('new TemporalAntialiasing', options, Object.keys(PROPERTIES)));
  }

  /** The renderer calls it for each view. */
  plan(planner: ViewPlanner): void {
    PROPERTIES.frames.check(this.frames);
    if (!this.enabled) return;
    const sample = planner.age % JITTER_X.length;
    // A little less than sixteenths, or a GPU that rounds to those would sample the next pixel.
    planner.jitter[0] = (JITTER_X[sample] - 7.5) / 16.1;
    planner.jitter[1] = (JITTER_Y[sample] - 7.5) / 16.1;
    // A multisampled edge would have the mean of two surfaces' velocities, which is that of neither.
    planner.multisamples = false;
    planner.obtainOutput(VELOCITY);
    planner.settleFor(Math.ceil(this.frames) * SETTLING);
    planner.insert('resolve', this);
  }

  /** The renderer calls it in its phase. */
  draw(planner: ViewPlanner): void {
    const row = planner.rows.append(1);
    planner.rows.data[row * 4] = this.frames;
    const trust = planner.createImage(TRUST);
    const lastTrust = planner.obtainHistory(TRUST);
    const lastColor = planner.obtainHistory(COLOR);
    inputs[0] = planner.obtainDepth();
    inputs[1] = planner.obtainOutput(VELOCITY);
    inputs[2] = lastTrust;
    inputs[3] = planner.picture;
    planner.drawScreen(JUDGE, trust, row, inputs);
    inputs[2] = lastColor;
    inputs[3] = trust;
    planner.filter(BLEND, row, inputs);

    // Two histories that took turns would spare these copies, but no frame would then repeat the last and be left out.
    inputs[0] = trust;
    planner.drawScreen(KEEP, lastTrust, row, inputs);
    inputs[0] = planner.picture;
    planner.drawScreen(KEEP, lastColor, row, inputs);
    // A history must not keep its GPU alive from here.
    inputs[2] = trust;
  }
}
