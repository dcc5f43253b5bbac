import { defineSchema } from '@tickwork/scene';
import { type Font, type Node2D, Sprite, type SpriteAtlas, type Text } from '@tickwork/sprites';
import { SCREEN, type Trip } from '../trip.js';
import { GOLD, Widget } from './style.js';

/** How long a level's name is shown. */
const BANNER_SECONDS = 2.5;

/** The gems, the time, the level's name and a button to pause. */
export class Hud extends Widget {
  static override readonly schema = defineSchema(this, 'Hud', {});

  readonly pauseButton: Sprite;
  readonly #gems: Text;
  readonly #time: Text;
  readonly #banner: Node2D;
  readonly #title: Text;

  constructor(atlas: SpriteAtlas, font: Font) {
    super(atlas, font);
    this.name = 'hud';
    const panel = (x: number, y: number, width: number, height: number): Sprite =>
      new Sprite(atlas.getFrame('panel'), { x, y, width, height, borders: 4, pivot: [0, 0] });
    this.add(panel(4, 4, 84, 17));
    this.add(new Sprite(atlas.getFrame('gem-4'), { x: 14, y: 12 }));
    this.#gems = this.add(this.write('', { x: 23, y: 8, color: GOLD }));
    this.#time = this.add(this.write('', { x: 82, y: 8, pivot: [1, 0] }));
    this.pauseButton = this.add(new Sprite(atlas.getFrame('pause'), { x: SCREEN.width - 12, y: 12 }));
    this.#banner = this.add(panel(100, 34, 120, 24));
    this.#title = this.#banner.add(this.write('', { x: 60, y: 12, fontSize: 16, pivot: [0.5, 0.5] }));
  }

  show({ state, allGems, settings }: Trip): void {
    const seconds = Math.floor(state.homeAt ?? state.clock);
    this.#gems.text = `${state.gems} / ${allGems}`;
    this.#time.text = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
    this.#title.text = settings.title;
    this.#banner.visible = state.clock > 0 && state.clock < BANNER_SECONDS;
    this.#banner.opacity = (BANNER_SECONDS - state.clock) * 4;
  }
}
