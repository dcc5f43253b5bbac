import type { VertexAttribute } from '@tickwork/scene';
import type { JsonValue } from '../../files/json-value.js';
import { share, wrap } from '../geometry.js';
import type { ModelReader } from '../model-reader.js';
import { isGiven } from '../slips.js';
import type { Vertices } from '../vertices.js';

const INFLUENCES = 4;
/** Joints, then weights. */
const STRIDE = 2 * INFLUENCES;
const LARGEST_SHORT = 0xffff;

/** One `JOINTS_n` with its `WEIGHTS_n`. */
interface InfluenceSet {
  readonly place: JsonValue;
  readonly joints: ArrayLike<number>;
  readonly weights: Float32Array;
}

const heaviestJoints = /* @__PURE__ */ new Uint16Array(INFLUENCES);
const heaviestWeights = /* @__PURE__ */ new Float64Array(INFLUENCES);

/** Leaves a vertex's four heaviest influences in the two arrays above, heaviest first. */
function findHeaviest(sets: readonly InfluenceSet[], vertex: number): void {
  for (let rank = 0; rank < INFLUENCES; rank++) heaviestJoints[rank] = heaviestWeights[rank] = 0;
  for (let set = 0; set < sets.length; set++) {
    const { place, joints, weights } = sets[set];
    for (let at = vertex * INFLUENCES; at < (vertex + 1) * INFLUENCES; at++) {
      const weight = weights[at];
      const joint = joints[at];
      if (weight <= heaviestWeights[INFLUENCES - 1]) continue;
      if ((joint & LARGEST_SHORT) !== joint)
        place.fail(`vertex ${vertex} uses joint ${joint}, which no skin can have.`);
      let rank = INFLUENCES - 1;
      for (; rank > 0 && heaviestWeights[rank - 1] < weight; rank--) {
        heaviestWeights[rank] = heaviestWeights[rank - 1];
        heaviestJoints[rank] = heaviestJoints[rank - 1];
      }
      heaviestWeights[rank] = weight;
      heaviestJoints[rank] = joint;
    }
  }
}

function interleave(sets: readonly InfluenceSet[], vertexCount: number): Uint16Array {
  const rows = new Uint16Array(vertexCount * STRIDE);
  for (let vertex = 0, at = 0; vertex < vertexCount; vertex++, at += STRIDE) {
    findHeaviest(sets, vertex);
    const total = heaviestWeights[0] + heaviestWeights[1] + heaviestWeights[2] + heaviestWeights[3];
    // The heaviest takes what rounding leaves, and so all of a vertex that its exporter left unweighted.
    let remainder = LARGEST_SHORT;
    for (let rank = INFLUENCES - 1; rank >= 0; rank--) {
      const weight = rank === 0 ? remainder : total && Math.round((heaviestWeights[rank] / total) * LARGEST_SHORT);
      rows[at + rank] = heaviestJoints[rank];
      rows[at + INFLUENCES + rank] = weight;
      remainder -= weight;
    }
  }
  return rows;
}

function readWeights({ accessors }: ModelReader, vertices: Vertices, reference: JsonValue): Float32Array {
  const weights = accessors.toFloats({ ...vertices.read(reference, ['VEC4']), normalized: true }, reference);
  let areFinite = true;
  for (let at = 0; at < weights.length; at++) {
    if (Number.isFinite(weights[at])) continue;
    weights[at] = 0;
    areFinite = false;
  }
  // Exporters divide by zero when they normalise a vertex that has no weight.
  if (!areFinite) reference.warn('some weights are not finite, so they count as 0.');
  return weights;
}

/** A primitive's joints and weights. They share a buffer, since with every other attribute only one stream is left. */
export function readSkinAttributes(
  reader: ModelReader,
  attributes: JsonValue,
  vertices: Vertices,
): { joints: VertexAttribute; weights: VertexAttribute } {
  const { accessors } = reader;
  const references: [joints: JsonValue, weights: JsonValue][] = [];
  const hasSet = (set: number): boolean =>
    ['JOINTS', 'WEIGHTS'].every((kind) => isGiven(attributes.get(`${kind}_${set}`)));
  for (let set = 0; set === 0 || hasSet(set); set++) {
    references.push([attributes.get(`JOINTS_${set}`), attributes.get(`WEIGHTS_${set}`)]);
  }
  for (const reference of references.flat()) vertices.requireAll(reference);
  const key = `skin ${references.flat().map(({ value }) => value)} ${vertices.key}`;
  const { buffer } = share(reader, key, () => {
    const sets = references.map(([place, weights]) => ({
      place,
      joints: accessors.packed(vertices.read(place, ['VEC4']), place),
      weights: readWeights(reader, vertices, weights),
    }));
    reader.spend(vertices.count * STRIDE * Uint16Array.BYTES_PER_ELEMENT, attributes);
    return wrap(interleave(sets, vertices.count), STRIDE, sets[0].place);
  });
  const layout = { buffer, components: INFLUENCES, stride: STRIDE };
  return { joints: { ...layout, offset: 0 }, weights: { ...layout, offset: INFLUENCES } };
}
