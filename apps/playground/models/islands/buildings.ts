import { times } from '../toolkit/outline.js';
import type { Part, Piece } from '../toolkit/part.js';
import { place } from '../toolkit/solids.js';
import { block, gradient, hew, LAMP, linear, MATTE } from './shapes.js';

const WOOD = linear(0x8a5a38);
const CANVAS = linear(0xfff3dc);
const LIGHT = linear(0xffd27a);

// biome-ignore format: one piece to a line
function windmill(): Part {
  const sails = times(4, (index): Piece[] => [
    [place(block(0.1, 0.1, 0, 2.5), [0, 0, 0], [90, index * 90, 0]), MATTE, WOOD],
    [place(place(block(0.62, 0.04, 0.6, 2.45), [0.34, 0, 0]), [0, 0, 0], [90, index * 90, 0]), MATTE, CANVAS],
  ]);
  const hub: Piece = [hew([[0.14, -0.6], [0.2, 0.1], [0, 0.25]], 8), MATTE, WOOD];
  return {
    name: 'Windmill',
    pieces: [
      [hew([[1.3, 0], [1.25, 0.6], [0, 0.6]], 8), MATTE, linear(0x9a949c)],
      [hew([[1.15, 0.6], [0.8, 3.5]], 8), MATTE, gradient(0xe3cfae, 0xfff6e4, 0.5, 2.5)],
      [hew([[0, 3.4], [1.1, 3.4], [0.75, 4.15], [0, 4.9]], 8), MATTE, gradient(0xb8382c, 0xf0644a, 3.4, 4.6)],
      [place(block(0.62, 0.3, 0, 1.25), [0, 0, 1.08]), MATTE, WOOD],
      [place(block(0.3, 0.2, 1.9, 2.35), [0, 0, 0.85]), LAMP, LIGHT],
    ],
    // Turned so that the sails' Y axis points along +Z.
    children: [{ name: 'Axle', position: [0, 3.55, 1.3], angle: Math.PI / 2, children: [{ name: 'Sails', tilt: Math.PI / 2, children: [{ name: 'Rotor', spin: 0.7, pieces: [hub, ...sails.flat()] }] }] }],
  };
}

// biome-ignore format: one piece to a line
function lantern(): Part {
  const iron = linear(0x3b3547);
  return {
    name: 'Lantern',
    pieces: [
      [hew([[0.16, 0], [0.06, 0.25], [0.045, 1.35], [0.17, 1.45], [0, 1.45]], 6), MATTE, iron],
      [hew([[0.13, 1.45], [0.19, 1.8]], 6), LAMP, LIGHT],
      [hew([[0, 1.8], [0.27, 1.8], [0, 2.03]], 6), MATTE, iron],
    ],
  };
}

export function buildings(): Part[] {
  return [windmill(), lantern()];
}
