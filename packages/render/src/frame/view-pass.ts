import { type ColorInput, getViewportRectangle, parseColor, type Rectangle, type Viewport } from '@tickwork/scene';
import type { Batch } from '../batching/batch.js';
import type { ResidentScene } from '../batching/resident-scene.js';
import { FrameStream } from '../buffers/frame-stream.js';
import { ROW_LENGTH } from '../buffers/table.js';
import { type Device, PassFlags } from '../device/device.js';
import type { BindGroupHandle, BufferHandle, PipelineHandle } from '../device/handles.js';
import type { RenderTarget } from '../residency/render-target.js';
import { VIEW_LAYOUT } from '../shaders/material-shader.js';
import { DrawList } from '../visibility/draw-list.js';
import type { FrameContext } from './frame-context.js';
import { ViewCamera } from './view-camera.js';
import { appendLights } from './view-lights.js';
import { VIEW_UNIFORMS_LENGTH, writeLightRange, writeViewUniforms } from './view-uniforms.js';

const TRANSPARENT = /* @__PURE__ */ new Float32Array(4);

/** The drawing of one viewport: planned, then uploaded, then encoded. It is reused from frame to frame. */
export class ViewPass {
  target: RenderTarget | null = null;
  /** Whether the target has smaller levels to refresh. */
  hasMipmaps = false;

  readonly #context: FrameContext;
  readonly #device: Device;
  readonly #camera = new ViewCamera();
  readonly #draws = new DrawList();
  readonly #pipelines: (PipelineHandle | null)[] = [];
  readonly #uniforms: FrameStream<Float32Array>;
  #scene: ResidentScene | null = null;
  #bindGroup: BindGroupHandle | null = null;
  #boundBuffers: BufferHandle[] = [];

  /** The viewport in the target's pixels, and the part of it that is inside the target. */
  readonly #whole: Rectangle = { x: 0, y: 0, width: 0, height: 0 };
  readonly #shown: Rectangle = { x: 0, y: 0, width: 0, height: 0 };
  /** Premultiplied. */
  readonly #clearColor = new Float32Array(4);
  #clearInput: ColorInput | null = null;
  /** Set when only part of the target is to be cleared. */
  #clearPipeline: PipelineHandle | null = null;

  constructor(context: FrameContext) {
    this.#context = context;
    this.#device = context.device;
    this.#uniforms = new FrameStream(context.device, 'view', 'uniform', new Float32Array(VIEW_UNIFORMS_LENGTH));
    this.#uniforms.length = VIEW_UNIFORMS_LENGTH;
  }

  /** Works out what to draw, and makes the pipelines for it. Returns false if no pixel of the viewport is shown. */
  plan(view: Viewport, scene: ResidentScene, target: RenderTarget): boolean {
    if (!this.#placeRectangle(view, target)) return false;
    const { lights, culler, clearPipelines } = this.#context;
    const camera = this.#camera;
    this.target = target;
    this.hasMipmaps = (view.target?.texture.image.mipLevels ?? 1) > 1;
    this.#scene = scene;
    camera.layers = (view.layers ?? -1) | 0;
    camera.update(view.camera, scene.scene.poses, this.#whole, this.#shown);

    this.#readClearColor(view.clearColor ?? null);
    const isPartial = this.#shown.width < target.width || this.#shown.height < target.height;
    this.#clearPipeline = this.#clearInput !== null && isPartial ? clearPipelines.get(target) : null;

    const firstLightRow = lights.length / ROW_LENGTH;
    appendLights(lights, scene, camera);
    writeLightRange(this.#uniforms.data, firstLightRow, lights.length / ROW_LENGTH);
    writeViewUniforms(this.#uniforms.data, view, camera, this.#clearColor);

    this.#draws.clear();
    culler.cull(scene, camera, this.#draws);
    for (let index = 0; index < this.#draws.count; index++) {
      this.#pipelines[index] = this.#choosePipeline(this.#draws.batches[index] as Batch, view, target);
    }
    return true;
  }

  /** After the frame's shared buffers are uploaded, any of which may have been replaced. */
  upload(): void {
    this.#uniforms.upload();
    const { transformTable, objectTable } = this.#scene as ResidentScene;
    const materials = this.#context.resources.materials.table.buffer;
    const lights = this.#context.lights.buffer;
    const bound = this.#boundBuffers;
    const isCurrent =
      bound[1] === transformTable.buffer &&
      bound[2] === objectTable.buffer &&
      bound[3] === materials &&
      bound[4] === lights;
    if (isCurrent) return;
    if (this.#bindGroup !== null) this.#device.destroy(this.#bindGroup);
    this.#boundBuffers = [this.#uniforms.buffer, transformTable.buffer, objectTable.buffer, materials, lights];
    this.#bindGroup = this.#device.createBindGroup({
      label: 'view',
      layout: VIEW_LAYOUT,
      resources: this.#boundBuffers,
    });
  }

  /** @param finishesTarget False if the next view draws into the same target, which then need not be resolved yet. */
  encode(finishesTarget: boolean): void {
    const device = this.#device;
    const target = this.target as RenderTarget;
    const shown = this.#shown;
    const clearsWhole = this.#clearInput !== null && this.#clearPipeline === null;
    const clears = clearsWhole || target.lastFrame !== this.#context.frame;
    target.lastFrame = this.#context.frame;
    const flags = PassFlags.clearDepth + (clears ? PassFlags.clearColor : 0) + (finishesTarget ? PassFlags.resolve : 0);
    device.beginPass(target.handle, flags, clearsWhole ? this.#clearColor : TRANSPARENT);
    device.setViewport(shown.x, shown.y, shown.width, shown.height);
    device.setBindGroup(0, this.#bindGroup as BindGroupHandle);
    if (this.#clearPipeline !== null) {
      device.setPipeline(this.#clearPipeline);
      device.draw(0, 3, 0, 1);
    }
    this.#encodeDraws();
    device.endPass();
    if (finishesTarget && this.hasMipmaps) device.generateMipmaps(target.picture);
  }

  /** Lets go of the frame's scene, so that a pass that falls idle keeps nothing alive. */
  finish(): void {
    this.#draws.clear();
    this.#scene = null;
    this.target = null;
  }

  dispose(): void {
    if (this.#bindGroup !== null) this.#device.destroy(this.#bindGroup);
    this.#uniforms.dispose();
  }

  #encodeDraws(): void {
    const device = this.#device;
    const { counts, instances } = this.#context;
    const { batches, firstInstances, instanceCounts, count } = this.#draws;
    device.setInstanceBuffer(instances.buffer);
    let lastPipeline: PipelineHandle | null = null;
    let last: Batch | null = null;
    for (let index = 0; index < count; index++) {
      const batch = batches[index] as Batch;
      const { geometry, group } = batch;
      const pipeline = this.#pipelines[index];
      if (pipeline === null || geometry.handle === null) continue;
      if (pipeline !== lastPipeline) device.setPipeline(pipeline);
      if (group !== last?.group) device.setBindGroup(1, group.bindGroup);
      if (geometry !== last?.geometry) device.setGeometry(geometry.handle);
      device.draw(geometry.first, geometry.count, firstInstances[index], instanceCounts[index]);
      counts.drawCalls++;
      counts.instances += instanceCounts[index];
      counts.triangles += instanceCounts[index] * geometry.triangles;
      lastPipeline = pipeline;
      last = batch;
    }
  }

  #choosePipeline(batch: Batch, view: Viewport, target: RenderTarget): PipelineHandle | null {
    if (batch.geometry.handle === null || batch.geometry.count === 0) return null;
    // A screen that its own camera sees is left out of that view: no GPU can read what it is drawing into.
    if (view.target && batch.group.textures.includes(target.picture)) return null;
    return batch.pipelineFor(target, this.#camera.isMirrored, false).handle;
  }

  #placeRectangle(view: Viewport, target: RenderTarget): boolean {
    const area = view.target ?? this.#context.surface;
    const whole = getViewportRectangle(view, area, this.#whole);
    if (!Number.isFinite(whole.x + whole.y + whole.width + whole.height)) {
      const { x, y, width, height } = view;
      throw new RangeError(`Viewport: x, y, width and height are ${[x, y, width, height]}. Give four finite numbers.`);
    }
    // Edges are rounded, not sizes, so that viewports that touch neither overlap nor leave a gap.
    const left = Math.round((whole.x * target.width) / area.width);
    const top = Math.round((whole.y * target.height) / area.height);
    const right = Math.round(((whole.x + whole.width) * target.width) / area.width);
    const bottom = Math.round(((whole.y + whole.height) * target.height) / area.height);
    whole.x = left;
    whole.y = top;
    whole.width = right - left;
    whole.height = bottom - top;
    const shown = this.#shown;
    shown.x = Math.max(0, left);
    shown.y = Math.max(0, top);
    shown.width = Math.min(target.width, right) - shown.x;
    shown.height = Math.min(target.height, bottom) - shown.y;
    return shown.width > 0 && shown.height > 0;
  }

  #readClearColor(input: ColorInput | null): void {
    // A string is parsed once; an array may have been changed in place.
    if (input !== null && (input !== this.#clearInput || typeof input === 'object')) {
      const color = this.#clearColor;
      this.#clearInput = null;
      color[3] = 1;
      parseColor(input, color);
      for (let channel = 0; channel < 3; channel++) color[channel] *= color[3];
    }
    this.#clearInput = input;
  }
}
