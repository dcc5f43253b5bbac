// Declares the passes of one view to the frame graph. It knows how, and ViewPlan knows which.
import type {
  AppliedShading,
  PassInput,
  ReadonlyNumberArray,
  Rectangle,
  ScreenShader,
  ShadingFeature,
} from '@tickwork/scene';
import type { ResidentScene } from '../batching/resident-scene.js';
import { ROW_LENGTH } from '../buffers/table.js';
import { PassFlags } from '../device/commands.js';
import { Attachments, DEPTH } from '../graph/attachments.js';
import type { GraphImage } from '../graph/graph-image.js';
import type { RenderTarget } from '../graph/render-target.js';
import { type Step, setRectangle } from '../graph/step.js';
import clearCode from '../shaders/clear.wgsl';
import convertCode from '../shaders/convert.wgsl';
import { type MeshOutputs, NO_OUTPUTS } from '../shaders/shading-set.js';
import { countInputs } from '../shaders/shared-shader.js';
import type { MeshSelection, Shading } from '../steps/mesh-step.js';
import type { ScreenStep } from '../steps/screen-step.js';
import { FEATURE_ROWS, VIEW_LENGTH, type ViewBinding } from '../steps/view-binding.js';
import type { DrawList } from '../visibility/draw-list.js';
import { encodeColor } from './blending.js';
import type { FrameContext } from './frame-context.js';
import type { ViewArea } from './view-area.js';

const CLEAR: ScreenShader = { name: 'clear', shader: [{ name: 'clear.wgsl', code: clearCode }], inputs: {} };
const CONVERT: ScreenShader = {
  name: 'convert',
  shader: [{ name: 'convert.wgsl', code: convertCode }],
  inputs: { picture: 'linear' },
};
const NOTHING: readonly never[] = [];

export class ViewPasses {
  /** The numbers of the `View` struct. */
  readonly values = new Float32Array(VIEW_LENGTH);
  /** What the next pass draws into. */
  readonly attachments = new Attachments();
  readonly shading: Shading;
  readonly backdrop = { shader: null as ScreenShader | null, row: 0, inputs: [] as (PassInput | null)[] };
  isMirrored = false;

  readonly #context: FrameContext;
  readonly #unshaded: Shading;
  readonly #rectangle: Rectangle = { x: 0, y: 0, width: 0, height: 0 };
  readonly #source: (GraphImage | null)[] = [null];
  readonly #found = { feature: null as ShadingFeature | null, row: 0, inputs: [] as (PassInput | null)[] };
  #scene: ResidentScene | null = null;
  #area: ViewArea | null = null;
  #draws: DrawList | null = null;
  /** For the screen shaders of features; made on first use. */
  #screenBinding: ViewBinding | null = null;

  constructor(context: FrameContext) {
    this.#context = context;
    const [plain] = context.plainShadings;
    this.shading = { common: plain, full: plain, inputs: [] };
    this.#unshaded = { ...this.shading };
  }

  begin(scene: ResidentScene, area: ViewArea, draws: DrawList): void {
    this.#scene = scene;
    this.#area = area;
    this.#draws = draws;
    this.#screenBinding = this.backdrop.shader = null;
  }

  /** Lets go of the scene and its textures, so that an idle renderer keeps nothing alive. */
  finish(): void {
    this.#scene = this.backdrop.shader = null;
    this.shading.inputs.fill(null);
    this.backdrop.inputs.fill(null);
    this.#found.inputs.fill(null);
  }

  /** Valid until the next call. */
  findShading(name: string): AppliedShading | null {
    const { full, inputs } = this.shading;
    const found = this.#found;
    for (let index = 0, first = 0; index < full.features.length; index++) {
      found.feature = full.features[index];
      found.row = this.values[FEATURE_ROWS + index] | 0;
      const count = countInputs(found.feature.inputs);
      for (let input = 0; input < count; input++) found.inputs[input] = inputs[first++];
      if (found.feature.name === name) return found as AppliedShading;
    }
    return null;
  }

  /** Has later screen shaders see the {@link values} as they are now. */
  rebindScreen(): void {
    this.#screenBinding = null;
  }

  /** Valid until the next call. */
  cover(image: GraphImage): Rectangle {
    return setRectangle(this.#rectangle, 0, 0, image.width, image.height);
  }

  bind(rectangle: Rectangle, toneMapped: boolean, toClip?: ReadonlyNumberArray): ViewBinding {
    return this.#context.steps.bindings
      .take()
      .set(this.#scene as ResidentScene, this.values, rectangle, toneMapped, toClip);
  }

  drawScreen(
    shader: ScreenShader,
    image: GraphImage,
    rectangle: Rectangle,
    row: number,
    inputs: readonly (PassInput | null)[],
  ): ScreenStep {
    this.#screenBinding ??= this.bind((this.#area as ViewArea).shown, true);
    this.attachments.set(image, null);
    return this.addScreenStep(shader, rectangle, this.#screenBinding, row, inputs);
  }

  /** Copies a picture into an image of the same size, of which either may hold sRGB values. */
  convert(source: GraphImage, image: GraphImage, isOpaque: boolean): void {
    const { rows } = this.#context;
    const row = rows.append(1);
    rows.data[row * ROW_LENGTH] = Number(source.isEncoded);
    rows.data[row * ROW_LENGTH + 1] = Number(isOpaque);
    this.#source[0] = source;
    this.drawScreen(CONVERT, image, this.cover(image), row, this.#source);
  }

  /** Returns the image of a target that blends as asked, with what earlier views drew. */
  openTarget(target: RenderTarget, isEncoded: boolean): GraphImage {
    const image = isEncoded ? target.encoded : target.linear;
    if (image !== target.current && target.current.drawn) this.convert(target.current, image, target.isOpaque);
    target.current = image;
    return image;
  }

  /** Clears the {@link attachments}, and draws the opaque meshes and the backdrop. */
  drawOpaque(selection: MeshSelection, outputs: MeshOutputs, rectangle: Rectangle, binding: ViewBinding): void {
    const { rows } = this.#context;
    const { clearColor, hasClearColor } = this.#area as ViewArea;
    const { images } = this.attachments;
    const color = images[0] as GraphImage;
    const displayCopy = images[1]?.isDisplayCopy ? images[1] : null;

    const isPartial = rectangle.width < color.width || rectangle.height < color.height;
    let opening: Step | null = null;
    if (hasClearColor && isPartial) {
      const row = rows.append(1);
      rows.data.set(clearColor, row * ROW_LENGTH);
      opening = this.addScreenStep(CLEAR, rectangle, binding, row, NOTHING);
    }
    const meshes = this.drawMeshes(selection, outputs, rectangle, binding);
    opening ??= meshes;
    opening.clears |= PassFlags.clearDepth;
    if (hasClearColor && !isPartial) {
      opening.clears |= PassFlags.clearColor;
      opening.clearColor.set(clearColor);
      if (color.isEncoded) encodeColor(opening.clearColor);
      if (displayCopy !== null) opening.clearColor.copyWithin(4, 0);
    }
    const { shader, row, inputs } = this.backdrop;
    this.attachments.set(color, images[DEPTH], displayCopy);
    if (shader !== null) this.addScreenStep(shader, rectangle, binding, row, inputs);
  }

  /** Draws some of the view's meshes into the {@link attachments}. */
  drawMeshes(
    selection: MeshSelection,
    outputs: MeshOutputs,
    rectangle: Rectangle,
    binding: ViewBinding,
    inputs: readonly PassInput[] = NOTHING,
  ): Step {
    const { graph, steps } = this.#context;
    const step = graph.add(steps.meshSteps.take(), this.attachments, rectangle, binding);
    const shading = selection === 'depth' ? this.#unshaded : this.shading;
    step.plan(this.#draws as DrawList, selection, shading, outputs, this.isMirrored, inputs);
    return step;
  }

  drawCasters(draws: DrawList, image: GraphImage, toClip: ReadonlyNumberArray, rectangle: Rectangle): void {
    const { graph, steps } = this.#context;
    graph
      .add(steps.meshSteps.take(), this.attachments.set(null, image), rectangle, this.bind(rectangle, false, toClip))
      .plan(draws, 'shadow', this.#unshaded, NO_OUTPUTS, false, NOTHING);
  }

  /** Runs a screen shader over the {@link attachments}. */
  addScreenStep(
    shader: ScreenShader,
    rectangle: Rectangle,
    binding: ViewBinding,
    row: number,
    inputs: readonly (PassInput | null)[],
  ): ScreenStep {
    const { graph, steps } = this.#context;
    const step = graph.add(steps.screenSteps.take(), this.attachments, rectangle, binding);
    step.shader = shader;
    step.fallback = null;
    step.row = row;
    step.toneMapping = this.shading.common.toneMapping;
    graph.read(step, shader.name, inputs, countInputs(shader.inputs));
    return step;
  }
}
