// What the player meets in every level. Whatever is stood on has its top at height 0.
import { circle, type Point, polar, TURN, times } from '../toolkit/outline.js';
import type { Part, Piece } from '../toolkit/part.js';
import { extrude, lathe, lift, place, ring, type Solid, sphere } from '../toolkit/solids.js';
import { writeKit } from '../toolkit/write-glb.js';
import { block, gradient, hew, LAMP, linear, MATTE, METAL } from './shapes.js';

const GOLD = linear(0xffc53a);
const IRON = linear(0x4a4a60);
const RED = linear(0xe8453a);
const STONE = gradient(0x8d8aa0, 0xe6dccb, -0.5, 0.1);

/** It lies flat, around the Y axis. */
function gear(radius: number, tooth: number, hole: number, teeth: number, thickness: number): Solid {
  const corners = (index: number): Point[] =>
    [0, 0.14, 0.42, 0.56].map((share, corner) =>
      polar(corner % 3 === 0 ? radius - tooth : radius, ((index + share) / teeth) * TURN),
    );
  return extrude([times(teeth, corners).flat(), circle(hole, teeth * 2)], -thickness / 2, thickness / 2, thickness / 5);
}

const cog: Part = {
  name: 'Cog',
  pieces: [[place(gear(0.42, 0.12, 0.13, 8, 0.14), [0, 0, 0], [90, 0, 0]), { ...METAL, name: 'Gold' }, GOLD]],
};

// biome-ignore format: one piece to a line
const ferry: Part = {
  name: 'Ferry',
  pieces: [
    ...times(7, (index): Piece => {
      const x = (index - 3) * 0.43;
      const plank = block(0.41, 2 * Math.sqrt(1.56 ** 2 - x * x), -0.16, 0);
      return [place(plank, [x, -0.01, 0]), MATTE, linear(index % 2 ? 0xd9a066 : 0xc68a52)];
    }),
    [ring(1.46, 1.68, -0.26, 0.02, 28), METAL, GOLD],
    [lathe([[0, -1.3], [0.1, -1.3], [0.1, -0.95], [0.5, -0.85], [1.2, -0.5], [1.5, -0.18], [0, -0.18]], 16), MATTE, RED],
  ],
  children: [{
    name: 'Propeller',
    position: [0, -1.25, 0],
    spin: 14,
    pieces: times(3, (index) => [place(block(0.3, 0.04, 0.05, 1.25), [0, 0, 0], [90, index * 120, 0]), MATTE, linear(0xfff3dc)]),
  }],
};

const slab: Part = {
  name: 'Slab',
  pieces: times(6, (index): Piece => {
    const wedge: Point[] = [[0, 0], polar(1.5, 0), polar(1.45, TURN / 12), polar(1.5, TURN / 6)];
    const solid = extrude([wedge], -0.45 - 0.12 * (index % 3), -0.02 * (index % 2), 0.06);
    return [place(solid, lift(polar(0.06, ((index + 0.5) / 6) * TURN), 0), [0, index * 60, 0]), MATTE, STONE];
  }),
};

// biome-ignore format: one piece to a line
const spring: Part = {
  name: 'Spring',
  pieces: [
    [lathe([[0.85, 0], [0.8, 0.1], [0, 0.1]], 20, 0.03), METAL, IRON],
    ...times(3, (turn): Piece => [place(ring(0.36, 0.46, 0, 0.06, 14), [0, 0.14 + turn * 0.1, 0], [turn % 2 ? 6 : -6, 0, 0]), METAL, linear(0xdde2ee)]),
    [lathe([[0, 0.42], [0.78, 0.42], [0.78, 0.56], [0, 0.6]], 20, 0.05), MATTE, RED],
    [ring(0.3, 0.46, 0.55, 0.605, 20), MATTE, linear(0xfff3dc)],
  ],
};

// biome-ignore format: one piece to a line
const burr: Part = {
  name: 'Burr',
  children: [{
    name: 'Ball',
    spin: 4,
    pieces: [
      [sphere(0.42, 14), METAL, IRON],
      [ring(0.38, 0.44, -0.05, 0.05, 14), LAMP, linear(0xff3a20)],
      ...times(13, (index): Piece => {
        const tilt = index === 12 ? 0 : [58, 118][index % 2];
        return [place(hew([[0.13, 0.36], [0, 0.72]], 6), [0, 0, 0], [tilt, index * 30, 0]), METAL, linear(0xf0f0f8)];
      }),
    ],
  }],
};

// biome-ignore format: one piece to a line
const flag: Part = {
  name: 'Flag',
  pieces: [
    [hew([[0.4, 0], [0.3, 0.2], [0, 0.2]], 8), MATTE, STONE],
    [hew([[0.05, 0], [0.04, 2.6]], 8), MATTE, linear(0xfff3dc)],
    [place(sphere(0.11, 10), [0, 2.65, 0]), METAL, GOLD],
  ],
  children: [{ name: 'Pennant', pieces: [[place(extrude([[[0, -0.32], [1.05, 0], [0, 0.32]]], -0.025, 0.025, 0.01), [0.04, 0, 0], [90, 0, 0]), MATTE, RED]] }],
};

// biome-ignore format: one piece to a line
const gate: Part = {
  name: 'Gate',
  pieces: [
    [hew([[2.1, 0], [2, 0.12], [0, 0.12]], 12), MATTE, STONE],
    ...[-1, 1].map((side): Piece => [place(hew([[0.6, 0], [0.42, 0.9], [0, 1.1]], 6), [side * 1.35, 0, 0]), MATTE, STONE]),
    [place(ring(1.3, 1.42, -0.12, 0.12, 32), [0, 1.75, 0], [90, 0, 0]), LAMP, linear(0x7fe8ff)],
  ],
  // Turned so that the wheel's Y axis points along +Z.
  children: [{ name: 'Axle', position: [0, 1.75, 0], angle: Math.PI / 2, children: [{ name: 'Hub', tilt: Math.PI / 2, children: [{ name: 'Wheel', spin: 0.5, pieces: [[gear(2, 0.26, 1.4, 18, 0.36), METAL, GOLD]] }] }] }],
};

/** One scene for each machine, as a .glb file. */
export default function makeMachines(): Promise<Uint8Array> {
  return writeKit([cog, ferry, slab, spring, burr, flag, gate]);
}
