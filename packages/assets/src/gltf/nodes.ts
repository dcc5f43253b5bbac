import { Mesh, type Primitive, SceneNode } from '@tickwork/scene';
import type { JsonValue } from '../files/json-value.js';
import type { Deformation, Rig } from './animation/rig.js';
import { readCamera } from './cameras.js';
import { BYTES_PER_SCENE_ROOT } from './costs.js';
import type { GltfLook } from './extension.js';
import { applyTransform, Hierarchy } from './hierarchy.js';
import type { ModelReader } from './model-reader.js';
import { readPrimitive } from './primitives.js';
import { followPart, isGiven, spare } from './slips.js';
import { requireAffordable } from './survey.js';

const NO_CAMERA = 'The camera is left out.';

/** Makes the nodes that a model copies for each instance. */
export class Nodes {
  readonly #reader: ModelReader;
  readonly #hierarchy: Hierarchy;
  readonly #meshes = new Map<number, JsonValue>();
  /** By the place of a primitive in the file, and what its use asks of it. */
  readonly #primitives = new Map<string, Primitive | null>();
  readonly #made = new Map<number, SceneNode>();
  #rig: Rig | undefined;

  /** Checks the hierarchy and its size, which needs no buffer. */
  constructor(reader: ModelReader) {
    const { json } = reader;
    this.#reader = reader;
    this.#hierarchy = new Hierarchy(json);
    reader.countNodes(this.#hierarchy.used.length, json.get('nodes'));
    for (const index of this.#hierarchy.used) {
      const reference = json.get('nodes').at(index).get('mesh');
      if (!isGiven(reference)) continue;
      const mesh = reference.follow('meshes');
      this.#meshes.set(mesh.index, mesh);
      reader.countNodes(Math.max(0, mesh.get('primitives').length - 1), reference);
    }
    requireAffordable(json, this.#hierarchy.used);
  }

  /** Fetches the code for skins, morph targets and animations, if the file has any. */
  async loadRig(): Promise<Rig | undefined> {
    const { json } = this.#reader;
    const hasTargets = (mesh: JsonValue): boolean =>
      mesh
        .get('primitives')
        .items()
        .some((primitive) => primitive.lenient.get('targets').length > 0);
    const hasSkin = (index: number): boolean => json.get('nodes').at(index).get('skin').exists;
    if (
      json.lenient.get('animations').length > 0 ||
      this.#hierarchy.used.some(hasSkin) ||
      [...this.#meshes.values()].some(hasTargets)
    ) {
      const { Rig } = await import('./animation/rig.js');
      this.#rig = new Rig(this.#reader, this.#hierarchy, this.#made);
    }
    return this.#rig;
  }

  /** Reads the materials ahead of the geometry, so that their images load alongside the buffers. */
  readMaterials(): void {
    for (const mesh of this.#meshes.values()) {
      for (const primitive of mesh.get('primitives').items()) this.#reader.materials.read(primitive.get('material'));
    }
  }

  /**
   * Makes the nodes that cost no more than their text. Those that multiply a mesh are left to
   * {@link build}, so that a fault anywhere else is found before a small file has made a great many.
   */
  buildFirstUses(): void {
    const list = this.#reader.json.get('nodes');
    const shown = new Set<unknown>();
    for (const index of this.#hierarchy.used) {
      const json = list.at(index);
      const mesh = json.get('mesh').value as number | undefined;
      const isRepeat = shown.has(mesh) && (this.#meshes.get(mesh as number)?.get('primitives').length ?? 0) > 1;
      const mayMultiply = isRepeat || (mesh !== undefined && json.get('extensions').exists);
      if (!mayMultiply) this.#made.set(index, this.#createNode(json));
      shown.add(mesh);
    }
  }

  /** Makes the remaining nodes, joins them all, and returns the roots of each scene. */
  build(): SceneNode[][] {
    const { used, parents, sceneRoots } = this.#hierarchy;
    const list = this.#reader.json.get('nodes');
    const made = this.#made;
    for (const index of used) {
      // Owned again, so that a failed load frees parents before their children, in one pass.
      const node = this.#reader.own(made.get(index) ?? this.#createNode(list.at(index)));
      made.set(index, node);
      made.get(parents[index])?.add(node);
    }
    return sceneRoots.map((roots) => {
      this.#reader.spend(roots.length * BYTES_PER_SCENE_ROOT, list);
      return roots.map((root) => made.get(root) as SceneNode);
    });
  }

  /** A node that carries one thing is that thing; one that carries several has them as its first children. */
  #createNode(json: JsonValue): SceneNode {
    const reader = this.#reader;
    const mesh = isGiven(json.get('mesh')) ? json.get('mesh').follow('meshes') : undefined;
    const { meshes, areRepeated } = mesh ? this.#createMeshes(json, mesh) : { meshes: [], areRepeated: false };
    const attachments: SceneNode[] = meshes;
    const lens = followPart(json.get('camera'), 'cameras', NO_CAMERA);
    const camera = lens && spare(lens, NO_CAMERA, () => readCamera(lens));
    if (camera) attachments.push(this.#withExtras(reader.own(camera), lens));
    reader.extensions.all(json, (extension, data) => {
      const attachment = extension.createAttachment?.(data, reader);
      if (attachment) attachments.push(reader.own(attachment));
    });

    // A repeated mesh has a transform of its own.
    const isSingle = attachments.length === 1 && !areRepeated;
    const node = isSingle ? attachments[0] : reader.own(new SceneNode({ name: mesh?.name }));
    if (!isSingle) for (const attachment of attachments) node.add(attachment);
    node.name = json.name || node.name;
    applyTransform(node, json);
    if (mesh) this.#withExtras(node, mesh);
    this.#withExtras(node, json);
    reader.extensions.all(json, (extension, data) => extension.extendNode?.(data, reader, node));
    return node;
  }

  #createMeshes(node: JsonValue, json: JsonValue): { meshes: Mesh[]; areRepeated: boolean } {
    const reader = this.#reader;
    const deformation = this.#rig?.readDeformation(node, json);
    const parts = json.get('primitives').items();
    const meshes: Mesh[] = [];
    let areRepeated = false;
    for (const part of parts) {
      const name = parts.length > 1 && json.name ? `${json.name}_${part.index}` : json.name;
      const mesh = this.#createMesh(part, name, deformation);
      if (!mesh) continue;
      const copies = reader.extensions.first(node, (extension, data) => extension.repeatMesh?.(data, reader, mesh));
      if (copies) mesh.dispose();
      areRepeated ||= copies !== undefined;
      for (const shown of copies ?? [mesh]) {
        meshes.push(reader.own(shown));
        deformation?.apply(shown, part);
      }
    }
    return { meshes, areRepeated };
  }

  #createMesh(json: JsonValue, name: string, deformation: Deformation | undefined): Mesh | null {
    const reader = this.#reader;
    const readLook = (reference = json.get('material')): GltfLook => {
      const { material, texCoords } = reader.materials.read(reference);
      const key = `${json.pointer} ${texCoords} ${deformation?.key ?? ''}`;
      if (!this.#primitives.has(key))
        this.#primitives.set(key, readPrimitive(reader, json, { name, texCoords, deformation }));
      return { primitive: this.#primitives.get(key) as Primitive, material };
    };
    const { primitive, material } = readLook();
    if (!primitive) return null;
    const mesh = reader.own(
      reader.extensions.first(json, (extension, data) => extension.createMesh?.(data, reader, readLook)) ??
        new Mesh(primitive, material),
    );
    mesh.name = name;
    return mesh;
  }

  #withExtras(node: SceneNode, json: JsonValue): SceneNode {
    // Asking a node for its userData allocates.
    if (json.get('extras').exists) Object.assign(node.userData, this.#reader.readUserData(json));
    return node;
  }
}
