import {
  EventEmitter,
  type Plugin,
  type PluginContext,
  type PluginDependency,
  PRIORITY_OVERLAY,
  refuseArgument,
  SURFACE,
} from '@tickwork/core';
import {
  getViewportRay,
  isDrawnOver,
  type PickSurface,
  pick,
  type RaycastOptions,
  type RayHit,
  SCENE,
  SceneNode,
  VIEWS,
  type Viewport,
  viewportContains,
} from '@tickwork/scene';
import type { PointerNotice } from '../devices/pointers.js';
import { INPUT } from '../input.js';
import type { NodeEvent, NodeEventType } from './node-event.js';

type Emitter = EventEmitter<Record<NodeEventType, NodeEvent>>;

/** A node under a pointer: where in the world, and how far along the pointer's ray. */
export type NodeHit = Pick<RayHit, 'point' | 'distance'> & { node: SceneNode };

/** What pointers can hit. */
export interface NodeEventsOptions extends RaycastOptions {
  /** Functions that find nodes other than meshes, such as `pickSprite`. The nearest hit of all wins. */
  pickers?: readonly ((view: Viewport, x: number, y: number, surface: PickSurface) => NodeHit | null)[];
}

/** What a pointer is over, and through which view. */
interface Sight {
  view: Viewport | null;
  hit: NodeHit | null;
}

interface Press {
  notice: PointerNotice;
  view: Viewport;
  hit: NodeHit;
  isDrag: boolean;
}

interface Tracked {
  notice: PointerNotice;
  /** The mesh under it, and that mesh's ancestors. */
  over: SceneNode[];
  press: Press | null;
}

const TYPES = ['enter', 'leave', 'down', 'move', 'up', 'click', 'dragStart', 'drag', 'dragEnd'];
/** How many CSS pixels a press moves before it is a drag, and no longer a click. */
const DRAG_FROM = { mouse: 4, touch: 10 };
const NOTHING: Sight = { view: null, hit: null };

/**
 * The plugin that sends hovers, clicks and drags to nodes, also while paused. A listener on a group hears of all the
 * meshes in it, and a mesh in front hides those behind it. While no node is listened to, it picks nothing.
 */
export class NodeEvents implements Plugin {
  /** Snapshots keep it by identity, and do not look into its fields. */
  static readonly stateless = true;

  /** Names it as a plugin. */
  readonly name: string = 'node-events';
  /** It needs the `Input` plugin. */
  readonly dependencies: readonly PluginDependency[] = [{ name: 'input' }];

  readonly #options: NodeEventsOptions;
  readonly #emitters = new Map<SceneNode, Emitter>();
  readonly #pointers = new Map<string, Tracked>();
  #views: readonly Viewport[] = [];
  #surface: PickSurface = { width: 0, height: 0 };

  /** @param options What pointers can hit. In a large scene, `layers` saves most of the work. */
  constructor(options: NodeEventsOptions = {}) {
    this.#options = options;
  }

  /** Called by the application. */
  install(context: PluginContext): void {
    const surface = context.require(SURFACE);
    this.#views = context.require(VIEWS);
    this.#surface = {
      scene: context.require(SCENE),
      get width(): number {
        return surface.width;
      },
      get height(): number {
        return surface.height;
      },
    };
    context.scope.track(context.require(INPUT).onPointer.add((notice) => this.#receive(notice)));
    // Nodes and cameras move under a pointer that stands still.
    const update = (): void => this.#pointers.forEach(this.#refreshHover);
    context.addSystem({ name: 'node events', order: PRIORITY_OVERLAY, update });
    context.scope.track(() => {
      this.#emitters.clear();
      this.#pointers.clear();
    });
  }

  /** Listens to a node for as long as it lives, without holding it. Returns a function that stops. */
  on(node: SceneNode, type: NodeEventType, listener: (event: NodeEvent) => void): () => void {
    if (!(node instanceof SceneNode)) refuseArgument('nodeEvents.on', 'node', node, 'a SceneNode');
    if (!TYPES.includes(type)) refuseArgument('nodeEvents.on', 'type', type, `one of ${TYPES.join(', ')}`);
    const emitter: Emitter = this.#emitters.get(node) ?? new EventEmitter();
    const off = emitter.on(type, listener);
    const stop = (): void => {
      off();
      node.scope.untrack(stop);
      if (emitter.totalListenerCount() > 0 || this.#emitters.get(node) !== emitter) return;
      this.#emitters.delete(node);
      node.onExit.remove(this.#leaveRemoved);
    };
    node.onExit.add(this.#leaveRemoved);
    this.#emitters.set(node, emitter);
    return node.scope.track(stop);
  }

  #receive(notice: PointerNotice): void {
    const { type, device } = notice;
    const key = `${device} ${notice.id}`;
    const pointer = this.#pointers.get(key) ?? { notice, over: [], press: null };
    const isGone = type === 'cancel' || type === 'leave' || (type === 'up' && device === 'touch');
    const { press } = pointer;
    const endsPress = press !== null && (isGone || (type === 'up' && notice.button === press.notice.button));
    pointer.notice = notice;
    if (endsPress) pointer.press = null;
    if (isGone) this.#pointers.delete(key);
    else this.#pointers.set(key, pointer);

    const sight = type === 'cancel' || type === 'leave' ? NOTHING : this.#look(notice);
    const { view, hit } = sight;
    this.#hover(pointer, sight);
    if (type === 'down' && view && hit) pointer.press ??= { notice, view, hit, isDrag: false };
    if (type === 'down' || type === 'move' || type === 'up') this.#send(type, pointer.over, notice, sight);
    if (type === 'move' && press) this.#drag(press, notice);
    if (endsPress && press.isDrag) this.#sendDrag('dragEnd', press, notice);
    if (endsPress && !press.isDrag) {
      const pressed = lineageOf(press.hit.node);
      const clicked = pointer.over.filter((node) => pressed.includes(node));
      this.#send('click', clicked, notice, sight);
    }
    if (isGone) this.#hover(pointer, NOTHING);
  }

  readonly #refreshHover = (pointer: Tracked): void => {
    const sight = this.#look(pointer.notice);
    if (!isLineageOf(sight.hit?.node ?? null, pointer.over)) this.#hover(pointer, sight);
  };

  /** By the next frame's look the node may be disposed, and its listeners with it. */
  readonly #leaveRemoved = (node: SceneNode): void => {
    for (const pointer of this.#pointers.values()) {
      const left = pointer.over.slice(0, pointer.over.indexOf(node) + 1);
      pointer.over = pointer.over.slice(left.length);
      for (const each of left) this.#send('leave', [each], pointer.notice, NOTHING);
    }
  };

  /** Later views are drawn over earlier ones, and let them show through unless they clear. */
  #look({ x, y }: PointerNotice): Sight {
    if (this.#emitters.size === 0) return NOTHING;
    for (let index = this.#views.length - 1; index >= 0; index--) {
      const view = this.#views[index];
      if (view.target || view.camera.disposed || !viewportContains(view, x, y, this.#surface)) continue;
      let hit: NodeHit | null = pick(view, x, y, this.#surface, this.#options);
      for (const picker of this.#options.pickers ?? []) {
        const other = picker(view, x, y, this.#surface);
        if (other && (hit === null || isDrawnOver(other, hit))) hit = other;
      }
      if (hit || (view.clearColor ?? null) !== null) return { view, hit };
    }
    return NOTHING;
  }

  #hover(pointer: Tracked, sight: Sight): void {
    const [before, now] = [pointer.over, lineageOf(sight.hit?.node ?? null)];
    pointer.over = now;
    for (const node of before) if (!now.includes(node)) this.#send('leave', [node], pointer.notice, sight);
    for (const node of now.toReversed()) if (!before.includes(node)) this.#send('enter', [node], pointer.notice, sight);
  }

  #drag(press: Press, notice: PointerNotice): void {
    if (!press.isDrag) {
      if (Math.hypot(notice.x - press.notice.x, notice.y - press.notice.y) < DRAG_FROM[notice.device]) {
        if (lineageOf(press.hit.node).some((node) => hearsDrags(this.#emitters.get(node)))) notice.defer();
        return;
      }
      press.isDrag = true;
      // It starts where the press was, but only the present event can still be consumed.
      this.#sendDrag('dragStart', press, { ...press.notice, consume: notice.consume });
    }
    this.#sendDrag('drag', press, notice);
  }

  #sendDrag(type: NodeEventType, press: Press, notice: PointerNotice): void {
    const { view, hit } = press;
    if (view.camera.disposed) return;
    const { origin, direction } = getViewportRay(view, notice.x, notice.y, this.#surface);
    const facing = view.camera.getWorldMatrix().slice(8, 11);
    let [depth, slope] = [0, 0];
    for (let axis = 0; axis < 3; axis++) {
      depth += (hit.point[axis] - origin[axis]) * facing[axis];
      slope += direction[axis] * facing[axis];
    }
    const point = [0, 1, 2].map((axis) => origin[axis] + (direction[axis] * depth) / slope);
    this.#send(type, lineageOf(hit.node), { ...notice, button: press.notice.button }, press, point);
  }

  #send(
    type: NodeEventType,
    nodes: SceneNode[],
    notice: PointerNotice,
    { view, hit }: Sight,
    point = hit?.point,
  ): void {
    const meshHit = hit && 'triangle' in hit ? (hit as RayHit) : null;
    let isStopped = false;
    const stopPropagation = (): void => {
      isStopped = true;
    };
    for (const node of nodes) {
      const emitter = this.#emitters.get(node);
      if (isStopped || !emitter?.listenerCount(type)) continue;
      const ray = view && !view.camera.disposed ? getViewportRay(view, notice.x, notice.y, this.#surface) : null;
      emitter.emit(type, { ...notice, type, node, hit: meshHit, point: point ?? null, ray, stopPropagation });
    }
  }
}

function hearsDrags(emitter: Emitter | undefined): boolean {
  return Boolean(emitter?.listenerCount('dragStart') || emitter?.listenerCount('drag'));
}

function isLineageOf(node: SceneNode | null, lineage: readonly SceneNode[]): boolean {
  let index = 0;
  for (let next = node; next !== null; next = next.parent) if (lineage[index++] !== next) return false;
  return index === lineage.length;
}

function lineageOf(node: SceneNode | null): SceneNode[] {
  const lineage: SceneNode[] = [];
  for (let next = node; next !== null; next = next.parent) lineage.push(next);
  return lineage;
}
