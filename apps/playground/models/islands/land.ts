import { type Point, polar, TURN, times } from '../toolkit/outline.js';
import { mixColors, seededRandom, smoothstep, tilingNoise } from '../toolkit/paint.js';
import type { Part, Piece } from '../toolkit/part.js';
import { lift, place, sphere, stitch, type Vector, type Vertex } from '../toolkit/solids.js';
import type { Palette } from './palettes.js';
import { gradient, hew, linear, lump, MATTE, UNLIT } from './shapes.js';

/** A flat lawn at height 0, which rolls over the edge and hangs down in scallops. */
function turf(radius: number, { grass }: Palette): Piece {
  const scallops = Math.round(radius * 4);
  const columns = scallops * 6;
  const row = (reach: number, heightAt: (hang: number) => number, [outward, up]: Point): Vertex[] =>
    times(columns + 1, (column) => {
      const angle = (column / columns) * TURN;
      const hang = Math.abs(Math.sin((angle * scallops) / 2)) * (1 + 0.5 * Math.sin(angle * 5 + radius));
      const wobble = 1 + 0.02 * Math.sin(angle * 3 + radius) + 0.015 * Math.sin(angle * 7);
      return {
        position: lift(polar(reach * wobble, angle), heightAt(hang)),
        normal: lift(polar(outward, angle), up),
        uv: [0, 0],
      };
    });
  const solid = stitch([
    row(radius - 0.5, () => -0.4, [0, -1]),
    row(radius + 0.08, (hang) => -0.36 - 0.22 * hang, [0.8, -0.6]),
    row(radius + 0.15, () => -0.2, [1, 0]),
    row(radius + 0.07, () => -0.05, [0.6, 0.8]),
    ...times(radius + 3, (ring) => row((radius - 0.12) * (1 - ring / (radius + 2)), () => 0, [0, 1])),
  ]);
  const tint = ({ position: [x, y, z] }: Vertex): Vector => {
    const patch = tilingNoise(x / 40 + radius, z / 40, 1.6, 1.6, 2);
    return mixColors(linear(grass[0]), linear(grass[1]), smoothstep(-0.5, 0, y) * smoothstep(-1.3, 0.7, patch));
  };
  return [solid, MATTE, tint];
}

export function island(radius: number, palette: Palette): Part {
  const depth = 1.6 + radius * 1.15;
  const sides = 7 + radius * 2;
  const rock = gradient(...palette.rock, -depth, -1.2);
  // biome-ignore format: one profile to a line
  const core: Point[] = [[0, -depth], [radius * 0.3, -depth * 0.8], [radius * 0.52, -depth * 0.58], [radius * 0.78, -depth * 0.4], [radius * 0.84, -1.1]];
  // biome-ignore format: one profile to a line
  const soil: Point[] = [[radius * 0.6, -1.55], [radius * 0.91, -1.35], [radius * 0.96, -0.8], [radius * 0.95, -0.2]];
  const crags = times(radius + 1, (index): Piece => {
    const size = radius * (0.24 + 0.05 * (index % 3));
    // biome-ignore format: one profile to a line
    const crag = hew([[0, -size * 2.6], [size * 0.65, -size * 1.4], [size, -0.2], [size * 0.8, 0.2]], 6, 0.14, index + radius);
    return [place(crag, lift(polar(radius * 0.58, index * 2.4), -1.4)), MATTE, rock];
  });
  return {
    name: `Island${radius}`,
    pieces: [
      turf(radius, palette),
      [hew(soil, sides + 4, 0.035, radius), MATTE, gradient(...palette.soil, -1.5, -0.6)],
      [hew(core, sides, 0.13, radius), MATTE, rock],
      ...crags,
    ],
  };
}

export function boulder({ rock }: Palette): Part {
  const tint = gradient(...rock, -0.3, 0.4);
  return {
    name: 'Boulder',
    pieces: [
      [place(lump(0.5, 3, 0.8), [0, 0.2, 0]), MATTE, tint],
      [place(lump(0.26, 4, 0.8), [0.55, 0.08, 0.25]), MATTE, tint],
    ],
  };
}

/** Its shading is painted, which keeps it soft under any light. */
export function cloud({ cloud: [shade, light] }: Palette): Part {
  const random = seededRandom(77);
  const tint = ({ position, normal }: Vertex): Vector =>
    mixColors(
      linear(shade),
      linear(light),
      smoothstep(-0.7, 1.3, position[1] * 0.75 + normal[1] * 0.45 - normal[0] * 0.25),
    );
  const pieces = times(9, (index): Piece => {
    const reach = Math.sqrt(index / 8);
    const [x, z] = polar(reach, index * 2.4);
    const radius = 1.15 - 0.65 * reach + random() * 0.15;
    return [place(sphere(radius, 12), [x * 2.1, radius * 0.55 - 0.3, z * 1.1]), UNLIT, tint];
  });
  return { name: 'Cloud', pieces };
}
