import { requireInstance, requireOptions } from '@tickwork/core';
import { release, retain } from '@tickwork/lifetime';
import { requireAlive } from '../../require-alive.js';
import { Resource } from '../../resource.js';
import * as property from '../../schema/property-makers.js';
import { assignOptions, defineSchema, type Schema } from '../../schema/schema.js';
import { Texture } from '../../textures/texture.js';
import type { PassInput, ShadingFeature, ViewFeature, ViewPlanner } from '../view-planner.js';
import atlasCode from './atlas.wgsl';
import code from './environment.wgsl';
import { EnvironmentAtlas } from './environment-atlas.js';
import { ENVIRONMENT_SETTINGS } from './settings.js';
import { planSky } from './sky.js';

/** What an {@link Environment} is made with. Each is also a property, and changing one filters nothing again. */
export interface EnvironmentOptions {
  /** For messages and GPU debuggers. */
  name?: string;
  /** Multiplies its light, and the sky. Default 1. */
  intensity?: number;
  /** Turns it about the Y axis, in radians, the way a node turns. Default 0. */
  rotation?: number;
  /** Whether it is also shown behind the scene. Default false. */
  sky?: boolean;
  /** Blurs the sky as that roughness blurs a reflection, from 0 to 1. Default 0. */
  skyBlur?: number;
  /** The sky shows in viewports that share a layer with this mask, so it does not cover a HUD's. Default 1, as for a node. */
  skyLayers?: number;
}

const SHADING: ShadingFeature = {
  name: 'environment',
  shader: [
    { name: 'environment.wgsl', hook: 'environment', code },
    { name: 'environment-atlas.wgsl', code: atlasCode },
    ENVIRONMENT_SETTINGS,
  ],
  inputs: { environmentAtlas: 'linear' },
};

const PROPERTIES = {
  intensity: property.number(1, { min: 0 }),
  rotation: property.number(0),
  sky: property.boolean(false),
  skyBlur: property.fraction(0),
  skyLayers: property.mask(),
};

/**
 * Light from all around, out of a panorama: `scene.environment = new Environment(texture)`. The texture is
 * equirectangular, with +Y along its top edge and +X in its middle. The environment holds it, and follows its changes.
 */
export class Environment extends Resource implements ViewFeature {
  /** The class's properties. */
  static readonly schema: Schema = defineSchema(
    this,
    'Environment',
    {
      name: property.string(''),
      texture: property.reference(() => Texture, { nullable: false, readOnly: true }),
      ...PROPERTIES,
    },
    { create: (type: typeof Environment, { texture }: Environment) => new type(texture) },
  );

  /** The panorama. */
  readonly texture: Texture;
  /** Whether it is also shown behind the scene. */
  sky!: boolean;
  /** The sky shows in viewports that share a layer with this mask. */
  skyLayers!: number;

  #intensity = 1;
  #rotation = 0;
  #skyBlur = 0;
  #atlas: EnvironmentAtlas | null = null;
  #stopWatchingImage: (() => void) | null = null;
  readonly #inputs: PassInput[] = [];

  constructor(texture: Texture, options: EnvironmentOptions = {}) {
    super();
    requireInstance('new Environment', 'texture', texture, Texture);
    requireAlive('new Environment', texture);
    requireOptions('new Environment', options, ['name', ...Object.keys(PROPERTIES)]);
    this.name = options.name ?? texture.name;
    assignOptions(this, PROPERTIES, options);
    this.texture = retain(texture);
    texture.onChange.add(this.#followTexture);
    this.#followTexture();
  }

  /** Multiplies its light, and the sky. */
  get intensity(): number {
    return this.#intensity;
  }
  set intensity(intensity: number) {
    this.#intensity = PROPERTIES.intensity.check(intensity);
  }

  /** Turns it about the Y axis, in radians, the way a node turns. */
  get rotation(): number {
    return this.#rotation;
  }
  set rotation(rotation: number) {
    this.#rotation = PROPERTIES.rotation.check(rotation);
  }

  /** Blurs the sky as that roughness blurs a reflection, from 0 to 1. */
  get skyBlur(): number {
    return this.#skyBlur;
  }
  set skyBlur(blur: number) {
    this.#skyBlur = PROPERTIES.skyBlur.check(blur);
  }

  /** Filters the panorama again. Only a frame buffer's texture needs this, after it was drawn into. */
  refresh(): void {
    this.#atlas = null;
    this.notifyChange();
  }

  /** The renderer calls it for each view. */
  plan(planner: ViewPlanner): void {
    if (this.disposed) return;
    this.#atlas ??= new EnvironmentAtlas(this.texture.width);
    const image = this.#atlas.obtain(planner, this, this.texture);

    const { rows } = planner;
    const { fields } = ENVIRONMENT_SETTINGS;
    fields.turn[0] = Math.cos(this.#rotation);
    fields.turn[1] = Math.sin(this.#rotation);
    fields.intensity[0] = this.#intensity;
    fields.skyBlur[0] = this.#skyBlur;
    const row = ENVIRONMENT_SETTINGS.append(rows);
    const firstTileRow = rows.append(this.#atlas.tileRows.length / 4);
    rows.data.set(this.#atlas.tileRows, firstTileRow * 4);

    this.#inputs[0] = image;
    planner.shadeWith(SHADING, row, this.#inputs);
    if (!this.sky || ((planner.view.layers ?? -1) & this.skyLayers) === 0) return;
    const isSharp = this.#skyBlur === 0;
    if (isSharp) this.#inputs[0] = this.texture;
    planSky(planner, row, isSharp, this.#inputs);
  }

  protected override onDispose(): void {
    this.texture.onChange.remove(this.#followTexture);
    this.#stopWatchingImage?.();
    release(this.texture);
    super.onDispose();
  }

  /** A texture that is given a new source may get a new image too. */
  readonly #followTexture = (): void => {
    this.#stopWatchingImage?.();
    this.#stopWatchingImage = this.texture.image.onChange.add(() => this.refresh());
    this.refresh();
  };
}
