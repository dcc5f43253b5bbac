import { log, refuseArgument, requireAtLeast, requireOneOf } from '@tickwork/core';
import { release, retain } from '@tickwork/lifetime';
import {
  type Bounds,
  type ColorInput,
  defineSchema,
  parseColor,
  property,
  type ReadonlyNumberArray,
  type Rectangle,
  requireAlive,
  type Schema,
  Texture,
} from '@tickwork/scene';
import type { Painter } from '../drawing/painter.js';
import type { Sight } from '../drawing/sight.js';
import { type Pivot, readPivot } from '../frames/sprite-frame.js';
import { $adaptToSight, $measureArea, $paintQuads, $quadBatch, $repaintQuads } from '../keys.js';
import { applyOptions } from '../nodes/apply-options.js';
import { boundsOf } from '../nodes/bounds.js';
import { Node2D, type Node2DOptions } from '../nodes/node-2d.js';
import { type Edges, isCropOutdated } from './crop.js';
import { Font } from './font.js';
import {
  cssFontOf,
  type FontWeight,
  type Lettering,
  layOut,
  rasterize,
  type TextImage,
  type TextLayout,
} from './lettering.js';
import { loadedFacesOf, pageFontsVersion, platformFonts } from './page-fonts.js';
import { RasterScale } from './raster-scale.js';
import type { TextLine } from './wrap.js';

/** What a {@link Text} is made with. Each is also a property. */
export interface TextOptions extends Node2DOptions {
  /** Default `sans-serif`. */
  font?: Font | string;
  /** Default 16. */
  fontSize?: number;
  /** Default `normal`. */
  fontWeight?: FontWeight;
  /** Default `normal`. */
  fontStyle?: 'normal' | 'italic';
  /** Default white. */
  color?: ColorInput;
  /** Default black. */
  outlineColor?: ColorInput;
  /** Default 0. */
  outlineWidth?: number;
  /** Default 0. */
  letterSpacing?: number;
  /** Default 1.2. */
  lineHeight?: number;
  /** Default `left`. */
  align?: 'left' | 'center' | 'right';
  /** Default `ltr`. */
  direction?: 'ltr' | 'rtl';
  /** Default null. */
  wrapWidth?: number | null;
  /** Default: the top left. */
  pivot?: Pivot;
}

/** What the views see of the text that is being looked at, from the top left of its box. */
const seen: Edges = { left: 0.5, top: 0.5, right: 0.5, bottom: 0.5 };

const PROPERTIES = {
  text: property.string(''),
  font: property.data('sans-serif'),
  fontSize: property.number(16, { above: 0 }),
  fontWeight: property.data('normal'),
  fontStyle: property.choice(['normal', 'italic']),
  color: property.color('#fff'),
  outlineColor: property.color('#000'),
  outlineWidth: property.number(0, { min: 0 }),
  letterSpacing: property.number(0),
  lineHeight: property.number(1.2, { above: 0 }),
  align: property.choice(['left', 'center', 'right']),
  direction: property.choice(['ltr', 'rtl']),
  wrapWidth: property.number(null, { min: 0 }),
  pivot: property.vector([0, 0]),
};

/**
 * Lines of text in any script. It is drawn at the size that it has on the screen, so it stays sharp under any camera and
 * pixel ratio. Its measurements depend on the platform's fonts, and in Node are estimates: keep them out of a simulation.
 */
export class Text extends Node2D {
  static override readonly schema: Schema = defineSchema(this, 'Text', PROPERTIES);

  #lettering: Lettering = {
    text: '',
    font: 'sans-serif',
    fontSize: 16,
    fontWeight: 'normal',
    fontStyle: 'normal',
    color: Object.freeze([1, 1, 1, 1]),
    outlineColor: Object.freeze([0, 0, 0, 1]),
    outlineWidth: 0,
    letterSpacing: 0,
    lineHeight: 1.2,
    align: 'left',
    direction: 'ltr',
    wrapWidth: null,
  };
  #pivot: Pivot = [0, 0];
  #layout: TextLayout | null = null;
  #image: TextImage | null = null;
  #isImageStale = true;
  /** The page's fonts when it last looked at them, and those of them that it was laid out with. */
  #fontsVersion = -1;
  #faces = '';
  #texture: Texture | null = null;
  readonly #scale = new RasterScale();

  constructor(text = '', options: TextOptions = {}) {
    super();
    if (typeof text === 'object') refuseArgument('new Text', 'text', text, 'a string, and then the options');
    // The font goes last, so that nothing is held if an option is refused.
    applyOptions(this, { ...options, text, font: undefined });
    if (options.font !== undefined) this.font = options.font;
  }

  /** A loaded font, which it holds, or a CSS list of families. A character that it lacks comes from another font. */
  get font(): Font | string {
    return this.#lettering.font;
  }
  set font(font: Font | string) {
    if (typeof font !== 'string' && !(font instanceof Font))
      refuseArgument('Text', 'font', font, 'a Font or a CSS family');
    if (typeof font === 'string' && /\dpx\b/.test(font) && __DEV__)
      log.warn(`Text: "${font}" is taken as a list of families. Give the size as fontSize.`);
    requireAlive('text.font', this);
    if (font instanceof Font) retain(font);
    if (this.font instanceof Font) release(this.font);
    this.#set('font', font);
  }

  /** What it says. A line feed, or any other of Unicode's newlines, starts a new line. */
  get text(): string {
    return this.#lettering.text;
  }
  set text(text: string) {
    this.#set('text', `${text}`);
  }

  /** In pixels. */
  get fontSize(): number {
    return this.#lettering.fontSize;
  }
  set fontSize(fontSize: number) {
    this.#set('fontSize', PROPERTIES.fontSize.check(fontSize));
  }

  /** As in CSS. */
  get fontWeight(): FontWeight {
    return this.#lettering.fontWeight;
  }
  set fontWeight(fontWeight: FontWeight) {
    this.#set(
      'fontWeight',
      typeof fontWeight === 'number' || /^[\d.]+$/.test(fontWeight)
        ? Math.min(requireAtLeast('Text', 'fontWeight', Number(fontWeight), 1), 1000)
        : requireOneOf('Text', 'fontWeight', fontWeight, ['normal', 'bold', 'bolder', 'lighter'] as const),
    );
  }

  /** As in CSS. */
  get fontStyle(): 'normal' | 'italic' {
    return this.#lettering.fontStyle;
  }
  set fontStyle(fontStyle: 'normal' | 'italic') {
    this.#set('fontStyle', PROPERTIES.fontStyle.check(fontStyle));
  }

  /** Of the letters; emoji keep their own. It reads back as linear RGBA. Changing `tint` instead is cheaper. */
  get color(): ReadonlyNumberArray {
    return this.#lettering.color;
  }
  set color(color: ColorInput) {
    this.#set('color', Object.freeze(parseColor(color) as number[]));
  }

  /** It reads back as linear RGBA. */
  get outlineColor(): ReadonlyNumberArray {
    return this.#lettering.outlineColor;
  }
  set outlineColor(outlineColor: ColorInput) {
    this.#set('outlineColor', Object.freeze(parseColor(outlineColor) as number[]));
  }

  /** How far the outline reaches past the letters, in pixels. */
  get outlineWidth(): number {
    return this.#lettering.outlineWidth;
  }
  set outlineWidth(outlineWidth: number) {
    this.#set('outlineWidth', PROPERTIES.outlineWidth.check(outlineWidth));
  }

  /** Pixels added after each character. */
  get letterSpacing(): number {
    return this.#lettering.letterSpacing;
  }
  set letterSpacing(letterSpacing: number) {
    this.#set('letterSpacing', PROPERTIES.letterSpacing.check(letterSpacing));
  }

  /** The distance between lines, as a multiple of `fontSize`. */
  get lineHeight(): number {
    return this.#lettering.lineHeight;
  }
  set lineHeight(lineHeight: number) {
    this.#set('lineHeight', PROPERTIES.lineHeight.check(lineHeight));
  }

  /** Where each line lies within the text's `width`. */
  get align(): 'left' | 'center' | 'right' {
    return this.#lettering.align;
  }
  set align(align: 'left' | 'center' | 'right') {
    this.#set('align', PROPERTIES.align.check(align));
  }

  /** The order of runs of mixed direction, and the side of closing punctuation. */
  get direction(): 'ltr' | 'rtl' {
    return this.#lettering.direction;
  }
  set direction(direction: 'ltr' | 'rtl') {
    this.#set('direction', PROPERTIES.direction.check(direction));
  }

  /** The width in pixels at which lines are broken; null for none. */
  get wrapWidth(): number | null {
    return this.#lettering.wrapWidth;
  }
  set wrapWidth(wrapWidth: number | null) {
    this.#set('wrapWidth', PROPERTIES.wrapWidth.check(wrapWidth));
  }

  /** The point of its box that lies at the node's position. */
  get pivot(): Pivot {
    return this.#pivot;
  }
  set pivot(pivot: Pivot) {
    this.#pivot = readPivot('Text', pivot);
    this[$repaintQuads]();
  }

  /** In pixels: `wrapWidth`, or else that of the longest line. */
  get width(): number {
    return this.#laidOut().width;
  }

  /** In pixels. */
  get height(): number {
    return this.#laidOut().height;
  }

  /** The lines, after wrapping. */
  get lines(): readonly TextLine[] {
    return this.#laidOut().lines;
  }

  override get localBounds(): Readonly<Bounds> {
    return boundsOf(this, this[$measureArea]({} as Rectangle));
  }

  /** @internal */
  override [$measureArea](out: Rectangle): Rectangle {
    const { width, height } = this.#laidOut();
    return Object.assign(out, { x: -this.#pivot[0] * width, y: -this.#pivot[1] * height, width, height });
  }

  /** @internal */
  override [$adaptToSight](sight: Sight): void {
    if (sight.scale === 0) return;
    const { width, height, ink } = this.#laidOut();
    const { isExact, value } = this.#scale;
    this.#scale.follow(sight, this.#isImageStale);
    if (this.#scale.isExact !== isExact) this[$repaintQuads]();
    seen.left = sight.left + this.#pivot[0] * width;
    seen.right = sight.right + this.#pivot[0] * width;
    seen.top = sight.top + this.#pivot[1] * height;
    seen.bottom = sight.bottom + this.#pivot[1] * height;
    const image = this.#image;
    const lacksInk =
      ink && image?.crop !== null && isCropOutdated(image?.crop, ink, seen, image !== null && image.scale < value);
    if (this.#isImageStale || this.#scale.value !== value || lacksInk) this.#rasterize();
  }

  /** @internal */
  override [$paintQuads](painter: Painter): void {
    const image = this.#image;
    if (image === null) return;
    const { quad } = painter;
    const { width, height } = this.#laidOut();
    quad.x = image.left / image.scale - this.#pivot[0] * width;
    quad.y = image.top / image.scale - this.#pivot[1] * height;
    quad.width = image.width / image.scale;
    quad.height = image.height / image.scale;
    quad.isSnapped = this.#scale.isExact && image.scale === this.#scale.value;
    painter.addWhole(this.#texture);
  }

  protected override onDispose(): void {
    if (this.font instanceof Font) release(this.font);
    if (this.#texture !== null) release(this.#texture);
    this.#image = this.#texture = null;
    super.onDispose();
  }

  #set<Key extends keyof Lettering>(key: Key, value: Lettering[Key]): void {
    const previous = this.#lettering[key];
    if (value === previous || (Array.isArray(value) && `${value}` === `${previous}`)) return;
    this.#lettering[key] = value;
    this.#fontsVersion = -1;
    this.#forgetLayout();
  }

  #forgetLayout(): void {
    this.#layout = null;
    this.#isImageStale = true;
  }

  #laidOut(): TextLayout {
    const { font } = this.#lettering;
    if (typeof font === 'string' && this.#fontsVersion !== pageFontsVersion()) this.#followPageFonts(font);
    this.#layout ??= layOut(this.#lettering);
    return this.#layout;
  }

  #followPageFonts(families: string): void {
    this.#fontsVersion = pageFontsVersion();
    const faces = loadedFacesOf(families);
    if (faces !== this.#faces) this.#forgetLayout();
    this.#faces = faces;
    // A font from a style sheet is fetched on first use, in parts by character. Until it comes, another stands in.
    const fonts = platformFonts();
    const css = cssFontOf(this.#lettering);
    try {
      if (fonts && !fonts.check(css, this.text)) fonts.load(css, this.text).catch(() => {});
    } catch {
      log.warn(`Text: "${this.font}" is no CSS list of families. Check its quotes.`);
    }
  }

  #rasterize(): void {
    const image = rasterize(this.#lettering, this.#laidOut(), this.#scale.value, seen);
    this.#image = image;
    this.#isImageStale = false;
    if (image === null) {
      if (this.#texture !== null) release(this.#texture);
      this.#texture = null;
    } else if (this.#texture === null) {
      this.#texture = retain(new Texture(image, { name: 'text', wrapU: 'clamp-to-edge', wrapV: 'clamp-to-edge' }));
    } else {
      this.#texture.update(image);
    }
    // Its one quad is all that shows the texture, so a new size need not cost its layer a full painting.
    if (this.#texture !== null) this[$quadBatch]?.noteSizeOf(this.#texture);
    this[$repaintQuads]();
  }
}
