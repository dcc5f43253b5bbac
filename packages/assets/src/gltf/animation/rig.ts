// The only way in to the animation package, so that a file with no skin, morph target or animation never fetches it.

import { type AnimationClip, AnimationSet, deformMesh, Skeleton } from '@tickwork/animation';
import { type Deformer, type Mesh, type PrimitiveData, SceneNode } from '@tickwork/scene';
import type { JsonValue } from '../../files/json-value.js';
import type { InstanceMaker } from '../../model-instance.js';
import type { ClipInfo } from '../clips.js';
import { BYTES_PER_JOINT } from '../costs.js';
import { applyTransform, type Hierarchy, IDENTITY, NO_PARENT } from '../hierarchy.js';
import type { ModelReader } from '../model-reader.js';
import type { Semantics } from '../primitives.js';
import { followPart, isGiven, spare } from '../slips.js';
import type { Vertices } from '../vertices.js';
import { animatedInstanceMaker } from './animated-instance.js';
import { createClip } from './gltf-clip.js';
import { readMorphTable, readMorphWeights } from './morph-targets.js';
import { readSkinAttributes } from './skin-attributes.js';

const NO_SKIN = 'The mesh is shown without its skin.';
const MATRIX_LENGTH = 16;

type Parts = Pick<PrimitiveData, 'joints' | 'weights' | 'vertexTable'>;

/** How one node deforms its mesh. */
export interface Deformation {
  /** Equal for nodes that can share a mesh's primitives. */
  readonly key: string;
  /** What a primitive needs for it. */
  readParts(primitive: JsonValue, vertices: Vertices, semantics: Semantics): Parts;
  /** Has a mesh deformed, once every joint is made. */
  apply(mesh: Mesh, primitive: JsonValue): void;
}

/** What a model with a rig has besides. */
export interface RigParts {
  readonly clips: readonly AnimationClip[];
  readonly instanceMaker: InstanceMaker;
  /** The roots above joints that are in no scene. */
  readonly strayRoots: readonly SceneNode[];
}

/** The skins, morph weights and clips of one load. */
export class Rig {
  readonly #reader: ModelReader;
  readonly #hierarchy: Hierarchy;
  readonly #nodes: Map<number, SceneNode>;
  readonly #skeletons = new Map<number, Skeleton | undefined>();
  readonly #morphCounts = new Map<number, number>();
  readonly #strayRoots: SceneNode[] = [];
  readonly #pending: (() => void)[] = [];

  /** @param nodes By their index in the file. It is full by the time of {@link finish}. */
  constructor(reader: ModelReader, hierarchy: Hierarchy, nodes: Map<number, SceneNode>) {
    this.#reader = reader;
    this.#hierarchy = hierarchy;
    this.#nodes = nodes;
  }

  /** How a node deforms its mesh, if it does. */
  readDeformation(node: JsonValue, mesh: JsonValue): Deformation | undefined {
    const reader = this.#reader;
    const morphWeights = readMorphWeights(reader, node, mesh);
    const skin = followPart(node.get('skin'), 'skins', NO_SKIN);
    if (!skin && !morphWeights) return undefined;
    const jointsOf = (primitive: JsonValue): JsonValue => primitive.get('attributes').get('JOINTS_0');
    const morphCount = morphWeights?.length ?? 0;
    return {
      key: skin ? 'skinned' : '',
      readParts: (primitive, vertices, semantics) => {
        const targets = primitive.lenient.get('targets');
        const readSkin = (): Parts => readSkinAttributes(reader, primitive.get('attributes'), vertices);
        const readTable = (): Parts['vertexTable'] => readMorphTable(reader, targets, morphCount, vertices, semantics);
        return {
          ...(skin && isGiven(jointsOf(primitive)) && spare(primitive, NO_SKIN, readSkin)),
          vertexTable: targets.length > 0 ? spare(targets, 'The targets are left out.', readTable) : undefined,
        };
      },
      apply: (target, primitive) => {
        const weights = target.primitive.vertexTable ? morphWeights : null;
        const isSkinned = skin && target.primitive.getAttribute('joints');
        if (weights) this.#morphCounts.set(node.index, morphCount);
        else if (!isSkinned) return;
        this.#pending.push(() => {
          const skeleton = isSkinned && this.#skeletonOf(skin);
          // All else has been checked, so only a vertex's joint can be at fault.
          const deform = (): Deformer =>
            jointsOf(primitive).attempt(() => deformMesh(target, { skeleton, morphWeights: weights }));
          const deformer = skeleton && spare(primitive, NO_SKIN, deform);
          if (!deformer && weights) deformMesh(target, { morphWeights: weights });
        });
      },
    };
  }

  /** Deforms the meshes and makes the clips. */
  finish(clips: readonly ClipInfo[]): RigParts {
    const reader = this.#reader;
    for (const deform of this.#pending) deform();
    const source = { reader, nodes: this.#nodes, morphCounts: this.#morphCounts };
    const list = reader.json.lenient.get('animations');
    const animations = reader.own(new AnimationSet(clips.map((info, at) => createClip(source, list.at(at), info))));
    animations.name = list.url;
    const instanceMaker = animatedInstanceMaker(animations, [...this.#nodes.values()]);
    return { clips: [...animations], instanceMaker, strayRoots: this.#strayRoots };
  }

  #skeletonOf(skin: JsonValue): Skeleton | undefined {
    const read = (): Skeleton => this.#readSkeleton(skin);
    if (!this.#skeletons.has(skin.index)) this.#skeletons.set(skin.index, spare(skin, NO_SKIN, read));
    return this.#skeletons.get(skin.index);
  }

  #readSkeleton(skin: JsonValue): Skeleton {
    const list = skin.get('joints');
    if (list.length === 0) list.expected('at least one joint');
    this.#reader.spend(list.length * BYTES_PER_JOINT, list);
    const reference = skin.get('inverseBindMatrices');
    const matrices = isGiven(reference) ? this.#readInverseBinds(reference, list.length) : undefined;
    const joints = list.items().map((joint) => this.#jointAt(joint.follow('nodes').index));
    return new Skeleton(joints, matrices);
  }

  /** Exporters leave the matrices of joints that move nothing out, or invert one that has no inverse. */
  #readInverseBinds(reference: JsonValue, count: number): Float32Array {
    const { accessors } = this.#reader;
    const given = accessors.toFloats(accessors.read(reference, ['MAT4']), reference);
    const matrices = new Float32Array(count * MATRIX_LENGTH);
    for (let at = 0; at < matrices.length; at += MATRIX_LENGTH) {
      const matrix = given.subarray(at, at + MATRIX_LENGTH);
      const isUsable = matrix.length > 0 && matrix.every(Number.isFinite);
      if (!isUsable) reference.warn("a joint's matrix is missing or not finite, so the identity is used.");
      matrices.set(isUsable ? matrix : IDENTITY, at);
    }
    return matrices;
  }

  /** Exporters leave joints out of every scene. Those are made here, as bare nodes. */
  #jointAt(index: number): SceneNode {
    const nodes = this.#nodes;
    const { parents } = this.#hierarchy;
    const missing: number[] = [];
    for (let next = index; next !== NO_PARENT && !nodes.has(next); next = parents[next]) missing.push(next);
    for (const next of missing.reverse()) {
      const json = this.#reader.json.get('nodes').at(next).lenient;
      const node = this.#reader.own(new SceneNode({ name: json.name }));
      applyTransform(node, json);
      nodes.set(next, node);
      if (parents[next] === NO_PARENT) this.#strayRoots.push(node);
      else nodes.get(parents[next])?.add(node);
    }
    return nodes.get(index) as SceneNode;
  }
}
