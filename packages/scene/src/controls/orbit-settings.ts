import type { Viewport } from '../cameras/viewport.js';
import { requireOptions } from '../checks.js';
import { $checkRanges } from '../keys.js';

/** How orbit controls behave. Each setting is an option, and a property that may be changed at any time. */
export class OrbitSettings {
  /** The seconds in which about two thirds of a move is made, at any frame rate. Default 0.08; 0 moves at once. */
  damping = 0.08;
  /** Whether the camera circles the target while nobody drags it. Default false. */
  autoRotate = false;
  /** In radians a second; negative goes the other way. Default 0.3. */
  autoRotateSpeed = 0.3;

  /** Whether dragging orbits. Default true. */
  enableRotate = true;
  /** Whether the wheel, the middle button and a pinch zoom. Default true. */
  enableZoom = true;
  /** Whether the right button, a drag with Shift and two fingers move the target. Default true. */
  enablePan = true;
  /** Whether arrows orbit, arrows with Shift pan, and plus and minus zoom, while the element has the focus. Default true. */
  enableKeys = true;
  /** At 1, the default, a drag over the view's height is a full turn. */
  rotateSpeed = 1;
  /** At 1, the default, the picture grows as a pinch does. */
  zoomSpeed = 1;
  /** At 1, the default, the target stays under the pointer. */
  panSpeed = 1;
  /** The part of the element that takes input, for a split screen. Default: all of it. */
  viewport: Viewport | null = null;

  /** The least distance to the target. Default 0. */
  minDistance = 0;
  /** The greatest distance to the target. Default `Infinity`. */
  maxDistance = Infinity;
  /** The least `zoom` of an orthographic camera. Default 0. */
  minZoom = 0;
  /** The greatest `zoom` of an orthographic camera. Default `Infinity`. */
  maxZoom = Infinity;
  /** The least angle from straight above. Default 0. */
  minPolarAngle = 0;
  /** The greatest angle from straight above. Default `Math.PI`; half of that keeps the camera above the ground. */
  maxPolarAngle: number = Math.PI;
  /** The least angle about Y, which is 0 on the target's +Z side. Default `-Infinity`. */
  minAzimuthAngle: number = -Infinity;
  /** The greatest angle about Y. Default `Infinity`. */
  maxAzimuthAngle = Infinity;

  /** @internal Fields are checked on use; a tween asks here how far it may overshoot. */
  [$checkRanges](): void {
    checkSettings(this);
  }
}

/** Copies the options that are given, and refuses unknown ones. */
export function applySettings(settings: OrbitSettings, options: Partial<OrbitSettings>, otherNames: string[]): void {
  const names = Object.keys(new OrbitSettings()) as (keyof OrbitSettings & string)[];
  requireOptions('new OrbitControls', options, [...otherNames, ...names]);
  for (const name of names) if (options[name] !== undefined) Object.assign(settings, { [name]: options[name] });
  checkSettings(settings);
}

/** Checked on use, so that two limits can be moved in either order. Only names are passed, as doubles would allocate. */
export function checkSettings(settings: OrbitSettings): void {
  const { minDistance, maxDistance, minZoom, maxZoom, minPolarAngle, maxPolarAngle } = settings;
  const { damping, autoRotateSpeed, rotateSpeed, zoomSpeed, panSpeed, minAzimuthAngle, maxAzimuthAngle } = settings;
  if (!(damping >= 0 && damping < Infinity)) refuse(settings, ['damping'], 'a finite number of seconds, at least 0');
  if (!Number.isFinite(autoRotateSpeed + rotateSpeed + zoomSpeed + panSpeed)) {
    refuse(settings, ['autoRotateSpeed', 'rotateSpeed', 'zoomSpeed', 'panSpeed'], 'finite numbers');
  }
  if (!(minDistance >= 0 && minDistance <= maxDistance && minDistance < Infinity && maxDistance > 0)) {
    refuse(settings, ['minDistance', 'maxDistance'], 'limits in order that allow a distance above 0');
  }
  if (!(minZoom >= 0 && minZoom <= maxZoom && minZoom < Infinity && maxZoom > 0)) {
    refuse(settings, ['minZoom', 'maxZoom'], 'limits in order that allow a zoom above 0');
  }
  if (!(minPolarAngle >= 0 && minPolarAngle <= maxPolarAngle && maxPolarAngle <= Math.PI)) {
    refuse(settings, ['minPolarAngle', 'maxPolarAngle'], 'radians in order, from 0 to Math.PI');
  }
  if (!(minAzimuthAngle <= maxAzimuthAngle && minAzimuthAngle < Infinity && maxAzimuthAngle > -Infinity)) {
    refuse(settings, ['minAzimuthAngle', 'maxAzimuthAngle'], 'radians in order');
  }
}

function refuse(settings: OrbitSettings, names: (keyof OrbitSettings & string)[], expected: string): never {
  const values = names.map((name) => `${name} is ${settings[name]}`).join(' and ');
  throw new RangeError(`OrbitControls: ${values}. Pass ${expected}.`);
}
