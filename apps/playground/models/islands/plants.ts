import { polar, TURN, times } from '../toolkit/outline.js';
import type { Part, Piece } from '../toolkit/part.js';
import { lift, place } from '../toolkit/solids.js';
import type { Palette } from './palettes.js';
import { gradient, hew, linear, lump, MATTE } from './shapes.js';

// biome-ignore format: one profile to a line
const TRUNK: Piece = [hew([[0.36, -0.1], [0.22, 0.3], [0.17, 1], [0.15, 2]], 6, 0.08), MATTE, gradient(0x5e3c2c, 0x96643f, 0, 1.2)];

function tree({ leaves }: Palette): Part {
  const tint = gradient(...leaves, 1.2, 3.3);
  const boughs = times(4, (index): Piece => {
    const offset = lift(polar(0.72, index * 1.7), 1.85 + 0.14 * index);
    return [place(lump(0.68, index + 2, 0.9), offset), MATTE, tint];
  });
  return { name: 'Tree', pieces: [TRUNK, [place(lump(1, 1), [0, 2.55, 0]), MATTE, tint], ...boughs] };
}

function pine({ needles }: Palette): Part {
  const tiers = times(4, (tier): Piece => {
    const [radius, base] = [1.15 - 0.23 * tier, 0.8 + 0.68 * tier];
    // biome-ignore format: one profile to a line
    const cone = hew([[0, base + 0.2], [radius, base], [radius * 0.45, base + 0.6], [0, base + 1.25]], 8, 0.08, tier + 1);
    return [cone, MATTE, gradient(...needles, base - 0.3 - tier * 0.2, base + 0.8)];
  });
  return { name: 'Pine', pieces: [TRUNK, ...tiers] };
}

function bush({ leaves }: Palette): Part {
  const pieces = times(3, (index): Piece => {
    const offset = lift(polar(0.32, index * 2.2), 0.2);
    return [place(lump(0.46 - 0.08 * index, index + 5), offset), MATTE, gradient(...leaves, -0.1, 0.8)];
  });
  return { name: 'Bush', pieces };
}

function blades(count: number, height: number, { grass }: Palette): Piece[] {
  return times(count, (index) => {
    // biome-ignore format: one profile to a line
    const blade = hew([[0.045, 0], [0, height * (1 - 0.1 * index)]], 3);
    const solid = place(blade, lift(polar(0.06, index * 2.4), 0), [0, index * 137.5, -8 - index * 5]);
    return [solid, MATTE, gradient(...grass, -0.1, height * 0.6)];
  });
}

function flower(name: string, color: number, palette: Palette): Part {
  // biome-ignore format: one profile to a line
  const petal = hew([[0, -0.02], [0.07, 0], [0, 0.025]], 5);
  const petals = times(
    5,
    (index): Piece => [place(petal, lift(polar(0.085, (index / 5) * TURN), 0.27)), MATTE, linear(color)],
  );
  return {
    name,
    pieces: [...blades(3, 0.28, palette), ...petals, [place(petal, [0, 0.29, 0]), MATTE, linear(0xffc233)]],
  };
}

export function plants(palette: Palette): Part[] {
  return [
    tree(palette),
    pine(palette),
    bush(palette),
    { name: 'Tuft', pieces: blades(5, 0.36, palette) },
    flower('Daisy', palette.petals[0], palette),
    flower('Poppy', palette.petals[1], palette),
  ];
}
