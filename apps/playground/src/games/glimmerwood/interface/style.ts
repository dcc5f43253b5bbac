import { defineSchema, property } from '@tickwork/scene';
import { Font, Node2D, SpriteAtlas, Text, type TextOptions } from '@tickwork/sprites';

export const CREAM = '#fff2dc';
export const GOLD = '#ffd850';

const NEEDED = { nullable: false, readOnly: true };

/** A part of the interface, which is made of the game's sprites and its font. */
export abstract class Widget extends Node2D {
  static override readonly schema = defineSchema(
    this,
    'Widget',
    { atlas: property.reference(() => SpriteAtlas, NEEDED), font: property.reference(() => Font, NEEDED) },
    {
      create: (type: new (atlas: SpriteAtlas, font: Font) => Widget, { atlas, font }: Widget) => new type(atlas, font),
    },
  );

  constructor(
    readonly atlas: SpriteAtlas,
    readonly font: Font,
  ) {
    super();
  }

  /** The font's pixels are an eighth of its size, so sizes are multiples of 8. */
  protected write(text: string, options: TextOptions): Text {
    return new Text(text, { font: this.font, fontSize: 8, color: CREAM, ...options });
  }
}
