// The only way in to the animation package, so that a file with no skin, morph target or animation never fetches it.

import { type AnimationClip, AnimationSet, deformMesh, Skeleton } from '@tickwork/animation';
import { type Mesh, type PrimitiveData, SceneNode } from '@tickwork/scene';
import type { JsonValue } from '../../files/json-value.js';
import type { InstanceMaker } from '../../model-instance.js';
import type { ClipInfo } from '../clips.js';
import { BYTES_PER_JOINT } from '../costs.js';
import { applyTransform, type Hierarchy, NO_PARENT } from '../hierarchy.js';
import type { ModelReader } from '../model-reader.js';
import type { Semantics } from '../primitives.js';
import type { Vertices } from '../vertices.js';
import { animatedInstanceMaker } from './animated-instance.js';
import { GltfClip } from './gltf-clip.js';
import { readMorphTable, readMorphWeights } from './morph-targets.js';
import { readSkinAttributes } from './skin-attributes.js';

/** How one node deforms its mesh. */
export interface Deformation {
  /** Equal for nodes that can share a mesh's primitives. */
  readonly key: string;
  /** What a primitive needs for it. */
  readParts(
    primitive: JsonValue,
    vertices: Vertices,
    semantics: Semantics,
  ): Pick<PrimitiveData, 'joints' | 'weights' | 'vertexTable'>;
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
  readonly #skeletons = new Map<number, Skeleton>();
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
    const skin = node.get('skin').exists ? node.get('skin').follow('skins') : undefined;
    if (!skin && !morphWeights) return undefined;
    const jointsOf = (primitive: JsonValue): JsonValue => primitive.get('attributes').get('JOINTS_0');
    const isSkinned = (primitive: JsonValue): boolean => !!skin && jointsOf(primitive).exists;
    const isMorphed = (primitive: JsonValue): boolean => primitive.get('targets').length > 0;
    const morphCount = morphWeights?.length ?? 0;
    return {
      key: skin ? 'skinned' : '',
      readParts: (primitive, vertices, semantics) => ({
        ...(isSkinned(primitive) && readSkinAttributes(reader, primitive.get('attributes'), vertices)),
        ...(isMorphed(primitive) && {
          vertexTable: readMorphTable(reader, primitive.get('targets'), morphCount, vertices, semantics),
        }),
      }),
      apply: (target, primitive) => {
        if (isMorphed(primitive)) this.#morphCounts.set(node.index, morphCount);
        else if (!isSkinned(primitive)) return;
        this.#pending.push(() => {
          const skeleton = skin && isSkinned(primitive) ? this.#readSkeleton(skin) : null;
          const parts = { skeleton, morphWeights: isMorphed(primitive) ? morphWeights : null };
          // All else has been checked, so only a vertex's joint can be at fault.
          jointsOf(primitive).attempt(() => deformMesh(target, parts));
        });
      },
    };
  }

  /** Deforms the meshes and makes the clips. */
  finish(clips: readonly ClipInfo[]): RigParts {
    const reader = this.#reader;
    for (const deform of this.#pending) deform();
    const source = { reader, nodes: this.#nodes, morphCounts: this.#morphCounts };
    const list = reader.json.get('animations');
    const animations = reader.own(new AnimationSet(clips.map((info, at) => new GltfClip(source, list.at(at), info))));
    animations.name = list.url;
    const instanceMaker = animatedInstanceMaker(animations, [...this.#nodes.values()]);
    return { clips: [...animations], instanceMaker, strayRoots: this.#strayRoots };
  }

  #readSkeleton(skin: JsonValue): Skeleton {
    const known = this.#skeletons.get(skin.index);
    if (known) return known;
    const { accessors } = this.#reader;
    const list = skin.get('joints');
    if (list.length === 0) list.expected('at least one joint');
    this.#reader.spend(list.length * BYTES_PER_JOINT, list);
    const reference = skin.get('inverseBindMatrices');
    const matrices = reference.exists ? accessors.toFloats(accessors.read(reference, ['MAT4']), reference) : undefined;
    if (matrices && matrices.length < list.length * 16) {
      reference.fail(`it has ${matrices.length / 16} matrices for ${list.length} joints.`);
    }
    const joints = list.items().map((joint) => this.#jointAt(joint.follow('nodes').index));
    const skeleton = reference.attempt(() => new Skeleton(joints, matrices));
    this.#skeletons.set(skin.index, skeleton);
    return skeleton;
  }

  /** Exporters leave joints out of every scene. Those are made here, as bare nodes. */
  #jointAt(index: number): SceneNode {
    const nodes = this.#nodes;
    const { parents } = this.#hierarchy;
    const missing: number[] = [];
    for (let next = index; next !== NO_PARENT && !nodes.has(next); next = parents[next]) missing.push(next);
    for (const next of missing.reverse()) {
      const json = this.#reader.json.get('nodes').at(next);
      const node = this.#reader.own(new SceneNode({ name: json.name }));
      applyTransform(node, json);
      nodes.set(next, node);
      if (parents[next] === NO_PARENT) this.#strayRoots.push(node);
      else nodes.get(parents[next])?.add(node);
    }
    return nodes.get(index) as SceneNode;
  }
}
