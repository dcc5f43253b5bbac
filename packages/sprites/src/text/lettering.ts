// Lines are drawn whole by the browser, so shaping, ligatures, bidirectional text and colour emoji all work.
import type { PixelData, ReadonlyNumberArray } from '@tickwork/scene';
import { chooseCrop, type Edges, LARGEST_IMAGE } from './crop.js';
import type { Font } from './font.js';
import { type TextLine, wrapText } from './wrap.js';

/** As in CSS: from 1 to 1000, also as a string, or a keyword. */
export type FontWeight = number | `${number}` | 'normal' | 'bold' | 'bolder' | 'lighter';

/** All that decides how a text looks. */
export interface Lettering {
  text: string;
  font: Font | string;
  fontSize: number;
  fontWeight: FontWeight;
  fontStyle: 'normal' | 'italic';
  color: ReadonlyNumberArray;
  outlineColor: ReadonlyNumberArray;
  outlineWidth: number;
  letterSpacing: number;
  lineHeight: number;
  align: 'left' | 'center' | 'right';
  direction: 'ltr' | 'rtl';
  wrapWidth: number | null;
}

export interface TextLayout {
  readonly lines: readonly TextLine[];
  readonly width: number;
  readonly height: number;
  /** Measured when it is first drawn. */
  ink?: Ink;
}

/** Where a text leaves marks, in pixels from the top left of its box: as a whole, and line by line. */
export interface Ink extends Edges {
  readonly lines: readonly (Edges & { text: string; x: number; y: number })[];
}

/** A text's pixels, and where they start: in texels from the top left of its box. */
export interface TextImage extends PixelData {
  readonly left: number;
  readonly top: number;
  /** Texels along one pixel of the text. */
  readonly scale: number;
  /** The part of the ink that it shows; null for all. */
  readonly crop: Edges | null;
}

/** The width of a character in ems, where there is nothing to measure with. */
const GUESSED_ADVANCE = 0.55;
const ALIGNMENTS = { left: 0, center: 0.5, right: 1 };

let sharedContext: OffscreenCanvasRenderingContext2D | null | undefined;

/** Each family of a list: in quotes, or up to the next comma. */
const FAMILY = /"[^"]*"|'[^']*'|[^\s,]+(?:\s+[^\s,]+)*/g;
const NEEDS_NO_QUOTES =
  /^(["'].*|serif|sans-serif|monospace|cursive|fantasy|math|emoji|fangsong|system-ui|(ui)?-\S+)$/i;

/** CSS refuses a bare name such as Press Start 2P, and with it the whole list. */
const quote = (family: string): string => (NEEDS_NO_QUOTES.test(family) ? family : `"${family}"`);

export function cssFontOf({ font, fontSize, fontWeight, fontStyle }: Lettering): string {
  const families = typeof font === 'string' ? (font.match(FAMILY) ?? []).map(quote) : [font.family];
  return `${fontStyle} ${fontWeight} ${fontSize}px ${[...families, 'sans-serif']}`;
}

/** Null in Node. */
function contextFor(lettering: Lettering): OffscreenCanvasRenderingContext2D | null {
  sharedContext ??=
    globalThis.OffscreenCanvas && new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
  if (!sharedContext) return null;
  // A font that cannot be parsed would leave that of the last text in place.
  sharedContext.font = cssFontOf({ ...lettering, font: 'sans-serif' });
  return Object.assign(sharedContext, {
    font: cssFontOf(lettering),
    letterSpacing: `${lettering.letterSpacing}px`,
    direction: lettering.direction,
    textAlign: 'left',
    // Unhinted advances, so that a line is as wide at every scale.
    textRendering: 'geometricPrecision',
  });
}

export function layOut(lettering: Lettering): TextLayout {
  const { text, fontSize, letterSpacing, lineHeight, wrapWidth } = lettering;
  const context = contextFor(lettering);
  const measure = (line: string): number =>
    context?.measureText(line).width ?? [...line].length * (fontSize * GUESSED_ADVANCE + letterSpacing);
  const lines = wrapText(text, wrapWidth ?? Infinity, measure);
  const width = wrapWidth ?? lines.reduce((most, line) => Math.max(most, line.width), 0);
  return { lines, width, height: lines.length * fontSize * lineHeight };
}

function measureInk(context: OffscreenCanvasRenderingContext2D, lettering: Lettering, layout: TextLayout): Ink {
  const pitch = lettering.fontSize * lettering.lineHeight;
  // Browsers measure ink only to a pixel.
  const reach = lettering.outlineWidth + 1;
  const all = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  const lines = layout.lines.flatMap(({ text, width }, index) => {
    if (text.trim() === '') return [];
    const metrics = context.measureText(text);
    const x = (layout.width - width) * ALIGNMENTS[lettering.align];
    const y = (index + 0.5) * pitch + (metrics.fontBoundingBoxAscent - metrics.fontBoundingBoxDescent) / 2;
    const left = x - metrics.actualBoundingBoxLeft - reach;
    const right = x + metrics.actualBoundingBoxRight + reach;
    const top = y - metrics.actualBoundingBoxAscent - reach;
    const bottom = y + metrics.actualBoundingBoxDescent + reach;
    all.left = Math.min(all.left, left);
    all.right = Math.max(all.right, right);
    all.top = Math.min(all.top, top);
    all.bottom = Math.max(all.bottom, bottom);
    return [{ text, x, y, left, top, right, bottom }];
  });
  return { ...all, lines };
}

/**
 * Draws a text at `wantedScale`. Of one that is too large for a texture it draws the part about what is `seen`, and
 * less finely if even that is too large. Null if there is no ink there, or no canvas.
 */
export function rasterize(
  lettering: Lettering,
  layout: TextLayout,
  wantedScale: number,
  seen: Edges,
): TextImage | null {
  const context = contextFor(lettering);
  if (context === null) return null;
  const { outlineWidth } = lettering;
  layout.ink ??= measureInk(context, lettering, layout);
  const crop = chooseCrop(layout.ink, seen, wantedScale);
  const area = crop ?? layout.ink;
  if (!(area.left < area.right && area.top < area.bottom)) return null;
  const lines = layout.ink.lines.filter(({ top, bottom }) => bottom > area.top && top < area.bottom);

  const scale = Math.min(wantedScale, LARGEST_IMAGE / Math.max(area.right - area.left, area.bottom - area.top));
  // Room for antialiasing and for rounded baselines.
  const left = Math.floor(area.left * scale) - 2;
  const top = Math.floor(area.top * scale) - 2;
  const width = Math.ceil(area.right * scale) + 2 - left;
  const height = Math.ceil(area.bottom * scale) + 2 - top;
  Object.assign(context.canvas, { width, height });
  contextFor(lettering);
  context.setTransform(scale, 0, 0, scale, -left, -top);
  const fill = toSrgbBytes(lettering.color);
  const stroke = toSrgbBytes(lettering.outlineColor);
  context.fillStyle = `rgb(${fill.join(' ')} / ${lettering.color[3]})`;
  context.strokeStyle = `rgb(${stroke.join(' ')} / ${lettering.outlineColor[3]})`;
  context.lineWidth = outlineWidth * 2;
  context.lineJoin = 'round';
  for (const method of outlineWidth > 0 ? (['strokeText', 'fillText'] as const) : (['fillText'] as const)) {
    for (const { text, x, y } of lines)
      context[method](text, Math.round(x * scale) / scale, Math.round(y * scale) / scale);
  }
  const { data } = context.getImageData(0, 0, width, height);
  Object.assign(context.canvas, { width: 1, height: 1 });
  colorTheVoid(data, outlineWidth > 0 ? stroke : fill);
  return { data, width, height, left, top, scale, crop };
}

/** Invisible pixels are black, which smaller copies of the image would mix into the edges. */
function colorTheVoid(data: Uint8ClampedArray, [red, green, blue]: number[]): void {
  for (let at = 0; at < data.length; at += 4) {
    if (data[at + 3] !== 0) continue;
    data[at] = red;
    data[at + 1] = green;
    data[at + 2] = blue;
  }
}

function toSrgbBytes(color: ReadonlyNumberArray): number[] {
  const encode = (light: number): number => (light <= 0.0031308 ? light * 12.92 : 1.055 * light ** (1 / 2.4) - 0.055);
  return [0, 1, 2].map((channel) => Math.round(255 * encode(color[channel])));
}
