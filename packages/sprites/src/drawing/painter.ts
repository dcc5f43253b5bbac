import type { BlendMode, Texture } from '@tickwork/scene';
import type { SpriteFrame } from '../frames/sprite-frame.js';
import {
  $firstQuad,
  $hasStaleQuads,
  $inheritedLook,
  $paintQuads,
  $quadBatch,
  $quadCount,
  $tintValues,
} from '../keys.js';
import type { Node2D } from '../nodes/node-2d.js';
import { extendClips, type Look, PLAIN_LOOK } from './look.js';
import { flagsOf, IS_SNAPPED, IS_TRANSPOSED, QUAD_LENGTH, QuadBatch } from './quad-batch.js';

/** With more, a quad's texel numbers would grow too large to be exact. */
export const REPEATS_PER_QUAD = 64;

/** The next quad. It is a record, since V8 allocates for each fraction that is passed to a call. */
export class Quad {
  // Where it goes, in the node's pixels. A negative size mirrors.
  x = 0.5;
  y = 0.5;
  width = 0.5;
  height = 0.5;
  // The part of the frame that `addPart` shows, in pixels of the whole picture.
  left = 0.5;
  top = 0.5;
  right = 0.5;
  bottom = 0.5;
  // These are reset for each node.
  /** Clockwise about `x`, `y`. */
  angle = 0.5;
  /** Swaps the picture's axes, before any mirroring. */
  isTransposed = false;
  isSnapped = false;
  /** How often its picture shows across and down: 1 to {@link REPEATS_PER_QUAD}. */
  repeatsX = 0.5;
  repeatsY = 0.5;
  /** Multiplies the node's. */
  opacity = 0.5;

  /** Turns it clockwise about a point. */
  turnAbout(x: number, y: number, angle: number): void {
    const armX = this.x - x;
    const armY = this.y - y;
    this.x = x + armX * Math.cos(angle) - armY * Math.sin(angle);
    this.y = y + armX * Math.sin(angle) + armY * Math.cos(angle);
    this.angle = angle;
  }
}

/** Turns what the nodes of one sheet paint into batches. */
export class Painter {
  readonly quad: Quad = new Quad();
  readonly batches: QuadBatch[] = [];

  readonly #isSnapped: boolean;
  readonly #color = new Float32Array(4);
  readonly #edges = new Float64Array(4);
  readonly #texels = new Float64Array(4);
  #batchCount = 0;
  #batch: QuadBatch | null = null;
  #blendMode: BlendMode = 'normal';
  #clips = PLAIN_LOOK.clips;
  #layers = 0;
  #transformIndex = 0;
  #painted = 0;
  /** The node whose quads are being overwritten, if any. */
  #patched: Node2D | null = null;
  #patchFits = true;

  constructor(isSnapped: boolean) {
    this.#isSnapped = isSnapped;
  }

  /** Starts all over. */
  begin(): void {
    this.#batchCount = 0;
    this.#batch = null;
  }

  /** Adds a node's quads after all so far. */
  append(node: Node2D, inherited: Look, layers: number): void {
    this.#blendMode = node.blendMode ?? inherited.blendMode;
    this.#clips = extendClips(inherited, node);
    this.#layers = layers;
    this.#paint(node, inherited);
    const batch = this.#batch;
    node[$inheritedLook] = inherited;
    node[$quadCount] = this.#painted;
    node[$firstQuad] = (batch?.count ?? 0) - this.#painted;
    node[$quadBatch] = this.#painted > 0 && node[$firstQuad] >= 0 ? batch : null;
  }

  end(): void {
    this.#clips = PLAIN_LOOK.clips;
    while (this.batches.length > this.#batchCount) this.batches.pop()?.dispose();
    for (const batch of this.batches) batch.noteWritten(0, batch.count);
  }

  /** Overwrites a node's quads where they are. Returns false if they no longer fit, and all must be painted again. */
  patch(node: Node2D): boolean {
    if (node[$quadBatch] === null) return false;
    this.#patched = node;
    this.#patchFits = true;
    try {
      this.#paint(node, node[$inheritedLook] as Look);
    } finally {
      this.#patched = null;
    }
    node[$quadBatch].noteWritten(node[$firstQuad], node[$firstQuad] + node[$quadCount]);
    return this.#patchFits && this.#painted === node[$quadCount];
  }

  /** Adds {@link quad}, covered with all of a texture or with plain colour. */
  addWhole(texture: Texture | null): void {
    const { quad } = this;
    const edges = this.#edges;
    const texels = this.#texels;
    edges[0] = quad.x;
    edges[1] = quad.y;
    edges[2] = quad.x + quad.width;
    edges[3] = quad.y + quad.height;
    texels[0] = texels[1] = 0;
    texels[2] = texture?.width ?? 1;
    texels[3] = texture?.height ?? 1;
    this.#write(texture, false);
  }

  /** Adds {@link quad}, covered with a frame. */
  addFrame(frame: SpriteFrame): void {
    const { quad } = this;
    quad.left = quad.top = 0;
    quad.right = frame.width;
    quad.bottom = frame.height;
    this.addPart(frame);
  }

  /** Adds {@link quad}, covered with its part of a frame, less what was trimmed off. */
  addPart(frame: SpriteFrame): void {
    const { quad } = this;
    const { region, offsetX, offsetY, resolution } = frame;
    const left = Math.max(quad.left, offsetX);
    const top = Math.max(quad.top, offsetY);
    const right = Math.min(quad.right, offsetX + region.width / resolution);
    const bottom = Math.min(quad.bottom, offsetY + region.height / resolution);
    if (right <= left || bottom <= top) return;
    const edges = this.#edges;
    const texels = this.#texels;
    const partWidth = quad.right - quad.left;
    const partHeight = quad.bottom - quad.top;
    edges[0] = quad.x + (quad.width * (left - quad.left)) / partWidth;
    edges[1] = quad.y + (quad.height * (top - quad.top)) / partHeight;
    edges[2] = quad.x + (quad.width * (right - quad.left)) / partWidth;
    edges[3] = quad.y + (quad.height * (bottom - quad.top)) / partHeight;
    if (frame.rotated) {
      texels[0] = region.x + region.height - (top - offsetY) * resolution;
      texels[1] = region.y + (left - offsetX) * resolution;
      texels[2] = region.x + region.height - (bottom - offsetY) * resolution;
      texels[3] = region.y + (right - offsetX) * resolution;
    } else {
      texels[0] = region.x + (left - offsetX) * resolution;
      texels[1] = region.y + (top - offsetY) * resolution;
      texels[2] = region.x + (right - offsetX) * resolution;
      texels[3] = region.y + (bottom - offsetY) * resolution;
    }
    const { texture, textureSize } = frame;
    for (let index = 0; index < 4; index += 2) {
      texels[index] *= texture.width / textureSize.width;
      texels[index + 1] *= texture.height / textureSize.height;
    }
    this.#write(texture, frame.rotated !== quad.isTransposed);
  }

  #paint(node: Node2D, inherited: Look): void {
    const { quad } = this;
    const own = node[$tintValues];
    const color = this.#color;
    for (let channel = 0; channel < 4; channel++) {
      color[channel] = own === null ? inherited.color[channel] : inherited.color[channel] * own[channel];
    }
    color[3] *= node.opacity;
    quad.angle = 0;
    quad.opacity = quad.repeatsX = quad.repeatsY = 1;
    quad.isTransposed = false;
    quad.isSnapped = this.#isSnapped;
    this.#transformIndex = node.transformIndex;
    this.#painted = 0;
    node[$hasStaleQuads] = false;
    node[$paintQuads]?.(this);
  }

  #write(texture: Texture | null, isTransposed: boolean): void {
    if (texture?.disposed) return;
    const patched = this.#patched;
    const batch = patched === null ? this.#batchFor(texture) : (patched[$quadBatch] as QuadBatch);
    const slot = texture === null ? 0 : batch.slotOf(texture);
    if (patched !== null && (slot < 0 || this.#painted === patched[$quadCount])) {
      this.#patchFits = false;
      return;
    }
    const at = (patched === null ? batch.append() : patched[$firstQuad] + this.#painted) * QUAD_LENGTH;
    this.#painted++;
    const { data } = batch;
    const { quad } = this;
    for (let index = 0; index < 4; index++) {
      data[at + index] = this.#edges[index];
      data[at + 4 + index] = this.#texels[index];
      data[at + 8 + index] = this.#color[index];
    }
    data[at + 11] *= quad.opacity;
    data[at + 12] = this.#transformIndex;
    data[at + 13] = slot;
    data[at + 14] = (isTransposed ? IS_TRANSPOSED : 0) | (quad.isSnapped ? IS_SNAPPED : 0) | flagsOf(texture);
    data[at + 15] = quad.angle;
    data[at + 16] = texture === null ? 1 : texture.width;
    data[at + 17] = texture === null ? 1 : texture.height;
    data[at + 18] = isTransposed ? quad.repeatsY : quad.repeatsX;
    data[at + 19] = isTransposed ? quad.repeatsX : quad.repeatsY;
  }

  /** The last batch if the next quad can join it, or else a new one. */
  #batchFor(texture: Texture | null): QuadBatch {
    const last = this.#batch;
    const fits =
      last !== null &&
      !last.isFull &&
      last.blendMode === this.#blendMode &&
      last.clips === this.#clips &&
      last.layers === this.#layers &&
      (texture === null || last.slotOf(texture) >= 0);
    if (fits) return last;
    this.batches[this.#batchCount] ??= new QuadBatch();
    this.#batch = this.batches[this.#batchCount++].reset(this.#blendMode, this.#clips, this.#layers);
    return this.#batch;
  }
}
