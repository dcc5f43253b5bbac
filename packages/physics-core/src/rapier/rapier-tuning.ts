// Rapier has settings that its JavaScript bindings leave out, and whose defaults give wrong results. They are written
// straight into its memory, at the places where the pinned builds keep them. Snapshots carry them like any other state.

import { LARGEST } from '../solver-numbers.js';
import type { Space } from '../space.js';
import { slotOf } from './handle-table.js';
import type { RapierModule, RapierWorld } from './rapier-api.js';
import { addressOf, viewMemory, wrongBuild } from './rapier-memory.js';

/** Offsets in bytes into `IntegrationParameters`. */
const PARAMETERS = { warmStart: 28, recoverySpeed: 40, speedLimit: 48 };
/** What a new world has there. */
const DEFAULTS = { warmStart: 1, recoverySpeed: 3, speedLimit: 400 };

type Parameter = keyof typeof PARAMETERS;

/** Where a `RigidBodySet` points to its bodies, how long one is, and where one has `soft_ccd_prediction`. */
type BodyLayout = [list: number, stride: number, prediction: number];

/** The 3D deterministic, 3D SIMD and 2D builds. */
const BODY_LAYOUTS: BodyLayout[] = [
  [472, 448, 412],
  [488, 464, 432],
  [296, 272, 236],
];

/** How far `allow_fast_rotation` lies behind `soft_ccd_prediction`. */
const FAST_ROTATION = 6;

/** How fast overlapping bodies part, in metres a second. */
const RECOVERY_SPEED = 3;

/** What a game on the screen that names no `unitsPerMeter` is taken to have, for that speed alone. */
const USUAL_PIXELS_PER_METRE = 50;

const layouts = /* @__PURE__ */ new WeakMap<RapierModule, BodyLayout>();

/** The settings of one Rapier world that have no setter. */
export class RapierTuning {
  /** Whether the world came with Rapier's own settings, as a new one does, and one from a snapshot of version 1. */
  readonly wasUntuned: boolean;
  readonly #world: RapierWorld;
  readonly #layout: BodyLayout;
  readonly #rapier: RapierModule;

  constructor({ up, unit }: Space, rapier: RapierModule, world: RapierWorld) {
    this.#world = world;
    this.#rapier = rapier;
    this.#layout = layouts.get(rapier) ?? this.#findLayout(rapier);
    layouts.set(rapier, this.#layout);
    const speedLimit = Math.fround((2 * LARGEST) / unit);
    this.wasUntuned = this.#memory().getFloat32(this.#findParameter('speedLimit'), true) !== speedLimit;
    this.#setParameter('speedLimit', speedLimit);
    this.#setParameter('recoverySpeed', RECOVERY_SPEED * (up === -1 && unit === 1 ? USUAL_PIXELS_PER_METRE : 1));
  }

  /** Lifts the limit of an eighth of a turn in a step, which brakes whatever rolls. */
  allowFastSpin(handle: number, isAllowed: boolean): void {
    this.#memory().setUint8(this.#locate(this.#world, this.#layout, handle) + FAST_ROTATION, Number(isAllowed));
  }

  allowsFastSpin(handle: number): boolean {
    return this.#memory().getUint8(this.#locate(this.#world, this.#layout, handle) + FAST_ROTATION) !== 0;
  }

  /** Whether the next step starts from the contact impulses of the last. */
  setWarmStart(isWarm: boolean): void {
    this.#setParameter('warmStart', Number(isWarm));
  }

  #setParameter(name: Parameter, value: number): void {
    this.#memory().setFloat32(this.#findParameter(name), value, true);
  }

  #findParameter(name: Parameter, world = this.#world): number {
    return addressOf(world.integrationParameters.raw) + PARAMETERS[name];
  }

  #locate(world: RapierWorld, [list, stride, prediction]: BodyLayout, handle: number): number {
    return this.#memory().getUint32(addressOf(world.bodies.raw) + list, true) + slotOf(handle) * stride + prediction;
  }

  /** Looks for the defaults and for two marked bodies, so that a different build is never written to. */
  #findLayout(rapier: RapierModule): BodyLayout {
    const world = new rapier.World(this.#world.gravity as never);
    const marks = [1234.5, 6789.5];
    const handles = marks.map((softCcdPrediction) => {
      const description = new rapier.RigidBodyDesc(rapier.RigidBodyType.Dynamic);
      return world.createRigidBody(Object.assign(description, { softCcdPrediction })).handle;
    });
    const memory = this.#memory();
    const found = BODY_LAYOUTS.find((layout) =>
      handles.every((handle, index) => {
        const at = this.#locate(world, layout, handle);
        return at + 4 <= memory.byteLength && memory.getFloat32(at, true) === marks[index];
      }),
    );
    const hasDefaults = (Object.keys(DEFAULTS) as Parameter[]).every(
      (name) => memory.getFloat32(this.#findParameter(name, world), true) === DEFAULTS[name],
    );
    world.free();
    if (found && hasDefaults) return found;
    throw wrongBuild('initialize');
  }

  #memory(): DataView {
    return viewMemory(this.#rapier, this.#world);
  }
}
