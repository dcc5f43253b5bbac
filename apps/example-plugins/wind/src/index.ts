import {
  defineCapability,
  type Plugin,
  type PluginContext,
  PRIORITY_ANIMATION,
  requireAtLeast,
  requireFinite,
} from '@tickwork/core';

/** The air's movement, as other plugins see it. */
export interface Airflow {
  /** Metres a second along world X. */
  readonly x: number;
  /** Metres a second along world Z. */
  readonly z: number;
}

/** Gives the airflow, which is rewritten in each fixed step. */
export const WIND = /* @__PURE__ */ defineCapability<Airflow>('example.wind');

/** What a {@link Wind} is made with. */
export interface WindOptions {
  /** The mean speed, in metres a second. Default 3. */
  speed?: number;
  /** Where it blows to, in radians from +X towards +Z. Default 0. */
  heading?: number;
}

/** Gusts take the speed this far above and below its mean. */
const GUST_SHARE = 0.4;

/** A wind that gusts with simulation time, so it pauses with the game and is the same at any frame rate. */
export class Wind implements Plugin {
  /** What other plugins list as their dependency. */
  readonly name = 'wind';
  /** What their ranges are checked against. */
  readonly version = '1.0.0';

  readonly #airflow = { x: 0, z: 0 };
  readonly #heading: number;
  #speed = 0;

  constructor({ speed = 3, heading = 0 }: WindOptions = {}) {
    this.speed = speed;
    this.#heading = requireFinite('Wind', 'heading', heading);
  }

  /** The mean speed, in metres a second. */
  get speed(): number {
    return this.#speed;
  }
  set speed(speed: number) {
    this.#speed = requireAtLeast('Wind', 'speed', speed, 0);
  }

  /** The airflow as of the last fixed step. */
  get airflow(): Airflow {
    return this.#airflow;
  }

  /** Adds the system that blows, and offers {@link WIND}. */
  install(context: PluginContext): void {
    context.addSystem({
      name: 'wind',
      // Before gameplay and physics, so that they feel this step's gust.
      order: PRIORITY_ANIMATION,
      fixedUpdate: ({ simulationTime }) => {
        const gust = Math.sin(simulationTime * 1.7) * Math.cos(simulationTime * 0.6);
        const speed = this.#speed * (1 + GUST_SHARE * gust);
        this.#airflow.x = speed * Math.cos(this.#heading);
        this.#airflow.z = speed * Math.sin(this.#heading);
      },
    });
    context.provide(WIND, this.#airflow);
  }
}
