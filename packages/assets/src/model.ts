import type { AnimationClip } from '@tickwork/animation';
import { TickworkError } from '@tickwork/core';
import { type IDisposable, release, retain } from '@tickwork/lifetime';
import {
  Material,
  Mesh,
  originOf,
  Primitive,
  Resource,
  requireAlive,
  type SceneNode,
  setOrigin,
  Texture,
} from '@tickwork/scene';
import { quote } from './asset-error.js';
import type { AssetWithParts } from './loading/origins.js';
import type { InstanceMaker, ModelInstance } from './model-instance.js';

/** One of a model's scenes. */
export interface ModelScene {
  /** Empty if the file gives none. */
  readonly name: string;
  /** The scene's `extras`. */
  readonly userData: Record<string, unknown>;
  /** The roots that {@link Model.instantiate} copies. A change to them shows in later instances. */
  readonly nodes: readonly SceneNode[];
}

/** What a model's file says about itself. */
export interface ModelInfo {
  /** The tool that wrote it, or empty. */
  readonly generator: string;
  /** The notice to credit it with, or empty. */
  readonly copyright: string;
  /** The glTF extensions that it uses, known or not. */
  readonly extensions: readonly string[];
  /** The `extras` of its `asset`. */
  readonly userData: Record<string, unknown>;
}

/** @internal */
export interface ModelParts
  extends Pick<Model, 'url' | 'info' | 'scenes' | 'defaultScene' | 'clips' | 'variants' | 'userData'> {
  instanceMaker: InstanceMaker;
  /** Keeps the URL from being loaded again. */
  file: IDisposable;
  resources: readonly IDisposable[];
  resourceUserData: ReadonlyMap<Resource, Record<string, unknown>>;
}

/** A loaded glTF file, from which any number of instances are made. It is counted, and holds all that it lists. */
export class Model extends Resource {
  /** Snapshots keep it by identity, and do not look into its fields. */
  static readonly stateless = true;

  /** The URL or path that it came from. */
  readonly url: string;
  /** What the file says about itself. */
  readonly info: ModelInfo;
  /** The file's scenes. A file with none gets one that has all its root nodes. */
  readonly scenes: readonly ModelScene[];
  /** The index of the scene that {@link instantiate} makes unless told otherwise. */
  readonly defaultScene: number;
  /** The file's animations, which instances play. The keys of each are read on first use. */
  readonly clips: readonly AnimationClip[];
  /** The names of the material variants, for {@link ModelInstance.variant}. */
  readonly variants: readonly string[];
  /** The `extras` at the file's root. */
  readonly userData: Record<string, unknown>;
  /** The geometry that the scenes use. Instances share it. */
  readonly primitives: readonly Primitive[];
  /** The materials that the scenes use. Instances share them. */
  readonly materials: readonly Material[];
  /** The textures that the materials use. */
  readonly textures: readonly Texture[];

  readonly #file: IDisposable;
  readonly #instanceMaker: InstanceMaker;
  readonly #held: Set<IDisposable>;
  readonly #resourceUserData: ModelParts['resourceUserData'];

  /** @internal */
  constructor(parts: ModelParts) {
    super();
    this.name = this.url = parts.url;
    this.info = parts.info;
    this.scenes = parts.scenes;
    this.defaultScene = parts.defaultScene;
    this.clips = parts.clips;
    this.variants = parts.variants;
    this.#instanceMaker = parts.instanceMaker;
    this.userData = parts.userData;
    this.primitives = parts.resources.filter((resource) => resource instanceof Primitive);
    this.materials = parts.resources.filter((resource) => resource instanceof Material);
    this.textures = parts.resources.filter((resource) => resource instanceof Texture);
    this.#file = parts.file;
    this.#resourceUserData = parts.resourceUserData;
    this.#held = new Set([
      parts.file,
      ...parts.resources,
      ...parts.clips,
      ...parts.scenes.flatMap((scene) => scene.nodes),
    ]);
    for (const object of this.#held) retain(object);
  }

  /** What a scene file can name. They are in order of use, since their own lists follow the order of downloads. */
  get parts(): AssetWithParts['parts'] {
    const meshes = this.scenes.flatMap(({ nodes }) =>
      nodes.flatMap((root) => root.findAll((node) => node instanceof Mesh)),
    );
    const materials = new Set([...meshes.map(({ material }) => material), ...this.materials]);
    const maps = [...materials].flatMap((material) =>
      Object.keys(material.definition.maps).map((name) => material.getMap(name)),
    );
    const textures = new Set(maps.filter((texture) => texture !== null));
    return {
      primitives: new Set([...meshes.map(({ primitive }) => primitive), ...this.primitives]),
      materials,
      textures,
    };
  }

  /** The `extras` of one of the model's primitives, materials or textures. */
  getUserData(resource: Primitive | Material | Texture): Record<string, unknown> {
    return this.#resourceUserData.get(resource) ?? {};
  }

  /**
   * Makes the nodes of a scene, chosen by index or name, under a new root. They hold what they use, so the model may be
   * disposed right away. Add the root to a scene, or dispose it.
   */
  instantiate(scene: number | string = this.defaultScene): ModelInstance {
    requireAlive('instantiate', this);
    const chosen = typeof scene === 'string' ? this.scenes.find(({ name }) => name === scene) : this.scenes[scene];
    if (!chosen) {
      const problem = `instantiate: ${this.url} has no scene ${quote(scene)}.`;
      if (typeof scene === 'number') throw new RangeError(`${problem} Pass 0 to ${this.scenes.length - 1}.`);
      const names = this.scenes.map(({ name }) => quote(name)).join(', ');
      throw new TickworkError('UNKNOWN_SCENE', `${problem} Pass an index, or one of ${names}.`);
    }
    const root = this.#instanceMaker.createRoot();
    try {
      Object.assign(root, { name: chosen.name, variants: this.variants });
      Object.assign(root.userData, chosen.userData);
      root.keep(this.#file);
      this.#instanceMaker.fill(root, chosen.nodes);
      const owner = originOf(this);
      if (owner)
        setOrigin(root, { owner, part: `scenes/${this.scenes.indexOf(chosen)}`, nodes: root.findAll(() => true) });
    } catch (error) {
      root.dispose();
      throw error;
    }
    return root;
  }

  protected override onDispose(): void {
    for (const object of this.#held) release(object);
    this.#held.clear();
    super.onDispose();
  }
}
