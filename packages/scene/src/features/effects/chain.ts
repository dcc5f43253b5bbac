// The one route from a scene to a view's output: scene, effects on light, tone mapping, effects on the display.
import { $activeStage, $applyEffect, $depthImage } from '../../keys.js';
import type { PassImage, PassImageKind, PassInput, ViewEffect, ViewPlanner } from '../view-planner.js';
import { defineFilter, type Filter } from './filter.js';

/** What an effect works on: `light` of any brightness, before tone mapping, or the picture for `display`, after it. */
export type EffectStage = 'light' | 'display';

/** What the chain looks for in a view's effects. */
export interface ChainEffect extends ViewEffect {
  /** Null while it is to be left out. */
  readonly [$activeStage]?: EffectStage | null;
  /** The view's depth, if its `plan` drew that. */
  readonly [$depthImage]?: PassImage | null;
  /** Plans its passes, and ends with one call of `chain.filter`. */
  [$applyEffect]?(chain: Chain, planner: ViewPlanner): void;
}

const STAGES: readonly EffectStage[] = ['light', 'display'];
const SCENE: PassImageKind = { name: 'scene', format: 'hdr', hasDepth: true, antialias: true };
const SCENE_AS_LIGHT: PassImageKind = {
  name: 'scene',
  format: 'hdr',
  hasDepth: true,
  antialias: true,
  hasDisplayCopy: true,
};
/** A stage is promised 16 textures. Tone mapping reads two, and on WebGL2 the rows are one. */
const MOST_INPUTS_TO_MAP_TONES = 13;
const BETWEEN: PassImageKind = { name: 'effects', format: 'hdr' };
const DEPTH: PassImageKind = { name: 'view depth', format: 'depth' };
const NO_IMAGE: PassImage = { width: 0, height: 0, drawn: false };
const COPY = /* @__PURE__ */ defineFilter('copy', [
  { name: 'copy.wgsl', code: 'fn filterPixel(pixel: Pixel) -> vec4f { return readColor(pixel.uv); }' },
]);

/** Draws the depth of a view's opaque meshes. */
export function drawViewDepth(planner: ViewPlanner): PassImage {
  const image = planner.createImage(DEPTH, planner.output.width, planner.output.height);
  planner.drawDepth(image);
  return image;
}

export class Chain {
  /** What the effect whose turn it is reads. */
  picture: PassImage = NO_IMAGE;
  /** For any pass's inputs. {@link filter} fills in the first itself. */
  readonly inputs: PassInput[] = [];

  #scene: PassImage = NO_IMAGE;
  #spare: PassImage | null = null;
  #depth: PassImage | null = null;
  #remaining = 0;
  #remainingOnLight = 0;

  run(planner: ViewPlanner, effects: readonly ChainEffect[]): void {
    try {
      this.#survey(effects);
      if (this.#remaining === 0) planner.drawScene(planner.output);
      else this.#applyAll(planner, effects);
    } finally {
      // An image would keep its renderer's device alive.
      this.picture = this.#scene = NO_IMAGE;
      this.#spare = this.#depth = null;
      this.inputs.fill(NO_IMAGE);
    }
  }

  /** The view's depth, drawn once however many effects read it. */
  obtainDepth(planner: ViewPlanner): PassImage {
    this.#depth ??= drawViewDepth(planner);
    return this.#depth;
  }

  /** Replaces the picture with what a filter makes of it. */
  filter(planner: ViewPlanner, filter: Filter, effectRow: number): void {
    const mapsTones = this.#remainingOnLight === 1 && this.#scene.displayCopy !== undefined;
    if (mapsTones && filter.inputCount > MOST_INPUTS_TO_MAP_TONES) {
      this.#remaining++;
      this.#remainingOnLight++;
      this.filter(planner, filter, effectRow);
      this.filter(planner, COPY, 0);
      return;
    }
    const { output, rows } = planner;
    const isLast = --this.#remaining === 0;
    this.#remainingOnLight--;
    const target = isLast ? output : (this.#spare ?? planner.createImage(BETWEEN, output.width, output.height));
    const row = rows.append(1);
    rows.data[row * 4] = effectRow;
    // An effect that is broken must not take the picture with it.
    if (!this.#draw(planner, filter, mapsTones, target, row)) this.#draw(planner, COPY, mapsTones, target, row);
    this.#spare = this.picture === this.#scene ? null : this.picture;
    this.picture = target;
  }

  #draw(planner: ViewPlanner, filter: Filter, mapsTones: boolean, target: PassImage, row: number): boolean {
    const { inputs } = this;
    inputs[0] = this.picture;
    inputs[filter.inputCount] = this.#scene;
    inputs[filter.inputCount + 1] = this.#scene.displayCopy ?? NO_IMAGE;
    const { replacing, blending } = mapsTones ? filter.toneMapping : filter.plain;
    const liesOverOthers = target === planner.output && (planner.view.clearColor ?? null) === null;
    return planner.drawScreen(liesOverOthers ? blending : replacing, target, row, inputs);
  }

  #survey(effects: readonly ChainEffect[]): void {
    this.#remaining = this.#remainingOnLight = 0;
    for (let index = 0; index < effects.length; index++) {
      const { [$activeStage]: activeStage, [$depthImage]: depthImage } = effects[index];
      if (activeStage) this.#remaining++;
      if (activeStage === 'light') this.#remainingOnLight++;
      this.#depth ??= depthImage ?? null;
    }
  }

  #applyAll(planner: ViewPlanner, effects: readonly ChainEffect[]): void {
    const kind = this.#remainingOnLight > 0 && planner.view.toneMapping !== 'none' ? SCENE_AS_LIGHT : SCENE;
    this.picture = this.#scene = planner.createImage(kind, planner.output.width, planner.output.height);
    // With no effect on light, each material tone maps itself, as it does without effects.
    planner.drawScene(this.#scene, this.#remainingOnLight === 0);
    for (let stage = 0; stage < STAGES.length; stage++) {
      for (let index = 0; index < effects.length; index++) {
        if (effects[index][$activeStage] === STAGES[stage]) effects[index][$applyEffect]?.(this, planner);
      }
    }
  }
}

/** Views are planned one at a time, so all share it. */
export const CHAIN: Chain = /* @__PURE__ */ new Chain();
