import type { PropertyOptions } from '@tickwork/scene';
import { assignOptions, defineSchema, property, type Schema, type Values } from '@tickwork/scene';
import { Sheet, type SheetStyle } from '../drawing/sheet.js';
import { STAGE } from '../drawing/stage.js';
import { $findSheet, $paintSheet, $style } from '../keys.js';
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

/** Where the schema finds one part of a layer's style. */
const inStyle = <Key extends keyof SheetStyle>(key: Key): PropertyOptions<SheetStyle[Key]> => ({
  readOnly: true,
  get: (layer: SpriteLayer) => layer[$style][key],
});

const PROPERTIES = {
  space: property.choice(['screen', 'world'], inStyle('space')),
  pixelsPerUnit: property.number(1, { above: 0, ...inStyle('pixelsPerUnit') }),
  snapToPixels: property.boolean(false, inStyle('snapToPixels')),
  billboard: property.boolean(false, inStyle('billboard')),
  // Null while it follows the space.
  depthTest: property.boolean(null, {
    readOnly: true,
    get: ({ [$style]: { depthTest, space } }: SpriteLayer): boolean | null =>
      depthTest === (space === 'world') ? null : depthTest,
  }),
  alphaCutoff: property.number(0, { min: 0, ...inStyle('alphaCutoff') }),
  renderOrder: property.number(0, { integer: true, min: -(2 ** 31), max: 2 ** 31 - 1, ...inStyle('renderOrder') }),
};

/**
 * Says how the 2D nodes under it are drawn, and draws them as one sheet: its `layers` counts for them all, and it is
 * sorted among blended meshes by its `renderOrder` and its own distance. Nothing passes down into it from above.
 */
export class SpriteLayer extends Node2D {
  static override readonly schema: Schema = defineSchema(this, 'SpriteLayer', PROPERTIES, {
    create: (type: typeof SpriteLayer, values: Values) =>
      new type(Object.fromEntries(Object.keys(PROPERTIES).map((name) => [name, values[name]]))),
  });

  /** @internal */
  readonly [$style] = {} as { -readonly [Key in keyof SheetStyle]: SheetStyle[Key] };

  constructor(options: SpriteLayerOptions = {}) {
    const { space, pixelsPerUnit, snapToPixels, billboard, depthTest, alphaCutoff, renderOrder, ...others } = options;
    super(others);
    assignOptions(this[$style], PROPERTIES, options);
    this[$style].depthTest ??= space === 'world';
  }

  /** Whether Y points down (`screen`) or up (`world`). */
  get space(): 'screen' | 'world' {
    return this[$style].space;
  }

  /** How many pixels of a picture or of text make one unit. */
  get pixelsPerUnit(): number {
    return this[$style].pixelsPerUnit;
  }

  /** @internal */
  override [$findSheet](): Sheet | null {
    const { scene, [$paintSheet]: sheet } = this;
    if (sheet !== null && sheet.stage.scene === scene) return sheet;
    sheet?.stage.close(sheet);
    return scene === null || scene.disposed
      ? null
      : STAGE.of(scene).open(new Sheet(STAGE.of(scene), this, this[$style]));
  }
}
