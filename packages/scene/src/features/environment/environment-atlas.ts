// Prefilters a panorama into one image, with a square tile of the whole sphere for each of nine roughnesses.
import type { Rectangle } from '../../cameras/viewport.js';
import type { Resource } from '../../resource.js';
import type { Texture } from '../../textures/texture.js';
import { RowStruct } from '../row-struct.js';
import type { PassImage, PassImageKind, ScreenShader, ViewPlanner } from '../view-planner.js';
import convolveCode from './convolve.wgsl';
import panoramaCode from './panorama.wgsl';
import projectionsCode from './projections.wgsl';
import resampleCode from './resample.wgsl';

/**
 * From the mirror up: the most cells across a tile, which is as few as its blur allows, and the samples for each texel.
 * With no samples, a level sums the whole sphere instead.
 */
const LEVELS = [
  { cells: 1024, samples: 0 },
  { cells: 256, samples: 64 },
  { cells: 128, samples: 160 },
  { cells: 64, samples: 384 },
  { cells: 64, samples: 384 },
  { cells: 32, samples: 0 },
  { cells: 32, samples: 0 },
  { cells: 32, samples: 0 },
  { cells: 32, samples: 0 },
];
/** As in atlas.wgsl. */
const MIRROR_ROUGHNESS = 0.0525;
const FEWEST_CELLS = 64;
const LARGEST_PYRAMID = 512;
const MOST_TAPS_ACROSS = 8;

const ATLAS: PassImageKind = { name: 'environment', format: 'hdr' };
const PYRAMID: PassImageKind = { name: 'environment pyramid', format: 'hdr', mipmaps: true };
const PROJECTIONS = { name: 'projections.wgsl', code: projectionsCode };
const RESAMPLING = /* @__PURE__ */ new RowStruct('Resampling', { cells: 'f32', tapsAcross: 'u32', isPyramid: 'bool' });
const CONVOLUTION = /* @__PURE__ */ new RowStruct('Convolution', { size: 'f32', roughness: 'f32', samples: 'f32' });
const RESAMPLE: ScreenShader = {
  name: 'environment resampling',
  shader: [
    PROJECTIONS,
    { name: 'panorama.wgsl', code: panoramaCode },
    { name: 'resample.wgsl', code: resampleCode },
    RESAMPLING,
  ],
  inputs: { panorama: 'srgb' },
};
const CONVOLVE: ScreenShader = {
  name: 'environment filtering',
  shader: [PROJECTIONS, { name: 'convolve.wgsl', code: convolveCode }, CONVOLUTION],
  inputs: { pyramid: 'linear' },
};

export class EnvironmentAtlas {
  /** For each level, the middle of its tile and the distance from there to its last texels, in the atlas's coordinates. */
  readonly tileRows: Float32Array = new Float32Array(4 * LEVELS.length);

  readonly #tiles: Rectangle[] = [];
  readonly #width: number;
  readonly #height: number;

  constructor(panoramaWidth: number) {
    const mirrorCells = Math.max(FEWEST_CELLS, 2 ** Math.ceil(Math.log2(panoramaWidth / 2)));
    this.#height = Math.min(mirrorCells, LEVELS[0].cells) + 1;
    // Tiles go down each column, and only get smaller.
    let x = 0;
    let y = 0;
    let right = 0;
    for (const { cells } of LEVELS) {
      const size = Math.min(cells, mirrorCells) + 1;
      if (y + size > this.#height) [x, y] = [right, 0];
      this.#tiles.push({ x, y, width: size, height: size });
      y += size;
      right = Math.max(right, x + size);
    }
    this.#width = right;
    for (const [level, tile] of this.#tiles.entries()) {
      const half = tile.width / 2;
      const texels = [tile.x + half, tile.y + half, half - 0.5, half - 0.5];
      this.tileRows.set(
        texels.map((value, index) => value / (index % 2 === 0 ? this.#width : this.#height)),
        4 * level,
      );
    }
  }

  /** The image, which is drawn first if this GPU does not have it yet. */
  obtain(planner: ViewPlanner, owner: Resource, panorama: Texture): PassImage {
    const image = planner.retainImage(owner, ATLAS, this.#width, this.#height);
    if (!image.drawn) this.#draw(planner, image, panorama);
    return image;
  }

  #draw(planner: ViewPlanner, atlas: PassImage, panorama: Texture): void {
    const appendResampling = (cells: number, isPyramid: boolean): number => {
      const { fields } = RESAMPLING;
      fields.cells[0] = cells;
      // Taps lie closer together than the panorama's pixels, so that none misses the sun.
      fields.tapsAcross[0] = Math.min(MOST_TAPS_ACROSS, Math.ceil((0.75 * panorama.width) / cells));
      fields.isPyramid[0] = Number(isPyramid);
      return RESAMPLING.append(planner.rows);
    };

    const mirrorCells = this.#height - 1;
    const size = Math.min(mirrorCells, LARGEST_PYRAMID);
    const pyramid = planner.createImage(PYRAMID, size, size);
    planner.drawScreen(RESAMPLE, pyramid, appendResampling(size, true), [panorama]);
    planner.drawScreen(RESAMPLE, atlas, appendResampling(mirrorCells, false), [panorama], this.#tiles[0]);
    for (let level = 1; level < LEVELS.length; level++) {
      const tile = this.#tiles[level];
      const { fields } = CONVOLUTION;
      fields.size[0] = tile.width;
      fields.samples[0] = LEVELS[level].samples;
      fields.roughness[0] = MIRROR_ROUGHNESS + (1 - MIRROR_ROUGHNESS) * (level / (LEVELS.length - 1)) ** 1.5;
      planner.drawScreen(CONVOLVE, atlas, CONVOLUTION.append(planner.rows), [pyramid], tile);
    }
  }
}
