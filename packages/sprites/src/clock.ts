import { type Plugin, PRIORITY_ANIMATION, type TimeState } from '@tickwork/core';
import {
  defineService,
  SCENE,
  type Scene,
  type SceneService,
  type ServiceKind,
  type Tickable,
  TickList,
} from '@tickwork/scene';
import { FlipBookState } from './flip-book-state.js';

/** Advances the flip-books and animated tiles of one scene. */
export class SpriteClock implements SceneService {
  readonly name = 'sprites';
  readonly order: number = PRIORITY_ANIMATION;
  readonly inFrames: TickList<TimeState> = new TickList();
  readonly inSteps: TickList<TimeState> = new TickList();
  readonly state: FlipBookState = new FlipBookState();

  fixedUpdate(time: TimeState): void {
    this.inSteps.tick(time);
  }

  update(time: TimeState): void {
    this.inFrames.tick(time);
  }
}

const SPRITE_CLOCK: ServiceKind<SpriteClock> = /* @__PURE__ */ defineService('flip-books', () => new SpriteClock());

/** One node's place on a scene's clock. */
export class ClockSeat implements Tickable<TimeState> {
  listIndex = -1;
  #list: TickList<TimeState> | null = null;

  constructor(readonly tick: (time: TimeState) => void) {}

  /** Returns the scene's clock. */
  moveTo(scene: Scene | null, list: 'inFrames' | 'inSteps'): SpriteClock | null {
    const clock = scene === null || scene.disposed ? null : SPRITE_CLOCK.of(scene);
    const next = clock?.[list] ?? null;
    if (next !== this.#list) {
      this.#list?.remove(this);
      next?.add(this);
      this.#list = next;
    }
    return clock;
  }
}

/** Adds the clock of flip-books to an application's scene at the start. They work the same without it. */
export function spritesPlugin(): Plugin {
  return {
    name: 'sprites',
    install(context): void {
      SPRITE_CLOCK.of(context.require(SCENE));
    },
  };
}
