import { Mesh, type Primitive, SceneNode } from '@tickwork/scene';
import { requireWithin } from '../limits.js';
import { readCamera } from './cameras.js';
import { applyTransform, Hierarchy, NO_PARENT } from './hierarchy.js';
import type { JsonValue } from './json-value.js';
import type { ModelReader } from './model-reader.js';
import { readPrimitive } from './primitives.js';
import { isSkinned, readRestPose } from './rest-pose.js';

const BYTES_PER_SCENE_ROOT = 64;

/** Makes the nodes that a model copies for each instance. */
export class Nodes {
  readonly #reader: ModelReader;
  readonly #hierarchy: Hierarchy;
  readonly #meshes = new Map<number, JsonValue>();
  /** By mesh and pose. */
  readonly #primitives = new Map<string, (Primitive | null)[]>();
  /** By the index of a root: that node, and the skinned meshes that cannot stay below it. */
  readonly #tops = new Map<number, SceneNode[]>();

  /** Checks the hierarchy and its size, which needs no buffer. */
  constructor(reader: ModelReader) {
    const { json, services } = reader;
    this.#reader = reader;
    this.#hierarchy = new Hierarchy(json, services.limits);
    let nodeCount = this.#hierarchy.used.length;
    for (const index of this.#hierarchy.used) {
      const reference = json.get('nodes').at(index).get('mesh');
      if (!reference.exists) continue;
      const mesh = reference.follow('meshes');
      this.#meshes.set(mesh.index, mesh);
      nodeCount += Math.max(0, mesh.get('primitives').length - 1);
      requireWithin(services.limits, 'nodes', nodeCount, reference);
    }
  }

  /** Reads the materials ahead of the geometry, so that their images load alongside the buffers. */
  readMaterials(): void {
    for (const mesh of this.#meshes.values()) {
      for (const primitive of mesh.get('primitives').items()) this.#reader.materials.read(primitive.get('material'));
    }
  }

  /** Makes the nodes, and returns the roots of each scene. */
  build(): SceneNode[][] {
    const { used, parents, sceneRoots } = this.#hierarchy;
    const list = this.#reader.json.get('nodes');
    const made = new Map<number, SceneNode>();
    for (const index of used) {
      if (parents[index] === NO_PARENT) this.#tops.set(index, []);
      const node = this.#createNode(list.at(index));
      made.set(index, node);
      made.get(parents[index])?.add(node);
      this.#tops.get(index)?.unshift(node);
    }
    return sceneRoots.map((roots) => {
      const tops = roots.flatMap((root) => this.#tops.get(root) ?? []);
      this.#reader.spend(tops.length * BYTES_PER_SCENE_ROOT, list);
      return tops;
    });
  }

  /** A node that carries one thing is that thing; one that carries several has them as its first children. */
  #createNode(json: JsonValue): SceneNode {
    const reader = this.#reader;
    const mesh = json.get('mesh').exists ? json.get('mesh').follow('meshes') : undefined;
    const attachments: SceneNode[] = mesh ? this.#createMeshes(json, mesh) : [];
    if (json.get('camera').exists) {
      const camera = json.get('camera').follow('cameras');
      attachments.push(this.#withExtras(reader.own(readCamera(camera)), camera));
    }
    reader.extensions.all(json, (extension, data) => {
      const attachment = extension.createAttachment?.(data, reader);
      if (attachment) attachments.push(reader.own(attachment));
    });

    const node = attachments.length === 1 ? attachments[0] : reader.own(new SceneNode({ name: mesh?.name }));
    if (attachments.length > 1) for (const attachment of attachments) node.add(attachment);
    node.name = json.name || node.name;
    applyTransform(node, json);
    if (mesh) this.#withExtras(node, mesh);
    this.#withExtras(node, json);
    reader.extensions.all(json, (extension, data) => extension.extendNode?.(data, reader, node));
    return node;
  }

  #createMeshes(node: JsonValue, json: JsonValue): Mesh[] {
    const reader = this.#reader;
    const pose = readRestPose(reader, this.#hierarchy, node, json);
    const parts = json.get('primitives').items();
    const nameOf = (part: JsonValue): string =>
      parts.length > 1 && json.name ? `${json.name}_${part.index}` : json.name;
    const key = `${json.index} ${pose.key}`;
    const primitives =
      this.#primitives.get(key) ?? parts.map((part) => readPrimitive(reader, part, nameOf(part), pose));
    this.#primitives.set(key, primitives);

    const meshes: Mesh[] = [];
    for (const part of parts) {
      const primitive = primitives[part.index];
      if (!primitive) continue;
      const mesh = reader.own(new Mesh(primitive, reader.readMaterial(part.get('material')), { name: primitive.name }));
      const isStray = pose.isInSceneSpace && isSkinned(pose, part);
      (isStray ? this.#tops.get(this.#hierarchy.roots[node.index]) : meshes)?.push(mesh);
    }
    return meshes;
  }

  #withExtras(node: SceneNode, json: JsonValue): SceneNode {
    // Asking a node for its userData allocates.
    if (json.get('extras').exists) Object.assign(node.userData, this.#reader.readUserData(json));
    return node;
  }
}
