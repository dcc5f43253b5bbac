import { requireInstance } from '@tickwork/core';
import { $ensureHooks, $hooks, $slot, $transforms } from '../keys.js';
import { ANY_PART, readNumbers } from '../math/trs.js';
import type { NumberArray } from '../math/types.js';
import { SceneNode } from '../nodes/scene-node.js';
import { requireAlive } from '../require-alive.js';
import { TrackedPose } from './tracked-pose.js';
import { computeWorldMatrix, computeWorldRotation } from './world-matrix.js';

const SPARE_POSES = 1024;

/**
 * The previous and current pose of nodes that move in fixed steps, so that they can be drawn in between and look
 * smooth at any frame rate. Nodes are never written to, and one that is at rest costs nothing.
 *
 * A new parent and entering a scene skip the blend. A write outside a fixed step skips that of the part it writes:
 * position, rotation or scale.
 */
export class PoseStore {
  /** Snapshots keep it by identity, and do not look into its fields. */
  static readonly stateless = true;

  /** How far from the previous pose to the current one nodes are drawn. An application sets it before `update`. */
  alpha = 1;

  #size = 0;
  #inStep = false;
  /** Poses that were written in this fixed step or the last. The array shrinks only after a peak, since that allocates. */
  readonly #moving: (TrackedPose | null)[] = [];
  #movingCount = 0;

  /** How many nodes are tracked. */
  get size(): number {
    return this.#size;
  }

  /** @internal Whether writes are being blended. */
  get inStep(): boolean {
    return this.#inStep;
  }

  /** @internal */
  get movingCount(): number {
    return this.#movingCount;
  }

  /** @internal */
  movingPose(index: number): TrackedPose {
    return this.#moving[index] as TrackedPose;
  }

  /** Draws a node between its poses until it is untracked or disposed. A node is tracked by one store at a time. */
  track<T extends SceneNode>(node: T): T {
    requireInstance('poses.track', 'node', node, SceneNode);
    requireAlive('poses.track', node);
    if (this.has(node)) return node;
    const hooks = node[$ensureHooks]();
    hooks.pose?.store.untrack(node);
    hooks.pose = new TrackedPose(this, node);
    this.#size++;
    this.teleport(node);
    return node;
  }

  /** Stops tracking a node. Returns whether it was tracked. */
  untrack(node: SceneNode): boolean {
    const hooks = node[$hooks];
    if (hooks?.pose?.store !== this) return false;
    this.#rest(hooks.pose);
    hooks.pose = null;
    this.#size--;
    if (this.#moving.length > this.#size * 4 + SPARE_POSES) this.#moving.length = this.#size;
    return true;
  }

  /** Whether a node is tracked. */
  has(node: SceneNode): boolean {
    return node[$hooks]?.pose?.store === this;
  }

  /**
   * Draws a node where it is instead of on its way there, and gives it no velocity for the jump. Inside a fixed step
   * this covers all of that step's writes.
   */
  teleport(node: SceneNode): void {
    node.scene?.[$transforms].markJumped(node[$slot]);
    const pose = node[$hooks]?.pose;
    if (pose?.store !== this) return;
    pose.snap();
    pose.adjuster = null;
    pose.skipsBlend = this.#inStep;
    if (this.#inStep) this.wake(pose);
  }

  /** Fills `out` with the world position at which any node, tracked or not, is drawn. */
  getDrawnPosition<T extends NumberArray = number[]>(node: SceneNode, out?: T): T {
    return readNumbers(out, computeWorldMatrix(node, this), 12, 3);
  }

  /** Fills `out` with the world rotation with which a node is drawn. */
  getDrawnRotation<T extends NumberArray = number[]>(node: SceneNode, out?: T): T {
    return readNumbers(out, computeWorldRotation(node, this), 0, 4);
  }

  /** Fills `out` with the world matrix with which a node is drawn. */
  getDrawnMatrix<T extends NumberArray = number[]>(node: SceneNode, out?: T): T {
    return readNumbers(out, computeWorldMatrix(node, this), 0, 16);
  }

  /** Starts a fixed step: writes from now until {@link capture} are blended. An application calls it. */
  beginStep(): void {
    this.#inStep = true;
  }

  /** Ends a fixed step, and takes what it wrote as the current poses. An application calls it. */
  capture(): void {
    this.#inStep = false;
    for (let index = this.#movingCount - 1; index >= 0; index--) {
      const pose = this.movingPose(index);
      if (!pose.capture()) this.#rest(pose);
    }
  }

  /** @internal Called by a tracked node after each write to its transform. */
  noteWrite(pose: TrackedPose, part: number = ANY_PART): void {
    if (this.#inStep) this.wake(pose);
    else pose.snapWrittenParts(part);
  }

  /** @internal */
  wake(pose: TrackedPose): void {
    if (pose.isMoving) return;
    pose.movingIndex = this.#movingCount;
    this.#moving[this.#movingCount++] = pose;
  }

  #rest(pose: TrackedPose): void {
    if (!pose.isMoving) return;
    const last = this.movingPose(--this.#movingCount);
    this.#moving[pose.movingIndex] = last;
    last.movingIndex = pose.movingIndex;
    this.#moving[this.#movingCount] = null;
    pose.movingIndex = -1;
  }
}
