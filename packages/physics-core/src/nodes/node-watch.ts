import type { SceneNode } from '@tickwork/scene';
import type { BodyRecord } from '../bodies/records.js';
import { Frame } from './frame.js';
import type { Pose } from './pose.js';

/** One node that has a body, or is an ancestor of one that has. */
export class NodeWatch {
  parent: NodeWatch | null = null;
  /** Null until it has any. */
  children: Set<NodeWatch> | null = null;
  body: BodyRecord | null = null;
  frame: Frame | null = null;
  frameIsStale = true;
  unsubscribe: (() => void) | null = null;

  constructor(readonly node: SceneNode) {}
}

/**
 * Mirrors the part of the hierarchy above bodies, with one listener a node. So a world hears of every move that
 * concerns it without ever looking at a body that is at rest.
 */
export class WatchTree {
  /** Rises whenever what is known of a dynamic body's frame, presence or pose may have gone out of date. */
  revision = 0;
  /** While it is set, bodies are not told that their nodes have moved. */
  isMuted = false;

  /** The node that the world itself is writing to, until its signal has come. */
  #writing: SceneNode | null = null;
  readonly #watches = new Map<SceneNode, NodeWatch>();
  readonly #worldFrame: Frame;
  readonly #onChange: (watch: NodeWatch, reparented: boolean) => void;

  constructor(isPlanar: boolean, onChange: (watch: NodeWatch, reparented: boolean) => void) {
    this.#worldFrame = new Frame(isPlanar).measure(null);
    this.#onChange = onChange;
  }

  watch(body: BodyRecord): void {
    const watch = this.#obtain(body.node);
    watch.body = body;
    body.watch = watch;
    this.#linkUpwards(watch);
  }

  unwatch(body: BodyRecord): void {
    const { watch } = body;
    if (watch === null) return;
    this.revision++;
    body.watch = null;
    watch.body = null;
    this.#prune(watch);
  }

  /** The space that a body's node is in. */
  frameOf(body: BodyRecord): Frame {
    const parent = body.watch?.parent;
    if (!parent) return this.#worldFrame;
    parent.frame ??= new Frame(this.#worldFrame.isPlanar);
    if (parent.frameIsStale) parent.frame.measure(parent.node);
    parent.frameIsStale = false;
    return parent.frame;
  }

  /** Puts a node at a pose in world space, without hearing of that. */
  write(node: SceneNode, frame: Frame, pose: Pose, turns: boolean): void {
    const outerNode = this.#writing;
    this.#writing = node;
    try {
      frame.writePose(node, pose, turns);
    } finally {
      this.#writing = outerNode;
    }
  }

  /** Notes that a node has moved, and returns the bodies under it, parents first. */
  invalidate(root: NodeWatch): BodyRecord[] {
    const bodies: BodyRecord[] = [];
    const watches = [root];
    for (const watch of watches) {
      watch.frameIsStale = true;
      if (watch.body !== null && watch !== root) bodies.push(watch.body);
      if (watch !== root && watch.body?.movesItself) this.revision++;
      for (const child of watch.children ?? []) watches.push(child);
    }
    return bodies;
  }

  readonly #onTransform = (node: SceneNode): void => {
    // One signal is the world's own. If there are more, a listener has written too, and the last comes after it has.
    if (node === this.#writing) {
      this.#writing = null;
      return;
    }
    const watch = this.#watches.get(node) as NodeWatch;
    const reparented = node.parent !== (watch.parent?.node ?? null);
    if (reparented) this.#linkUpwards(watch);
    if (!this.isMuted) this.#onChange(watch, reparented);
    else if (watch.children?.size) this.invalidate(watch);
  };

  #obtain(node: SceneNode): NodeWatch {
    let watch = this.#watches.get(node);
    if (watch === undefined) {
      watch = new NodeWatch(node);
      watch.unsubscribe = node.onTransform.add(this.#onTransform);
      this.#watches.set(node, watch);
    }
    return watch;
  }

  /** A node that is removed sends no signal, so links above may be stale too, and form a ring until all are mended. */
  #linkUpwards(start: NodeWatch): void {
    this.revision++;
    const formerParents: (NodeWatch | null)[] = [];
    const relinked: NodeWatch[] = [];
    for (let watch: NodeWatch | null = start; watch !== null; watch = watch.parent) {
      const parentNode = watch.node.parent;
      const previous = watch.parent;
      if (parentNode === (previous?.node ?? null)) continue;
      previous?.children?.delete(watch);
      watch.parent = parentNode && this.#obtain(parentNode);
      if (watch.parent !== null) {
        // A leaf's moves are not followed up, so a frame from a time when it had children may be out of date.
        if (!watch.parent.children?.size) watch.parent.frameIsStale = true;
        watch.parent.children ??= new Set();
        watch.parent.children.add(watch);
      }
      formerParents.push(previous);
      if (previous !== null || watch.frame !== null) relinked.push(watch);
    }
    for (const watch of relinked) this.invalidate(watch);
    for (const former of formerParents) this.#prune(former);
  }

  #prune(start: NodeWatch | null): void {
    for (let watch = start; watch !== null && watch.body === null && !watch.children?.size; watch = watch.parent) {
      watch.unsubscribe?.();
      this.#watches.delete(watch.node);
      watch.parent?.children?.delete(watch);
    }
  }
}
