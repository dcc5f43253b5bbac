// A view's picture on its way through filters. Tone mapping and the copy to the target join the last filter's pass
// where they can, and otherwise take one of their own.
import type { PassImageKind, PassInput, Rectangle, ScreenFilter, ScreenShader } from '@tickwork/scene';
import type { GraphImage } from '../graph/graph-image.js';
import filterCode from '../shaders/filter.wgsl';
import toDisplayCode from '../shaders/to-display.wgsl';
import type { ScreenStep } from '../steps/screen-step.js';
import type { FrameContext } from './frame-context.js';
import type { ViewPasses } from './view-passes.js';

const FILTERED: PassImageKind = { name: 'effects', format: 'hdr' };
const COPY: ScreenFilter = {
  name: 'copy',
  shader: [{ name: 'copy.wgsl', code: 'fn filterPixel(pixel: Pixel) -> vec4f { return readColor(pixel.uv); }' }],
};
const AS_IT_IS = 'fn finishPixel(color: vec4f, texel: vec2i) -> vec4f { return color; }';
/** A stage is promised 16 textures. Tone mapping reads two, and on WebGL2 the rows are one. */
const MOST_INPUTS_TO_MAP_TONES = 13;
const NOTHING: readonly never[] = [];

// What a filter's shader does besides, as bits.
const BLENDS = 1;
const MAPS_TONES = 2;

const shaders = /* @__PURE__ */ new WeakMap<ScreenFilter, ScreenShader[]>();

function shaderOf(filter: ScreenFilter, extras: number): ScreenShader {
  if (!shaders.has(filter)) shaders.set(filter, []);
  const variants = shaders.get(filter) as ScreenShader[];
  variants[extras] ??= {
    name: filter.name,
    shader: [
      { name: 'filter.wgsl', code: filterCode },
      { name: 'finish.wgsl', code: extras & MAPS_TONES ? toDisplayCode : AS_IT_IS },
      ...filter.shader,
    ],
    inputs: {
      ...(extras & MAPS_TONES ? { sceneLight: 'linear', sceneDisplayed: 'linear' } : null),
      picture: 'linear',
      ...filter.inputs,
    },
    blend: extras & BLENDS ? 'normal' : undefined,
  };
  return variants[extras];
}

export class FilterChain {
  /** Null until the view has an image of its own. */
  picture: GraphImage | null = null;

  readonly #context: FrameContext;
  readonly #passes: ViewPasses;
  readonly #inputs: (PassInput | null)[] = [];
  #lastStep: ScreenStep | null = null;
  #lastFilter = COPY;
  #lastExtras = 0;

  constructor(context: FrameContext, passes: ViewPasses) {
    this.#context = context;
    this.#passes = passes;
  }

  begin(): void {
    this.picture = this.#lastStep = null;
  }

  /** An image as linear light, which filters work in. */
  decode(source: GraphImage): GraphImage {
    if (!source.isEncoded) return source;
    const image = this.#createLike(source);
    this.#passes.convert(source, image, false);
    return image;
  }

  apply(filter: ScreenFilter, row: number, inputs: readonly PassInput[]): void {
    const passes = this.#passes;
    const image = this.#createLike(this.picture as GraphImage);
    this.#inputs[0] = this.picture;
    for (let index = 0; index < inputs.length; index++) this.#inputs[1 + index] = inputs[index];
    this.#lastStep = passes.drawScreen(shaderOf(filter, 0), image, passes.cover(image), row, this.#inputs);
    this.#lastFilter = filter;
    this.#setExtras(0);
    this.#inputs.fill(null);
    this.picture = image;
  }

  /** Given the scene as it was drawn, and its display copy. See to-display.wgsl. */
  toneMap(light: GraphImage, displayed: GraphImage): void {
    if (this.#obtainLastStep().inputs.indexOf(null) > MOST_INPUTS_TO_MAP_TONES) this.apply(COPY, 0, NOTHING);
    const step = this.#obtainLastStep();
    const inputs = this.#inputs;
    const count = step.inputs.indexOf(null);
    inputs[0] = light;
    inputs[1] = displayed;
    for (let index = 0; index < count; index++) inputs[2 + index] = step.inputs[index];
    this.#context.graph.read(step, this.#lastFilter.name, inputs, count + 2);
    this.#setExtras(MAPS_TONES);
    inputs.fill(null);
  }

  /** @param blends Whether the picture lies over what is there. */
  end(target: GraphImage, rectangle: Rectangle, blends: boolean): void {
    const step = this.#obtainLastStep();
    this.#context.graph.attach(step, this.#passes.attachments.set(target, null), rectangle);
    if (blends) this.#setExtras(this.#lastExtras | BLENDS);
  }

  /** A filter whose result nothing else has read or drawn into, and that may therefore still be changed. */
  #obtainLastStep(): ScreenStep {
    if (this.#lastStep === null || this.#lastStep !== this.#context.graph.last) this.apply(COPY, 0, NOTHING);
    return this.#lastStep as ScreenStep;
  }

  #setExtras(extras: number): void {
    const step = this.#lastStep as ScreenStep;
    this.#lastExtras = extras;
    step.shader = shaderOf(this.#lastFilter, extras);
    // A filter that is broken must not take the picture with it.
    step.fallback = shaderOf(COPY, extras);
  }

  #createLike({ width, height }: GraphImage): GraphImage {
    return this.#context.images.takeTransient(FILTERED, width, height, 1);
  }
}
