import type { GeometryData, MaterialData, MeshData, MeshStage, Pose } from '../engines/stage.js';
import { createSolid, SOLID_COUNT } from './solids.js';

/** Far apart in hue, so that the pixel check can tell them apart under any engine's lighting. */
const COLORS = ['#e04040', '#e09030', '#d0e040', '#40e050', '#40e0d0', '#4080e0', '#8040e0', '#e040b0'];

/** The geometries and materials that a scene's meshes take in turn. */
export interface Wardrobe {
  geometries: GeometryData[];
  materials: MaterialData[];
}

/** One of the materials, in turn by index. */
export function describeMaterial(index: number, opacity = 1): MaterialData {
  const turn = index % COLORS.length;
  return { color: COLORS[turn], roughness: 0.45 + 0.05 * turn, metallic: 0, opacity };
}

/** Four geometries and eight materials. */
export function createWardrobe(opacity = 1): Wardrobe {
  return {
    geometries: Array.from({ length: SOLID_COUNT }, (_, index) => createSolid(index)),
    materials: COLORS.map((_, index) => describeMaterial(index, opacity)),
  };
}

/** Puts meshes on a stage. Neighbours differ in geometry and material, so no engine is handed a sorted scene. */
export class Cast {
  /** Where the next mesh goes. */
  readonly pose: Pose = Float64Array.of(0, 0, 0, 0, 0, 0, 1);

  readonly #stage: MeshStage;
  readonly #geometries: unknown[];
  readonly #materials: unknown[];
  readonly #next: MeshData<unknown, unknown, unknown>;
  #count = 0;

  constructor(stage: MeshStage, { geometries, materials }: Wardrobe, scale: number) {
    this.#stage = stage;
    this.#geometries = geometries.map((data) => stage.createGeometry(data));
    this.#materials = materials.map((data) => stage.createMaterial(data));
    this.#next = { geometry: null, material: null, parent: null, pose: this.pose, scale, moves: false };
  }

  /** Adds a mesh at {@link pose}. A child inherits its parent's scale. */
  add(motion: 'moving' | 'still', parent: unknown = null): unknown {
    const index = this.#count++;
    const materialCount = this.#materials.length;
    const next = this.#next;
    // Shifting by one each time round the materials yields every pair.
    next.geometry = this.#geometries[(index + Math.floor(index / materialCount)) % this.#geometries.length];
    next.material = this.#materials[index % materialCount];
    next.moves = motion === 'moving';
    return this.#stage.addMesh(parent === null ? next : { ...next, parent, scale: 1 });
  }
}
