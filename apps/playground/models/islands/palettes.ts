/** The sRGB colours of one level. Pairs go from dark or low to light or high. */
export interface Palette {
  readonly grass: readonly [number, number];
  readonly soil: readonly [number, number];
  readonly rock: readonly [number, number];
  readonly leaves: readonly [number, number];
  readonly needles: readonly [number, number];
  readonly petals: readonly [number, number];
  readonly cloud: readonly [number, number];
  readonly sky: { readonly zenith: number; readonly low: number; readonly horizon: number; readonly depths: number };
  /** Where the sky glows: radians to the right of -Z, and above the horizon. */
  readonly sun: { readonly color: number; readonly around: number; readonly up: number };
}

export const PALETTES = {
  meadow: {
    grass: [0x4f9e3f, 0x93cc4e],
    soil: [0x9a6240, 0xc98d58],
    rock: [0x5d6488, 0xa39a9b],
    leaves: [0x2f8a4c, 0xa5d94f],
    needles: [0x1c6b58, 0x4fb06a],
    petals: [0xfff6e6, 0xff8fa8],
    cloud: [0xb4cdf0, 0xffffff],
    sky: { zenith: 0x3a7fe0, low: 0x74b8f7, horizon: 0xd3e9fb, depths: 0x5c9fe6 },
    sun: { color: 0xfff4d8, around: -2.1, up: 0.85 },
  },
  dusk: {
    grass: [0x2f7f7c, 0x62b08c],
    soil: [0x7c4a5c, 0xb2706a],
    rock: [0x3d3566, 0x86739c],
    leaves: [0xb83a6a, 0xffa06b],
    needles: [0x23406e, 0x3f8f9c],
    petals: [0xffe08a, 0xc9a6ff],
    cloud: [0x8a62ad, 0xffc7a8],
    sky: { zenith: 0x2c2f78, low: 0x9a62b4, horizon: 0xf7a98c, depths: 0x4b3c8c },
    sun: { color: 0xfff0c0, around: -0.42, up: 0.05 },
  },
} as const satisfies Record<string, Palette>;
