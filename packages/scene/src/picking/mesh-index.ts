// A tree over the meshes of a large scene that rays keep being cast into. It follows the scene's change feed.
import { $transforms } from '../keys.js';
import { Mesh } from '../nodes/mesh.js';
import type { Scene } from '../nodes/scene.js';
import type { Resource } from '../resource.js';
import { defineService } from '../services/service.js';
import { SphereTree } from '../spatial/sphere-tree.js';
import { coverRounding, placeSphere, SPHERE_LENGTH } from '../spatial/world-sphere.js';
import type { PoseStore } from '../transforms/pose-store.js';
import { createBits, hasBit, lowestSlot, withLength, writeBit } from '../transforms/slot-bits.js';
import type { ChangeFeed, TransformStore } from '../transforms/transform-store.js';
import { WORLD_LENGTH } from '../transforms/world-rows.js';
import type { TreeSearch } from './tree-search.js';

const FEWEST_NODES = 512;
/** When more than this share of a scene changes between two casts, a walk is cheaper than a tree's upkeep. */
const BUSY_SHARE = 1 / 8;
/** Building a tree costs about as much as this many walks. */
const CALM_CASTS = 8;

const MESH_INDEX = /* @__PURE__ */ defineService('mesh index', (scene) => new MeshIndex(scene[$transforms]));
/** Primitives that changed after a tree took them in. Their meshes stay out of trees from then on. */
const restless = /* @__PURE__ */ new WeakSet<Resource>();
let restlessCount = 0;
const localSphere = /* @__PURE__ */ new Float64Array(SPHERE_LENGTH);

function noteRestless(primitive: Resource): void {
  primitive.onChange.remove(noteRestless);
  restless.add(primitive);
  restlessCount++;
}

/** Finds the slots of the meshes that a ray may meet. Returns false if the scene is to be walked instead. */
export function searchScene(scene: Scene, poses: PoseStore | null, search: TreeSearch): boolean {
  if (scene[$transforms].page.end < FEWEST_NODES) return false;
  return MESH_INDEX.of(scene).search(poses, search);
}

class MeshIndex {
  readonly #store: TransformStore;
  readonly #feed: ChangeFeed;
  #calmCasts = 0;
  #tree: SphereTree | null = null;
  #restlessCount = 0;
  /** Slots, in the tree's order. */
  #members: Int32Array = new Int32Array(0);
  /** By slot: one more than its place among the members, or 0. */
  #places: Int32Array = new Int32Array(0);
  #spheres: Float32Array = new Float32Array(0);
  /** The slots of meshes that the tree does not follow, which every ray is tested against. */
  #loose: Int32Array = new Int32Array(0);
  #newcomers = 0;
  /** How often rays were tested against newcomers. Once that has cost as much as a new tree, one is built. */
  #newcomerTests = 0;

  constructor(store: TransformStore) {
    this.#store = store;
    this.#feed = store.openFeed();
  }

  search(poses: PoseStore | null, search: TreeSearch): boolean {
    const store = this.#store;
    store.resolve(poses);
    const mostChanges = store.page.end * BUSY_SHARE;
    const isWorn = this.#newcomers > mostChanges || (this.#tree?.growths ?? 0) > this.#members.length;
    if (this.#takeChanges() > mostChanges || isWorn || this.#restlessCount !== restlessCount) {
      this.#tree = null;
      this.#calmCasts = this.#newcomers = 0;
      this.#restlessCount = restlessCount;
    }
    if (this.#tree === null && this.#calmCasts++ < CALM_CASTS) return false;
    this.#newcomerTests += this.#newcomers;
    if (this.#tree === null || this.#newcomerTests > CALM_CASTS * store.page.end) this.#tree = this.#build();

    search.clear(store.capacity);
    search.found.set(this.#loose);
    search.search(this.#tree, this.#members, search.space.fromWorld);
    return true;
  }

  /** Returns how many slots changed. */
  #takeChanges(): number {
    const { moved, changed } = this.#feed;
    if (this.#loose.length < moved.length) this.#loose = withLength(this.#loose, moved.length);
    let count = 0;
    for (let word = 0, wordCount = this.#store.wordCount; word < wordCount; word++) {
      for (let bits = moved[word] | changed[word]; bits !== 0; bits &= bits - 1) {
        if (this.#tree !== null) this.#follow(this.#tree, lowestSlot(word, bits));
        count++;
      }
      moved[word] = changed[word] = 0;
    }
    return count;
  }

  #follow(tree: SphereTree, slot: number): void {
    const place = slot < this.#places.length ? this.#places[slot] : 0;
    const isFollowed = place > 0 && this.#measure(slot);
    if (isFollowed) tree.include(place - 1, slot, this.#spheres);
    const isLoose = !isFollowed && this.#store.nodes[slot] instanceof Mesh;
    if (isLoose && !hasBit(this.#loose, slot)) this.#newcomers++;
    writeBit(this.#loose, slot, isLoose);
  }

  #build(): SphereTree {
    const { nodes, page, capacity } = this.#store;
    this.#newcomers = this.#newcomerTests = 0;
    this.#spheres = new Float32Array(page.end * SPHERE_LENGTH);
    this.#places = new Int32Array(page.end);
    this.#loose = createBits(capacity);
    const slots = new Int32Array(page.end);
    let count = 0;
    for (let slot = 0; slot < page.end; slot++) {
      if (this.#measure(slot)) slots[count++] = slot;
      else writeBit(this.#loose, slot, nodes[slot] instanceof Mesh);
    }
    this.#members = slots.subarray(0, count);
    const tree = new SphereTree(this.#members, count, this.#spheres);
    for (let member = 0; member < count; member++) this.#places[slots[member]] = member + 1;
    return tree;
  }

  /** Places a slot's sphere, if it holds a mesh whose shape only the feed can change. */
  #measure(slot: number): boolean {
    const { nodes, world } = this.#store;
    const mesh = nodes[slot];
    if (!(mesh instanceof Mesh) || mesh.deformer !== null) return false;
    const { primitive } = mesh;
    if (restless.has(primitive) || primitive.triangleCount === 0) return false;
    primitive.onChange.add(noteRestless);
    const { min, max } = primitive.bounds;
    let radiusSquared = 0;
    for (let axis = 0; axis < 3; axis++) {
      localSphere[axis] = (min[axis] + max[axis]) / 2;
      radiusSquared += (max[axis] - localSphere[axis]) ** 2;
    }
    localSphere[3] = Math.sqrt(radiusSquared);
    placeSphere(this.#spheres, slot * SPHERE_LENGTH, localSphere, world, slot * WORLD_LENGTH);
    coverRounding(this.#spheres, slot * SPHERE_LENGTH);
    return true;
  }
}
