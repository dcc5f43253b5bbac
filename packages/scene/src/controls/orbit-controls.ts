import {
  PRIORITY_CAMERA,
  refuseArgument,
  requireFinite,
  requireOptions,
  requirePositive,
  Signal,
  type System,
  type TimeState,
} from '@tickwork/core';
import { Camera } from '../cameras/camera.js';
import { type FramingOptions, frameBounds } from '../cameras/frame-bounds.js';
import { OrthographicCamera } from '../cameras/orthographic-camera.js';
import { PerspectiveCamera } from '../cameras/perspective-camera.js';
import type { Bounds } from '../math/bounds.js';
import type { ReadonlyNumberArray } from '../math/types.js';
import { SceneNode } from '../nodes/scene-node.js';
import * as property from '../schema/property-makers.js';
import { defineSchema, type Schema } from '../schema/schema.js';
import { Orbit } from './orbit.js';
import { OrbitInput } from './orbit-input.js';
import { checkSettings, OrbitSettings, SETTING_NAMES } from './orbit-settings.js';

/** What {@link OrbitControls} are made with. */
export interface OrbitControlsOptions extends Partial<Omit<OrbitSettings, symbol>> {
  /** The point in world space to orbit. Default: the origin. */
  target?: ReadonlyNumberArray;
  /** Default true. */
  enabled?: boolean;
}

// The parts of a move. Zoom is a logarithm and pan is in shares of the view, so that moves add up.
const AZIMUTH = 0;
const POLAR = 1;
const ZOOM = 2;
const PAN_RIGHT = 3;
const PAN_UP = 4;
const MOVE_LENGTH = 5;

/** What is left of a move is made at once when it is far less than a pixel, so that the camera comes to rest. */
const NEGLIGIBLE_MOVE = 1e-5;
/** Keeps endless zooming within what float32 can draw. */
const LARGEST_SCALE = 1e18;

const PROPERTIES = {
  camera: property.reference(() => Camera, { nullable: false, readOnly: true }),
  target: property.vector([0, 0, 0]),
  enabled: property.boolean(true),
};

/**
 * Orbits, zooms and pans a camera about a target with mouse, wheel, touch and keys. Add it to `app.systems`. It runs on
 * real time, so it works while the application is paused. The camera may also be moved directly.
 */
export class OrbitControls extends OrbitSettings implements System {
  static override readonly schema: Schema = defineSchema(this, 'OrbitControls', PROPERTIES, {
    create: (type: typeof OrbitControls, { camera }: OrbitControls) => new type(camera, null),
  });

  /** Names the system in messages. */
  readonly name: string = 'OrbitControls';
  /** It runs after what it looks at has moved. */
  readonly order: number = PRIORITY_CAMERA;
  /** The camera that is moved. The controls do not hold it, and do nothing once it is disposed. */
  readonly camera: PerspectiveCamera | OrthographicCamera;
  /** Sent after the controls have moved the camera, and never while it is at rest. */
  readonly onChange: Signal<[controls: OrbitControls]> = new Signal();

  readonly #element: HTMLElement | null;
  readonly #orbit = new Orbit();
  /** What has been asked for and not yet made. */
  readonly #pending = new Float64Array(MOVE_LENGTH);
  /** What this frame makes. */
  readonly #move = new Float64Array(MOVE_LENGTH);
  #input: OrbitInput | null = null;
  #enabled = false;
  #destroyed = false;

  /** @param element What takes the input, usually the canvas; null for controls that only code moves. */
  constructor(
    camera: PerspectiveCamera | OrthographicCamera,
    element: HTMLElement | null,
    options: OrbitControlsOptions = {},
  ) {
    const call = 'new OrbitControls';
    super(requireOptions(call, options, ['target', 'enabled', ...SETTING_NAMES]));
    if (!(camera instanceof PerspectiveCamera || camera instanceof OrthographicCamera)) {
      refuseArgument(call, 'camera', camera, 'a PerspectiveCamera or an OrthographicCamera');
    }
    if (element !== null && !element?.style)
      refuseArgument(call, 'element', element, 'an element of the page, or null');
    this.camera = camera;
    this.#element = element;
    if (options.target) this.target = options.target;
    this.#apply();
    // Last, so that a refused option leaves no listener.
    this.enabled = options.enabled ?? true;
  }

  /** The point in world space that is orbited. When it is changed, in place or not, the camera stays and turns to it. */
  get target(): number[] {
    return this.#orbit.target;
  }
  set target(target: ReadonlyNumberArray) {
    for (let axis = 0; axis < 3; axis++) requireFinite('controls.target', 'each of x, y and z', target?.[axis]);
    for (let axis = 0; axis < 3; axis++) this.#orbit.target[axis] = target[axis];
  }

  /** False gives all input back to the page, and ends a drag. The camera still glides, and code can still move it. */
  get enabled(): boolean {
    return this.#enabled;
  }
  set enabled(enabled: boolean) {
    this.#enabled = enabled && !this.#destroyed;
    if (this.#enabled && this.#element !== null) {
      this.#input ??= new OrbitInput(this.#element, this);
    } else {
      this.#input?.destroy();
      this.#input = null;
    }
  }

  /** Whether a button or a finger is down. */
  get dragging(): boolean {
    return this.#input?.isDragging ?? false;
  }

  /** The camera's angle about Y, as of the last update: 0 on the target's +Z side, a quarter turn on its +X side. */
  get azimuthAngle(): number {
    return this.#orbit.azimuth;
  }

  /** The camera's angle from straight above the target, as of the last update. */
  get polarAngle(): number {
    return this.#orbit.polar;
  }

  /** From the camera to the target, as of the last update. */
  get distance(): number {
    return this.#orbit.distance;
  }

  /** Glides by these radians: to the camera's right, and downward. */
  rotate(azimuth: number, polar: number): this {
    requireFinite('controls.rotate', 'polar', polar);
    this.#pending[AZIMUTH] += requireFinite('controls.rotate', 'azimuth', azimuth);
    this.#pending[POLAR] += polar;
    return this;
  }

  /** Glides until the target looks `factor` times as large. */
  zoom(factor: number): this {
    this.#pending[ZOOM] += Math.log(requirePositive('controls.zoom', 'factor', factor));
    return this;
  }

  /** Glides the camera and the target by these shares of the view's width and height. */
  pan(right: number, up: number): this {
    requireFinite('controls.pan', 'up', up);
    this.#pending[PAN_RIGHT] += requireFinite('controls.pan', 'right', right);
    this.#pending[PAN_UP] += up;
    return this;
  }

  /** Ends any glide, and at once fills the view with bounds or a subtree, as {@link frameBounds} does, within the limits. */
  frame(subject: Readonly<Bounds> | SceneNode, options?: FramingOptions): this {
    const { camera } = this;
    const bounds = subject instanceof SceneNode ? subject.getWorldBounds() : subject;
    const { target, distance } = frameBounds(camera, bounds, options);
    this.target = target;
    // A limit may keep the camera farther away than the planes were set for.
    camera.far += Math.max(0, this.minDistance - distance);
    this.#pending.fill(0);
    this.#move.fill(0);
    if (!this.#apply()) this.onChange.dispatch(this);
    return this;
  }

  /** Makes this frame's share of what was asked for. An application calls it. */
  update(time: Pick<TimeState, 'unscaledDeltaTime'>): void {
    if (this.#destroyed || this.camera.disposed) return;
    checkSettings(this);
    const seconds = time ? time.unscaledDeltaTime : Number.NaN;
    if (!(seconds >= 0))
      refuseArgument('controls.update', 'time', time, 'app.time, or add the controls to app.systems');
    const pending = this.#pending;
    let left = 0;
    for (let part = 0; part < MOVE_LENGTH; part++) left += Math.abs(pending[part]);
    const share = this.damping > 0 && left > NEGLIGIBLE_MOVE ? 1 - Math.exp(-seconds / this.damping) : 1;
    for (let part = 0; part < MOVE_LENGTH; part++) {
      this.#move[part] = pending[part] * share;
      pending[part] -= this.#move[part];
    }
    if (this.autoRotate && !this.dragging) this.#move[AZIMUTH] -= this.autoRotateSpeed * seconds;
    this.#apply();
  }

  /** Removes every listener and puts the element back as it was. Repeatable. */
  destroy(): void {
    this.#destroyed = true;
    this.enabled = false;
    this.onChange.destroy();
  }

  /** Makes this frame's move. Returns whether the camera changed. */
  #apply(): boolean {
    const orbit = this.#orbit;
    const move = this.#move;
    const wasMoved = orbit.follow(this.camera);
    orbit.unwind(this);
    const { azimuth, polar, distance } = orbit;
    orbit.azimuth += move[AZIMUTH];
    orbit.polar += move[POLAR];
    const wasZoomed = this.#zoom();
    orbit.limit(this);
    const wasTurned = orbit.azimuth !== azimuth || orbit.polar !== polar || orbit.distance !== distance;
    if (!(wasMoved || wasZoomed || wasTurned || move[PAN_RIGHT] !== 0 || move[PAN_UP] !== 0)) return false;

    orbit.aim();
    this.#pan();
    orbit.place(this.camera);
    this.onChange.dispatch(this);
    return true;
  }

  /** Returns whether an orthographic camera's zoom changed; a perspective camera's distance does instead. */
  #zoom(): boolean {
    const { camera } = this;
    const factor = Math.exp(this.#move[ZOOM]);
    if (camera instanceof PerspectiveCamera) {
      // Zooming stops where the target would be cut off by a plane, so the user is never lost.
      const { distance } = this.#orbit;
      const nearest = Math.min(distance, camera.near);
      const farthest = Math.max(distance, Math.min(camera.far, LARGEST_SCALE));
      this.#orbit.distance = Math.min(Math.max(distance / factor, nearest), farthest);
      return false;
    }
    const drawable = Math.min(Math.max(camera.zoom * factor, 1 / LARGEST_SCALE), LARGEST_SCALE);
    const zoom = Math.min(Math.max(factor === 1 ? camera.zoom : drawable, this.minZoom), this.maxZoom);
    if (zoom === camera.zoom) return false;
    camera.zoom = zoom;
    return true;
  }

  #pan(): void {
    const { target, right, up, distance } = this.#orbit;
    const projection = this.camera.projectionMatrix;
    // Clip space is two units across.
    const span = this.camera instanceof PerspectiveCamera ? 2 * distance : 2;
    const rightward = (this.#move[PAN_RIGHT] * span) / projection[0];
    const upward = (this.#move[PAN_UP] * span) / projection[5];
    for (let axis = 0; axis < 3; axis++) target[axis] += right[axis] * rightward + up[axis] * upward;
  }
}
