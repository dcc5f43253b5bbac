import { requireInstance, requireOptions } from '@tickwork/core';
import { $hooks, $transforms } from '../keys.js';
import { Mesh } from '../nodes/mesh.js';
import type { Scene } from '../nodes/scene.js';
import { SceneNode } from '../nodes/scene-node.js';
import type { PoseStore } from '../transforms/pose-store.js';
import { SubtreeCursor } from '../transforms/subtree-cursor.js';
import type { TransformStore } from '../transforms/transform-store.js';
import { compareInHierarchy, depthOf } from './hierarchy-order.js';
import { searchScene } from './mesh-index.js';
import type { Ray, RaycastOptions, RayHit } from './ray.js';
import { RaySpace } from './ray-space.js';
import { TreeSearch } from './tree-search.js';
import { TriangleScan } from './triangle-scan.js';

export const ALL_LAYERS = -1;
export const NO_OPTIONS: Readonly<RaycastOptions> = {};

/** Hits on one mesh whose distances differ by less than this share are one hit, on an edge or a corner. */
const SAME_DISTANCE = 1e-12;

const sphere = /* @__PURE__ */ new Float64Array(4);
let idleCaster: Caster | null = null;

/** Casts a ray through a subtree. Only a mesh whose ball and then box the ray meets has its triangles tested. */
export class Caster {
  readonly #space = new RaySpace();
  readonly #scan = new TriangleScan(this.#space);
  readonly #cursor = new SubtreeCursor();
  readonly #search = new TreeSearch(this.#space);

  #options: RaycastOptions = NO_OPTIONS;
  #layers = ALL_LAYERS;
  #poses: PoseStore | null = null;
  /** The end of the ray, which a search for the nearest hit shortens in {@link #space}. */
  #far = 0;
  /** Whether the ray met the bounds of a mesh that nearer ones do not hide. */
  metOverlay = false;
  /** Lets the ray pass a point of a triangle. It holds for one cast. */
  passes: ((mesh: Mesh, scan: TriangleScan) => boolean) | null = null;
  /** The next node to look at. */
  #node: SceneNode | null = null;
  /** Set if the meshes are those that the search found in this store, and no walk is made. */
  #searched: TransformStore | null = null;
  #nextSlot = 0;
  /** From the last mesh that was found to ray space. */
  #matrix: Float64Array = new Float64Array(0);

  /** Starts a cast, which {@link nearest} or {@link all} ends. A filter may start another meanwhile. */
  static open(call: string, root: SceneNode, ray: Readonly<Ray>, options: RaycastOptions, layers: number): Caster {
    requireInstance(call, 'root', root, SceneNode);
    requireOptions(call, options);
    const caster = idleCaster ?? new Caster();
    caster.#space.aim(call, ray);
    idleCaster = null;
    caster.#far = caster.#space.far;
    caster.metOverlay = false;
    caster.passes = null;
    caster.#options = options;
    caster.#layers = layers & (options.layers ?? ALL_LAYERS);
    caster.#poses = options.poses === undefined ? (root.scene?.poses ?? null) : options.poses;
    caster.#cursor.open(root, caster.#poses, caster.#space.fromWorld);
    let hidden = options.includeHidden ? null : root.parent;
    while (hidden?.visible) hidden = hidden.parent;
    caster.#node = hidden === null ? root : null;
    if (root === root.scene) caster.#narrow(root.scene);
    return caster;
  }

  nearest(out: Partial<RayHit> | undefined): RayHit | null {
    const scan = this.#scan;
    let hit: RayHit | null = null;
    for (let mesh = this.#nextMesh(); mesh !== null; mesh = this.#nextMesh()) {
      while (this.#nextTriangle(mesh)) {
        const isTie = hit !== null && scan.distance === hit.distance;
        if (isTie && this.#compareTied(mesh, (hit as RayHit).node) > 0) continue;
        hit = scan.describeHit(mesh, hit ?? out ?? {});
        this.#space.far = scan.distance;
      }
    }
    this.#close();
    return hit;
  }

  all(out: RayHit[]): RayHit[] {
    let count = 0;
    for (let mesh = this.#nextMesh(); mesh !== null; mesh = this.#nextMesh()) {
      const first = count;
      while (this.#nextTriangle(mesh)) {
        if (this.#repeats(out, first, count)) continue;
        out[count] = this.#scan.describeHit(mesh, out[count] ?? {});
        count++;
      }
    }
    out.length = count;
    // The sort is stable, so reversing first breaks ties as `nearest` does.
    if (count > 1) out.reverse().sort(this.#compareHits);
    this.#close();
    return out;
  }

  #narrow(scene: Scene): void {
    const search = this.#search;
    if (!searchScene(scene, this.#poses, search)) return;
    // Each mesh that was found is placed from the root, which in a deep hierarchy costs more than the walk.
    const { nodes, page } = scene[$transforms];
    let steps = 0;
    for (let slot = search.next(0, page.end); slot < page.end; slot = search.next(slot + 1, page.end)) {
      steps += depthOf(nodes[slot] ?? scene);
      if (steps > page.end) return;
    }
    this.#searched = scene[$transforms];
    this.#nextSlot = 0;
  }

  /** Below 0 if `one` wins against an equally near mesh. A walk meets meshes in their order, and a search does not. */
  #compareTied(one: Mesh, other: Mesh): number {
    const needsOrder = this.#searched !== null && one.scene !== null && one.scene === other.scene;
    return other.renderOrder - one.renderOrder || (needsOrder ? compareInHierarchy(other, one) : 0);
  }

  readonly #compareHits = (one: RayHit, other: RayHit): number =>
    Math.sign(one.distance - other.distance) || this.#compareTied(one.node, other.node);

  #nextMesh(): Mesh | null {
    const mesh = this.#searched === null ? this.#walkOn() : this.#nextFound(this.#searched);
    if (mesh !== null)
      this.#scan.open(mesh, this.#matrix, mesh.deformer?.computeWorldPositions(mesh, this.#poses) ?? null);
    return mesh;
  }

  #nextFound({ nodes, page }: TransformStore): Mesh | null {
    const { includeHidden = false, filter } = this.#options;
    for (;;) {
      const slot = this.#search.next(this.#nextSlot, page.end);
      if (slot === page.end) return null;
      this.#nextSlot = slot + 1;
      const node = nodes[slot];
      if (node === null || !(node.shown || includeHidden)) continue;
      this.#cursor.open(node, this.#poses, this.#space.fromWorld);
      if (this.#meetsBounds(node) && (filter === undefined || filter(node as Mesh))) return node as Mesh;
    }
  }

  #walkOn(): Mesh | null {
    const cursor = this.#cursor;
    const { includeHidden = false, filter } = this.#options;
    for (let node = this.#node; node !== null; ) {
      const takesPart = node.visible || includeHidden;
      const isMet = takesPart && this.#meetsBounds(node);
      if (takesPart && !isMet && node.firstChild !== null) cursor.place(node);
      const next = cursor.advance(node, takesPart);
      if (isMet && (filter === undefined || filter(node as Mesh))) {
        this.#node = next;
        return node as Mesh;
      }
      node = next;
    }
    this.#node = null;
    return null;
  }

  #meetsBounds(node: SceneNode): boolean {
    if (!(node instanceof Mesh) || (node.layers & this.#layers) === 0) return false;
    if (node.material.depthTest) return this.#meetsMesh(node);
    const space = this.#space;
    const { far } = space;
    space.far = this.#far;
    const isMet = this.#meetsMesh(node);
    space.far = far;
    this.metOverlay ||= isMet;
    return isMet;
  }

  #meetsMesh(node: Mesh): boolean {
    if (node.deformer !== null && !node.primitive.disposed && !node.material.disposed) {
      // Its box says nothing of where a skin has taken it.
      if (this.#space.missesSphere(node.deformer.computeWorldSphere(node, this.#poses, sphere))) return false;
      this.#matrix = this.#cursor.place(node);
      return true;
    }
    const box = node.localBounds;
    const isBlended = this.#poses !== null && node[$hooks]?.pose?.isMoving;
    if (!isBlended && this.#space.missesBall(node, box, this.#cursor.parentMatrix)) return false;
    this.#matrix = this.#cursor.place(node);
    return !this.#space.missesBox(box, this.#matrix) && !node.primitive.disposed && !node.material.disposed;
  }

  #nextTriangle(mesh: Mesh): boolean {
    const backFaces = this.#options.backFaces || mesh.material.doubleSided;
    while (this.#scan.findNext(mesh, this.#matrix, backFaces)) if (!this.passes?.(mesh, this.#scan)) return true;
    return false;
  }

  #repeats(hits: RayHit[], first: number, end: number): boolean {
    const { distance, frontFacing } = this.#scan;
    for (let index = first; index < end; index++) {
      const isSamePlace = Math.abs(hits[index].distance - distance) <= Math.abs(distance) * SAME_DISTANCE;
      if (isSamePlace && hits[index].frontFacing === frontFacing) return true;
    }
    return false;
  }

  #close(): void {
    this.#cursor.close();
    this.#options = NO_OPTIONS;
    this.#poses = this.#searched = this.#node = this.#scan.worldPositions = null;
    idleCaster = this;
  }
}
