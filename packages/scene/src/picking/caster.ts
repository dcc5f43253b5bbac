import { requireInstance, requireOptions } from '../checks.js';
import { Mesh } from '../nodes/mesh.js';
import { SceneNode } from '../nodes/scene-node.js';
import type { PoseStore } from '../transforms/pose-store.js';
import { SubtreeCursor } from '../transforms/subtree-cursor.js';
import type { Ray, RaycastOptions, RayHit } from './ray.js';
import { RaySpace } from './ray-space.js';
import { TriangleScan } from './triangle-scan.js';

export const ALL_LAYERS = -1;
export const NO_OPTIONS: Readonly<RaycastOptions> = {};

/** Hits on one mesh whose distances differ by less than this share are one hit, on an edge or a corner. */
const SAME_DISTANCE = 1e-12;

const sphere = /* @__PURE__ */ new Float32Array(4);
let idleCaster: Caster | null = null;

/** Casts a ray through a subtree. Only a mesh whose ball and then box the ray meets has its triangles tested. */
export class Caster {
  readonly #space = new RaySpace();
  readonly #scan = new TriangleScan(this.#space);
  readonly #cursor = new SubtreeCursor();

  #options: RaycastOptions = NO_OPTIONS;
  #layers = ALL_LAYERS;
  #poses: PoseStore | null = null;
  /** The next node to look at. */
  #node: SceneNode | null = null;
  /** From the last mesh that was found to ray space. */
  #matrix: Float64Array = new Float64Array(0);

  /** Starts a cast, which {@link nearest} or {@link all} ends. A filter may start another meanwhile. */
  static open(call: string, root: SceneNode, ray: Readonly<Ray>, options: RaycastOptions, layers: number): Caster {
    requireInstance(call, root, SceneNode);
    requireOptions(call, options);
    const caster = idleCaster ?? new Caster();
    caster.#space.aim(call, ray);
    idleCaster = null;
    caster.#options = options;
    caster.#layers = layers & (options.layers ?? ALL_LAYERS);
    caster.#poses = options.poses === undefined ? (root.scene?.poses ?? null) : options.poses;
    caster.#cursor.open(root, caster.#poses, caster.#space.fromWorld);
    let hidden = options.includeHidden ? null : root.parent;
    while (hidden?.visible) hidden = hidden.parent;
    caster.#node = hidden === null ? root : null;
    return caster;
  }

  nearest(out: Partial<RayHit> | undefined): RayHit | null {
    const scan = this.#scan;
    let hit: RayHit | null = null;
    for (let mesh = this.#nextMesh(); mesh !== null; mesh = this.#nextMesh()) {
      while (this.#nextTriangle(mesh)) {
        const isTie = hit !== null && scan.distance === hit.distance;
        if (isTie && mesh.renderOrder < (hit as RayHit).node.renderOrder) continue;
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
    this.#close();
    out.length = count;
    // The sort is stable, so reversing first breaks ties as `nearest` does.
    return count > 1 ? out.reverse().sort(compareHits) : out;
  }

  #nextMesh(): Mesh | null {
    const cursor = this.#cursor;
    const { includeHidden = false, filter } = this.#options;
    for (let node = this.#node; node !== null; ) {
      const takesPart = node.visible || includeHidden;
      const isMet = takesPart && this.#meetsBounds(node);
      if (takesPart && !isMet && node.firstChild !== null) cursor.place(node);
      const next = cursor.advance(node, takesPart);
      if (isMet && (filter === undefined || filter(node as Mesh))) {
        this.#node = next;
        this.#scan.triangle = -1;
        this.#scan.worldPositions = (node as Mesh).deformer?.computeWorldPositions(node as Mesh, this.#poses) ?? null;
        return node as Mesh;
      }
      node = next;
    }
    this.#node = null;
    return null;
  }

  #meetsBounds(node: SceneNode): boolean {
    if (!(node instanceof Mesh) || (node.layers & this.#layers) === 0) return false;
    if (node.deformer !== null && !node.primitive.disposed && !node.material.disposed) {
      // Its box says nothing of where a skin has taken it.
      if (this.#space.missesSphere(node.deformer.computeWorldSphere(node, this.#poses, sphere))) return false;
      this.#matrix = this.#cursor.place(node);
      return true;
    }
    const box = node.localBounds;
    const isBlended = this.#poses !== null && node.hooks?.pose?.isMoving;
    if (!isBlended && this.#space.missesBall(node, box, this.#cursor.parentMatrix)) return false;
    this.#matrix = this.#cursor.place(node);
    return !this.#space.missesBox(box, this.#matrix) && !node.primitive.disposed && !node.material.disposed;
  }

  #nextTriangle(mesh: Mesh): boolean {
    return this.#scan.findNext(mesh, this.#matrix, this.#options.backFaces || mesh.material.doubleSided);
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
    this.#poses = this.#scan.worldPositions = null;
    idleCaster = this;
  }
}

function compareHits(one: RayHit, other: RayHit): number {
  return Math.sign(one.distance - other.distance) || other.node.renderOrder - one.node.renderOrder;
}
