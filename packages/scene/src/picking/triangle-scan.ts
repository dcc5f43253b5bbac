import * as vec3 from 'gl-matrix/esm/vec3.js';
import { cornerOffset } from '../geometry/topology.js';
import { readAttribute } from '../geometry/vertex-attribute.js';
import { isMirroring } from '../math/trs.js';
import type { Mesh } from '../nodes/mesh.js';
import { ABSURD_SIZE } from '../spatial/world-sphere.js';
import type { RayHit } from './ray.js';
import type { RaySpace } from './ray-space.js';
import { TreeSearch } from './tree-search.js';
import { obtainTriangleIndex } from './triangle-index.js';

const PACKED = { offset: 0, stride: 3 };
const firstEdge = /* @__PURE__ */ new Float64Array(3);
const secondEdge = /* @__PURE__ */ new Float64Array(3);
const vector = /* @__PURE__ */ new Float64Array(3);

/**
 * Finds the triangles of a mesh that a ray meets. Two triangles work out their shared edge from the same numbers, so no
 * ray slips between them.
 */
export class TriangleScan {
  // The last triangle that was found.
  triangle = -1;
  distance = Number.NaN;
  frontFacing = true;
  /** A deformed mesh's vertices, which then stand in for its primitive's. */
  worldPositions: Float64Array | null = null;
  readonly vertices: Uint32Array = new Uint32Array(3);
  readonly weights: Float64Array = new Float64Array(3);
  /** The x, y and z of each corner, in ray space. */
  readonly #corners = new Float64Array(9);
  readonly #search: TreeSearch;
  /** Whether only the triangles that the search found are tested. */
  #isNarrowed = false;

  constructor(readonly space: RaySpace) {
    this.#search = new TreeSearch(space);
  }

  /** Starts on a mesh. */
  open({ primitive }: Mesh, meshMatrix: Float64Array, worldPositions: Float64Array | null): void {
    const index = worldPositions === null ? obtainTriangleIndex(primitive) : null;
    this.triangle = -1;
    this.worldPositions = worldPositions;
    this.#isNarrowed = index !== null;
    if (index === null) return;
    this.#search.clear(index.triangles.length);
    this.#search.search(index.tree, index.triangles, meshMatrix);
  }

  /** Goes on to the next triangle that is hit within the ray's limits. */
  findNext(mesh: Mesh, meshMatrix: Float64Array, backFaces: boolean): boolean {
    const primitive = mesh.primitive;
    const attribute = primitive.getAttribute('position');
    const positions = this.worldPositions ?? attribute.buffer.data;
    const { offset, stride } = this.worldPositions ? PACKED : attribute;
    const matrix = this.worldPositions ? this.space.fromWorld : meshMatrix;
    const indices = primitive.indices?.data;
    const { drawFirst, triangleCount } = primitive;
    const isStrip = primitive.topology === 'triangle-strip';
    const corners = this.#corners;

    for (let triangle = this.triangle + 1; triangle < triangleCount; triangle++) {
      if (this.#isNarrowed) triangle = this.#search.next(triangle, triangleCount);
      if (triangle === triangleCount) break;
      for (let corner = 0; corner < 3; corner++) {
        const index = drawFirst + cornerOffset(isStrip, triangle, corner);
        const vertex = indices === undefined ? index : indices[index];
        const at = offset + vertex * stride;
        const x = positions[at];
        const y = positions[at + 1];
        const z = positions[at + 2];
        this.vertices[corner] = vertex;
        corners[corner * 3] = matrix[0] * x + matrix[4] * y + matrix[8] * z + matrix[12];
        corners[corner * 3 + 1] = matrix[1] * x + matrix[5] * y + matrix[9] * z + matrix[13];
        corners[corner * 3 + 2] = matrix[2] * x + matrix[6] * y + matrix[10] * z + matrix[14];
      }
      // Each is twice the area between the ray and the edge opposite a corner.
      const first = corners[3] * corners[7] - corners[4] * corners[6];
      const second = corners[6] * corners[1] - corners[7] * corners[0];
      const third = corners[0] * corners[4] - corners[1] * corners[3];
      if ((first < 0 || second < 0 || third < 0) && (first > 0 || second > 0 || third > 0)) continue;

      // A triangle seen edge-on has no area, which makes the distance NaN.
      const area = first + second + third;
      const distance = corners[2] + (second * (corners[5] - corners[2]) + third * (corners[8] - corners[2])) / area;
      if (!(distance >= this.space.near && distance <= this.space.far)) continue;
      this.frontFacing = area < 0 !== isMirroring(meshMatrix);
      if ((!this.frontFacing && !backFaces) || isAbsurd(corners)) continue;

      this.triangle = triangle;
      this.distance = distance;
      this.weights[0] = first / area;
      this.weights[1] = second / area;
      this.weights[2] = third / area;
      return true;
    }
    return false;
  }

  /** Fills `out` with the last triangle that was found, and reuses the arrays that it has. */
  describeHit(mesh: Mesh, out: Partial<RayHit>): RayHit {
    out.node = mesh;
    out.distance = this.distance;
    out.point ??= [0, 0, 0];
    out.normal ??= [0, 0, 0];
    out.frontFacing = this.frontFacing;
    out.triangle = this.triangle;
    out.vertices ??= [0, 0, 0];
    out.weights ??= [0, 0, 0];
    out.uv ??= [0, 0];

    const { fromWorld, origin } = this.space;
    const corners = this.#corners;
    for (let axis = 0; axis < 3; axis++) {
      out.point[axis] = origin[axis] + fromWorld[axis * 4 + 2] * this.distance;
      firstEdge[axis] = corners[3 + axis] - corners[axis];
      secondEdge[axis] = corners[6 + axis] - corners[axis];
    }
    vec3.normalize(vector, vec3.cross(vector, firstEdge, secondEdge));
    if (vector[2] > 0) vec3.negate(vector, vector);
    this.space.directionToWorld(out.normal, vector);

    const uv = mesh.primitive.getAttribute('uv');
    out.uv[0] = out.uv[1] = 0;
    for (let corner = 0; corner < 3; corner++) {
      const vertex = this.vertices[corner];
      out.vertices[corner] = vertex;
      out.weights[corner] = this.weights[corner];
      if (uv === null) continue;
      for (let axis = 0; axis < 2; axis++) out.uv[axis] += readAttribute(uv, vertex, axis) * this.weights[corner];
    }
    return out as RayHit;
  }
}

/** Such a triangle is not drawn, and must not take the hits of those that are. */
function isAbsurd(corners: Float64Array): boolean {
  for (let index = 0; index < corners.length; index++) if (Math.abs(corners[index]) >= ABSURD_SIZE) return true;
  return false;
}
