// From the page's coordinates to those of the picture in an element, under whatever CSS places that picture.

import { refuseArgument } from '@tickwork/core';
import { surfaceSizes } from '../cameras/surface-sizes.js';
import type { Rectangle } from '../cameras/viewport.js';

/** Where an element shows its picture. */
export interface PictureArea {
  /** In the element's own CSS pixels, from the corner within its border. */
  readonly shown: Rectangle;
  /** The size of the picture, in the pixels of its viewports. */
  readonly width: number;
  readonly height: number;
}

type ClientPoint = Pick<MouseEvent, 'clientX' | 'clientY'>;

const PROBE = 'tickwork-probe';

/**
 * Where a mouse or pointer event, or a touch, lies in a canvas's picture, in the pixels that `pick` takes. Unlike `offsetX`
 * and `offsetY` it allows for padding, zoom, stretching and `object-fit`, and for an event on another element.
 */
export function getPointerPosition(
  event: Pick<MouseEvent, 'clientX' | 'clientY'>,
  canvas: HTMLElement,
): { x: number; y: number } {
  const call = 'getPointerPosition';
  if (!Number.isFinite(event?.clientX + event?.clientY))
    refuseArgument(call, 'event', event, 'an event with clientX and clientY');
  if (!canvas?.ownerDocument) refuseArgument(call, 'canvas', canvas, 'a canvas of the page');
  const { shown, width, height } = measurePicture(canvas);
  const { x, y } = toOwnPixels(event, canvas);
  return { x: (x - shown.x) * (width / shown.width || 1), y: (y - shown.y) * (height / shown.height || 1) };
}

/** Its size is 0 while the element is not displayed. */
export function measurePicture(element: HTMLElement): PictureArea {
  const shown = { x: 0, y: 0, width: 0, height: 0 };
  if (element.getClientRects().length === 0) return { shown, width: 0, height: 0 };
  const style = getComputedStyle(element);
  const pixels = (property: string): number => Number.parseFloat(style.getPropertyValue(property)) || 0;
  const edge = (side: string): number =>
    style.boxSizing === 'border-box' ? pixels(`padding-${side}`) + pixels(`border-${side}-width`) : 0;
  shown.x = pixels('padding-left');
  shown.y = pixels('padding-top');
  // An inline element has no width of its own.
  shown.width = style.width === 'auto' ? element.offsetWidth : pixels('width') - edge('left') - edge('right');
  shown.height = style.height === 'auto' ? element.offsetHeight : pixels('height') - edge('top') - edge('bottom');
  const buffer = element as HTMLCanvasElement;
  if (element.localName === 'canvas' && buffer.width * buffer.height > 0) fitObject(shown, buffer, style);
  const { width, height } = (shown.width > 0 && shown.height > 0 && surfaceSizes.get(element)) || shown;
  return { shown, width, height };
}

/** Turns a content box into the place that the `object-` properties give the canvas's buffer. */
function fitObject(box: Rectangle, buffer: HTMLCanvasElement, style: CSSStyleDeclaration): void {
  const inset = /^inset\((.*)\)/.exec(style.getPropertyValue('object-view-box'))?.[1] ?? '0';
  const [top, right = top, bottom = top, left = right] = splitLengths(inset);
  const [cutX, cutY] = [resolveLength(left, buffer.width), resolveLength(top, buffer.height)];
  const width = buffer.width - cutX - resolveLength(right, buffer.width);
  const height = buffer.height - cutY - resolveLength(bottom, buffer.height);
  const ratios = [box.width / width, box.height / height];
  const scale = {
    contain: Math.min(...ratios),
    cover: Math.max(...ratios),
    none: 1,
    'scale-down': Math.min(...ratios, 1),
  }[style.objectFit];
  const [scaleX, scaleY] = scale === undefined ? ratios : [scale, scale];
  const [x, y] = splitLengths(style.objectPosition);
  box.x += resolveLength(x, box.width - width * scaleX) - cutX * scaleX;
  box.y += resolveLength(y, box.height - height * scaleY) - cutY * scaleY;
  box.width = buffer.width * scaleX;
  box.height = buffer.height * scaleY;
}

/** Splits at the spaces that are outside all parentheses. */
function splitLengths(list: string): string[] {
  let depth = 0;
  const mark = (sign: string): string => {
    depth += Number(sign === '(') - Number(sign === ')');
    return sign === ' ' && depth === 0 ? ';' : sign;
  };
  return list.replace(/[() ]/g, mark).split(';');
}

/** A computed length is pixels, a percentage, or a function of those such as `min()`, which the browser works out. */
function resolveLength(length: string, whole: number): number {
  const inPixels = length.replace(/(-?[\d.]+(?:e[+-]\d+)?)%/g, (_, share) => `${(share * whole) / 100 || 0}px`);
  return inPixels.includes('(') ? new DOMMatrix(`translate(${inPixels})`).e : Number.parseFloat(inPixels);
}

/** Only the browser knows every transform above an element, and it undoes them only for an event's own target. */
function toOwnPixels({ clientX, clientY }: ClientPoint, element: HTMLElement): { x: number; y: number } {
  const probe = new PointerEvent(PROBE, { clientX, clientY, view: element.ownerDocument.defaultView });
  const zoom = element.currentCSSZoom ?? 1;
  const point = { x: 0, y: 0 };
  // In a shadow tree, an event forgets its target once it has been sent.
  const read = (): unknown => Object.assign(point, { x: probe.offsetX / zoom, y: probe.offsetY / zoom });
  element.addEventListener(PROBE, read, { once: true });
  element.dispatchEvent(probe);
  return point;
}
