// Turns an element's pointer, wheel and key events into moves of an orbit. It knows nothing of cameras.

import { surfaceSizes } from '../cameras/surface-sizes.js';
import { getViewportRectangle, type Rectangle, type Viewport } from '../cameras/viewport.js';
import { isForChild } from './child-events.js';
import { claimElement } from './element-claim.js';
import { pointerClaims } from './pointer-claims.js';
import { getPointerPosition, measurePicture } from './pointer-position.js';

/** What the input reads, and what it moves. */
export interface OrbitInputTarget {
  readonly viewport: Viewport | null;
  readonly enableRotate: boolean;
  readonly enableZoom: boolean;
  readonly enablePan: boolean;
  readonly enableKeys: boolean;
  readonly rotateSpeed: number;
  readonly zoomSpeed: number;
  readonly panSpeed: number;
  rotate(azimuth: number, polar: number): unknown;
  zoom(factor: number): unknown;
  pan(right: number, up: number): unknown;
}

type Gesture = 'rotate' | 'zoom' | 'pan';

interface Pointer {
  readonly id: number;
  readonly gesture: Gesture;
  x: number;
  y: number;
}

/** For the left, middle and right buttons. */
const BUTTON_GESTURES: readonly Gesture[] = ['rotate', 'zoom', 'pan'];
/** In a wheel event's units: pixels, lines and pages. */
const WHEEL_PIXELS = [1, 33, 400];
/** The logarithm of the zoom for each pixel of the wheel. */
const ZOOM_PER_PIXEL = 0.0015;
/** A pinch on a touchpad arrives as small turns of the wheel with Control down. */
const TOUCHPAD_PINCH_GAIN = 7;
/** No single event zooms by more than e times, whatever a driver reports. */
const LARGEST_ZOOM_STEP = 1;
/** The share of the view's height that a press of an arrow key drags by. */
const KEY_DRAG = 1 / 48;
const KEY_ZOOM = 0.15;
const ARROWS: Record<string, readonly [number, number] | undefined> = {
  ArrowLeft: [1, 0],
  ArrowRight: [-1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};
const ZOOM_KEYS: Record<string, number | undefined> = { '+': 1, '=': 1, '-': -1, _: -1 };

const EVENT_TYPES = [
  'pointerdown',
  'pointermove',
  'pointerup',
  'pointercancel',
  'lostpointercapture',
  'wheel',
  'keydown',
  'contextmenu',
];

/** It listens from when it is made until it is destroyed. */
export class OrbitInput {
  readonly #element: HTMLElement;
  readonly #target: OrbitInputTarget;
  readonly #releaseElement: () => void;
  /** In order of arrival. The first two count, and later ones wait for their turn. */
  readonly #pointers: Pointer[] = [];
  /** The part that shows the camera, in the pixels of the picture. */
  readonly #area: Rectangle = { x: 0, y: 0, width: 0, height: 0 };
  /** Ends the listening to the whole page, which follows the drags that are not captured. */
  #pageListeners: AbortController | null = null;

  constructor(element: HTMLElement, target: OrbitInputTarget) {
    this.#element = element;
    this.#target = target;
    this.#releaseElement = claimElement(element);
    for (const type of EVENT_TYPES) element.addEventListener(type, this, { passive: false });
  }

  get isDragging(): boolean {
    return this.#pointers.length > 0;
  }

  handleEvent(event: Event): void {
    if (event.type === 'pointerdown') this.#press(event as PointerEvent);
    else if (event.type === 'pointermove') this.#move(event as PointerEvent);
    else if (event.type === 'wheel') this.#scroll(event as WheelEvent);
    else if (event.type === 'keydown') this.#type(event as KeyboardEvent);
    else if (event.type === 'contextmenu') this.#suppressMenu(event as MouseEvent);
    // A child loses a touch's capture when this element takes it.
    else if (event.type !== 'lostpointercapture' || event.target === this.#element) this.#lift(event as PointerEvent);
  }

  destroy(): void {
    const element = this.#element;
    for (const type of EVENT_TYPES) element.removeEventListener(type, this);
    for (const { id } of this.#pointers.splice(0)) if (element.hasPointerCapture(id)) element.releasePointerCapture(id);
    this.#pageListeners?.abort();
    this.#releaseElement();
  }

  #press(event: PointerEvent): void {
    // A pointer's last lift goes unseen if the element was out of the page by then.
    this.#lift(event);
    const hasModifier = event.shiftKey || event.ctrlKey || event.metaKey;
    const gesture = event.button === 0 && hasModifier ? 'pan' : BUTTON_GESTURES[event.button];
    if (gesture === undefined || pointerClaims.get(event) === 'consumed' || !this.#isOverView(event)) return;
    // The middle button would start the browser's own scrolling.
    if (gesture === 'zoom' && this.#target.enableZoom) event.preventDefault();
    this.#pointers.push({ id: event.pointerId, gesture, ...getPointerPosition(event, this.#picture) });
    // Capturing a press on a child would take the release and the click from it.
    if (event.composedPath()[0] !== this.#element) this.#listenToPage();
    else this.#capture(event.pointerId);
  }

  #capture(pointerId: number): void {
    try {
      this.#element.setPointerCapture(pointerId);
    } catch {
      // A scripted event has no pointer to capture, and neither has a locked one; the drag works without.
    }
  }

  #listenToPage(): void {
    this.#pageListeners ??= new AbortController();
    const { signal } = this.#pageListeners;
    for (const type of ['pointermove', 'pointerup', 'pointercancel']) {
      // A move comes after a node has had its say on it, and a release before anything can stop it.
      this.#element.ownerDocument.addEventListener(type, this, { signal, capture: type !== 'pointermove' });
    }
  }

  #lift({ pointerId }: PointerEvent): void {
    const index = this.#pointers.findIndex(({ id }) => id === pointerId);
    if (index >= 0) this.#pointers.splice(index, 1);
    if (this.isDragging) return;
    this.#pageListeners?.abort();
    this.#pageListeners = null;
  }

  #move(event: PointerEvent): void {
    const claim = pointerClaims.get(event);
    // A release over a frame of the page goes unseen without a capture.
    if (claim === 'consumed' || (this.#pageListeners && event.isTrusted && event.buttons === 0)) this.#lift(event);
    const index = this.#pointers.findIndex(({ id }) => id === event.pointerId);
    if (index < 0 || claim === 'undecided' || !this.#measure()) return;
    const pointer = this.#pointers[index];
    const last = { ...pointer };
    const { x, y } = Object.assign(pointer, getPointerPosition(event, this.#picture));
    // The page and the element may both hear of one move.
    if (index > 1 || (x === last.x && y === last.y)) return;
    if (this.#pointers.length === 1) {
      this.#drag(pointer.gesture, x - last.x, y - last.y);
      return;
    }

    const other = this.#pointers[1 - index];
    const spread = Math.log(Math.hypot(x - other.x, y - other.y) / Math.hypot(last.x - other.x, last.y - other.y));
    if (Number.isFinite(spread)) this.#zoom(spread);
    this.#drag('pan', (x - last.x) / 2, (y - last.y) / 2);
  }

  #scroll(event: WheelEvent): void {
    if (!this.#target.enableZoom || event.deltaY === 0 || !this.#isOverView(event)) return;
    event.preventDefault();
    const pixels = event.deltaY * WHEEL_PIXELS[event.deltaMode] * (event.ctrlKey ? TOUCHPAD_PINCH_GAIN : 1);
    this.#zoom(-pixels * ZOOM_PER_PIXEL);
  }

  #type(event: KeyboardEvent): void {
    // The browser's shortcuts, and typing in a field within the element, are left alone.
    const isOurs = event.target === this.#element && !(event.ctrlKey || event.metaKey || event.altKey);
    if (!isOurs || !this.#target.enableKeys || !this.#measure()) return;
    const arrow = ARROWS[event.key];
    const zoomSign = ZOOM_KEYS[event.key];
    const pixels = this.#area.height * KEY_DRAG;
    const wasUsed = arrow
      ? this.#drag(event.shiftKey ? 'pan' : 'rotate', arrow[0] * pixels, arrow[1] * pixels)
      : zoomSign !== undefined && this.#zoom(zoomSign * KEY_ZOOM);
    if (wasUsed) event.preventDefault();
  }

  #suppressMenu(event: MouseEvent): void {
    if (this.#target.enablePan && (this.isDragging || this.#isOverView(event))) event.preventDefault();
  }

  /** The scene follows the pointer, so the camera goes the other way. Returns whether the gesture is enabled. */
  #drag(gesture: Gesture, right: number, down: number): boolean {
    const target = this.#target;
    const { width, height } = this.#area;
    if (gesture === 'zoom') return this.#zoom((-4 * down) / height);
    if (gesture === 'pan') {
      if (target.enablePan) target.pan((-right / width) * target.panSpeed, (down / height) * target.panSpeed);
      return target.enablePan;
    }
    const anglePerPixel = (2 * Math.PI * target.rotateSpeed) / height;
    if (target.enableRotate) target.rotate(-right * anglePerPixel, -down * anglePerPixel);
    return target.enableRotate;
  }

  #zoom(logarithm: number): boolean {
    const target = this.#target;
    const step = Math.min(Math.max(logarithm, -LARGEST_ZOOM_STEP), LARGEST_ZOOM_STEP);
    if (target.enableZoom) target.zoom(Math.exp(step * target.zoomSpeed));
    return target.enableZoom;
  }

  #isOverView(event: MouseEvent): boolean {
    if (!this.#measure() || isForChild(event, this.#element)) return false;
    if (this.#target.viewport === null) return true;
    const { x, y } = getPointerPosition(event, this.#picture);
    const area = this.#area;
    return x >= area.x && y >= area.y && x < area.x + area.width && y < area.y + area.height;
  }

  /** What shows the camera: the element, or the canvas of an application within it. */
  get #picture(): HTMLElement {
    return [...this.#element.querySelectorAll('canvas')].find((canvas) => surfaceSizes.has(canvas)) ?? this.#element;
  }

  /** Fills `area`, and returns whether it has a size. */
  #measure(): boolean {
    const picture = measurePicture(this.#picture);
    const area = this.#area;
    const { viewport } = this.#target;
    if (viewport === null) Object.assign(area, { x: 0, y: 0, width: picture.width, height: picture.height });
    else getViewportRectangle(viewport, picture, area);
    return picture.width > 0 && area.width > 0 && area.height > 0;
  }
}
