import { Signal } from '@tickwork/core';
import { defineSchema } from '@tickwork/scene';
import { type Font, Sprite, type SpriteAtlas, type Text } from '@tickwork/sprites';
import type { Controls } from '../controls.js';
import { SCREEN } from '../trip.js';
import { GOLD, Widget } from './style.js';

const WIDTH = 148;
const ROW_HEIGHT = 14;

/** A title, a line of text and some choices, in a panel. */
export class Menu extends Widget {
  static override readonly schema = defineSchema(this, 'Menu', {});

  /** Empty while it is closed. */
  title = '';
  /** The bar behind each choice, for a pointer to hit. */
  rows: Sprite[] = [];
  #actions: (() => void)[] = [];
  #chosen = 0;
  /** Sent when a choice is pointed at or confirmed. */
  readonly onTick = new Signal();

  constructor(atlas: SpriteAtlas, font: Font) {
    super(atlas, font);
    this.name = 'menu';
    this.x = SCREEN.width / 2;
  }

  open(title: string, note: string, choices: Record<string, () => void>): void {
    this.close();
    this.title = title;
    this.#actions = Object.values(choices);
    const height = 50 + this.#actions.length * ROW_HEIGHT;
    const top = (SCREEN.height - height) / 2 - 18;
    const label = (text: string, y: number, options = {}): Text =>
      this.add(this.write(text, { y, pivot: [0.5, 0.5], ...options }));
    this.add(new Sprite(this.atlas.getFrame('panel'), { y: top, width: WIDTH, height, borders: 4, pivot: [0.5, 0] }));
    label(title, top + 16, { fontSize: 16, color: GOLD });
    label(note, top + 32, { color: '#b8a8d0' });
    this.rows = Object.keys(choices).map((choice, index) => {
      const y = top + 50 + index * ROW_HEIGHT;
      const row = this.add(new Sprite(null, { name: choice, y, width: WIDTH - 16, height: ROW_HEIGHT - 2 }));
      label(choice, y);
      return row;
    });
    this.#highlight(0);
  }

  close(): void {
    this.removeChildren();
    this.title = '';
    this.rows = [];
  }

  steer({ frame }: Controls): void {
    const move = Number(frame.down.pressed) - Number(frame.up.pressed);
    if (move !== 0) this.pointAt(this.rows[(this.#chosen + move + this.rows.length) % this.rows.length]);
    if (frame.confirm.pressed) this.confirm();
  }

  pointAt(row: Sprite): void {
    if (row === this.rows[this.#chosen]) return;
    this.onTick.dispatch();
    this.#highlight(this.rows.indexOf(row));
  }

  confirm(): void {
    this.onTick.dispatch();
    this.close();
    this.#actions[this.#chosen]();
  }

  #highlight(chosen: number): void {
    this.#chosen = chosen;
    for (const [index, row] of this.rows.entries()) row.tint = index === chosen ? '#208898' : '#3c2a4c';
  }
}
