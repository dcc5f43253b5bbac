import { defineAssetType, type LoadContext } from '@tickwork/assets';
import { TickworkError } from '@tickwork/core';
import { Mesh, Primitive, SceneNode } from '@tickwork/scene';
import { GrassMaterial } from './grass-material.js';

/** A file such as `{ "radius": 2, "blades": 3000, "color": "#6a3" }`, which loads as a round patch of grass. */
export const MEADOW = /* @__PURE__ */ defineAssetType<SceneNode>('example.meadow');

interface MeadowFile {
  radius: number;
  blades: number;
  color: string;
}

const MOST_BLADES = 100_000;
/** Turning by this between blades covers a disc evenly, as a sunflower's seeds do. */
const GOLDEN_ANGLE = 2.399963;

async function readMeadowFile(context: LoadContext): Promise<MeadowFile> {
  const { radius = 0, blades = 0, color } = ((await context.readJson()) ?? {}) as Partial<MeadowFile>;
  const hasCount = Number.isInteger(blades) && blades > 0 && blades <= MOST_BLADES;
  if (hasCount && Number.isFinite(radius) && radius > 0 && typeof color === 'string') return { radius, blades, color };
  throw new TickworkError(
    'INVALID_MEADOW',
    `${context.url} has ${JSON.stringify({ radius, blades, color })}. ` +
      `Give a radius above 0, 1 to ${MOST_BLADES} blades and a colour string.`,
  );
}

function createBlade(): Primitive {
  return new Primitive({
    position: [-0.04, 0, 0, 0.04, 0, 0, -0.03, 0.55, 0, 0.03, 0.55, 0, 0, 1, 0],
    uv: [0, 1, 1, 1, 0, 0.45, 1, 0.45, 0.5, 0],
    indices: [0, 1, 2, 2, 1, 3, 2, 3, 4],
  });
}

/** Makes a mesh for each blade. They share a primitive and a material, so the engine draws them together. */
export async function loadMeadow(context: LoadContext): Promise<{ meadow: SceneNode; grass: GrassMaterial }> {
  const { radius, blades, color } = await readMeadowFile(context);
  const meadow = context.own(new SceneNode());
  const grass = meadow.keep(new GrassMaterial({ color }));
  const blade = meadow.keep(createBlade());
  for (let index = 0; index < blades; index++) {
    const distance = radius * Math.sqrt(index / blades);
    const angle = index * GOLDEN_ANGLE;
    meadow
      .add(new Mesh(blade, grass))
      .setPosition(distance * Math.cos(angle), 0, distance * Math.sin(angle))
      .setEuler(0, index, 0)
      .setScale(0.5 + 0.15 * Math.sin(index * 7));
  }
  return { meadow, grass };
}
