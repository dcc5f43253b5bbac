import type { ColorInput, ReadonlyNumberArray } from '@tickwork/scene';
import { type Property, property } from '@tickwork/scene';

/** A number, or the least and greatest from which each particle draws its own. */
export type RandomRange = number | readonly [min: number, max: number];

/**
 * A value over a particle's life, from 0 at birth to 1 at death: values that are spaced evenly, keys in rising order, or
 * a function, which is sampled when it is set.
 */
export type LifeCurve<Value> =
  readonly Value[] | readonly { readonly at: number; readonly value: Value }[] | ((life: number) => Value);

/**
 * Where particles are born, around the emitter's origin. A circle lies in the XZ plane, or in XY if the emitter is
 * `flat`. An `innerRadius` leaves the middle empty. A box without a depth is a rectangle.
 */
export type EmitterShape =
  | { readonly type: 'point' }
  | { readonly type: 'sphere' | 'circle'; readonly radius: number; readonly innerRadius?: number }
  | { readonly type: 'box'; readonly width: number; readonly height: number; readonly depth?: number };

/** Particles that are born together. */
export interface ParticleBurst {
  /** How many. */
  readonly count: number;
  /** Seconds after the emitter starts to play. Default 0. */
  readonly time?: number;
}

/** A texture that is a grid of frames, read in rows from the top left. */
export interface ParticleFlipBook {
  /** Frames across. */
  readonly columns: number;
  /** Frames down. Default 1. */
  readonly rows?: number;
  /** How many cells are in use. Default all. */
  readonly frameCount?: number;
  /** Loops at this speed; 0 holds a frame. By default the frames play once over a particle's life. */
  readonly framesPerSecond?: number;
  /** Whether each particle starts at a frame of its own. Default false. */
  readonly randomStart?: boolean;
}

/** All that can be changed about an effect. Vectors have three numbers, or two for x and y. */
export interface ParticleSettings {
  /** Births a second. Default 0. */
  rate: number;
  /** Births for each unit that the emitter travels in the world, for trails. Default 0. */
  ratePerDistance: number;
  /** Births at set times. Default none. */
  bursts: readonly ParticleBurst[];
  /** Seconds for which it emits. Default Infinity. */
  duration: number;
  /** Whether it starts again after `duration`. Default false. */
  loop: boolean;
  /** Seconds that a particle lives, up to 500. Default 1. */
  lifetime: RandomRange;

  /** Where particles are born. Default a point. */
  shape: EmitterShape;
  /** Keeps births, spread, swirl and turbulence in the XY plane, for 2D. Default false. */
  flat: boolean;
  /** Where they head, in the emitter's axes, or away from its origin. Default `[0, 1, 0]`. */
  direction: ReadonlyNumberArray | 'outward';
  /** How far they may stray from `direction`, from 0 to pi, which is every way. Default 0. */
  spread: number;
  /** Units a second at birth. Default 1. */
  speed: RandomRange;
  /** The share of the emitter's own velocity that a particle in world space starts with. Default 0. */
  inheritVelocity: number;

  /** An acceleration, in the axes of the emitter's `space`. Default none. */
  gravity: ReadonlyNumberArray;
  /** How fast particles take on the velocity of the air: the difference shrinks by e^-drag each second. Default 0. */
  drag: number;
  /** The velocity of the air, in the same axes as `gravity`. It acts through `drag`. Default none. */
  wind: ReadonlyNumberArray;
  /** Radians a second at which particles circle the emitter's Y axis, or Z if it is `flat`. Default 0. */
  swirl: number;
  /** About how far each particle wanders from its path. Default 0. */
  turbulence: number;
  /** About how many times a second it wanders to and fro. Default 0.5. */
  turbulenceFrequency: number;

  /** A particle's height. Default 0.1. */
  size: RandomRange;
  /** Multiplies `size`. Default constant. */
  sizeOverLife: LifeCurve<number>;
  /** A particle's width over its height. Default 1. */
  aspect: number;
  /** Radians at birth, counter-clockwise as seen. Default 0. */
  angle: RandomRange;
  /** Radians a second. Default 0. */
  spin: RandomRange;
  /** Multiplies `spin`. Default constant. */
  spinOverLife: LifeCurve<number>;
  /** Particles face the camera; do so with their top towards where they go; or lie in the emitter's XZ plane. Default `camera`. */
  facing: 'camera' | 'motion' | 'ground';
  /** Lengthens a particle that faces its `motion` by the way that it makes in so many seconds. Default 0. */
  stretch: number;
  /** The size of a pixel of pixel art, to which sizes and places are rounded. Default 0, for none. */
  pixelSize: number;

  /** Every particle's colour. Default white. */
  color: ColorInput;
  /** Up to 16 colours, of which each particle draws one. It multiplies `color`. Default white alone. */
  palette: readonly ColorInput[];
  /** Multiplies `color`. Default constant. */
  colorOverLife: LifeCurve<ColorInput>;
  /** Multiplies the colour's alpha. Default constant. */
  opacityOverLife: LifeCurve<number>;
  /** What is drawn without a `colorMap`: a spot that fades outward, a disc or a square. Default `glow`. */
  form: 'glow' | 'disc' | 'square';
  /** How the `colorMap` is cut into frames. Default null. */
  flipBook: ParticleFlipBook | null;
}

/** Those that can take several forms are data here, and are checked as the effect is made. */
export const SETTINGS: Readonly<Record<keyof ParticleSettings, Property>> = {
  rate: property.number(0, { min: 0 }),
  ratePerDistance: property.number(0, { min: 0 }),
  bursts: property.data([]),
  duration: property.number(Infinity, { min: 0, max: Infinity }),
  loop: property.boolean(false),
  lifetime: property.data(1),
  shape: property.data({ type: 'point' }),
  flat: property.boolean(false),
  direction: property.data([0, 1, 0]),
  spread: property.number(0, { min: 0, max: Math.PI, unit: 'in radians' }),
  speed: property.data(1),
  inheritVelocity: property.number(0),
  gravity: property.data([0, 0, 0]),
  drag: property.number(0, { min: 0 }),
  wind: property.data([0, 0, 0]),
  swirl: property.number(0),
  turbulence: property.number(0, { min: 0 }),
  turbulenceFrequency: property.number(0.5, { min: 0 }),
  size: property.data(0.1),
  sizeOverLife: property.data([1]),
  aspect: property.number(1, { above: 0 }),
  angle: property.data(0),
  spin: property.data(0),
  spinOverLife: property.data([1]),
  facing: property.choice(['camera', 'motion', 'ground']),
  stretch: property.number(0, { min: 0 }),
  pixelSize: property.number(0, { min: 0 }),
  color: property.data('#fff'),
  palette: property.data(['#fff']),
  colorOverLife: property.data(['#fff']),
  opacityOverLife: property.data([1]),
  form: property.choice(['glow', 'disc', 'square']),
  flipBook: property.data(null),
};
for (const [name, each] of Object.entries(SETTINGS)) each.label = `ParticleEmitter: ${name}`;

export const DEFAULT_SETTINGS = Object.fromEntries(
  Object.entries(SETTINGS).map(([name, each]) => [name, each.default]),
) as unknown as Readonly<ParticleSettings>;

export function isDefaultSetting(name: string, value: unknown): boolean {
  const setting = SETTINGS[name as keyof ParticleSettings];
  return setting.equals(value, setting.default);
}
