import { type DestroyScope, describe, type Signal, TickworkError } from '@tickwork/core';
import type { DisposalSignal } from '../disposal-signal.js';
import type { TrackedPose } from '../transforms/tracked-pose.js';
import type { ChildList } from './child-list.js';
import type { Scene } from './scene.js';
import type { SceneNode } from './scene-node.js';

export type NodeSignal = Signal<[node: SceneNode]>;

/** Listeners that move their node more often than this in one go are undoing each other. */
const MOST_ANNOUNCEMENTS = 100;

/**
 * What few nodes use. It is made on demand, so that the others pay one field for all of it. Bodies and animations follow
 * a node by its signals, so these reach every listener even when one throws.
 */
export class NodeHooks {
  /** What `children` gives until they change. */
  children: readonly SceneNode[] | null = null;
  onEnter: NodeSignal | null = null;
  onExit: NodeSignal | null = null;
  onTransform: NodeSignal | null = null;
  onDisposed: DisposalSignal<SceneNode> | null = null;
  scope: DestroyScope | null = null;
  userData: Record<string, unknown> | null = null;
  pose: TrackedPose | null = null;
  childList: ChildList | null = null;
  hasStaleRanks = false;

  readonly #node: SceneNode;
  /** The scene that listeners were last told the node is in. */
  #announcedScene: Scene | null;
  #isAnnouncing = false;

  constructor(node: SceneNode) {
    this.#node = node;
    this.#announcedScene = node.scene;
  }

  /** Follows each write to the node's transform. */
  noteWrite(part: number): void {
    this.pose?.store.noteWrite(this.pose, part);
    this.onTransform?.dispatchToAll(this.#node);
  }

  /** Follows a change of the node's scene. Returns whether there are listeners, for {@link announce} to tell later. */
  noteScene(): boolean {
    this.pose?.store.teleport(this.#node);
    if (this.onEnter !== null || this.onExit !== null) return true;
    this.#announcedScene = this.#node.scene;
    return false;
  }

  /**
   * Sends `onExit` and `onEnter` until listeners know the node's scene, and adds what they throw to `failures`. A move
   * that one of them makes is told once the others have had their turn, so each hears the two strictly in turns.
   */
  announce(failures: unknown[]): void {
    if (this.#isAnnouncing) return;
    this.#isAnnouncing = true;
    const node = this.#node;
    for (let count = 0; this.#announcedScene !== node.scene && count < MOST_ANNOUNCEMENTS; count++) {
      this.#announcedScene = this.#announcedScene === null ? node.scene : null;
      try {
        (this.#announcedScene === null ? this.onExit : this.onEnter)?.dispatchToAll(node);
      } catch (error) {
        failures.push(error);
      }
    }
    this.#isAnnouncing = false;
    if (this.#announcedScene === node.scene) return;
    const problem = `The onEnter and onExit listeners of ${describe(node)} keep moving it in and out of a scene.`;
    failures.push(new TickworkError('INVALID_HIERARCHY', `${problem} Let one of them give way.`));
  }
}

/** Runs once the hierarchy is whole again, so listeners may edit it. It reaches every node before it throws. */
export function announceMembership(listening: readonly NodeHooks[]): void {
  const failures: unknown[] = [];
  for (const hooks of listening) hooks.announce(failures);
  if (failures.length > 0) throw failures[0];
}
