// A quad is five rows:
//   0  left, top, right and bottom, in the node's pixels
//   1  the texel at the top left, and that at the bottom right
//   2  linear RGBA
//   3  the node's transform index, the texture's slot, flags, and an angle about the top left
//   4  the texture's width and height, and how often the texels repeat along each
import { release, retain } from '@tickwork/lifetime';
import {
  type BlendMode,
  DataBuffer,
  Material,
  Primitive,
  type ProceduralVertices,
  type Texture,
} from '@tickwork/scene';
import type { Node2D } from '../nodes/node-2d.js';
import { MOST_CLIPS } from './look.js';
import { definitionOf, MAP_NAMES } from './quad-material.js';
import type { SheetStyle } from './sheet.js';

export const QUAD_LENGTH = 20;
const IS_PLAIN = 1;
const HAS_LEVELS = 2;
const BLENDS_LEVELS = 4;
export const IS_SNAPPED = 8;
export const IS_TRANSPOSED = 16;

/** The flags that say how a texture is read. */
export function flagsOf(texture: Texture | null): number {
  if (texture === null) return IS_PLAIN;
  const { mipmapFilter } = texture.sampling;
  if (mipmapFilter === 'none' || !texture.image.mipmaps) return 0;
  return mipmapFilter === 'linear' ? HAS_LEVELS | BLENDS_LEVELS : HAS_LEVELS;
}

/** Well within the table that every GPU allows. */
const MOST_QUADS = 1 << 18;
const FEWEST_QUADS = 16;

/** Only the GPU knows where the quads are, so a batch is never culled. */
const EVERYWHERE = { min: [-1e9, -1e9, -1e9], max: [1e9, 1e9, 1e9] };

/** Quads that follow one another and can be drawn in one call. */
export class QuadBatch {
  data = new Float32Array(FEWEST_QUADS * QUAD_LENGTH);
  count = 0;
  blendMode: BlendMode = 'normal';
  clips: readonly Node2D[] = [];
  layers = 0;
  readonly primitive: Primitive = retain(new Primitive({ name: 'sprites', procedural: vertices(0) }));
  /** Null until the first {@link publish}. */
  material: Material | null = null;

  readonly #textures: (Texture | null)[] = MAP_NAMES.map(() => null);
  /** The width and height of each, as its quads know them. */
  readonly #sizes = new Int32Array(2 * MAP_NAMES.length);
  readonly #flags = new Uint8Array(MAP_NAMES.length);
  #textureCount = 0;
  #changedFirst = Infinity;
  #changedEnd = 0;
  #hasNewState = false;

  reset(blendMode: BlendMode, clips: readonly Node2D[], layers: number): this {
    this.count = this.#textureCount = 0;
    this.#textures.fill(null);
    this.#hasNewState = true;
    this.blendMode = blendMode;
    this.clips = clips;
    this.layers = layers;
    return this;
  }

  get isFull(): boolean {
    return this.count === MOST_QUADS;
  }

  /** Whether a texture was resized, disposed or given another filter under its quads. */
  get isOutdated(): boolean {
    for (let slot = 0; slot < this.#textureCount; slot++) {
      const texture = this.#textures[slot] as Texture;
      const { width, height, disposed } = texture;
      if (disposed || width !== this.#sizes[2 * slot] || height !== this.#sizes[2 * slot + 1]) return true;
      if (flagsOf(texture) !== this.#flags[slot]) return true;
    }
    return false;
  }

  /** Takes a texture's new size as known, once all its quads are written again. */
  noteSizeOf(texture: Texture): void {
    const slot = this.#textures.indexOf(texture);
    if (slot < 0) return;
    this.#sizes[2 * slot] = texture.width;
    this.#sizes[2 * slot + 1] = texture.height;
  }

  /** The slot of a texture, which is given one if any is free; otherwise -1. */
  slotOf(texture: Texture): number {
    const textures = this.#textures;
    for (let slot = 0; slot < this.#textureCount; slot++) if (textures[slot] === texture) return slot;
    if (this.#textureCount === textures.length) return -1;
    textures[this.#textureCount] = texture;
    this.#flags[this.#textureCount] = flagsOf(texture);
    this.noteSizeOf(texture);
    this.#hasNewState = true;
    return this.#textureCount++;
  }

  /** Makes room for one more quad, and returns its index. */
  append(): number {
    if (this.count * QUAD_LENGTH === this.data.length) this.#resize(this.count * 2);
    return this.count++;
  }

  noteWritten(first: number, end: number): void {
    if (first < this.#changedFirst) this.#changedFirst = first;
    if (end > this.#changedEnd) this.#changedEnd = end;
  }

  /** Hands what was written to the primitive and the material. */
  publish(style: SheetStyle, blank: Texture): void {
    const { primitive, count } = this;
    if (this.data.length > 8 * Math.max(count, FEWEST_QUADS) * QUAD_LENGTH)
      this.#resize(2 * Math.max(count, FEWEST_QUADS));
    if (primitive.vertexTable?.data !== this.data) {
      const vertexTable = new DataBuffer(this.data, { name: 'sprites' });
      primitive.set({ vertexTable, procedural: vertices(this.data.length / QUAD_LENGTH) });
    } else if (this.#changedEnd > this.#changedFirst) {
      const first = this.#changedFirst * QUAD_LENGTH;
      primitive.vertexTable.markChanged(first, this.#changedEnd * QUAD_LENGTH - first);
    }
    this.#changedFirst = Infinity;
    this.#changedEnd = 0;
    if (!this.#hasNewState) return;
    this.#hasNewState = false;
    primitive.setDrawRange(0, count * 6);
    this.#updateMaterial(style, blank);
  }

  dispose(): void {
    release(this.primitive);
    if (this.material !== null) release(this.material);
  }

  #resize(quads: number): void {
    const data = new Float32Array(Math.min(quads, MOST_QUADS) * QUAD_LENGTH);
    data.set(this.data.subarray(0, this.count * QUAD_LENGTH));
    this.data = data;
  }

  #updateMaterial(style: SheetStyle, blank: Texture): void {
    const definition = definitionOf(style.billboard, this.clips.length > 0);
    const unitX = 1 / style.pixelsPerUnit;
    const unitY = style.space === 'world' ? -unitX : unitX;
    if (this.material?.definition !== definition) {
      const { depthTest, alphaCutoff } = style;
      if (this.material !== null) release(this.material);
      this.material = retain(
        new Material(definition, { doubleSided: true, toneMapped: false, depthTest, alphaCutoff }),
      );
      this.material.setParameter('pixelSize', [unitX, unitY]);
    }
    const { material } = this;
    material.alphaMode = style.alphaCutoff > 0 && this.blendMode === 'normal' ? 'mask' : 'blend';
    material.blendMode = this.blendMode;
    // With every slot filled, one pipeline serves any number of textures.
    for (let slot = 0; slot < MAP_NAMES.length; slot++) {
      const texture = this.#textures[slot];
      material.setMap(MAP_NAMES[slot], texture === null || texture.disposed ? blank : texture);
    }
    for (let index = 0; index < MOST_CLIPS && this.clips.length > 0; index++) {
      const node = this.clips[index];
      material.setNumber('clipNodes', index, node?.transformIndex ?? -1);
      if (!node?.clipRectangle) continue;
      const { x, y, width, height } = node.clipRectangle;
      const [top, bottom] = unitY > 0 ? [y, y + height] : [y + height, y];
      material.setParameter(`clip${index}`, [x * unitX, top * unitY, (x + width) * unitX, bottom * unitY]);
    }
  }
}

function vertices(quads: number): ProceduralVertices {
  return { count: quads * 6, bounds: EVERYWHERE, attributes: ['uv', 'uv1', 'tangent'] };
}
