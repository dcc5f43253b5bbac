import { describe, TickworkError } from '@tickwork/core';
import type { Primitive, VertexAttribute } from '@tickwork/scene';

/** A box is its lowest corner and then its highest. */
export const BOX_LENGTH = 6;

/** Which joints move a primitive, and the box around the vertices of each. All who skin the primitive share it. */
export class SkinReach {
  /** The joints that have weight at any vertex, in rising order. */
  joints: Int32Array = new Int32Array(0);
  /** For each of {@link joints}, in the mesh's space. */
  boxes: Float32Array = new Float32Array(0);

  readonly primitive: Primitive;
  #isStale = true;

  constructor(primitive: Primitive) {
    this.primitive = primitive;
    primitive.onChange.add(() => {
      this.#isStale = true;
    });
  }

  /** Follows changes to the primitive, and throws unless a skeleton of `jointCount` can move it. */
  refresh(jointCount: number): this {
    if (this.#isStale) this.#measure();
    const { joints } = this;
    if (joints.length === 0 || joints[joints.length - 1] < jointCount) return this;
    throw new TickworkError(
      'INVALID_SKELETON',
      `deformMesh: ${describe(this.primitive)} uses joint ${joints[joints.length - 1]}, but the skeleton has ${jointCount} joints. Give it the skeleton that it was made for.`,
    );
  }

  #measure(): void {
    const { primitive } = this;
    const position = primitive.getAttribute('position');
    const joints = requireSkinAttribute(primitive, 'joints');
    const weights = requireSkinAttribute(primitive, 'weights');
    const boxes = new Map<number, number[]>();
    for (let vertex = 0; vertex < primitive.vertexCount; vertex++) {
      readInfluences(weights, vertex);
      const positionAt = position.offset + vertex * position.stride;
      for (let influence = 0; influence < 4; influence++) {
        if (influences[influence] === 0) continue;
        const joint = joints.buffer.data[joints.offset + vertex * joints.stride + influence];
        let box = boxes.get(joint);
        if (!box) {
          box = [Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity];
          boxes.set(joint, box);
        }
        for (let axis = 0; axis < 3; axis++) {
          const coordinate = position.buffer.data[positionAt + axis];
          if (coordinate < box[axis]) box[axis] = coordinate;
          if (coordinate > box[axis + 3]) box[axis + 3] = coordinate;
        }
      }
    }
    this.joints = Int32Array.from(boxes.keys()).sort();
    this.boxes = Float32Array.from([...this.joints].flatMap((joint) => boxes.get(joint) ?? []));
    this.#isStale = false;
  }
}

const reaches = /* @__PURE__ */ new WeakMap<Primitive, SkinReach>();

export function skinReachOf(primitive: Primitive): SkinReach {
  const reach = reaches.get(primitive) ?? new SkinReach(primitive);
  reaches.set(primitive, reach);
  return reach;
}

/** What {@link readInfluences} found. */
export const influences: Float64Array = /* @__PURE__ */ new Float64Array(4);

/** Reads a vertex's weights as skin.wgsl does: they add up to 1, and a vertex without any follows its first joint. */
export function readInfluences({ buffer, offset, stride }: VertexAttribute, vertex: number): void {
  const { data } = buffer;
  const at = offset + vertex * stride;
  const total = data[at] + data[at + 1] + data[at + 2] + data[at + 3];
  for (let index = 0; index < 4; index++)
    influences[index] = total > 0 ? data[at + index] / total : Number(index === 0);
}

export function requireSkinAttribute(primitive: Primitive, name: 'joints' | 'weights'): VertexAttribute {
  const attribute = primitive.getAttribute(name);
  if (attribute !== null) return attribute;
  throw new TickworkError(
    'INVALID_GEOMETRY',
    `deformMesh: ${describe(primitive)} has no "${name}", which a skeleton needs. Give it four for each vertex.`,
  );
}
