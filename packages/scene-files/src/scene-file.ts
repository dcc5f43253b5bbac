import type { JsonValue } from '@tickwork/assets';
import { TickworkError } from '@tickwork/core';
import { type IDisposable, release, retain } from '@tickwork/lifetime';
import { Resource, SceneNode } from '@tickwork/scene';
import type { ScenePhysics } from './attachments/attachment.js';
import { stemOf } from './format.js';
import { Assembly } from './load/assembly.js';
import type { TypeTable } from './types.js';

/** What {@link SceneFile.instantiate} takes. */
export interface InstantiateOptions {
  /** The world for the file's bodies, characters and joints. A file that has any needs it. */
  physics?: ScenePhysics | null;
  /** A Scene, a Level or another node that stands in for the file's root, and gets its properties and children. */
  into?: SceneNode;
  /** The root's id, which the others' start with. Default: the file's name, and from the second time on `-2` and so on. */
  id?: string;
  /** Properties for the root, such as its `position`. They are set before any body or joint is made. */
  properties?: Record<string, unknown>;
}

/** @internal What a load fills in. */
export interface Content {
  readonly json: JsonValue;
  readonly types: TypeTable;
  readonly resources: Map<string, object>;
  /** How many nodes an instance has, with those of the instances in it. */
  nodeCount: number;
}

/** A loaded scene or prefab file, from which any number of instances are made. They share its resources, and hold it. */
export class SceneFile extends Resource {
  /** Snapshots keep it by identity, and do not look into its fields. */
  static readonly stateless = true;

  /** The URL or path that it came from. */
  readonly url: string;
  #content: Content | null;
  #instances = 0;

  /** @internal */
  constructor(url: string, content: Content) {
    super();
    this.name = this.url = url;
    this.#content = content;
  }

  /** @internal */
  get content(): Content {
    if (this.#content) return this.#content;
    throw new TickworkError(
      'DISPOSED',
      `${this.url} is disposed. Load it with a scope, or keep it, for as long as you use it.`,
    );
  }

  /** The materials, shapes, models and other resources that the file lists, by id. */
  get resources(): ReadonlyMap<string, object> {
    return this.content.resources;
  }

  /**
   * Makes the file's nodes, and returns their root: add it to a scene, or dispose it. If anything is wrong it throws an
   * `AssetError` that names the place, and frees what it had made.
   */
  instantiate(options: InstantiateOptions = {}): SceneNode {
    if (options.into !== undefined && !(options.into instanceof SceneNode && !options.into.disposed)) {
      throw new TickworkError(
        'INVALID_ARGUMENT',
        `instantiate: into is ${options.into}. Pass a node that is not disposed.`,
      );
    }
    const id = options.id ?? stemOf(this.url) + (this.#instances > 0 ? `-${this.#instances + 1}` : '');
    const { root } = new Assembly(options.physics ?? null).run(this, { ...options, id });
    if (options.id === undefined) this.#instances++;
    return root;
  }

  /** @internal */
  add(id: string, resource: object): void {
    this.content.resources.set(id, 'dispose' in resource ? retain(resource as IDisposable) : resource);
  }

  protected override onDispose(): void {
    for (const resource of this.resources.values()) if ('dispose' in resource) release(resource as IDisposable);
    this.#content = null;
    super.onDispose();
  }
}
