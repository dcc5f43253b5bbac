import { requireFinite } from '@tickwork/core';
import {
  type BlendMode,
  type ColorInput,
  defineSchema,
  parseColor,
  property,
  type ReadonlyNumberArray,
  type Rectangle,
  SceneNode,
  type SceneNodeOptions,
  type Schema,
} from '@tickwork/scene';
import type { Look } from '../drawing/look.js';
import type { Painter } from '../drawing/painter.js';
import type { QuadBatch } from '../drawing/quad-batch.js';
import type { Sheet } from '../drawing/sheet.js';
import type { Sight } from '../drawing/sight.js';
import { STAGE } from '../drawing/stage.js';
import { RECTANGLE, readFields, rectangleProperty } from '../frames/frame-properties.js';
import {
  $adaptToSight,
  $findSheet,
  $firstQuad,
  $hasStaleQuads,
  $inheritedLook,
  $measureArea,
  $paintQuads,
  $paintSheet,
  $quadBatch,
  $quadCount,
  $repaintQuads,
  $tintValues,
} from '../keys.js';
import { applyOptions } from './apply-options.js';

/** What every 2D node can be made with. Each is also a property. */
export interface Node2DOptions extends SceneNodeOptions {
  /** Default 0. */
  x?: number;
  /** Default 0. */
  y?: number;
  /** Default true. */
  visible?: boolean;
  /** Default 1. */
  layers?: number;
  /** Default white. */
  tint?: ColorInput;
  /** Default 1. */
  opacity?: number;
  /** Default null. */
  blendMode?: BlendMode | null;
  /** Default 0. */
  zIndex?: number;
  /** Default false. */
  sortByY?: boolean;
  /** Default null. */
  clipRectangle?: Rectangle | null;
}

const WHITE: readonly number[] = Object.freeze([1, 1, 1, 1]);
const tintScratch = /* @__PURE__ */ new Float32Array(4);

const PROPERTIES = {
  tint: property.color('#fff'),
  opacity: property.fraction(1),
  blendMode: property.choice(['normal', 'additive', 'multiply', 'screen', 'darken', 'lighten', 'exclusion'], {
    nullable: true,
  }),
  zIndex: property.number(0),
  sortByY: property.boolean(false),
  clipRectangle: rectangleProperty(),
};

/**
 * A group of 2D nodes, and the base of each kind. Children are drawn over their parent and later siblings over earlier
 * ones. Tint, opacity, blend mode and clipping pass down to descendants.
 */
export class Node2D extends SceneNode {
  static override readonly schema: Schema = defineSchema(this, 'Node2D', PROPERTIES);

  /** @internal What draws it; null outside a scene. */
  [$paintSheet]: Sheet | null = null;
  /** @internal The one batch that has all its quads, if there is one. */
  [$quadBatch]: QuadBatch | null = null;
  /** @internal */
  [$firstQuad] = 0;
  /** @internal */
  [$quadCount] = 0;
  /** @internal What its ancestors pass down to it, as of the last full painting. */
  [$inheritedLook]: Look | null = null;
  /** @internal Whether its sheet has it listed for repainting. */
  [$hasStaleQuads] = false;
  /** @internal Linear RGBA; null while it is white. */
  [$tintValues]: Float32Array | null = null;

  #opacity = 1;
  #blendMode: BlendMode | null = null;
  #zIndex = 0;
  #sortByY = false;
  #clipRectangle: Readonly<Rectangle> | null = null;

  constructor(options?: Node2DOptions) {
    super();
    if (options !== undefined) applyOptions(this, options);
  }

  /** Multiplies the colour. One that states no alpha leaves the alpha as it is. It reads back as linear RGBA. */
  get tint(): ReadonlyNumberArray {
    return this[$tintValues] === null ? WHITE : Object.freeze([...this[$tintValues]]);
  }
  set tint(tint: ColorInput) {
    parseColor(tint, tintScratch.fill(1));
    this[$tintValues] ??= new Float32Array(4);
    this[$tintValues].set(tintScratch);
    this.#repaintSubtree();
  }

  /** From 0 to 1. */
  get opacity(): number {
    return this.#opacity;
  }
  set opacity(opacity: number) {
    if (opacity === this.#opacity) return;
    this.#opacity = Math.min(Math.max(requireFinite('Node2D', 'opacity', opacity), 0), 1);
    this.#repaintSubtree();
  }

  /** How it combines with what is behind it. Null follows the parent, and in the end is `normal`. */
  get blendMode(): BlendMode | null {
    return this.#blendMode;
  }
  set blendMode(mode: BlendMode | null) {
    if (mode === this.#blendMode) return;
    this.#blendMode = PROPERTIES.blendMode.check(mode);
    this[$paintSheet]?.invalidate();
  }

  /** Among siblings, a higher one is drawn over a lower, with all its descendants. Equal ones keep their order. */
  get zIndex(): number {
    return this.#zIndex;
  }
  set zIndex(zIndex: number) {
    if (zIndex === this.#zIndex) return;
    this.#zIndex = PROPERTIES.zIndex.check(zIndex);
    this[$paintSheet]?.invalidate();
  }

  /** Whether, of children with equal `zIndex`, those lower in the picture are drawn over the others. */
  get sortByY(): boolean {
    return this.#sortByY;
  }
  set sortByY(sortByY: boolean) {
    this.#sortByY = Boolean(sortByY);
    this[$paintSheet]?.invalidate();
  }

  /** A rectangle in its own pixels, outside which it and its descendants are not drawn. Clips nest four deep. */
  get clipRectangle(): Readonly<Rectangle> | null {
    return this.#clipRectangle;
  }
  set clipRectangle(clipRectangle: Rectangle | null) {
    this.#clipRectangle = clipRectangle && readFields('Node2D: clipRectangle', RECTANGLE, clipRectangle);
    this[$paintSheet]?.invalidate();
  }

  /** @internal Adds its own quads. */
  [$paintQuads]?(painter: Painter): void;

  /** @internal Runs before each frame in which it is shown, for a node whose quads depend on how it is seen. */
  [$adaptToSight]?(sight: Sight): void;

  /** @internal Fills `out` with the rectangle that it covers, in its own pixels. */
  [$measureArea]?(out: Rectangle): Rectangle;

  /** @internal Has its own quads painted again before the next frame. */
  [$repaintQuads](): void {
    this[$paintSheet]?.noteStale(this);
  }

  /** @internal */
  [$findSheet](): Sheet | null {
    const { scene } = this;
    if (scene === null || scene.disposed) return null;
    let ancestor = this.parent;
    while (ancestor !== null && !(ancestor instanceof Node2D)) ancestor = ancestor.parent;
    return ancestor?.[$paintSheet] ?? STAGE.of(scene).looseSheet;
  }

  protected override onPlaced(): void {
    const previous = this[$paintSheet];
    previous?.invalidate();
    this[$paintSheet] = this[$findSheet]();
    this[$paintSheet]?.invalidate();
    this[$quadBatch] = null;
    this[$hasStaleQuads] = false;
    if (this[$adaptToSight] === undefined) return;
    previous?.adapting.delete(this);
    if (this.shown) this[$paintSheet]?.adapting.add(this);
  }

  #repaintSubtree(): void {
    if (this.firstChild === null) this[$repaintQuads]();
    else this[$paintSheet]?.invalidate();
  }
}
