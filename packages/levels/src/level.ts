import {
  DestroyScope,
  type System,
  type SystemRegistrationOptions,
  SystemRegistry,
  TickworkError,
} from '@tickwork/core';
import { type IDisposable, release, retain } from '@tickwork/lifetime';
import {
  defineSchema,
  type Environment,
  type Fog,
  property,
  type Scene,
  SceneNode,
  type Schema,
  type Shadows,
  type ViewFeature,
} from '@tickwork/scene';
import { $begin, $changesKindsOfFeature } from './keys.js';

/** Where a current level's systems run, and its features show. */
export interface Stage {
  readonly scene: Scene;
  readonly systems: SystemRegistry;
}

const PROPERTIES = {
  // They name no class, so that a program carries only the features that it imports.
  shadows: property.reference(() => Object),
  environment: property.reference(() => Object),
  fog: property.reference(() => Object),
};

/**
 * A node that holds one level, with its systems and its look. `onEnter` is sent when it becomes current and `onExit`
 * when it is replaced. Its `scope` is destroyed right after that, or when its loading fails or is called off.
 */
export class Level extends SceneNode {
  static override readonly schema: Schema = defineSchema(this, 'Level', PROPERTIES);

  readonly #systems = new Map<System, SystemRegistrationOptions | undefined>();
  readonly #features = new Map<string, ViewFeature | null>();
  /** The scene's own features, while this level's stand in for them. */
  readonly #hiddenFeatures = new Map<string, ViewFeature | null>();
  readonly #ending = new AbortController();
  #stage: Stage | null = null;

  /** @internal */
  constructor(name = '') {
    super({ name });
    this.scope.track(() => this.#end());
  }

  /** Aborts when the level ends: for `fetch` and `addEventListener`. */
  get signal(): AbortSignal {
    return this.#ending.signal;
  }

  /** The scene's shadows while this level is current. Until it is set, the scene keeps its own. */
  get shadows(): Shadows | null {
    return this.getFeature('shadows') as Shadows | null;
  }
  set shadows(shadows: Shadows | null) {
    this.setFeature('shadows', shadows);
  }

  /** The scene's environment while this level is current. Until it is set, the scene keeps its own. */
  get environment(): Environment | null {
    return this.getFeature('environment') as Environment | null;
  }
  set environment(environment: Environment | null) {
    this.setFeature('environment', environment);
  }

  /** The scene's fog while this level is current. Until it is set, the scene keeps its own. */
  get fog(): Fog | null {
    return this.getFeature('fog') as Fog | null;
  }
  set fog(fog: Fog | null) {
    this.setFeature('fog', fog);
  }

  /** The feature that was set on this level under a name, if any. */
  getFeature(name: string): ViewFeature | null {
    return this.#features.get(name) ?? null;
  }

  /** Like `scene.setFeature`, for as long as this level is current. The level holds one that is disposable. */
  setFeature(name: string, feature: ViewFeature | null): this {
    // The scene would refuse it only in the swap, when the old level is gone.
    if (feature != null && typeof feature.plan !== 'function') {
      const problem = `level.${name}: this ${typeof feature} is no feature.`;
      throw new TickworkError('INVALID_ARGUMENT', `${problem} Pass one, such as new Fog(), or null.`);
    }
    count(feature, retain);
    count(this.getFeature(name), release);
    this.#features.set(name, feature ?? null);
    if (this.#stage) this.#show(this.#stage.scene, name);
    else if (this.signal.aborted) this.#releaseFeatures();
    return this;
  }

  /** Runs a system among the application's while this level is current, and destroys it with the level. Returns it. */
  addSystem<Added extends System>(system: Added, options?: SystemRegistrationOptions): Added {
    if (this.#systems.has(system)) return system;
    // While the level waits, a registry of no other use refuses now what the application's would in the swap.
    (this.#stage?.systems ?? new SystemRegistry()).add(system, options);
    this.#systems.set(system, options);
    const ending = new DestroyScope();
    const destructors = ['destroy', 'dispose', Symbol.dispose].map((key) => Reflect.get(system, key));
    if (destructors.some((method) => typeof method === 'function')) ending.track(system as unknown as IDisposable);
    ending.track(() => {
      this.#systems.delete(system);
      this.#stage?.systems.remove(system);
    });
    this.scope.track(ending);
    return system;
  }

  /** @internal Whether it brings a feature that the scene lacks, or takes one away. */
  [$changesKindsOfFeature](scene: Scene): boolean {
    return [...this.#features].some(([name, feature]) => (feature === null) !== (scene.getFeature(name) === null));
  }

  /** @internal */
  [$begin](stage: Stage): void {
    this.#stage = stage;
    try {
      for (const name of this.#features.keys()) this.#show(stage.scene, name);
      for (const [system, options] of this.#systems) stage.systems.add(system, options);
    } finally {
      stage.scene.add(this);
    }
  }

  #show(scene: Scene, name: string): void {
    if (!this.#hiddenFeatures.has(name)) {
      const hidden = ifAlive(scene.getFeature(name));
      this.#hiddenFeatures.set(name, hidden);
      count(hidden, retain);
    }
    scene.setFeature(name, ifAlive(this.getFeature(name)));
  }

  #end(): void {
    const scene = this.#stage?.scene;
    this.#stage = null;
    for (const [name, hidden] of this.#hiddenFeatures) {
      const isStillShown =
        scene?.disposed === false && ifAlive(scene.getFeature(name)) === ifAlive(this.getFeature(name));
      if (isStillShown) scene.setFeature(name, ifAlive(hidden));
      count(hidden, release);
    }
    this.#hiddenFeatures.clear();
    this.#releaseFeatures();
    this.#ending.abort();
    // Until it is read, the reason's stack keeps its callers alive: the next level, and so each one after that.
    void this.signal.reason.stack;
  }

  #releaseFeatures(): void {
    for (const feature of this.#features.values()) count(feature, release);
    this.#features.clear();
  }
}

/** One that was disposed by hand counts as none, as it would in a `DRef`. */
function ifAlive(feature: ViewFeature | null): ViewFeature | null {
  return feature && 'disposed' in feature && feature.disposed ? null : feature;
}

function count(feature: ViewFeature | null, change: (resource: IDisposable) => unknown): void {
  if (feature && 'dispose' in feature) change(feature as IDisposable);
}
