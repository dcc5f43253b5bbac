// Group 0 of every shader: the `View` struct of shaders/view.wgsl and the tables.
import type { ReadonlyNumberArray, Rectangle } from '@tickwork/scene';
import { invertMatrix, LIGHT_COLOR, LIGHT_EXTRA } from '@tickwork/scene/internal';
import type { ResidentScene } from '../batching/resident-scene.js';
import { FrameStream } from '../buffers/frame-stream.js';
import type { BindGroupHandle, BufferHandle } from '../device/handles.js';
import type { FrameContext } from '../frame/frame-context.js';
import type { ViewCamera } from '../frame/view-camera.js';
import { VIEW_LAYOUT } from '../shaders/shared-shader.js';

const TO_CLIP = 0;
const FROM_CLIP = 16;
const JITTER = 32;
const PREVIOUS_TO_CLIP = 36;
/** When drawing on demand, a change before here is none unless one follows from here on. */
const STEADY_TO_CLIP = 52;
const ORIGIN = 68;
export const EXPOSURE = 71;
const FORWARD = 72;
const IS_ORTHOGRAPHIC = 75;
const RECTANGLE = 76;
const IS_TONE_MAPPED = 80;
export const LIGHT_HEADER_ROW = 81;
export const LIGHT_COUNT = 82;
const SKY = 84;
const GROUND = 88;
const ANCHOR = 92;
export const FEATURE_ROWS = 96;
export const MOST_FEATURES = 12;
export const VIEW_LENGTH = FEATURE_ROWS + MOST_FEATURES;

const fromClip = /* @__PURE__ */ new Float64Array(16);

export function writeCamera(view: Float32Array, camera: ViewCamera): void {
  view.set(camera.toClip, TO_CLIP);
  invertMatrix(fromClip, camera.toClip);
  view.set(fromClip, FROM_CLIP);
  view[JITTER] = view[JITTER + 1] = 0;
  view.set(camera.toClip, STEADY_TO_CLIP);
  view.set(camera.previousToClip, PREVIOUS_TO_CLIP);
  view.set(camera.eye.origin, ORIGIN);
  view.set(camera.anchor, ANCHOR);
  for (let axis = 0; axis < 3; axis++) view[FORWARD + axis] = -camera.eyeMatrix[8 + axis];
  view[IS_ORTHOGRAPHIC] = Number(camera.orthographic);
}

/** Shifts the picture by a part of a pixel, to the right and down. */
export function writeJitter(
  view: Float32Array,
  { toClip }: ViewCamera,
  jitter: Float64Array,
  size: { width: number; height: number },
): void {
  view.set(jitter, JITTER);
  fromClip.set(toClip);
  for (let at = 0; at < 16; at += 4) {
    fromClip[at] += (2 * jitter[0] * toClip[at + 3]) / size.width;
    fromClip[at + 1] -= (2 * jitter[1] * toClip[at + 3]) / size.height;
  }
  view.set(fromClip, TO_CLIP);
  invertMatrix(fromClip, fromClip);
  view.set(fromClip, FROM_CLIP);
}

/** Copies the ambient light from the header rows that start at `rows[at]`. Every pixel reads it, and a uniform is cheapest. */
export function writeAmbient(view: Float32Array, rows: Float32Array, at: number): void {
  for (let channel = 0; channel < 3; channel++) {
    view[SKY + channel] = rows[at + LIGHT_COLOR + channel];
    view[GROUND + channel] = rows[at + LIGHT_EXTRA + channel];
  }
}

export class ViewBinding {
  /** There is none before the first upload. */
  group: BindGroupHandle | null = null;

  readonly #context: FrameContext;
  readonly #uniforms: FrameStream<Float32Array>;
  #scene: ResidentScene | null = null;
  #buffers: BufferHandle[] = [];

  constructor(context: FrameContext) {
    this.#context = context;
    this.#uniforms = new FrameStream(context.device, 'view', 'uniform', new Float32Array(VIEW_LENGTH));
    this.#uniforms.quietLength = STEADY_TO_CLIP;
    this.#uniforms.length = VIEW_LENGTH;
  }

  /** Takes a view's values, less what this pass has of its own. */
  set(
    scene: ResidentScene,
    view: Float32Array,
    rectangle: Rectangle,
    toneMapped: boolean,
    toClip?: ReadonlyNumberArray,
  ): this {
    const { data } = this.#uniforms;
    data.set(view);
    if (toClip) {
      data.set(toClip, TO_CLIP);
      data.set(toClip, STEADY_TO_CLIP);
    }
    data[IS_TONE_MAPPED] = Number(toneMapped);
    data[RECTANGLE] = rectangle.x;
    data[RECTANGLE + 1] = rectangle.y;
    data[RECTANGLE + 2] = rectangle.width;
    data[RECTANGLE + 3] = rectangle.height;
    this.#scene = scene;
    return this;
  }

  /** After the frame's shared tables are uploaded, any of which may have been replaced. */
  upload(): void {
    const { device, resources, rows } = this.#context;
    const { transformTable, objectTable } = this.#scene as ResidentScene;
    const materials = resources.materials.rows.table.buffer;
    const bound = this.#buffers;
    this.#scene = null;
    this.#uniforms.upload();
    const hasScene = bound[1] === transformTable.buffer && bound[2] === objectTable.buffer;
    if (hasScene && bound[3] === materials && bound[4] === rows.buffer) return;
    if (this.group !== null) device.destroy(this.group);
    this.#buffers = [this.#uniforms.buffer, transformTable.buffer, objectTable.buffer, materials, rows.buffer];
    this.group = device.createBindGroup({ label: 'view', layout: VIEW_LAYOUT, resources: this.#buffers });
  }

  dispose(): void {
    if (this.group !== null) this.#context.device.destroy(this.group);
    this.#uniforms.dispose();
  }
}
