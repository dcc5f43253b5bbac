import type { Ray, RayHit, SceneNode } from '@tickwork/scene';

/** What a pointer can do to a node. All but `enter` and `leave` go on to the node's ancestors. */
export type NodeEventType = 'enter' | 'leave' | 'down' | 'move' | 'up' | 'click' | 'dragStart' | 'drag' | 'dragEnd';

/** Something that a pointer did to a node. */
export interface NodeEvent {
  /** What it did. */
  readonly type: NodeEventType;
  /** The node that is listened to. */
  readonly node: SceneNode;
  /** The mesh under the pointer; in a drag, what was grabbed. Null over empty space, and over what a picker found. */
  readonly hit: RayHit | null;
  /** The place of the hit in the world. In a drag it follows the pointer, in the plane that faces the camera. */
  readonly point: readonly number[] | null;
  /** The line of sight through the pointer, for dragging in another plane. Null outside every view. */
  readonly ray: Readonly<Ray> | null;
  /** In CSS pixels from the left of the canvas. */
  readonly x: number;
  /** In CSS pixels from the top of the canvas. */
  readonly y: number;
  /** A pen counts as a mouse. */
  readonly device: 'mouse' | 'touch';
  /** Tells fingers apart. */
  readonly id: number;
  /** 0 for the left button or a finger, 1 for the middle and 2 for the right one. */
  readonly button: number;
  /** Keeps the event from the node's ancestors. */
  stopPropagation(): void;
  /** Keeps a drag from `OrbitControls`. On `down` it also keeps the press from the actions, so a click on a HUD fires no shot. */
  consume(): void;
}
