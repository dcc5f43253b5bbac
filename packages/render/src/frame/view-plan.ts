// Turns one viewport into passes. Its features declare theirs through the ViewPlanner interface, which this implements.
import { requireAtLeast, requireOneOf, TickworkError } from '@tickwork/core';
import type {
  AppliedShading,
  BlendedMeshes,
  BlendedPass,
  FrameRows,
  Light,
  MeshOutput,
  PassImage,
  PassImageKind,
  PassInput,
  ReadonlyNumberArray,
  Rectangle,
  Resource,
  Scene,
  ScreenFilter,
  ScreenShader,
  ShadingFeature,
  ViewFeature,
  ViewPass,
  ViewPhase,
  ViewPlanner,
  Viewport,
} from '@tickwork/scene';
import { $lighting, $trackMotion, LIGHT_LENGTH } from '@tickwork/scene/internal';
import type { Batch } from '../batching/batch.js';
import type { ResidentScene } from '../batching/resident-scene.js';
import { ROW_LENGTH } from '../buffers/table.js';
import { MOST_COLORS } from '../graph/attachments.js';
import type { GraphImage } from '../graph/graph-image.js';
import type { RenderTarget } from '../graph/render-target.js';
import { NO_OUTPUTS } from '../shaders/shading-set.js';
import { TONE_MAPPINGS } from '../shaders/tone-curves.js';
import { ALL_BLENDED, BLENDED_KINDS, blendedKindOf } from '../steps/mesh-step.js';
import {
  EXPOSURE,
  FEATURE_ROWS,
  LIGHT_COUNT,
  LIGHT_HEADER_ROW,
  MOST_FEATURES,
  type ViewBinding,
  writeAmbient,
  writeCamera,
  writeJitter,
} from '../steps/view-binding.js';
import type { DrawList } from '../visibility/draw-list.js';
import { measureReach } from '../visibility/reach.js';
import { blendsInSrgb } from './blending.js';
import { FilterChain } from './filter-chain.js';
import type { FrameContext } from './frame-context.js';
import { PhaseList } from './phase-list.js';
import { ViewCamera } from './view-camera.js';
import { appendLights } from './view-lights.js';
import { ViewPasses } from './view-passes.js';
import type { ViewState } from './view-state.js';

const SCENE: PassImageKind = { name: 'scene', format: 'hdr', antialias: true };
const SCENE_DEPTH: PassImageKind = { name: 'scene depth', format: 'depth', antialias: true };
/** With the picture and its display copy, they fill the colours of a pass. */
const MOST_OUTPUTS = MOST_COLORS - 2;
const BLENDED_MESHES: readonly BlendedMeshes[] = ['translucent', 'ordered'];
const NOTHING: readonly never[] = [];

/** What is known only while a view is being planned. */
interface Subject {
  view: Viewport;
  state: ViewState;
  scene: ResidentScene;
  target: RenderTarget;
  draws: DrawList;
  /** That of the scene's own passes. */
  binding: ViewBinding;
}

export class ViewPlan implements ViewPlanner {
  readonly camera = new ViewCamera();
  readonly output = { width: 0, height: 0 };
  readonly jitter = new Float64Array(2);
  multisamples = true;
  blending: ViewPlanner['blending'] = 'linear';
  lightCount = 0;
  lightHeaderRow = 0;

  readonly #context: FrameContext;
  readonly #passes: ViewPasses;
  readonly #chain: FilterChain;
  readonly #phases = new PhaseList();
  readonly #subject = {} as Subject;
  readonly #lightSlots: number[] = [];
  #isDryRun = false;
  /** Features that several materials may bring, and that have had their turn. */
  readonly #planned: (ViewFeature | null)[] = [];
  #plannedCount = 0;
  /** The scene's own images, once a feature has asked for them. */
  #scenePicture: GraphImage | null = null;
  #displayCopy: GraphImage | null = null;
  #depth: GraphImage | null = null;
  #outputs = NO_OUTPUTS;
  readonly #outputImages: GraphImage[] = [];
  /** The kinds of blended mesh that no pass has taken. */
  #blendedLeft = ALL_BLENDED;
  /** Whether {@link picture} is the scene's light, beside a display copy. Each has histories of its own. */
  #isOnLight = false;

  constructor(context: FrameContext) {
    this.#context = context;
    this.#passes = new ViewPasses(context);
    this.#chain = new FilterChain(context, this.#passes);
  }

  get view(): Viewport {
    return this.#subject.view;
  }

  get scene(): Scene {
    return this.#subject.scene.scene;
  }

  get age(): number {
    return this.#subject.state.age;
  }

  get rows(): FrameRows {
    return this.#context.rows;
  }

  get maxImageSize(): number {
    return this.#context.device.limits.maxTextureSize;
  }

  get hasHalfFloats(): boolean {
    return this.#context.device.limits.halfFloatTargets;
  }

  get hasDisplayCopy(): boolean {
    this.#phases.require('hasDisplayCopy', 'opaque', 'blended');
    return this.#displayCopy !== null;
  }

  get picture(): PassImage {
    this.#phases.require('picture', 'opaque', 'display');
    return this.#chain.picture as GraphImage;
  }

  /**
   * Appends the view's passes to the frame's, once the camera's eye matrix is written.
   * @param assumed Given to plan as if materials with these features were seen, and no mesh at all.
   */
  plan(
    view: Viewport,
    state: ViewState,
    scene: ResidentScene,
    target: RenderTarget,
    assumed: readonly ViewFeature[] | null,
  ): void {
    const { surface, steps, culler, graph } = this.#context;
    if (!state.area.update(view, surface, target)) return;
    const subject = this.#subject;
    subject.view = view;
    subject.state = state;
    subject.scene = scene;
    subject.target = target;
    subject.draws = steps.drawLists.take();
    this.#isDryRun = assumed !== null;
    this.#describeView();
    if (!this.#isDryRun) culler.cull(scene, this.camera.eye, subject.draws);
    const isEncoded = blendsInSrgb(view, this.camera, scene);
    this.blending = isEncoded ? 'srgb' : 'linear';
    this.#planFeatures(assumed ?? NOTHING);
    if (this.jitter[0] !== 0 || this.jitter[1] !== 0) {
      writeJitter(this.#passes.values, this.camera, this.jitter, this.output);
      this.#passes.rebindScreen();
    }

    const image = this.#passes.openTarget(target, isEncoded);
    if (this.#phases.count > 0) this.#drawThroughPhases(image);
    else this.#drawStraight(image);
    // Materials read a frame buffer as linear light.
    if (view.target) this.#passes.openTarget(target, false);
    graph.compile();
    if (!this.#isDryRun) state.remember(this.camera, this.#context.frame);
  }

  /** Lets go of the scene and features, so that an idle renderer keeps nothing alive. */
  finish(): void {
    const subject: Partial<Subject> = this.#subject;
    subject.view = subject.scene = undefined;
    this.#planned.fill(null);
    this.#phases.clear();
    this.#passes.finish();
  }

  getLight(index: number): Light {
    return this.#subject.scene.store.nodes[this.#lightSlots[index]] as Light;
  }

  measureReach(): number {
    return measureReach(this.#subject.scene, this.camera.eye);
  }

  createImage(kind: PassImageKind, width = this.output.width, height = this.output.height): GraphImage {
    return this.#context.images.takeTransient(kind, width, height, this.#samples);
  }

  retainImage(owner: Resource, kind: PassImageKind, width: number, height: number): PassImage {
    return this.#context.images.takeRetained(owner, kind, width, height);
  }

  obtainHistory(kind: PassImageKind, width = this.output.width, height = this.output.height): PassImage {
    const { state } = this.#subject;
    return this.#context.images.takeHistory(this.#isOnLight ? state.area : state, kind, width, height);
  }

  obtainDepth(): GraphImage {
    this.#depth ??= this.createImage(SCENE_DEPTH);
    return this.#depth;
  }

  obtainOutput(output: MeshOutput): PassImage {
    const { outputs } = this.#outputs;
    if (outputs.includes(output)) return this.#outputImages[outputs.indexOf(output)];
    this.#phases.require(`obtainOutput`, null, null);
    if (outputs.length === MOST_OUTPUTS) refuseOneMore('obtainOutput', output.name, outputs.length);
    const track = output[$trackMotion];
    if (track && !this.#isDryRun) this.#subject.scene.trackMotion(track);
    this.#outputs = this.#outputs.with(output);
    this.#outputImages[outputs.length] = this.#createOutputImage(output);
    return this.#outputImages[outputs.length];
  }

  insert(phase: ViewPhase, pass: ViewPass): void {
    this.#phases.add(phase, pass, this.#context.images.feature);
  }

  settleFor(frames: number): void {
    const context = this.#context;
    context.framesToSettle = Math.max(context.framesToSettle, requireAtLeast('planner.settleFor', 'frames', frames, 0));
  }

  shadeWith(feature: ShadingFeature, row: number, inputs: readonly PassInput[]): void {
    const { shading, values } = this.#passes;
    const { features, inputCount } = shading.full;
    if (features.length === MOST_FEATURES) refuseOneMore('shadeWith', feature.name, MOST_FEATURES);
    shading.full = shading.full.with(feature);
    values[FEATURE_ROWS + features.length] = row;
    for (let input = 0; input < inputs.length; input++) shading.inputs[inputCount + input] = inputs[input];
  }

  findShading(name: string): AppliedShading | null {
    return this.#passes.findShading(name);
  }

  setBackdrop(shader: ScreenShader, row: number, inputs: readonly PassInput[]): void {
    const { backdrop } = this.#passes;
    backdrop.shader = shader;
    backdrop.row = row;
    for (let index = 0; index < inputs.length; index++) backdrop.inputs[index] = inputs[index];
  }

  drawScreen(
    shader: ScreenShader,
    image: GraphImage,
    row: number,
    inputs: readonly PassInput[],
    area?: Rectangle,
  ): void {
    const passes = this.#passes;
    const rectangle = area ?? passes.cover(image);
    if (image !== this.#scenePicture) {
      passes.drawScreen(shader, image, rectangle, row, inputs);
      return;
    }
    // It becomes part of the scene, and is tone mapped where a material would be.
    passes.attachments.set(image, null, this.#displayCopy);
    passes.addScreenStep(shader, rectangle, this.#subject.binding, row, inputs);
  }

  filter(filter: ScreenFilter, row = 0, inputs: readonly PassInput[] = NOTHING): void {
    this.#phases.require('filter', 'resolve', 'display');
    this.#chain.apply(filter, row, inputs);
  }

  drawShadowCasters(image: GraphImage, toClip: ReadonlyNumberArray, rectangle: Rectangle): void {
    const { steps, culler } = this.#context;
    const draws = steps.drawLists.take();
    if (!this.#isDryRun) culler.cullCasters(this.#subject.scene, this.camera.lookThrough(toClip), draws);
    this.#passes.drawCasters(draws, image, toClip, rectangle);
  }

  drawDepth(image: GraphImage): void {
    const passes = this.#passes;
    const rectangle = passes.cover(image);
    passes.attachments.set(null, image);
    passes.drawMeshes('depth', NO_OUTPUTS, rectangle, passes.bind(rectangle, false));
  }

  drawOpaque(image: GraphImage): void {
    const passes = this.#passes;
    const rectangle = passes.cover(image);
    const depth = this.createImage(SCENE_DEPTH, image.width, image.height);
    depth.samples = image.samples;
    passes.attachments.set(image, depth);
    passes.drawOpaque('plain', NO_OUTPUTS, rectangle, passes.bind(rectangle, false));
  }

  hasBlended(meshes: BlendedMeshes): boolean {
    const { batches, count } = this.#subject.draws;
    const kind = kindOf(meshes);
    for (let index = count - 1; index >= 0 && batches[index]?.isBlended; index--)
      if (blendedKindOf((batches[index] as Batch).group.variant) === kind) return true;
    // A dry run sees no mesh, and is there to compile what any would need.
    return this.#isDryRun;
  }

  drawBlended(pass: BlendedPass, images: PassImage[], inputs: readonly PassInput[] = NOTHING): void {
    this.#phases.require('drawBlended', 'blended', 'blended');
    const { outputs, picture } = pass;
    const most = picture ? MOST_OUTPUTS : MOST_COLORS;
    if (outputs.length > most) refuseOneMore('drawBlended', outputs[most].name, most);
    const kind = kindOf(pass.meshes ?? 'translucent');
    const passes = this.#passes;
    const { binding } = this.#subject;
    const depth = this.obtainDepth();
    const attached = passes.attachments.set(null, depth).images;
    for (let index = 0; index < outputs.length; index++)
      images[index] = attached[index] = this.#createOutputImage(outputs[index]);
    if (picture) {
      // A pass clears all of its colours or none, so the new images get an empty one to themselves.
      if (outputs.length > 0) passes.drawMeshes(0, NO_OUTPUTS, passes.cover(depth), binding);
      passes.attachments.set(this.#scenePicture, depth, this.#displayCopy);
      for (let index = 0; index < outputs.length; index++)
        attached[attached.indexOf(null)] = images[index] as GraphImage;
    }
    passes.drawMeshes(kind, pass, passes.cover(depth), binding, inputs);
    this.#blendedLeft &= ~kind;
  }

  get #samples(): 1 | 4 {
    return this.multisamples ? this.#subject.target.linear.samples : 1;
  }

  #createOutputImage(output: MeshOutput): GraphImage {
    const image = this.createImage(output);
    image.samples = this.#samples;
    return image;
  }

  #describeView(): void {
    const { view, state, scene, draws } = this.#subject;
    const { whole, shown } = state.area;
    const { camera, rows } = this;
    const passes = this.#passes;
    const { values } = passes;
    this.output.width = shown.width;
    this.output.height = shown.height;
    camera.eye.layers = (view.layers ?? -1) | 0;
    camera.update(view.camera, scene.anchor, whole, shown);
    state.recall(camera, this.#context.lastLeftOut);
    this.lightHeaderRow = rows.append(LIGHT_LENGTH / ROW_LENGTH);
    this.lightCount = appendLights(rows, scene, camera, this.#lightSlots, this.lightHeaderRow);

    passes.begin(scene, state.area, draws);
    passes.isMirrored = camera.isMirrored;
    writeCamera(values, camera);
    writeAmbient(values, rows.data, this.lightHeaderRow * ROW_LENGTH);
    values[EXPOSURE] = requireAtLeast('Viewport', 'exposure', view.exposure ?? 1, 0);
    values[LIGHT_HEADER_ROW] = this.lightHeaderRow;
    values[LIGHT_COUNT] = this.lightCount;
  }

  /** Materials' features go last, since they may draw the scene as all the others shade it. */
  #planFeatures(assumed: readonly ViewFeature[]): void {
    const { shading } = this.#passes;
    const { view, draws } = this.#subject;
    const toneMapping = requireOneOf('Viewport', 'toneMapping', view.toneMapping ?? 'neutral', TONE_MAPPINGS);
    shading.common = shading.full = this.#context.plainShadings[TONE_MAPPINGS.indexOf(toneMapping)];
    this.#plannedCount = 0;
    this.#scenePicture = this.#displayCopy = this.#depth = null;
    this.#outputs = NO_OUTPUTS;
    this.#blendedLeft = ALL_BLENDED;
    this.jitter.fill(0);
    this.multisamples = true;
    this.#isOnLight = false;
    this.#phases.clear();
    this.#chain.begin();

    const { features, [$lighting]: lighting } = this.scene;
    if (lighting) this.#planFeature(lighting);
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

  #drawStraight(image: GraphImage): void {
    const passes = this.#passes;
    const { state, target } = this.#subject;
    const binding = passes.bind(state.area.shown, true);
    passes.attachments.set(image, target.depth);
    passes.drawOpaque('opaque', NO_OUTPUTS, state.area.shown, binding);
    passes.drawMeshes(ALL_BLENDED, NO_OUTPUTS, state.area.shown, binding);
  }

  /** Draws the scene into images of the view's own, which features can read. */
  #drawThroughPhases(image: GraphImage): void {
    const passes = this.#passes;
    const phases = this.#phases;
    const chain = this.#chain;
    const subject = this.#subject;
    const { images } = this.#context;
    images.feature = phases.firstFeature;
    // A pass between the meshes reads and draws linear light.
    const isEncoded = image.isEncoded && !phases.has('opaque') && !phases.has('blended');
    // With no pass that works on light, each material tone maps itself, as it does in a view without any.
    const keepsLight = (phases.has('opaque') || phases.has('light')) && passes.shading.common.toneMapping !== 'none';
    const picture = this.#createSceneImage(isEncoded);
    const displayCopy = keepsLight ? this.#createSceneImage(isEncoded) : null;
    const depth = this.obtainDepth();
    // Those that were asked for before a feature gave up multisampling.
    depth.samples = picture.samples;
    for (let index = 0; index < this.#outputs.outputs.length; index++)
      this.#outputImages[index].samples = picture.samples;
    if (displayCopy !== null) displayCopy.isDisplayCopy = true;
    chain.picture = this.#scenePicture = picture;
    this.#displayCopy = displayCopy;
    subject.binding = passes.bind(passes.cover(picture), !keepsLight);

    const attached = passes.attachments.set(picture, depth, displayCopy).images;
    for (let index = 0; index < this.#outputs.outputs.length; index++)
      attached[attached.indexOf(null)] = this.#outputImages[index];
    passes.drawOpaque('opaque', this.#outputs, passes.cover(picture), subject.binding);
    phases.run('opaque', this, images);
    phases.run('blended', this, images);
    passes.attachments.set(picture, depth, displayCopy);
    passes.drawMeshes(this.#blendedLeft, NO_OUTPUTS, passes.cover(picture), subject.binding);

    this.#displayCopy = null;
    const displayed = displayCopy && this.#resolve(displayCopy, false);
    const light = this.#resolve(picture, displayed !== null);
    this.#displayCopy = displayCopy;
    // Tone mapping reads both, so it cannot join the pass that draws one.
    if (displayed !== null) chain.begin();
    chain.picture = light;
    phases.run('light', this, images);
    if (displayed !== null) chain.toneMap(light, displayed);
    phases.run('display', this, images);
    chain.end(image, subject.state.area.shown, !subject.state.area.hasClearColor);
  }

  #resolve(image: GraphImage, isOnLight: boolean): GraphImage {
    const chain = this.#chain;
    chain.picture = chain.decode(image);
    this.#isOnLight = isOnLight;
    this.#phases.run('resolve', this, this.#context.images);
    this.#isOnLight = false;
    return chain.picture;
  }

  #createSceneImage(isEncoded: boolean): GraphImage {
    const image = this.createImage(SCENE);
    image.isEncoded = isEncoded;
    if (isEncoded && image.format === 'rgba8unorm-srgb') image.format = 'rgba8unorm';
    return image;
  }
}

function kindOf(meshes: BlendedMeshes): number {
  return BLENDED_KINDS[requireOneOf('ViewPlanner', 'meshes', meshes, BLENDED_MESHES)];
}

function refuseOneMore(call: string, name: string, most: number): never {
  throw new TickworkError('GPU_LIMIT', `${call}: "${name}" is one too many. A view takes ${most}.`);
}
