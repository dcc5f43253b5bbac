import type { Viewport } from '../cameras/viewport.js';
import { $checkRanges } from '../keys.js';
import * as property from '../schema/property-makers.js';
import { assignOptions, defineSchema, type Schema } from '../schema/schema.js';

const PROPERTIES = {
  damping: property.number(0.08, { min: 0, unit: 'in seconds' }),
  autoRotate: property.boolean(false),
  autoRotateSpeed: property.number(0.3),
  enableRotate: property.boolean(true),
  enableZoom: property.boolean(true),
  enablePan: property.boolean(true),
  enableKeys: property.boolean(true),
  rotateSpeed: property.number(1),
  zoomSpeed: property.number(1),
  panSpeed: property.number(1),
  minDistance: property.number(0, { min: 0 }),
  maxDistance: property.number(Infinity, { above: 0, max: Infinity }),
  minZoom: property.number(0, { min: 0 }),
  maxZoom: property.number(Infinity, { above: 0, max: Infinity }),
  minPolarAngle: property.number(0, { min: 0, max: Math.PI, unit: 'in radians' }),
  maxPolarAngle: property.number(Math.PI, { min: 0, max: Math.PI, unit: 'in radians' }),
  minAzimuthAngle: property.number(-Infinity, { min: -Infinity }),
  maxAzimuthAngle: property.number(Infinity, { max: Infinity }),
};

/** How orbit controls behave. Each setting is an option, and a property that may be changed at any time. */
export class OrbitSettings {
  /** Snapshots keep it by identity, and do not look into its fields. */
  static readonly stateless = true;

  /** The class's properties. */
  static readonly schema: Schema = defineSchema(this, 'OrbitSettings', PROPERTIES);

  /** The seconds in which about two thirds of a move is made, at any frame rate. Default 0.08; 0 moves at once. */
  damping!: number;
  /** Whether the camera circles the target while nobody drags it. Default false. */
  autoRotate!: boolean;
  /** In radians a second; negative goes the other way. Default 0.3. */
  autoRotateSpeed!: number;

  /** Whether dragging orbits. Default true. */
  enableRotate!: boolean;
  /** Whether the wheel, the middle button and a pinch zoom. Default true. */
  enableZoom!: boolean;
  /** Whether the right button, a drag with Shift and two fingers move the target. Default true. */
  enablePan!: boolean;
  /** Whether arrows orbit, arrows with Shift pan, and plus and minus zoom, while the element has the focus. Default true. */
  enableKeys!: boolean;
  /** At 1, the default, a drag over the view's height is a full turn. */
  rotateSpeed!: number;
  /** At 1, the default, the picture grows as a pinch does. */
  zoomSpeed!: number;
  /** At 1, the default, the target stays under the pointer. */
  panSpeed!: number;
  /** The part of the element that takes input, for a split screen. Default: all of it. */
  viewport: Viewport | null;

  /** The least distance to the target. Default 0. */
  minDistance!: number;
  /** The greatest distance to the target. Default `Infinity`. */
  maxDistance!: number;
  /** The least `zoom` of an orthographic camera. Default 0. */
  minZoom!: number;
  /** The greatest `zoom` of an orthographic camera. Default `Infinity`. */
  maxZoom!: number;
  /** The least angle from straight above. Default 0. */
  minPolarAngle!: number;
  /** The greatest angle from straight above. Default `Math.PI`; half of that keeps the camera above the ground. */
  maxPolarAngle!: number;
  /** The least angle about Y, which is 0 on the target's +Z side. Default `-Infinity`. */
  minAzimuthAngle!: number;
  /** The greatest angle about Y. Default `Infinity`. */
  maxAzimuthAngle!: number;

  constructor(options: Partial<OrbitSettings> = {}) {
    assignOptions(this, PROPERTIES, options);
    this.viewport = options.viewport ?? null;
    checkSettings(this);
  }

  /** @internal Fields are checked on use; a tween asks here how far it may overshoot. */
  [$checkRanges](): void {
    checkSettings(this);
  }
}

export const SETTING_NAMES: readonly string[] = [...Object.keys(PROPERTIES), 'viewport'];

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
