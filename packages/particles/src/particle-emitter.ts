import { requireAtLeast, requireInteger, running, Signal, type TimeState } from '@tickwork/core';
import {
  type ColoredMaterial,
  defineSchema,
  Material,
  Mesh,
  property,
  type ReadonlyNumberArray,
  requireAlive,
  type SceneNode,
  type Schema,
  Texture,
  type Tickable,
  type Values,
} from '@tickwork/scene';
import { BirthTable } from './births/birth-table.js';
import { Emission } from './births/emission.js';
import { ParticleDeformer } from './drawing/particle-deformer.js';
import { ParticleMaterial } from './drawing/particle-material.js';
import { $setup, changeEffect, type ParticleEmitterOptions, readOptions, SETUP, type Setup } from './options.js';
import { PARTICLES, type ParticleSystem } from './particle-system.js';
import { readVector } from './settings/read-values.js';
import type { ParticleSettings } from './settings/settings.js';
import { DEFAULT_SETTINGS, isDefaultSetting, SETTINGS } from './settings/settings.js';

let nextSeed = 0;

/**
 * A node that gives birth to particles and draws them in one call. It runs by itself while it is in a scene, and its
 * particles go when it leaves.
 */
export class ParticleEmitter extends Mesh<ColoredMaterial> {
  static override readonly schema: Schema = defineSchema(
    this,
    'ParticleEmitter',
    {
      ...SETUP,
      // One property, since a setting can limit another. It has those that are not the defaults.
      settings: property.record(SETTINGS, {
        get: ({ settings }: ParticleEmitter) =>
          Object.fromEntries(Object.entries(settings).filter(([name, value]) => !isDefaultSetting(name, value))),
        set: (emitter: ParticleEmitter, settings) => emitter.set({ ...DEFAULT_SETTINGS, ...settings }),
      }),
      // A function is no value, so only a clone gets one.
      reducedMotion: property.boolean(null, {
        readOnly: true,
        get: ({ [$setup]: { reducedMotion } }: ParticleEmitter) =>
          typeof reducedMotion === 'boolean' ? reducedMotion : null,
      }),
      // It makes its own material, which a clone shares.
      material: property.reference(() => Material, { nullable: false, transient: true }),
      colorMap: property.reference(() => Texture, {
        get: ({ material }: ParticleEmitter) => material.colorMap ?? null,
        set: ({ material }: ParticleEmitter, colorMap) => Object.assign(material, { colorMap }),
      }),
      blendMode: property.choice(['normal', 'additive', 'multiply', 'screen', 'darken', 'lighten', 'exclusion'], {
        get: ({ material }: ParticleEmitter) => material.blendMode,
        set: ({ material }: ParticleEmitter, blendMode) => Object.assign(material, { blendMode }),
      }),
      castShadow: property.boolean(false),
    },
    {
      omit: ['primitive', 'customValues'],
      create: (type: typeof ParticleEmitter, values: Values) =>
        new type({
          ...Object.fromEntries(
            [...Object.keys(SETUP), 'reducedMotion', 'colorMap', 'blendMode'].map((name) => [name, values[name]]),
          ),
          ...(values.settings as Values),
        }),
    },
  );

  /** Sent when the last particle has gone and no more are to come. */
  readonly onFinished: Signal<[emitter: ParticleEmitter]> = new Signal();

  /** @internal */
  readonly [$setup]: Setup;

  readonly #table: BirthTable;
  readonly #emission: Emission;
  readonly #member: Tickable<TimeState> = { listIndex: -1, tick: (time) => this.#tick(time) };
  #system: ParticleSystem | null = null;
  #isUnderWay = false;
  #needsPrewarm = false;

  constructor(options: ParticleEmitterOptions = {}) {
    const { setup, effect } = readOptions(options);
    // The material can still refuse, so it comes before anything that would have to be freed.
    const material = new ParticleMaterial({
      colorMap: options.colorMap ?? null,
      blendMode: options.blendMode ?? 'normal',
    });
    const table = new BirthTable(effect, setup.maxParticles);
    super(table.primitive, material, { name: options.name });

    const isInWorld = setup.space === 'world';
    this[$setup] = setup;
    this.#table = table;
    this.#emission = new Emission(this, table, isInWorld);
    this.deformer = new ParticleDeformer(table, this.#emission.span, setup.seed ?? nextSeed++, isInWorld);
    this.castShadow = false;
    this.#adoptEffect();
    this.onEnter.add(this.#changeSystem);
    this.onExit.add(this.#changeSystem);
    if (setup.playing) this.play();
  }

  /** The present settings. Change them with {@link set}. */
  get settings(): Readonly<ParticleSettings> {
    return Object.freeze({ ...this.#table.effect.settings, rate: this.rate });
  }

  /** Births a second. Unlike {@link set}, it is cheap enough to change in every frame. */
  get rate(): number {
    return this.#emission.schedule.rate;
  }
  set rate(rate: number) {
    this.#emission.schedule.rate = SETTINGS.rate.check(rate);
  }

  /** True from {@link play} until {@link stop} or the end of its `duration`. */
  get playing(): boolean {
    return this.#emission.schedule.isPlaying;
  }

  /** How many particles were born within the longest `lifetime`. Those that drew a shorter one may be gone. */
  get particleCount(): number {
    return this.#table.count;
  }

  /** Changes the given settings, for living particles too. If one is refused, nothing changes. */
  set(changes: Partial<ParticleSettings>): this {
    requireAlive('emitter.set', this);
    this.#table.effect = changeEffect(this.settings, changes);
    this.#adoptEffect();
    return this;
  }

  /** Starts its rates and bursts from the beginning. Living particles go on. */
  play(): this {
    const { schedule, span } = this.#emission;
    if (running.resimulating) {
      // An effect that ends belongs to its moment, which has passed. One that does not end must be on afterwards.
      if (!schedule.isEndless) return this.#skip();
      if (this.playing) return this;
    }
    schedule.restart(span);
    this.#needsPrewarm = this[$setup].prewarm && this.#table.count === 0;
    this.#isUnderWay ||= schedule.hasMore;
    return this;
  }

  /** Ends its rates and bursts. Living particles go on. */
  stop(): this {
    this.#emission.schedule.isPlaying = false;
    return this;
  }

  /**
   * Gives birth to particles now, playing or not.
   * @param position Where, in the emitter's `space`, so that one emitter can serve every hit. By default at the emitter.
   */
  burst(count: number, position?: ReadonlyNumberArray): this {
    requireAlive('emitter.burst', this);
    requireInteger('emitter.burst', 'count', count, 0, 2 ** 32);
    if (position !== undefined) readVector('the position of burst()', position);
    if (running.resimulating) return this.#skip();
    this.#applyReducedMotion();
    // Left to the next frame, the prewarming would age this burst by a lifetime.
    if (this.#needsPrewarm && this.playing) {
      this.#emission.seconds = 0;
      this.#emit();
      this.teleport();
    }
    this.#needsPrewarm = false;
    this.#emission.burst(count, position);
    this.#isUnderWay = true;
    return this;
  }

  /** Removes every living particle. */
  clear(): this {
    if (!this.disposed) this.#table.dropOldest(this.#table.count);
    return this;
  }

  /** Call it after a jump, so that the way from the last place gets no trail and gives particles no velocity. */
  teleport(): this {
    this.#emission.hasTrail = false;
    return this;
  }

  /** Moves time on, whatever its clock. */
  advance(seconds: number): this {
    requireAlive('emitter.advance', this);
    this.#emission.seconds = requireAtLeast('emitter.advance', 'seconds', seconds, 0);
    this.#advance();
    return this;
  }

  /** A copy starts afresh, with no particles. Like any mesh's, it shares the material. */
  protected override createCopy(): SceneNode {
    const copy = super.createCopy() as ParticleEmitter;
    copy[$setup].reducedMotion = this[$setup].reducedMotion;
    return copy;
  }

  /** The copy has a deformer of its own already. */
  protected override finishCopy(): void {}

  protected override onDispose(): void {
    this.stop();
    this.onFinished.destroy();
    super.onDispose();
  }

  /** Leaves an effect out, and still finishes. */
  #skip(): this {
    this.#isUnderWay = true;
    this.#noteIfOver();
    return this;
  }

  #noteIfOver(): void {
    const isOver = this.#isUnderWay && this.#table.count === 0 && !this.#emission.schedule.hasMore;
    if (isOver && this[$setup].removeWhenFinished) this.#system?.skipped.add(this.#member);
  }

  #adoptEffect(): void {
    this.#emission.schedule.adoptEffect();
    this.setCustomValues(this.#table.effect.form);
  }

  #tick(time: TimeState): void {
    this.#emission.seconds = this[$setup].clock === 'real' ? time.unscaledDeltaTime : time.deltaTime;
    this.#advance();
  }

  #advance(): void {
    this.#applyReducedMotion();
    this.#emit();

    const wasUnderWay = this.#isUnderWay;
    this.#isUnderWay = this.#table.count > 0 || this.#emission.schedule.hasMore;
    if (wasUnderWay && !this.#isUnderWay) this.#finish();
  }

  #emit(): void {
    const emission = this.#emission;
    if (this.#needsPrewarm) {
      this.#needsPrewarm = emission.hasTrail = false;
      emission.seconds += this.#table.effect.longestLife;
    }
    emission.advance();
  }

  #finish(): void {
    try {
      this.onFinished.dispatch(this);
    } finally {
      // A listener may have started it again.
      if (this[$setup].removeWhenFinished && !this.#isUnderWay) this.removeFromParent();
    }
  }

  #applyReducedMotion(): void {
    const policy = this[$setup].reducedMotion ?? this.#system?.reducedMotion ?? false;
    this.#emission.schedule.isMuted = typeof policy === 'function' ? policy() : policy;
  }

  readonly #changeSystem = (): void => {
    const system = this.scene === null || this.scene.disposed ? null : PARTICLES.of(this.scene);
    if (system === this.#system) return;
    if (this[$setup].clock !== 'manual') {
      this.#system?.emitters.remove(this.#member);
      this.#system?.skipped.delete(this.#member);
      system?.emitters.add(this.#member);
    }
    const hasLeft = this.#system !== null;
    this.#system = system;
    if (running.resimulating) this.#noteIfOver();
    this.teleport();
    this.#applyReducedMotion();
    // A burst that came before it entered could not know the scene's policy.
    if (hasLeft || this.#emission.schedule.isMuted) this.clear();
    if (hasLeft) this.#needsPrewarm = this[$setup].prewarm && this.playing;
  };
}
