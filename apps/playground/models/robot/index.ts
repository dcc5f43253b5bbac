import { type Accessor, Document, type GLTF, type Node, NodeIO, type Primitive } from '@gltf-transform/core';
import { KHRMaterialsVariants } from '@gltf-transform/extensions';
import { mat4, quat } from 'gl-matrix';
import { TURN, times } from '../toolkit/outline.js';
import { merge, type Vector } from '../toolkit/solids.js';
import { type BodyPiece, SHELL, TRIM } from './body.js';
import { CLIPS, type Clip } from './clips.js';
import { BONES, boneIndex } from './skeleton.js';

/** The variants' linear colours. The first is the default. */
const PAINTS: Record<string, Vector> = {
  Red: [0.7, 0.06, 0.035],
  Teal: [0.03, 0.4, 0.42],
  Yellow: [0.9, 0.5, 0.04],
  Blue: [0.05, 0.15, 0.6],
  Cream: [0.85, 0.78, 0.62],
};
const KEYS_IN_A_CLIP = 24;

function addAccessor(
  document: Document,
  type: GLTF.AccessorType,
  values: number[],
  Kind: ArrayKind = Float32Array,
): Accessor {
  return document.createAccessor('', document.getRoot().listBuffers()[0]).setType(type).setArray(new Kind(values));
}
type ArrayKind = Float32ArrayConstructor | Uint16ArrayConstructor;

function addPrimitive(document: Document, pieces: readonly BodyPiece[]): Primitive {
  const { vertices, indices } = merge(pieces.map(({ solid }) => solid));
  const influences = pieces.flatMap(({ solid, bone, bend }) =>
    solid.vertices.map(({ position }) => {
      const share = bend?.shareAt(position[1]) ?? 0;
      // A joint with no weight should be 0.
      const joints = [share < 1 ? boneIndex(bone) : 0, bend && share > 0 ? boneIndex(bend.bone) : 0, 0, 0];
      return { joints, weights: [1 - share, share, 0, 0] };
    }),
  );
  const positions = vertices.flatMap(({ position }) => position);
  const normals = vertices.flatMap(({ normal }) => normal);
  const colors = pieces.flatMap(({ solid, color }) => solid.vertices.flatMap(() => color));
  const joints = influences.flatMap((influence) => influence.joints);
  const weights = influences.flatMap((influence) => influence.weights);
  return document
    .createPrimitive()
    .setIndices(addAccessor(document, 'SCALAR', [...indices], Uint16Array))
    .setAttribute('POSITION', addAccessor(document, 'VEC3', positions))
    .setAttribute('NORMAL', addAccessor(document, 'VEC3', normals))
    .setAttribute('COLOR_0', addAccessor(document, 'VEC3', colors))
    .setAttribute('JOINTS_0', addAccessor(document, 'VEC4', joints, Uint16Array))
    .setAttribute('WEIGHTS_0', addAccessor(document, 'VEC4', weights));
}

function addJoints(document: Document): Node[] {
  const joints: Node[] = [];
  for (const { name, parent, position } of BONES) {
    const [x, y, z] = parent ? BONES[boneIndex(parent)].position : [0, 0, 0];
    const joint = document.createNode(name).setTranslation([position[0] - x, position[1] - y, position[2] - z]);
    if (parent) joints[boneIndex(parent)].addChild(joint);
    joints.push(joint);
  }
  return joints;
}

function addClip(document: Document, joints: Node[], { name, duration, poseAt }: Clip): void {
  const animation = document.createAnimation(name);
  const shares = times(KEYS_IN_A_CLIP + 1, (key) => key / KEYS_IN_A_CLIP);
  const seconds = shares.map((share) => share * duration);
  const input = addAccessor(document, 'SCALAR', seconds);
  const addTrack = (bone: string, path: 'translation' | 'rotation', values: number[]): void => {
    const output = addAccessor(document, path === 'rotation' ? 'VEC4' : 'VEC3', values);
    const sampler = document.createAnimationSampler().setInput(input).setOutput(output);
    const channel = document.createAnimationChannel().setTargetNode(joints[boneIndex(bone)]).setTargetPath(path);
    animation.addSampler(sampler).addChannel(channel.setSampler(sampler));
  };
  const addTurns = (bone: string, turns: Vector[]): void => {
    const rotations = turns.flatMap((degrees) => [...quat.fromEuler([0, 0, 0, 1], ...degrees)]);
    addTrack(bone, 'rotation', rotations);
  };

  const poses = shares.map((share) => poseAt(share * TURN));
  const hipPositions = poses.flatMap(({ rise }) => [0, BONES[0].position[1] + rise, 0]);
  addTrack('hips', 'translation', hipPositions);
  addTurns(
    'key',
    shares.map((share) => [0, 0, share * 360]),
  );
  for (const bone of Object.keys(poses[0].turns))
    addTurns(
      bone,
      poses.map(({ turns }) => turns[bone]),
    );
}

function paint(document: Document, shell: Primitive): Primitive {
  const variants = document.createExtension(KHRMaterialsVariants);
  const mappings = variants.createMappingList();
  for (const [name, color] of Object.entries(PAINTS)) {
    const material = document.createMaterial(name).setBaseColorFactor([...color, 1]);
    material.setMetallicFactor(0.2).setRoughnessFactor(0.3);
    mappings.addMapping(variants.createMapping().setMaterial(material).addVariant(variants.createVariant(name)));
    if (!shell.getMaterial()) shell.setMaterial(material);
  }
  return shell.setExtension(KHRMaterialsVariants.EXTENSION_NAME, mappings);
}

/** A skinned wind-up robot with clips and material variants, as a .glb file. */
export default function makeRobot(clips: readonly Clip[] = CLIPS): Promise<Uint8Array> {
  const document = new Document();
  document.createBuffer();
  const joints = addJoints(document);
  const inverseBinds = BONES.flatMap(({ position: [x, y, z] }) => [
    ...mat4.fromTranslation(mat4.create(), [-x, -y, -z]),
  ]);
  const skin = document.createSkin().setInverseBindMatrices(addAccessor(document, 'MAT4', inverseBinds));
  for (const joint of joints) skin.addJoint(joint);
  for (const clip of clips) addClip(document, joints, clip);

  const trim = document.createMaterial('Trim').setMetallicFactor(0).setRoughnessFactor(0.4);
  const mesh = document
    .createMesh('Robot')
    .addPrimitive(paint(document, addPrimitive(document, SHELL)))
    .addPrimitive(addPrimitive(document, TRIM).setMaterial(trim));
  const body = document.createNode('body').setMesh(mesh).setSkin(skin);
  document.getRoot().setDefaultScene(document.createScene('Robot').addChild(joints[0]).addChild(body));
  return new NodeIO().registerExtensions([KHRMaterialsVariants]).writeBinary(document);
}
