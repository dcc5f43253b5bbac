import { requireAtLeast, requirePositive } from '@tickwork/core';
import type { SceneNode } from '@tickwork/scene';
import { requireOneOf } from '../checks.js';
import { Sheet, type SheetStyle } from '../drawing/sheet.js';
import { stageOf } from '../drawing/stage.js';
import { $findSheet, $paintSheet } from '../keys.js';
import { Node2D, type Node2DOptions } from './node-2d.js';

/** What a {@link SpriteLayer} is made with. Those of its own cannot be changed later. */
export interface SpriteLayerOptions extends Node2DOptions {
  /** `screen`, the default, has Y down, as a `ScreenCamera` does. `world` has Y up, and is hidden by nearer meshes. */
  space?: 'screen' | 'world';
  /** How many pixels of a picture or of text make one unit. Default 1. */
  pixelsPerUnit?: number;
  /** Whether corners are moved to the nearest pixel of the screen, which keeps pixel art crisp. Default false. */
  snapToPixels?: boolean;
  /** Whether each node turns to face the camera. Default false. */
  billboard?: boolean;
  /** Whether nearer meshes hide it. Default: true in `world` space. */
  depthTest?: boolean;
  /** Above 0, pixels of lower alpha are cut out and the rest are solid and write depth, as foliage needs. Default 0. */
  alphaCutoff?: number;
  /** Among layers and blended meshes, lower orders are drawn first. Default 0. */
  renderOrder?: number;
}

/**
 * Says how the 2D nodes under it are drawn, and draws them as one sheet: its `layers` counts for them all, and it is
 * sorted among blended meshes by its `renderOrder` and its own distance. Nothing passes down into it from above.
 */
export class SpriteLayer extends Node2D {
  readonly #style: SheetStyle;

  constructor(options: SpriteLayerOptions = {}) {
    const call = 'new SpriteLayer';
    const { space = 'screen', pixelsPerUnit = 1, snapToPixels, billboard, ...others } = options;
    const { depthTest = space === 'world', alphaCutoff = 0, renderOrder = 0, ...nodeOptions } = others;
    super(nodeOptions);
    if ((renderOrder | 0) !== renderOrder)
      throw new RangeError(`${call}: renderOrder is ${renderOrder}. Pass an integer.`);
    this.#style = {
      space: requireOneOf(`${call} space`, space, ['screen', 'world']),
      pixelsPerUnit: requirePositive(call, 'pixelsPerUnit', pixelsPerUnit),
      snapToPixels: Boolean(snapToPixels),
      billboard: Boolean(billboard),
      depthTest,
      alphaCutoff: requireAtLeast(call, 'alphaCutoff', alphaCutoff, 0),
      renderOrder,
    };
  }

  /** Whether Y points down (`screen`) or up (`world`). */
  get space(): 'screen' | 'world' {
    return this.#style.space;
  }

  /** How many pixels of a picture or of text make one unit. */
  get pixelsPerUnit(): number {
    return this.#style.pixelsPerUnit;
  }

  /** @internal */
  override [$findSheet](): Sheet | null {
    const { scene, [$paintSheet]: sheet } = this;
    if (sheet !== null && sheet.stage.scene === scene) return sheet;
    sheet?.stage.close(sheet);
    return scene === null || scene.disposed ? null : stageOf(scene).open(new Sheet(stageOf(scene), this, this.#style));
  }

  protected override createCopy(): SceneNode {
    return new (this.constructor as typeof SpriteLayer)(this.#style);
  }
}
