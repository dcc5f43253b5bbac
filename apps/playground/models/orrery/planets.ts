// The column, the sun on top of it, and the enamelled planets on their arms.
import { arc, type Point, times } from '../toolkit/outline.js';
import { globeNoise, mixColors, paint, rgb, smoothstep, type Texel } from '../toolkit/paint.js';
import type { Finish, Part, Piece } from '../toolkit/part.js';
import { extrude, lathe, place, ring, sphere, type Vector } from '../toolkit/solids.js';
import { BRASS, COPPER, METAL, STEEL } from './finishes.js';
import { gear } from './gears.js';
import { glow } from './plinth.js';

const SUN_HEIGHT = 1.52;
const SUN_RADIUS = 0.25;

interface Planet {
  readonly name: string;
  readonly radius: number;
  readonly orbit: number;
  readonly height: number;
  readonly angle: number;
  readonly surface: (u: number, v: number) => Texel;
}

function mottled(dark: number, light: number, frequency: number): Planet['surface'] {
  return (u, v) => ({ color: mixColors(rgb(dark), rgb(light), smoothstep(-0.6, 0.6, globeNoise(u, v, frequency, 4))) });
}

function banded(dark: number, light: number, turbulence: number): Planet['surface'] {
  return (u, v) => {
    const latitude = v + globeNoise(u, v, 2.5, 3) * turbulence;
    const band = Math.sin(latitude * 38) * 0.6 + Math.sin(latitude * 17 + 1) * 0.5 + Math.sin(latitude * 83) * 0.2;
    return { color: mixColors(rgb(dark), rgb(light), smoothstep(-1, 0.8, band)) };
  };
}

function earth(u: number, v: number): Texel {
  const altitude = globeNoise(u, v, 1.1, 5);
  const sea = mixColors(rgb(0x0c3f9a), rgb(0x1f8fd0), smoothstep(-0.3, 0.1, altitude));
  const land = mixColors(rgb(0x3f9a4a), rgb(0xd2bc78), smoothstep(0.15, 0.6, altitude));
  const ice = smoothstep(0.38, 0.4, Math.abs(v - 0.5) + altitude * 0.06);
  return { color: mixColors(mixColors(sea, land, smoothstep(0.08, 0.12, altitude)), rgb(0xf4f6f8), ice) };
}

/** From the sun outwards. Each longer arm is lower, so it passes under the others. */
const PLANETS: Planet[] = [
  { name: 'Mercury', radius: 0.05, orbit: 0.46, height: 1.46, angle: 5.7, surface: mottled(0x6f6a68, 0xcfc6bb, 2) },
  { name: 'Venus', radius: 0.08, orbit: 0.62, height: 1.44, angle: 2.9, surface: banded(0xe0a850, 0xf8e6b8, 0.15) },
  { name: 'Earth', radius: 0.105, orbit: 0.88, height: 1.36, angle: 4.35, surface: earth },
  { name: 'Mars', radius: 0.075, orbit: 1.14, height: 1.45, angle: 0.9, surface: mottled(0x8c2814, 0xe8763c, 1.4) },
  { name: 'Jupiter', radius: 0.19, orbit: 1.36, height: 1.12, angle: 3.5, surface: banded(0xa8552c, 0xf4e4c8, 0.02) },
  { name: 'Saturn', radius: 0.14, orbit: 1.76, height: 1.28, angle: 0.05, surface: banded(0xc79c58, 0xf2e0b0, 0.005) },
];

const IVORY: Finish = { name: 'Ivory', color: [0.85, 0.76, 0.58], roughness: 0.35 };

/** A stem from one height up to another, where it opens into a cup. */
function stem(bottom: number, top: number): Point[] {
  // biome-ignore format: one profile to a line
  return [[0, bottom - 0.03], [0.022, bottom - 0.02], [0.022, bottom + 0.04], [0.011, bottom + 0.055], [0.009, top - 0.04], [0.028, top + 0.004], [0, top + 0.004]];
}

function moon(height: number): Part {
  const pieces: Piece[] = [
    [gear(16, 0.011, 0.016), METAL, COPPER],
    [
      extrude(
        [
          [
            [0.02, -0.008],
            [0.17, -0.008],
            [0.17, 0.008],
            [0.02, 0.008],
          ],
        ],
        0.016,
        0.028,
        0.003,
      ),
      METAL,
      STEEL,
    ],
    [
      place(
        lathe(
          [
            [0.005, 0.02],
            [0.005, 0.2],
          ],
          8,
        ),
        [0.16, 0, 0],
      ),
      METAL,
      STEEL,
    ],
    [place(sphere(0.03, 16), [0.16, 0.22, 0]), IVORY],
  ];
  return { name: 'Moon', position: [0, height - 0.22, 0], angle: 1.6, spin: 1.1, pieces };
}

function globe({ name, radius, height, surface }: Planet): Part {
  const finish: Finish = { name: `${name} enamel`, maps: paint(256, 128, surface), roughness: 0.28 };
  const pieces: Piece[] = [[sphere(radius, radius > 0.1 ? 36 : 24), finish]];
  if (name !== 'Saturn') return { name, position: [0, height, 0], spin: 0.5, pieces };
  const bands: [number, number, Vector][] = [
    [0.175, 0.21, [0.6, 0.45, 0.3]],
    [0.215, 0.27, [1, 1, 1]],
    [0.282, 0.31, [0.8, 0.66, 0.5]],
  ];
  pieces.push(...bands.map(([inner, outer, tint]): Piece => [ring(inner, outer, -0.004, 0.004, 40), IVORY, tint]));
  return { name, position: [0, height, 0], tilt: -0.42, spin: 0.5, pieces };
}

function arm(planet: Planet, index: number): Part {
  const { name, radius, orbit, height, angle } = planet;
  const level = 1.0 - index * 0.115;
  const collar = 0.062 + index * 0.007;
  const edge = (side: number): Point[] =>
    times(7, (step) => [0.04 + ((orbit - 0.04) * step) / 6, side * (0.03 - step * 0.0025)]);
  const bar = extrude([[...edge(-1), ...edge(1).reverse()]], level, level + 0.024, 0.006);
  const tail = place(
    lathe(
      [
        [0.01, 0],
        [0.01, collar + 0.11],
      ],
      8,
    ),
    [0, level + 0.012, 0],
    [0, 0, 90],
  );
  const stand: Part = {
    name: `${name} stand`,
    position: [orbit, 0, 0],
    pieces: [[lathe(stem(level, height - radius), 12), METAL, BRASS]],
    children: [globe(planet), ...(name === 'Earth' ? [moon(height)] : [])],
  };
  const pieces: Piece[] = [
    [ring(0.03, collar, level - 0.018, level + 0.042, 24), METAL, BRASS],
    [place(gear(14 + index, 0.012, 0.018), [0, level - 0.046, 0]), METAL, index % 2 ? COPPER : STEEL],
    [bar, METAL, BRASS],
    [tail, METAL, STEEL],
    [place(sphere(0.022 + index * 0.004, 16), [-collar - 0.12, level + 0.012, 0]), METAL, BRASS],
  ];
  // Kepler's third law.
  return { name: `${name} arm`, angle, spin: 0.13 / orbit ** 1.5, pieces, children: [stand] };
}

function sun(): Part {
  const fire: Finish = {
    name: 'Sun',
    glows: true,
    maps: paint(256, 128, (u, v) => ({
      color: mixColors(rgb(0xffd066), rgb(0xfff4c8), smoothstep(-1.1, 0.8, globeNoise(u, v, 4, 2))),
    })),
  };
  const hoop = (radius: number, degrees: Vector, tint: Vector): Piece => [
    place(ring(radius, radius + 0.022, -0.009, 0.009, 56), [0, 0, 0], degrees),
    METAL,
    tint,
  ];
  return {
    name: 'Sun',
    position: [0, SUN_HEIGHT, 0],
    spin: -0.15,
    pieces: [
      [sphere(SUN_RADIUS, 40), fire],
      hoop(0.34, [90, 20, 0], BRASS),
      hoop(0.34, [90, 110, 0], BRASS),
      hoop(0.32, [23, 0, 0], COPPER),
      [lathe([[0.03, 0.355], [0.012, 0.38], ...arc(0.026, -1, 1.1, 4, [0, 0.41]), [0, 0.52]], 12), METAL, BRASS],
    ],
  };
}

export function solarSystem(): Part {
  // biome-ignore format: one profile to a line
  const column: Point[] = [[0.15, 0.117], [0.15, 0.15], [0.125, 0.16], [0.1, 0.185], [0.075, 0.23], [0.064, 0.28], [0.064, 0.3], [0.09, 0.315], [0.09, 0.335], [0.04, 0.35], [0.04, 1.06], [0.06, 1.075], [0.06, 1.09], [0.03, 1.11], [0.022, 1.16], [0.024, 1.22], [0.07, 1.285], [0, 1.285]];
  return {
    name: 'Solar system',
    pieces: [[lathe(column, 28), METAL, BRASS]],
    children: [sun(), glow('Sunlight', SUN_HEIGHT, 0.95, 3), ...PLANETS.map(arm)],
  };
}
