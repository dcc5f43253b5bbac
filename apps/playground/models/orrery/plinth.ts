// What stands still: the stone steps, the dial and the lanterns.
import { arc, circle, type Point, polar, sector, TURN, times } from '../toolkit/outline.js';
import { seededRandom } from '../toolkit/paint.js';
import type { Part, Piece } from '../toolkit/part.js';
import { disc, extrude, lathe, lift, place, ring, sphere } from '../toolkit/solids.js';
import { DIAL } from './dial.js';
import { BRASS, FLAME, GLASS, HALO, METAL, STONE } from './finishes.js';

const DIAL_RADIUS = 1.5;
const LANTERN_RADIUS = 1.93;

/** A warm light in a halo. */
export function glow(name: string, height: number, radius: number, intensity: number): Part {
  const halo = place(disc(radius, 1, 12), [0, 0, 0], [-90, 0, 0]);
  const light = { color: [1, 0.62, 0.28], intensity, range: radius * 6 } as const;
  return { name, position: [0, height, 0], facesCamera: true, light, pieces: [[halo, HALO]] };
}

/** A ring of blocks, no two quite alike. */
function course(count: number, inner: number, outer: number, bottom: number, top: number, shade: number): Piece[] {
  const random = seededRandom(count * 7919);
  return times(count, (index): Piece => {
    const from = ((index + 0.5) / count) * TURN;
    const outline = sector(inner, outer + random() * 0.014, from, from + TURN / count, 0.005);
    const brightness = shade * (0.7 + random() * 0.3);
    const warmth = random() * 0.12;
    const block = extrude([outline], bottom, top - random() * 0.01, 0.016);
    return [block, STONE, [brightness * (0.86 + warmth), brightness * 0.92, brightness * (1 - warmth)]];
  });
}

function lantern(index: number): Part {
  const octagon = (radius: number): Point[][] => [times(8, (corner) => polar(radius, ((corner + 0.5) / 8) * TURN))];
  // biome-ignore format: one profile to a line
  const [foot, chimney, cap, flame]: Point[][] = [
    [[0.11, 0.3], [0.11, 0.325], [0.07, 0.335], [0.04, 0.36], [0.026, 0.4], [0.026, 0.43], [0.05, 0.445], [0.026, 0.46], [0.04, 0.49], [0.1, 0.51], [0.1, 0.535], [0, 0.535]],
    [[0.08, 0.535], [0.102, 0.58], [0.112, 0.64], [0.105, 0.7], [0.085, 0.76]],
    [[0, 0.76], [0.13, 0.76], [0.13, 0.778], [0.085, 0.8], [0.05, 0.835], [0.03, 0.88], [0.012, 0.89], [0, 0.89]],
    [[0, 0.575], [0.02, 0.582], [0.034, 0.6], [0.038, 0.625], [0.03, 0.655], [0.014, 0.69], [0, 0.725]],
  ];
  const rib = extrude(
    [[...arc(0.238, -0.5, 0.5, 6, [-0.115, 0]), ...arc(0.226, 0.5, -0.5, 6, [-0.115, 0])]],
    -0.005,
    0.005,
    0.003,
  );
  return {
    name: 'Lantern',
    position: lift(polar(LANTERN_RADIUS, ((index + 0.62) / 4) * TURN), -0.17),
    pieces: [
      [extrude(octagon(0.2), 0, 0.06, 0.012), STONE, [0.6, 0.6, 0.62]],
      [extrude(octagon(0.15), 0.06, 0.245, 0.01), STONE, [0.75, 0.74, 0.74]],
      [extrude(octagon(0.19), 0.245, 0.3, 0.014), STONE, [0.85, 0.83, 0.8]],
      [lathe(foot), METAL, BRASS],
      [lathe(cap), METAL, BRASS],
      [place(sphere(0.022, 12), [0, 0.905, 0]), METAL, BRASS],
      ...times(4, (side): Piece => [place(rib, [0, 0.647, 0], [90, side * 90, 0]), METAL, BRASS]),
      [lathe(chimney), GLASS],
      [lathe(flame, 12), FLAME],
    ],
    children: [glow('Lamplight', 0.64, 0.34, 0.9)],
  };
}

export function plinth(): Part {
  const rivet = sphere(0.013, 8);
  return {
    name: 'Plinth',
    pieces: [
      [disc(DIAL_RADIUS, 36, 120), DIAL],
      [ring(DIAL_RADIUS - 0.02, DIAL_RADIUS + 0.06, -0.01, 0.045, 96), METAL, BRASS],
      ...times(
        48,
        (index): Piece => [place(rivet, lift(polar(DIAL_RADIUS + 0.02, (index / 48) * TURN), 0.045)), METAL, BRASS],
      ),
      ...course(16, DIAL_RADIUS + 0.05, 1.74, -0.18, 0.02, 0.85),
      ...course(20, 1.7, 2.16, -0.32, -0.165, 0.62),
      ...course(28, 2.08, 2.32, -0.47, -0.31, 0.42),
      // The core, which shows as mortar through the joints and closes the underside.
      [extrude([circle(2.12, 48)], -0.46, -0.2, 0.01), STONE, [0.2, 0.2, 0.2]],
      [extrude([circle(1.7, 48)], -0.2, -0.03, 0.01), STONE, [0.2, 0.2, 0.2]],
    ],
    children: times(4, lantern),
  };
}
