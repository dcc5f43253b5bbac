// What the islands' models have in common: hand-cut facets, and colour in the vertices.
import { vec3 } from 'gl-matrix';
import { type Point, polar, TURN, times } from '../toolkit/outline.js';
import { mixColors, rgb, seededRandom, smoothstep } from '../toolkit/paint.js';
import type { Finish, Tint } from '../toolkit/part.js';
import { extrude, lift, type Solid, stitch, type Vector, type Vertex } from '../toolkit/solids.js';

export const MATTE: Finish = { name: 'Matte', roughness: 0.9 };
export const METAL: Finish = { name: 'Metal', metallic: 0.7, roughness: 0.32 };
export const UNLIT: Finish = { name: 'Unlit', glows: true };
/** The game makes this one shine. */
export const LAMP: Finish = { name: 'Lamp', roughness: 0.5 };

export function linear(hex: number): Vector {
  const [red, green, blue] = rgb(hex);
  return [red ** 2.2, green ** 2.2, blue ** 2.2];
}

/** From one colour at a height to another at a greater one. */
export function gradient(lowColor: number, highColor: number, low: number, high: number): Tint {
  return ({ position }) => mixColors(linear(lowColor), linear(highColor), smoothstep(low, high, position[1]));
}

/** Gives each triangle its own vertices and normal. */
export function facet({ vertices, indices }: Solid): Solid {
  const corners: Vertex[] = [];
  for (let first = 0; first < indices.length; first += 3) {
    const [a, b, c] = times(3, (corner) => vertices[indices[first + corner]].position);
    const normal = vec3.cross([0, 0, 0], vec3.subtract([0, 0, 0], b, a), vec3.subtract([0, 0, 0], c, a));
    if (vec3.length(normal) < 1e-7) continue;
    const [x, y, z] = vec3.normalize(normal, normal);
    for (const position of [a, b, c]) corners.push({ position, normal: [x, y, z], uv: [0, 0] });
  }
  return { vertices: corners, indices: corners.map((_, index) => index) };
}

/** Turns a profile of [radius, height] about Y in facets, with each corner off by up to `roughness` of its radius. */
export function hew(profile: readonly Point[], sides: number, roughness = 0, seed = 1): Solid {
  const random = seededRandom(seed * 7919);
  const stray = (): number => (random() * 2 - 1) * roughness;
  const rows = profile.map(([radius, height], row) => {
    const ring = times(sides, (side): Vertex => {
      const angle = ((side + (roughness > 0 ? row / 2 : 0.5) + stray()) / sides) * TURN;
      const position = lift(polar(radius * (1 + stray()), angle), height + stray() * Math.min(radius, 1.5));
      return { position, normal: [0, 1, 0], uv: [0, 0] };
    });
    return [...ring, ring[0]];
  });
  return facet(stitch(rows));
}

/** A rough ball around the origin. */
export function lump(radius: number, seed: number, squash = 1): Solid {
  const profile = times(6, (row): Point => {
    const [across, up] = polar(radius, (row / 5 - 0.5) * Math.PI);
    return [across, up * squash];
  });
  return hew(profile, 8, 0.1, seed);
}

/** A bevelled block around the Y axis. */
export function block(width: number, depth: number, bottom: number, top: number): Solid {
  const [x, y] = [width / 2, depth / 2];
  // biome-ignore format: one outline to a line
  return extrude([[[-x, -y], [x, -y], [x, y], [-x, y]]], bottom, top, Math.min(width, depth, top - bottom, 0.3) / 6);
}
