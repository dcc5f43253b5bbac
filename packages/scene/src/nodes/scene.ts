import { refuseArgument, Signal, SystemRegistry } from '@tickwork/core';
import type { IDisposable } from '@tickwork/lifetime';
import type { Environment } from '../features/environment/environment.js';
import type { Fog } from '../features/fog/fog.js';
import type { Shadows } from '../features/shadows/shadows.js';
import type { ViewFeature } from '../features/view-planner.js';
import { $announceDraw, $lighting, $markMoved, $setScene, $slot, $transforms } from '../keys.js';
import { requireAlive } from '../require-alive.js';
import { swapCount } from '../resource.js';
import type { Property } from '../schema/property.js';
import * as property from '../schema/property-makers.js';
import { defineSchema, type Schema } from '../schema/schema.js';
import type { PoseStore } from '../transforms/pose-store.js';
import { TransformStore } from '../transforms/transform-store.js';
import type { UpcomingFrame } from './before-draw.js';
import { SceneNode, type SceneNodeOptions } from './scene-node.js';

/** It names no class, so that a program carries only the features that it imports. The setter checks it. */
const feature = (): Property => property.reference(() => Object);
const PROPERTIES = {
  shadows: feature(),
  environment: feature(),
  fog: feature(),
};

/** The root of a hierarchy that can be drawn. */
export class Scene extends SceneNode {
  static override readonly schema: Schema = defineSchema(this, 'Scene', PROPERTIES);

  /** Behaviour that belongs to this scene and is destroyed with it. An application runs those of its own scene. */
  readonly systems: SystemRegistry = new SystemRegistry();

  /** The poses with which the scene is drawn, so that picking hits what is seen. Applications and renderers set it. */
  poses: PoseStore | null = null;

  /** @internal */
  readonly [$transforms]: TransformStore = new TransformStore();

  /** @internal What its lights have brought; undefined before its first frame. It stays, so that toggling them compiles nothing. */
  [$lighting]: ViewFeature | null | undefined = undefined;

  readonly #featuresByName = new Map<string, ViewFeature>();
  #features: readonly ViewFeature[] = [];
  #onBeforeDraw: Signal<[frame: UpcomingFrame]> | null = null;
  #announcedFrame = -1;
  #backstage: SceneNode | null = null;

  constructor(options?: SceneNodeOptions) {
    super(options);
    this[$setScene](this);
  }

  /** Sent once before each frame that draws or prepares this scene: the last moment to change meshes, buffers and textures for it. */
  get onBeforeDraw(): Signal<[frame: UpcomingFrame]> {
    this.#onBeforeDraw ??= new Signal();
    return this.#onBeforeDraw;
  }

  /**
   * A parent for the meshes with which a plugin draws other nodes. They are drawn and freed with the scene, but are no
   * part of its hierarchy, so that is the same with a renderer and without.
   */
  get backstage(): SceneNode {
    requireAlive('scene.backstage', this);
    this.#backstage ??= new Backstage(this);
    return this.#backstage;
  }

  /** The scene's shadows; by default none. */
  get shadows(): Shadows | null {
    return this.getFeature('shadows') as Shadows | null;
  }
  set shadows(shadows: Shadows | null) {
    this.setFeature('shadows', shadows);
  }

  /** The light from all around, and the sky; by default none. The scene holds it. */
  get environment(): Environment | null {
    return this.getFeature('environment') as Environment | null;
  }
  set environment(environment: Environment | null) {
    this.setFeature('environment', environment);
  }

  /** The scene's fog; by default none. */
  get fog(): Fog | null {
    return this.getFeature('fog') as Fog | null;
  }
  set fog(fog: Fog | null) {
    this.setFeature('fog', fog);
  }

  /** What every view of the scene runs before it is drawn, in the order of their names. */
  get features(): readonly ViewFeature[] {
    return this.#features;
  }

  /** The feature that was set under a name, if any. */
  getFeature(name: string): ViewFeature | null {
    return this.#featuresByName.get(name) ?? null;
  }

  /** Sets, replaces or removes a feature. The scene holds one that is disposable. */
  setFeature(name: string, feature: ViewFeature | null): this {
    if (feature !== null) requireAlive(`scene.${name}`, this);
    if (feature !== null && typeof feature?.plan !== 'function')
      refuseArgument(`scene.${name}`, 'feature', feature, 'a feature or null');
    swapCount(asCounted(this.getFeature(name)), asCounted(feature));
    if (feature === null) this.#featuresByName.delete(name);
    else this.#featuresByName.set(name, feature);
    // A fixed order lets scenes with the same features share pipelines.
    this.#features = [...this.#featuresByName.keys()].sort().map((key) => this.getFeature(key) as ViewFeature);
    return this;
  }

  /** @internal Renderers call this for each view of the scene, before they upload what changed. */
  [$announceDraw](frame: UpcomingFrame, frameId: number): void {
    if (frameId === this.#announcedFrame) return;
    this.#announcedFrame = frameId;
    this.#onBeforeDraw?.dispatch(frame);
  }

  protected override onDispose(): void {
    for (const name of this.#featuresByName.keys()) this.setFeature(name, null);
    this.#onBeforeDraw?.destroy();
    this.#backstage?.dispose();
    this.systems.destroy();
    super.onDispose();
  }
}

/** In a scene and in its space, but not among its children. */
class Backstage extends SceneNode {
  constructor(scene: Scene) {
    super();
    this[$setScene](scene);
    scene[$transforms].setParent(this[$slot], scene[$slot]);
    scene.onTransform.add(() => this[$markMoved]());
  }
}

function asCounted(feature: ViewFeature | null): IDisposable | null {
  return feature !== null && 'dispose' in feature ? (feature as IDisposable) : null;
}
