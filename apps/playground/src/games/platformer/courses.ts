// The levels, as data. The way leads along -Z, from each stop to the next.

export type Place = readonly [x: number, y: number, z: number];

export interface Island {
  readonly type: 'island';
  /** The middle of its top. */
  readonly at: Place;
  readonly radius: 2 | 3 | 5;
  /** What stands in its middle. */
  readonly has?: 'flag' | 'spring' | 'gate';
  /** How many cogs, and how many burrs, go round that. */
  readonly cogs?: number;
  readonly burrs?: number;
}

/** Flies from `at` to `to` and back. */
export interface Ferry {
  readonly type: 'ferry';
  readonly at: Place;
  readonly to: Place;
  readonly seconds: number;
}

/** Drops soon after it is stepped on, and comes back. */
export interface Slab {
  readonly type: 'slab';
  readonly at: Place;
}

export type Stop = Island | Ferry | Slab;

export interface Course {
  readonly title: string;
  readonly next: CourseName | null;
  readonly music: string;
  readonly haze: string;
  /** `from` points towards it. */
  readonly sun: { readonly color: string; readonly intensity: number; readonly from: Place };
  readonly fill: { readonly color: string; readonly intensity: number };
  readonly hasLanterns: boolean;
  readonly stops: readonly Stop[];
}

export type CourseName = 'meadow' | 'dusk';

export const COURSES: Readonly<Record<CourseName, Course>> = {
  meadow: {
    title: 'Windmill Meadows',
    next: 'dusk',
    music: 'music-daylight',
    haze: '#cfe6fb',
    sun: { color: '#fff0d2', intensity: 2.7, from: [-0.65, 0.85, 0.4] },
    fill: { color: '#ffeedd', intensity: 0.3 },
    hasLanterns: false,
    stops: [
      { type: 'island', at: [0, 0, 0], radius: 5 },
      { type: 'island', at: [4, 0.8, -9.5], radius: 3, cogs: 5 },
      { type: 'island', at: [-2, 1.6, -14.5], radius: 2, cogs: 1 },
      { type: 'island', at: [-7.5, 2.2, -22], radius: 5, has: 'flag', cogs: 6, burrs: 1 },
      { type: 'ferry', at: [-2, 2.2, -27.5], to: [5.5, 2.6, -29], seconds: 6 },
      { type: 'island', at: [10.5, 2.8, -33], radius: 3, cogs: 5 },
      { type: 'island', at: [8, 2.8, -40], radius: 2, has: 'spring' },
      { type: 'island', at: [3, 7.5, -46], radius: 3, has: 'flag' },
      { type: 'ferry', at: [-2.5, 7.5, -49], to: [-3, 11, -54], seconds: 6 },
      { type: 'island', at: [0, 11.5, -62], radius: 5, has: 'gate' },
    ],
  },
  dusk: {
    title: 'Lantern Heights',
    next: null,
    music: 'music-dusk',
    haze: '#e9a096',
    sun: { color: '#ffc898', intensity: 3.6, from: [-0.85, 0.62, -0.2] },
    fill: { color: '#ffe2f0', intensity: 0.5 },
    hasLanterns: true,
    stops: [
      { type: 'island', at: [0, 0, 0], radius: 5 },
      { type: 'slab', at: [-2.5, 0.4, -8.5] },
      { type: 'slab', at: [-6, 1, -12.5] },
      { type: 'island', at: [-3, 1.5, -19], radius: 3, cogs: 5 },
      { type: 'ferry', at: [2.5, 1.5, -22], to: [9.5, 1.5, -23], seconds: 5 },
      { type: 'ferry', at: [13.5, 5, -33], to: [13, 1.8, -26.5], seconds: 5 },
      { type: 'island', at: [9, 5.5, -40.5], radius: 5, has: 'flag', cogs: 8, burrs: 2 },
      { type: 'island', at: [0.5, 5.2, -44.5], radius: 2, has: 'spring' },
      { type: 'island', at: [-5, 8.5, -50], radius: 2, has: 'spring' },
      { type: 'island', at: [-3, 13, -57.5], radius: 3, has: 'flag' },
      { type: 'slab', at: [1, 13.3, -63] },
      { type: 'slab', at: [5, 13.8, -66.5] },
      { type: 'slab', at: [2, 14.4, -71] },
      { type: 'island', at: [-2, 15, -79], radius: 5, has: 'gate', burrs: 3 },
    ],
  },
};
