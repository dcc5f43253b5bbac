// Bakes how much of the sky each vertex sees, from depth maps of the model in many directions. Each direction catches
// the model at another moment, so what moves leaves an even shade and no shadow that it would walk away from.
import { mat4, vec3 } from 'gl-matrix';
import { polar } from './outline.js';
import { type Part, type Piece, posePieces } from './part.js';
import { lift } from './solids.js';

const DIRECTIONS = 128;
const MAP_SIZE = 512;
const GOLDEN_ANGLE = 2.399963;
/** The sine of the lowest direction. Some light comes from below the horizon, as if from a floor. */
const LOWEST = -0.3;
/** In texels: keeps a surface from shading itself. */
const BIAS = 1.2;

/** Keeps the nearest depth of each triangle. Points are in texels, with Z towards the light. */
function rasterize(depths: Float32Array, points: Float32Array, indices: readonly number[]): void {
  for (let corner = 0; corner < indices.length; corner += 3) {
    const first = indices[corner] * 3;
    const second = indices[corner + 1] * 3;
    const third = indices[corner + 2] * 3;
    const originX = points[first];
    const originY = points[first + 1];
    const secondX = points[second] - originX;
    const secondY = points[second + 1] - originY;
    const thirdX = points[third] - originX;
    const thirdY = points[third + 1] - originY;
    const area = secondX * thirdY - thirdX * secondY;
    if (area <= 0) continue;
    const right = Math.min(MAP_SIZE - 1, originX + Math.max(0, secondX, thirdX));
    const top = Math.min(MAP_SIZE - 1, originY + Math.max(0, secondY, thirdY));
    for (let y = Math.max(0, Math.ceil(originY + Math.min(0, secondY, thirdY))); y <= top; y++) {
      for (let x = Math.max(0, Math.ceil(originX + Math.min(0, secondX, thirdX))); x <= right; x++) {
        const secondShare = ((x - originX) * thirdY - thirdX * (y - originY)) / area;
        const thirdShare = (secondX * (y - originY) - (x - originX) * secondY) / area;
        const firstShare = 1 - secondShare - thirdShare;
        if (firstShare < 0 || secondShare < 0 || thirdShare < 0) continue;
        const depth =
          points[first + 2] * firstShare + points[second + 2] * secondShare + points[third + 2] * thirdShare;
        if (depth > depths[y * MAP_SIZE + x]) depths[y * MAP_SIZE + x] = depth;
      }
    }
  }
}

function transform(out: Float32Array, vectors: Float32Array, matrix: mat4, translation: 0 | 1): void {
  for (let at = 0; at < vectors.length; at += 3) {
    for (let axis = 0; axis < 3; axis++) {
      const turned =
        matrix[axis] * vectors[at] + matrix[4 + axis] * vectors[at + 1] + matrix[8 + axis] * vectors[at + 2];
      out[at + axis] = turned + matrix[12 + axis] * translation;
    }
  }
}

/** One piece's vertices, and the light that they have gathered. */
class Receiver {
  readonly #piece: Piece;
  readonly #positions: Float32Array;
  readonly #normals: Float32Array;
  readonly #mapPositions: Float32Array;
  readonly #mapNormals: Float32Array;
  // A little dim light to begin with, for what faces none of the directions.
  readonly #received: Float32Array;
  readonly #offered: Float32Array;

  constructor(piece: Piece) {
    const { vertices } = piece[0];
    this.#piece = piece;
    this.#positions = new Float32Array(vertices.flatMap(({ position }) => position));
    this.#normals = new Float32Array(vertices.flatMap(({ normal }) => normal));
    this.#mapPositions = this.#positions.slice();
    this.#mapNormals = this.#normals.slice();
    this.#received = new Float32Array(vertices.length).fill(0.4);
    this.#offered = new Float32Array(vertices.length).fill(1);
  }

  get openness(): Float32Array {
    return this.#received.map((received, vertex) => received / this.#offered[vertex]);
  }

  cast(depths: Float32Array, toMap: mat4): void {
    const [solid, finish] = this.#piece;
    transform(this.#mapPositions, this.#positions, toMap, 1);
    transform(this.#mapNormals, this.#normals, toMap, 0);
    if (finish.opacity === undefined) rasterize(depths, this.#mapPositions, solid.indices);
  }

  receive(depths: Float32Array, texelsPerMetre: number, brightness: number): void {
    const positions = this.#mapPositions;
    const normals = this.#mapNormals;
    const offset = BIAS / texelsPerMetre;
    for (let vertex = 0, at = 0; at < positions.length; vertex++, at += 3) {
      const light = (normals[at + 2] / texelsPerMetre) * brightness;
      if (light <= 0) continue;
      const x = Math.round(positions[at] + normals[at] * offset);
      const y = Math.round(positions[at + 1] + normals[at + 1] * offset);
      this.#offered[vertex] += light;
      if (positions[at + 2] + normals[at + 2] * offset + BIAS > depths[y * MAP_SIZE + x])
        this.#received[vertex] += light;
    }
  }
}

/** For each piece of a model within `radius` of the origin, each vertex's share of the sky, from 0 to 1. */
export function bakeOcclusion(model: Part, radius: number): Map<Piece, Float32Array> {
  const pieces = posePieces(model, 0).map(({ piece }) => piece);
  const receivers = pieces.map((piece) => new Receiver(piece));
  const depths = new Float32Array(MAP_SIZE * MAP_SIZE);
  const texelsPerMetre = MAP_SIZE / 2 / radius;
  for (let step = 0; step < DIRECTIONS; step++) {
    const height = 1 - ((step + 0.5) / DIRECTIONS) * (1 - LOWEST);
    const toLight = lift(polar(Math.sqrt(1 - height * height), step * GOLDEN_ANGLE), height);
    const toMap = mat4.fromTranslation(mat4.create(), [MAP_SIZE / 2, MAP_SIZE / 2, 0]);
    mat4.scale(toMap, toMap, vec3.fromValues(texelsPerMetre, texelsPerMetre, texelsPerMetre));
    mat4.multiply(toMap, toMap, mat4.lookAt(mat4.create(), toLight, [0, 0, 0], [0, 1, 0]));

    depths.fill(-Infinity);
    for (const [index, { matrix }] of posePieces(model, step * 37.3, toMap).entries())
      receivers[index].cast(depths, matrix);
    for (const receiver of receivers) receiver.receive(depths, texelsPerMetre, 0.6 + height);
  }
  return new Map(pieces.map((piece, index) => [piece, receivers[index].openness]));
}
