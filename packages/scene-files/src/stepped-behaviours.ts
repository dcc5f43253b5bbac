// Runs a scene's behaviours in its fixed steps. Those change their fields, and the order in which they run decides the
// result, so both are in snapshots.
import type { TimeState } from '@tickwork/core';
import {
  defineService,
  type Scene,
  type ServiceKind,
  type ServiceState,
  type Tickable,
  TickList,
} from '@tickwork/scene';
import type { Behaviour } from './behaviour.js';

interface Turn extends Tickable<TimeState> {
  readonly list: TickList<TimeState>;
}

class SteppedBehaviours {
  readonly #scene: Scene;
  /** One system for each `order`. */
  readonly #lists = new Map<number, TickList<TimeState>>();
  /** In the order in which they entered. */
  readonly #turns = new Map<Behaviour, Turn>();
  readonly state: ServiceState<Behaviour[]>;

  constructor(scene: Scene) {
    this.#scene = scene;
    const turns = this.#turns;
    this.state = {
      get isEmpty(): boolean {
        return turns.size === 0;
      },
      save: () => (turns.size > 0 ? [...turns.keys()] : null),
      load: (saved) => {
        // Those that a newer version of the game has added go last.
        for (const behaviour of new Set([...(saved ?? []), ...turns.keys()])) {
          if (this.remove(behaviour)) this.add(behaviour);
        }
      },
    };
  }

  add(behaviour: Behaviour): void {
    const turn = {
      list: this.#listFor(behaviour.order),
      listIndex: -1,
      tick: (time: TimeState) => behaviour.fixedUpdate?.(time),
    };
    turn.list.add(turn);
    this.#turns.set(behaviour, turn);
  }

  remove(behaviour: Behaviour): boolean {
    const turn = this.#turns.get(behaviour);
    turn?.list.remove(turn);
    return this.#turns.delete(behaviour);
  }

  #listFor(order: number): TickList<TimeState> {
    const known = this.#lists.get(order);
    if (known) return known;
    const list = new TickList<TimeState>();
    // At once, or the step in which it first runs would depend on the frame rate.
    this.#scene.systems.add({ name: 'behaviours', order, entersAtOnce: true, fixedUpdate: (time) => list.tick(time) });
    this.#lists.set(order, list);
    return list;
  }
}

export const STEPPED_BEHAVIOURS: ServiceKind<SteppedBehaviours> = /* @__PURE__ */ defineService(
  'behaviours',
  (scene) => new SteppedBehaviours(scene),
);
