// Builds the same things in three.js and here, so that the two can be compared without our own glTF reader.
import { readFileSync } from 'node:fs';
import { AnimatedNode, AnimationClip, createMorphTable, deformMesh, MorphWeights, Skeleton } from '@tickwork/animation';
import { Mesh, Primitive, SceneNode, UnlitMaterial } from '@tickwork/scene';
import * as three from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

const PROPERTIES = { position: 'position', quaternion: 'rotation', scale: 'scale', morphTargetInfluences: 'weights' };

export function toThreeNode(node) {
  const object = new three.Object3D();
  object.name = node.name;
  object.position.fromArray(node.getPosition());
  object.quaternion.fromArray(node.getRotation());
  object.scale.fromArray(node.getScale());
  for (const child of node.children) object.add(toThreeNode(child));
  return object;
}

/** Goes through a glTF file, since three.js has glTF's cubic splines only in its loader. */
export async function toThreeClip(tracks) {
  const numbers = [];
  const accessors = [];
  const addAccessor = (values, size) => {
    const type = size === 1 ? 'SCALAR' : `VEC${size}`;
    accessors.push({
      bufferView: 0,
      byteOffset: numbers.length * 4,
      componentType: 5126,
      count: values.length / size,
      type,
    });
    numbers.push(...values);
    return accessors.length - 1;
  };
  const names = [...new Set(tracks.map((track) => track.node))];
  const samplers = tracks.map(({ times, values, property, interpolation = 'linear' }) => ({
    input: addAccessor(times, 1),
    output: addAccessor(values, property === 'rotation' ? 4 : 3),
    interpolation: { step: 'STEP', linear: 'LINEAR', cubic: 'CUBICSPLINE' }[interpolation],
  }));
  const channels = tracks.map(({ node, property }, sampler) => ({
    sampler,
    target: { node: names.indexOf(node), path: property === 'position' ? 'translation' : property },
  }));
  const json = {
    asset: { version: '2.0' },
    scenes: [{ nodes: names.map((_, index) => index) }],
    nodes: names.map((name) => ({ name })),
    buffers: [{}],
    bufferViews: [{ buffer: 0, byteLength: numbers.length * 4 }],
    accessors,
    animations: [{ samplers, channels }],
  };
  const loader = new GLTFLoader().register((parser) => {
    parser.loadBuffer = async () => new Float32Array(numbers).buffer;
    return { name: 'buffer' };
  });
  return (await loader.parseAsync(JSON.stringify(json), '')).animations[0];
}

/** The local matrices of a hierarchy of either engine, parents first. */
export function localMatrices(node) {
  if (node.isObject3D) node.updateMatrix();
  return [...(node.isObject3D ? node.matrix.elements : node.getMatrix()), ...node.children.flatMap(localMatrices)];
}

export function worldPositions(mesh) {
  const vertex = new three.Vector3();
  const positions = [];
  for (let index = 0; index < mesh.geometry.attributes.position.count; index++) {
    positions.push(...mesh.getVertexPosition(index, vertex).applyMatrix4(mesh.matrixWorld));
  }
  return positions;
}

export function readGlb(path) {
  const loader = new GLTFLoader().register(() => ({ name: 'no images', loadTexture: async () => new three.Texture() }));
  return loader.parseAsync(new Uint8Array(readFileSync(path)).buffer, '');
}

function unpack(attribute) {
  const { count, itemSize } = attribute;
  return Array.from({ length: count * itemSize }, (_, at) =>
    attribute.getComponent(Math.floor(at / itemSize), at % itemSize),
  );
}

function fromThreeGeometry({ attributes, morphAttributes, index }) {
  const { position, skinIndex, skinWeight } = attributes;
  const targets = morphAttributes.position?.map((offsets) => ({ position: unpack(offsets) }));
  return new Primitive({
    position: unpack(position),
    indices: index && unpack(index),
    joints: skinIndex && unpack(skinIndex),
    weights: skinWeight && unpack(skinWeight),
    vertexTable: targets && createMorphTable(position.count, targets),
  });
}

function fromThreeClip({ name, duration, tracks }) {
  const convert = (track) => {
    const [node, property] = track.name.split('.');
    const interpolation = track.getInterpolation() === three.InterpolateDiscrete ? 'step' : 'linear';
    return { node, property: PROPERTIES[property], times: track.times, values: track.values, interpolation };
  };
  return new AnimationClip({ name, duration, tracks: () => tracks.map(convert) });
}

/** Returns our character, and pairs of a three.js mesh and ours. */
export function fromThree({ scene, animations }) {
  const root = new AnimatedNode({ clips: animations.map(fromThreeClip) });
  const nodes = new Map([[scene, root]]);
  const material = new UnlitMaterial();
  scene.traverse((object) => {
    if (object === scene) return;
    const node = object.isMesh ? new Mesh(fromThreeGeometry(object.geometry), material) : new SceneNode();
    node.name = object.name;
    node
      .setPosition(...object.position)
      .setRotation(...object.quaternion)
      .setScale(...object.scale);
    nodes.set(object, nodes.get(object.parent).add(node));
  });
  const meshes = [...nodes].filter(([object]) => object.isMesh);
  const skeletons = new Map();
  for (const [{ skeleton, morphTargetInfluences: weights }, mesh] of meshes) {
    if (skeleton && !skeletons.has(skeleton)) {
      const matrices = skeleton.boneInverses.flatMap((matrix) => matrix.elements);
      skeletons.set(
        skeleton,
        new Skeleton(
          skeleton.bones.map((bone) => nodes.get(bone)),
          matrices,
        ),
      );
    }
    const morphWeights = weights && new MorphWeights(weights.length, weights);
    if (skeleton || weights) deformMesh(mesh, { skeleton: skeletons.get(skeleton), morphWeights });
  }
  return { root, meshes };
}
