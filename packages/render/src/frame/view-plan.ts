// Turns one viewport into steps. Its features describe theirs through the ViewPlanner interface, which this implements.
import { requireAtLeast, requireOneOf, TickworkError } from '@tickwork/core';
import type {
  FrameRows,
  Light,
  PassImage,
  PassImageKind,
  PassInput,
  ReadonlyNumberArray,
  Rectangle,
  Resource,
  Scene,
  ScreenShader,
  ShadingFeature,
  ViewFeature,
  ViewPlanner,
  Viewport,
} from '@tickwork/scene';
import { LIGHT_LENGTH, standingFeatures } from '@tickwork/scene/internal';
import type { ResidentScene } from '../batching/resident-scene.js';
import { ROW_LENGTH } from '../buffers/table.js';
import { PassFlags } from '../device/commands.js';
import clearCode from '../shaders/clear.wgsl';
import { TONE_MAPPINGS } from '../shaders/tone-curves.js';
import type { MeshSelection, Shading } from '../steps/mesh-step.js';
import { type Step, setRectangle } from '../steps/step.js';
import {
  EXPOSURE,
  FEATURE_ROWS,
  LIGHT_COUNT,
  LIGHT_HEADER_ROW,
  MOST_FEATURES,
  VIEW_LENGTH,
  type ViewBinding,
  writeAmbient,
  writeCamera,
} from '../steps/view-binding.js';
import type { DrawList } from '../visibility/draw-list.js';
import { measureReach } from '../visibility/reach.js';
import type { FrameContext } from './frame-context.js';
import type { RenderTarget } from './render-target.js';
import { ViewArea } from './view-area.js';
import { ViewCamera } from './view-camera.js';
import { appendLights } from './view-lights.js';

const CLEAR: ScreenShader = { name: 'clear', shader: [{ name: 'clear.wgsl', code: clearCode }], inputs: {} };
const NOTHING: readonly never[] = [];

/** What is known only while a view is being planned. */
interface Subject {
  view: Viewport;
  scene: ResidentScene;
  target: RenderTarget;
  draws: DrawList;
  /** For the screen shaders of features; made on first use. */
  screenBinding: ViewBinding | null;
}

export class ViewPlan implements ViewPlanner {
  readonly camera = new ViewCamera();
  readonly output = { width: 0, height: 0, drawn: false };
  lightCount = 0;
  lightHeaderRow = 0;

  readonly #context: FrameContext;
  readonly #subject = {} as Subject;
  readonly #area = new ViewArea();
  readonly #values = new Float32Array(VIEW_LENGTH);
  readonly #lightSlots: number[] = [];
  readonly #shading: Shading;
  readonly #unshaded: Shading;
  #inputCount = 0;
  #isDryRun = false;
  readonly #backdrop = { shader: null as ScreenShader | null, row: 0, inputs: [] as PassInput[] };
  /** Features that several materials may bring, and that have had their turn. */
  readonly #planned: (ViewFeature | null)[] = [];
  #plannedCount = 0;
  readonly #rectangle: Rectangle = { x: 0, y: 0, width: 0, height: 0 };

  constructor(context: FrameContext) {
    this.#context = context;
    const [plain] = context.plainShadings;
    this.#shading = { common: plain, full: plain, inputs: [] };
    this.#unshaded = { ...this.#shading };
  }

  get view(): Viewport {
    return this.#subject.view;
  }

  get scene(): Scene {
    return this.#subject.scene.scene;
  }

  get rows(): FrameRows {
    return this.#context.rows;
  }

  get maxImageSize(): number {
    return this.#context.device.limits.maxTextureSize;
  }

  /**
   * Appends the view's steps to the frame's, once the camera's eye matrix is written.
   * @param assumed Given to plan as if materials with these features were seen, and no mesh at all.
   */
  plan(view: Viewport, scene: ResidentScene, target: RenderTarget, assumed: readonly ViewFeature[] | null): void {
    const { surface, images, steps, culler } = this.#context;
    if (!this.#area.update(view, surface, target)) return;
    const subject = this.#subject;
    subject.view = view;
    subject.scene = scene;
    subject.target = target;
    subject.screenBinding = null;
    subject.draws = steps.drawLists.take();
    images.beginView();
    this.#describeView();
    this.#isDryRun = assumed !== null;
    if (!this.#isDryRun) culler.cull(scene, this.camera.eye, subject.draws);
    this.#planFeatures(assumed ?? NOTHING);

    const effects = view.effects ?? NOTHING;
    let composer = 0;
    while (composer < effects.length && effects[composer].compose === undefined) composer++;
    if (composer < effects.length && images.admit(effects[composer])) effects[composer].compose?.(this, effects);
    else this.drawScene(this.output);
  }

  /** Lets go of the scene and features, so that an idle renderer keeps nothing alive. */
  finish(): void {
    const subject: Partial<Subject> = this.#subject;
    subject.view = subject.scene = undefined;
    this.#planned.fill(null);
    this.#shading.inputs.fill(this.output);
    this.#backdrop.inputs.fill(this.output);
  }

  getLight(index: number): Light {
    return this.#subject.scene.store.nodes[this.#lightSlots[index]] as Light;
  }

  measureReach(): number {
    return measureReach(this.#subject.scene, this.camera.eye);
  }

  createImage(kind: PassImageKind, width: number, height: number): PassImage {
    const { images, frame } = this.#context;
    return images.takeTemporary(kind, width, height, this.#subject.target.format.samples, frame);
  }

  retainImage(owner: Resource, kind: PassImageKind, width: number, height: number): PassImage {
    return this.#context.images.takeRetained(owner, kind, width, height);
  }

  shadeWith(feature: ShadingFeature, row: number, inputs: readonly PassInput[]): void {
    const shading = this.#shading;
    const index = shading.full.features.length;
    if (index === MOST_FEATURES) {
      throw new TickworkError(
        'GPU_LIMIT',
        `shadeWith: "${feature.name}" is one too many. A view takes ${MOST_FEATURES}.`,
      );
    }
    shading.full = shading.full.with(feature);
    this.#values[FEATURE_ROWS + index] = row;
    for (let input = 0; input < inputs.length; input++) shading.inputs[this.#inputCount++] = inputs[input];
  }

  setBackdrop(shader: ScreenShader, row: number, inputs: readonly PassInput[]): void {
    const backdrop = this.#backdrop;
    backdrop.shader = shader;
    backdrop.row = row;
    for (let index = 0; index < inputs.length; index++) backdrop.inputs[index] = inputs[index];
  }

  drawScreen(
    shader: ScreenShader,
    image: PassImage,
    row: number,
    inputs: readonly PassInput[],
    rectangle?: Rectangle,
  ): boolean {
    const { steps } = this.#context;
    const subject = this.#subject;
    subject.screenBinding ??= this.#bind(this.#area.shown, true);
    const step = steps.add(
      steps.screenSteps.take(),
      this.#targetOf(image),
      rectangle ?? this.#rectangleOf(image),
      subject.screenBinding,
    );
    // What an earlier view left in the depth buffer must not hide this one.
    if (image === this.output) step.clears |= PassFlags.clearDepth;
    return step.plan(shader, row, inputs, this.#shading.common.toneMapping);
  }

  drawShadowCasters(image: PassImage, toClip: ReadonlyNumberArray, rectangle: Rectangle): void {
    const { steps, culler } = this.#context;
    const draws = steps.drawLists.take();
    if (!this.#isDryRun) culler.cullCasters(this.#subject.scene, this.camera.lookThrough(toClip), draws);
    const step = steps.add(
      steps.meshSteps.take(),
      this.#targetOf(image),
      rectangle,
      this.#bind(rectangle, false, toClip),
    );
    step.plan(draws, 'shadow', this.#unshaded, false);
  }

  drawDepth(image: PassImage): void {
    this.#drawMeshes(image, 'depth', this.#unshaded, this.#bind(this.#rectangleOf(image), false));
  }

  drawOpaque(image: PassImage): void {
    this.#drawColor(image, 'plain', false);
  }

  drawScene(image: PassImage, toneMapped: boolean = image === this.output): void {
    this.#drawMeshes(image, 'blended', this.#shading, this.#drawColor(image, 'opaque', toneMapped));
  }

  #describeView(): void {
    const { view, scene } = this.#subject;
    const { whole, shown } = this.#area;
    const { camera, rows } = this;
    const values = this.#values;
    this.output.width = shown.width;
    this.output.height = shown.height;
    camera.eye.layers = (view.layers ?? -1) | 0;
    camera.update(view.camera, scene.anchor, whole, shown);
    this.lightHeaderRow = rows.append(LIGHT_LENGTH / ROW_LENGTH);
    this.lightCount = appendLights(rows, scene, camera, this.#lightSlots, this.lightHeaderRow);

    writeCamera(values, camera);
    writeAmbient(values, rows.data, this.lightHeaderRow * ROW_LENGTH);
    values[EXPOSURE] = requireAtLeast('Viewport', 'exposure', view.exposure ?? 1, 0);
    values[LIGHT_HEADER_ROW] = this.lightHeaderRow;
    values[LIGHT_COUNT] = this.lightCount;
  }

  /** Materials' features go last, since they may draw the scene as all the others shade it. */
  #planFeatures(assumed: readonly ViewFeature[]): void {
    const shading = this.#shading;
    const { view, draws } = this.#subject;
    const toneMapping = requireOneOf('Viewport', 'toneMapping', view.toneMapping ?? 'neutral', TONE_MAPPINGS);
    shading.common = shading.full = this.#context.plainShadings[TONE_MAPPINGS.indexOf(toneMapping)];
    this.#backdrop.shader = null;
    this.#inputCount = this.#plannedCount = 0;

    for (let index = 0; index < standingFeatures.length; index++) this.#planFeature(standingFeatures[index]);
    const { features } = this.scene;
    for (let index = 0; index < features.length; index++) this.#planFeature(features[index]);
    const effects = view.effects ?? NOTHING;
    for (let index = 0; index < effects.length; index++) this.#planFeature(effects[index]);
    shading.common = shading.full;
    for (let index = 0; index < draws.count; index++)
      this.#planOnce(draws.batches[index]?.group.variant.definition.viewFeature);
    for (let index = 0; index < assumed.length; index++) this.#planOnce(assumed[index]);
  }

  #planOnce(feature: ViewFeature | null | undefined): void {
    if (!feature) return;
    for (let index = 0; index < this.#plannedCount; index++) if (this.#planned[index] === feature) return;
    this.#planned[this.#plannedCount++] = feature;
    this.#planFeature(feature);
  }

  #planFeature(feature: ViewFeature): void {
    if (this.#context.images.admit(feature)) feature.plan(this);
  }

  /** Clears, and draws the opaque meshes and the backdrop. */
  #drawColor(image: PassImage, selection: MeshSelection, toneMapped: boolean): ViewBinding {
    const { steps, rows } = this.#context;
    const { clearColor, hasClearColor } = this.#area;
    const target = this.#targetOf(image);
    const rectangle = this.#rectangleOf(image);
    const binding = this.#bind(rectangle, toneMapped);

    const isPartial = rectangle.width < target.width || rectangle.height < target.height;
    let opening: Step | null = null;
    if (hasClearColor && isPartial) {
      const row = rows.append(1);
      rows.data.set(clearColor, row * ROW_LENGTH);
      const clearing = steps.add(steps.screenSteps.take(), target, rectangle, binding);
      clearing.plan(CLEAR, row, NOTHING, 'none');
      opening = clearing;
    }
    const meshes = this.#drawMeshes(image, selection, this.#shading, binding);
    opening ??= meshes;
    opening.clears |= PassFlags.clearDepth;
    if (hasClearColor && !isPartial) {
      opening.clears |= PassFlags.clearColor;
      opening.clearColor.set(clearColor);
      opening.clearColor.set(clearColor, 4);
    }
    const { shader, row, inputs } = this.#backdrop;
    if (shader !== null)
      steps
        .add(steps.screenSteps.take(), target, rectangle, binding)
        .plan(shader, row, inputs, this.#shading.common.toneMapping);
    return binding;
  }

  #drawMeshes(image: PassImage, selection: MeshSelection, shading: Shading, binding: ViewBinding): Step {
    const { steps } = this.#context;
    const step = steps.add(steps.meshSteps.take(), this.#targetOf(image), this.#rectangleOf(image), binding);
    step.plan(this.#subject.draws, selection, shading, this.camera.isMirrored);
    return step;
  }

  #bind(rectangle: Rectangle, toneMapped: boolean, toClip?: ReadonlyNumberArray): ViewBinding {
    return this.#context.steps.bindings.take().set(this.#subject.scene, this.#values, rectangle, toneMapped, toClip);
  }

  #targetOf(image: PassImage): RenderTarget {
    return image === this.output ? this.#subject.target : (image as RenderTarget);
  }

  #rectangleOf(image: PassImage): Rectangle {
    return image === this.output ? this.#area.shown : setRectangle(this.#rectangle, 0, 0, image.width, image.height);
  }
}
