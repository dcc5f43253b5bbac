// A rig to deform, and a plain way to deform it that shares no code with the engine's.
import { createSphere, readAttribute, SceneNode } from '@tickwork/scene';

const SIZES = { position: 3, normal: 3, tangent: 4, uv: 2, color: 4 };
const HALF_HEIGHT = 0.7;

const dot = (first, second) => first.reduce((sum, number, axis) => sum + number * second[axis], 0);
const cross = ([x, y, z], [otherX, otherY, otherZ]) => [
  y * otherZ - z * otherY,
  z * otherX - x * otherZ,
  x * otherY - y * otherX,
];
const normalize = (vector) => vector.map((number) => number / Math.hypot(...vector));
const combine = (vectors, weights) =>
  vectors[0].map((_, axis) =>
    dot(
      vectors.map((vector) => vector[axis]),
      weights,
    ),
  );

function readSphere() {
  const sphere = createSphere({ radius: 1 });
  const vertices = Array.from({ length: sphere.vertexCount }, (_, vertex) => {
    const read = (name) =>
      Array.from({ length: SIZES[name] }, (_, axis) => readAttribute(sphere.getAttribute(name), vertex, axis));
    const [x, y, z] = read('position');
    return {
      position: [x * 0.3, y * HALF_HEIGHT, z * 0.3],
      normal: normalize([x / 0.3, y / HALF_HEIGHT, z / 0.3]),
      tangent: [...normalize([z + 1e-6, 0, -x]), 1],
      uv: read('uv'),
      color: [0.6, 0.6, 0.6, 1],
    };
  });
  const indices = [...sphere.indices.data];
  sphere.dispose();
  return { vertices, indices };
}

function gather(vertices, names) {
  return Object.fromEntries(names.map((name) => [name, vertices.flatMap((vertex) => vertex[name])]));
}

/** An upright ellipsoid, a chain of bones through it, and targets that each leave some vertices alone. */
export function createLimb({ jointCount, targetCount, parts = ['position', 'normal', 'tangent'] }) {
  const { vertices, indices } = readSphere();
  const bones = [];
  for (let index = 0; index < jointCount; index++) {
    const bone = new SceneNode().setPosition(0, index === 0 ? -HALF_HEIGHT : (2 * HALF_HEIGHT) / jointCount, 0);
    bones.push(bones.at(-1)?.add(bone) ?? bone);
  }
  for (const vertex of vertices) {
    const nearest = Math.floor((vertex.position[1] / HALF_HEIGHT + 1) * 0.5 * jointCount);
    vertex.joints = [0, -1, 1, -2].map((step) => Math.min(Math.max(nearest + step, 0), jointCount - 1));
    vertex.weights = [0.4, 0.3, 0.2, 0.1];
  }
  const targets = Array.from({ length: targetCount }, (_, target) => {
    const offsetsOf = (name) =>
      vertices.flatMap(({ position }, vertex) =>
        Array.from({ length: name === 'uv' ? 2 : 3 }, (_, axis) => {
          const isMoved = vertex > 40 + target && vertex < vertices.length - 40;
          const size = { position: 0.15, tangent: 1.5 }[name] ?? 0.5;
          return isMoved ? size * Math.sin(position[1] * 3 + axis * 2 + target * 1.7) : 0;
        }),
      );
    return Object.fromEntries(parts.map((name) => [name, offsetsOf(name)]));
  });
  const names = [...Object.keys(SIZES), ...(jointCount > 0 ? ['joints', 'weights'] : [])];
  const bindHeights = bones.map((bone) => bone.getWorldPosition()[1]);
  return { vertices, attributes: { ...gather(vertices, names), indices }, targets, bones, bindHeights };
}

/** The limb as it is posed now, in its root's space. */
export function deformOnCpu({ vertices, attributes, targets, bones, bindHeights, morphWeights, root }) {
  // Only the root's scale is ever changed, and only by a mirror, which undoes itself.
  const mirror = root.getScale();
  const matrices = bones.map((bone) => bone.getWorldMatrix().map((number, at) => number * (mirror[at % 4] ?? 1)));
  const deformed = vertices.map((original, index) => {
    const vertex = structuredClone(original);
    for (const [target, offsets] of targets.entries()) {
      for (const [name, values] of Object.entries(offsets)) {
        const size = values.length / vertices.length;
        for (let axis = 0; axis < size; axis++)
          vertex[name][axis] += morphWeights.get(target) * values[index * size + axis];
      }
    }
    vertex.color = vertex.color.map((channel) => Math.min(Math.max(channel, 0), 1));
    if (bones.length === 0) return vertex;
    const column = (joint, at) => matrices[joint].slice(at * 4, at * 4 + 3);
    const axes = [0, 1, 2].map((at) =>
      combine(
        vertex.joints.map((joint) => column(joint, at)),
        vertex.weights,
      ),
    );
    const [x, y, z] = vertex.position;
    const placed = vertex.joints.map((joint) =>
      combine(
        [0, 1, 2, 3].map((at) => column(joint, at)),
        [x, y - bindHeights[joint], z, 1],
      ),
    );
    vertex.position = combine(placed, vertex.weights);
    vertex.normal = normalize(
      combine([cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1])], vertex.normal),
    );
    vertex.tangent = [...normalize(combine(axes, vertex.tangent)), 1];
    return vertex;
  });
  return { ...gather(deformed, Object.keys(SIZES)), indices: attributes.indices };
}
