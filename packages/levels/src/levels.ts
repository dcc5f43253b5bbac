import {
  defineCapability,
  log,
  type Plugin,
  type PluginContext,
  type PluginDependency,
  running,
  Signal,
  SYSTEMS,
  TickworkError,
} from '@tickwork/core';
import { SCENE, type SceneNode, VIEWS, type Viewport } from '@tickwork/scene';
import { $begin, $changesKindsOfFeature } from './keys.js';
import type { Level, Stage } from './level.js';
import { LevelLoad } from './level-load.js';

/** Fills a new level, which is in no scene yet. It may be async. */
export type LevelBuilder = (level: Level) => unknown;

interface Renderer {
  prepare(root: SceneNode, views: readonly Viewport[]): Promise<void>;
}

interface Swaps {
  readonly upcoming: string | null | undefined;
  note(name: string): void;
  whenDue(): Promise<void>;
  dispose(): void;
}

interface Replay {
  readonly playing: boolean;
  markStart(): void;
  addTransition(name: string, swaps: { current(): string | null; perform(name: string | null): Promise<void> }): Swaps;
}

interface Host extends Stage {
  readonly views: readonly Viewport[];
  readonly renderer: Renderer | undefined;
  readonly replay: Replay | undefined;
}

/** A call of `open` that waits for its level. */
interface Opening<Name> {
  readonly name: Name;
  readonly load: LevelLoad;
  readonly opened: Promise<Level | null>;
  /** Resolves `opened` to null, whatever becomes of the load. */
  readonly giveUp: () => void;
}

// Tokens compare by name, so these find the renderer and the replay plugin without importing them.
const RENDERER = /* @__PURE__ */ defineCapability<Renderer>('renderer');
const REPLAY = /* @__PURE__ */ defineCapability<Replay>('replay');

/** The plugin that builds a level while another runs, swaps the two between frames, and frees the old one. */
export class Levels<Name extends string = string> implements Plugin {
  /** Snapshots keep it by identity, and do not look into its fields. */
  static readonly stateless = true;

  /** Names it as a plugin. */
  readonly name: string = 'levels';
  /** It tells replay, if that is there, of each swap. */
  readonly dependencies: readonly PluginDependency[] = [{ name: 'replay', optional: true }];
  /** Sent after each swap, before any step of the new level: the place to start a recording. */
  readonly onChange: Signal<[level: Level, name: Name]> = new Signal();

  readonly #builders: Map<string, LevelBuilder>;
  /** Those that are loading or waiting. */
  readonly #loads = new Map<Name, LevelLoad>();
  #current: LevelLoad | null = null;
  #opening: Opening<Name> | null = null;
  #host: Host | null = null;
  #swaps: Swaps | undefined;
  /** A level that playback opened before the game asked for it, as when the game first waits for a fade. */
  #unasked: Name | null = null;
  #isDestroyed = false;

  /** @param builders For each level's name, the function that builds it. */
  constructor(builders: Readonly<Record<Name, LevelBuilder>>) {
    this.#builders = new Map(Object.entries(builders));
    for (const [name, build] of this.#builders) {
      if (typeof build === 'function') continue;
      throw new TickworkError('INVALID_ARGUMENT', `new Levels: "${name}" is ${build}. Pass a function that builds it.`);
    }
  }

  /** The level that is in the scene. Its `name` is the one that it was opened by. */
  get current(): Level | null {
    return this.#current?.level.scope.destroyed === false ? this.#current.level : null;
  }

  /** The name of the level that {@link open} is waiting for, or null: for a loading screen. */
  get opening(): Name | null {
    return this.#opening?.name ?? null;
  }

  /** Called by the application. */
  install(context: PluginContext): void {
    if (this.#host !== null) {
      throw new TickworkError('ALREADY_INSTALLED', 'levels.install: it is in use. Give each application new Levels.');
    }
    this.#host = {
      scene: context.require(SCENE),
      systems: context.require(SYSTEMS),
      views: context.require(VIEWS),
      renderer: context.get(RENDERER),
      replay: context.get(REPLAY),
    };
    this.#swaps = this.#host.replay?.addTransition('levels', {
      current: () => this.current?.name ?? null,
      perform: (name) => this.#openForPlayback(name as Name | null),
    });
    context.scope.track(() => this.#destroy());
  }

  /**
   * Builds a level, uploads it and compiles its shaders, so that {@link open} takes no time. It waits until it is opened
   * or unloaded. Resolves to false if it was called off, and rejects with what its builder throws.
   */
  preload(name: Name): Promise<boolean> {
    const load = this.#load('levels.preload', name);
    if (load === null) return Promise.resolve(false);
    load.isPreloaded = true;
    return load.ready;
  }

  /**
   * Makes a level current, between two frames and as soon as it is built; the current level's name restarts it. Call it
   * from anywhere. Resolves to the level, or to null if it was called off, as by opening another. If the builder
   * throws, it rejects and the old level runs on.
   */
  open(name: Name): Promise<Level | null> {
    if (name === this.#unasked && this.#host?.replay?.playing && this.#swaps?.upcoming !== name) {
      this.#unasked = null;
      return Promise.resolve(this.current);
    }
    const load = this.#load('levels.open', name);
    if (load === null) return Promise.resolve(null);
    const earlier = this.#opening;
    if (earlier?.load === load) return earlier.opened;
    const isFromStep = running.fixedStep !== null;
    let giveUp = (): void => {};
    const opened: Promise<Level | null> = new Promise((resolve, reject) => {
      giveUp = () => resolve(null);
      const swapWhenDue = (): Level | null | Promise<Level | null> => {
        if (this.#opening?.opened !== opened) return null;
        // In playback, the game's own swap waits for the step after which it was recorded.
        const swaps = this.#swaps;
        const isEarly = swaps?.upcoming !== undefined && (isFromStep || swaps.upcoming === name);
        return isEarly ? swaps.whenDue().then(swapWhenDue) : this.#swap(name, load);
      };
      // A frame is synchronous, so what follows a promise is never inside one.
      load.ready.then(swapWhenDue).then(resolve, reject);
    });
    this.#opening = { name, load, opened, giveUp };
    earlier?.giveUp();
    if (earlier && !earlier.load.isPreloaded) endQuietly(earlier.load);
    return opened;
  }

  /** Frees a level that is loading or waiting to be opened. Returns whether there was one. */
  unload(name: Name): boolean {
    const load = this.#loads.get(name);
    load?.end();
    return load !== undefined;
  }

  /** @param name Null to go back to before the first level. */
  async #openForPlayback(name: Name | null): Promise<void> {
    const isAsked = this.opening === name;
    this.#unasked = null;
    if (name === null) {
      if (this.#current) endQuietly(this.#current);
      this.#host?.replay?.markStart();
    } else if ((await this.open(name)) === null && !this.#isDestroyed) {
      throw new TickworkError(
        'LEVEL_CALLED_OFF',
        `replay: opening the level "${name}" was called off. Play or restore again.`,
      );
    } else if (!isAsked) {
      this.#unasked = name;
    }
  }

  #load(call: string, name: Name): LevelLoad | null {
    const build = this.#builders.get(name);
    const host = this.#host;
    if (build === undefined) {
      const names = [...this.#builders.keys()].join(', ');
      throw new TickworkError('UNKNOWN_LEVEL', `${call}: there is no level "${name}". Pass one of: ${names}.`);
    }
    if (host === null) {
      throw new TickworkError(
        'NOT_INSTALLED',
        `${call}: the plugin is not installed. List it in the application's plugins, and await app.initialize().`,
      );
    }
    if (this.#isDestroyed) return null;
    const known = this.#loads.get(name);
    if (known) return known;

    const load = new LevelLoad(name, async (level) => {
      await build(level);
      if (!level.scope.destroyed) await prepare(level, host);
    });
    this.#loads.set(name, load);
    load.level.scope.track(() => this.#forget(name, load));
    load.ready.catch(() => endQuietly(load));
    return load;
  }

  #forget(name: Name, load: LevelLoad): void {
    if (this.#loads.get(name) === load) this.#loads.delete(name);
    if (this.#opening?.load === load) this.#opening = null;
  }

  #swap(name: Name, load: LevelLoad): Level | null {
    const host = this.#host as Host;
    const previous = this.#current;
    this.#forget(name, load);
    this.#current = load;
    this.#unasked = null;
    this.#swaps?.note(name);
    // The old level goes first, which frees the names that it has registered with other plugins.
    if (previous) endQuietly(previous);
    if (this.#isDestroyed) return null;
    // The old level is gone, so the swap is finished whatever listeners throw.
    const failures: unknown[] = [];
    const attempt = (step: () => void): void => {
      try {
        if (!this.#isDestroyed) step();
      } catch (error) {
        if (failures.push(error) > 1) log.error(`Another listener threw as the level "${name}" began.`, error);
      }
    };
    attempt(() => load.level[$begin](host));
    const level = this.#isDestroyed ? null : load.level;
    attempt(() => host.replay?.markStart());
    attempt(() => this.onChange.dispatch(load.level, name));
    if (failures.length > 0) throw failures[0];
    return level;
  }

  #destroy(): void {
    this.#isDestroyed = true;
    this.onChange.destroy();
    this.#swaps?.dispose();
    for (const load of [...this.#loads.values(), this.#current]) if (load) endQuietly(load);
    this.#current = null;
  }
}

/** One level's failure to tidy up must not keep the next from starting. */
function endQuietly(load: LevelLoad): void {
  try {
    load.end();
  } catch (error) {
    log.error(`The level "${load.level.name}" threw as it ended.`, error);
  }
}

async function prepare(level: Level, { renderer, scene, views }: Host): Promise<void> {
  // Pipelines are compiled for the scene's present features, and would be thrown away.
  if (level[$changesKindsOfFeature](scene)) return;
  const ownViews = views.filter((view) => (view.scene ?? scene) === scene && !view.camera.disposed);
  // It only saves time later. A game goes on without a GPU, and drawing reports what else is wrong.
  await renderer?.prepare(level, ownViews).catch(() => {});
}
