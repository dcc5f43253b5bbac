import { requireOptions } from '@tickwork/core';
import { $checkRanges } from '../../keys.js';
import {
  LIGHT_DIRECTION,
  LIGHT_KIND,
  LIGHT_POSITION,
  LIGHT_SHADOW_ROW,
  LightKind,
  lightOffset,
} from '../../lights/light.js';
import * as property from '../../schema/property-makers.js';
import { assignOptions, defineSchema, type Schema } from '../../schema/schema.js';
import { RowStruct } from '../row-struct.js';
import type { PassImage, PassImageKind, ShadingFeature, ViewFeature, ViewPlanner } from '../view-planner.js';
import { type CascadeSettings, countCoarseCascades, fitCascade } from './cascades.js';
import { countLampTiles, fitLampTile, isLampInView } from './lamps.js';
import { ShadowAtlas } from './shadow-atlas.js';
import { ShadowTile, TILE } from './shadow-tile.js';
import code from './shadows.wgsl';

/** What {@link Shadows} are made with. Each is also a property, and changing one compiles nothing. */
export interface ShadowsOptions {
  /** How far past the camera's near plane a directional light's shadows reach. Less is sharper. Default `Infinity`: the first 60 are sharp, and up to three coarser maps cover what the scene has beyond. */
  distance?: number;
  /** How many maps cover that distance, or its first 60, from 1 to 4. Default 3. */
  cascades?: number;
  /** The width of each of those maps, in texels. Default 2048. */
  mapSize?: number;
  /** The width of a spot light's map, and of each of a point light's six. Default 512. */
  lampMapSize?: number;
  /** How many point and spot lights have shadows at once: the nearest that reach into the view. Default 8. */
  maxLamps?: number;
  /** The radius of the blur in texels, from 0 to 4. Its cost grows with its square. Default 1. */
  softness?: number;
  /** Scales how far a surface is lifted before its shadow is looked up. Raise it against stripes. Default 1. */
  bias?: number;
}

/** How far the sharp cascades reach when `distance` sets no end. */
const SHARP_DISTANCE = 60;

const ATLAS: PassImageKind = { name: 'shadows', format: 'depth' };
const SETTINGS = /* @__PURE__ */ new RowStruct('ShadowSettings', { softness: 'f32', bias: 'f32' });
/** A light's tiles follow it. */
const HEADER = /* @__PURE__ */ new RowStruct('ShadowHeader', { tileCount: 'u32' });
const SHADING: ShadingFeature = {
  name: 'shadows',
  shader: [{ name: 'shadows.wgsl', hook: 'shadows', code }, SETTINGS, HEADER, TILE],
  inputs: { shadowAtlas: 'depth' },
};

const PROPERTIES = {
  distance: property.number(Infinity, { above: 0, max: Infinity }),
  cascades: property.number(3, { integer: true, min: 1, max: 4 }),
  mapSize: property.number(2048, { integer: true, min: 16, max: 16_384 }),
  lampMapSize: property.number(512, { integer: true, min: 16, max: 16_384 }),
  maxLamps: property.number(8, { integer: true, min: 0, max: 256 }),
  softness: property.number(1, { min: 0, max: 4 }),
  bias: property.number(1, { min: 0 }),
};

/**
 * Soft shadows for a scene: `scene.shadows = new Shadows()`. Meshes cast and receive them unless told not to, and so do
 * directional lights; a point or spot light needs `castShadow`.
 */
export class Shadows implements ViewFeature, Required<ShadowsOptions> {
  /** The class's properties. */
  static readonly schema: Schema = defineSchema(this, 'Shadows', PROPERTIES);

  distance!: number;
  cascades!: number;
  mapSize!: number;
  lampMapSize!: number;
  maxLamps!: number;
  softness!: number;
  bias!: number;

  readonly #atlas = new ShadowAtlas();
  readonly #tile = new ShadowTile();
  readonly #cascades: CascadeSettings = { cascades: 0, distance: 0.5, coarseCascades: 0, reach: 0 };
  readonly #inputs: PassImage[] = [];
  /** Where the rows of the view's shadowed lights start, suns and lamps apart. Neither list shrinks. */
  readonly #suns: number[] = [];
  readonly #lamps: number[] = [];
  #sunCount = 0;
  #lampCount = 0;

  constructor(options: ShadowsOptions = {}) {
    assignOptions(this, PROPERTIES, requireOptions('new Shadows', options, Object.keys(PROPERTIES)));
  }

  /** The renderer calls it for each view. */
  plan(planner: ViewPlanner): void {
    this[$checkRanges]();
    const atlas = this.#atlas;
    this.#layOut(planner, this.#listLights(planner));
    const image = planner.createImage(ATLAS, atlas.width, atlas.height);
    for (let index = 0; index < this.#sunCount; index++) this.#drawLight(planner, image, this.#suns[index], true);
    for (let index = 0; index < Math.min(this.#lampCount, this.maxLamps); index++) {
      this.#drawLight(planner, image, this.#takeNearestLamp(planner.rows.data, index), false);
    }

    SETTINGS.fields.softness[0] = this.softness;
    SETTINGS.fields.bias[0] = this.bias;
    const row = SETTINGS.append(planner.rows);
    // With nothing drawn there is still an atlas, so that switching lights changes no pipeline. A history can be read so.
    this.#inputs[0] = image.drawn ? image : planner.obtainHistory(ATLAS, 1, 1);
    planner.shadeWith(SHADING, row, this.#inputs);
  }

  #layOut(planner: ViewPlanner, lampTiles: number): void {
    const atlas = this.#atlas;
    const settings = this.#cascades;
    const suns = this.#sunCount;
    const isEndless = this.distance === Infinity;
    settings.cascades = this.cascades;
    settings.distance = isEndless ? SHARP_DISTANCE : this.distance;
    settings.coarseCascades = settings.reach = 0;
    atlas.layOut(suns * this.cascades, this.mapSize, lampTiles, this.lampMapSize, planner.maxImageSize);
    if (!isEndless || suns === 0) return;

    // In steps of two, so that the maps keep their size while things move.
    const reach = planner.measureReach();
    for (settings.reach = SHARP_DISTANCE; settings.reach < reach; ) settings.reach *= 2;
    // Where the atlas is full, fewer coarse maps are better than halving the sharp ones.
    const { sunSize } = atlas;
    for (let coarse = countCoarseCascades(planner.camera, settings); coarse > 0; coarse--) {
      settings.coarseCascades = coarse;
      atlas.layOut(suns * (this.cascades + coarse), this.mapSize, lampTiles, this.lampMapSize, planner.maxImageSize);
      if (atlas.sunSize === sunSize) return;
    }
  }

  /** Returns the most tiles that the lamps can need wherever the camera is, so that moving it never resizes the atlas. */
  #listLights(planner: ViewPlanner): number {
    const { data } = planner.rows;
    let cubes = 0;
    let cones = 0;
    this.#sunCount = this.#lampCount = 0;
    for (let index = 0; index < planner.lightCount; index++) {
      const light = planner.getLight(index);
      const at = lightOffset(planner, index);
      if (!light.castShadow) continue;
      if (data[at + LIGHT_KIND] === LightKind.directional) {
        this.#suns[this.#sunCount++] = at;
        continue;
      }
      if (countLampTiles(data, at) === 1) cones++;
      else cubes++;
      if (light.intensity > 0 && isLampInView(data, at, planner.camera)) this.#lamps[this.#lampCount++] = at;
    }
    cubes = Math.min(cubes, this.maxLamps);
    return 6 * cubes + Math.min(cones, this.maxLamps - cubes);
  }

  /** One round of a selection sort. */
  #takeNearestLamp(data: Float32Array, first: number): number {
    const lamps = this.#lamps;
    let nearest = Infinity;
    for (let index = first; index < this.#lampCount; index++) {
      const lamp = lamps[index];
      const at = lamp + LIGHT_POSITION;
      const distanceSquared = data[at] ** 2 + data[at + 1] ** 2 + data[at + 2] ** 2;
      if (distanceSquared >= nearest) continue;
      nearest = distanceSquared;
      lamps[index] = lamps[first];
      lamps[first] = lamp;
    }
    return lamps[first];
  }

  #drawLight(planner: ViewPlanner, image: PassImage, at: number, isSun: boolean): void {
    const tile = this.#tile;
    const tileCount = isSun ? this.cascades + this.#cascades.coarseCascades : countLampTiles(planner.rows.data, at);
    HEADER.fields.tileCount[0] = tileCount;
    const row = HEADER.append(planner.rows);
    const firstTileRow = planner.rows.append(tileCount * TILE.rowCount);
    const { data } = planner.rows;
    data[at + LIGHT_SHADOW_ROW] = row;
    const size = isSun ? this.#atlas.sunSize : this.#atlas.lampSize;
    // Room for the blur, and for the lift that goes with it.
    const margin = Math.min(2 * Math.ceil(this.softness + 1) + 1, size >> 2);
    for (let index = 0; index < tileCount; index++) {
      this.#atlas.place(size, tile.rectangle);
      if (isSun) {
        tile.lookAlong(data, at + LIGHT_DIRECTION);
        fitCascade(tile, planner.camera, this.#cascades, index, margin);
      } else {
        fitLampTile(tile, data, at, index, margin);
      }
      tile.draw(planner, image, firstTileRow + index * TILE.rowCount);
    }
  }

  /** @internal Fields are checked on use; a tween asks here how far it may overshoot. */
  [$checkRanges](): void {
    // Passing Infinity to a call would allocate.
    if (this.distance !== Infinity) PROPERTIES.distance.check(this.distance);
    PROPERTIES.cascades.check(this.cascades);
    PROPERTIES.mapSize.check(this.mapSize);
    PROPERTIES.lampMapSize.check(this.lampMapSize);
    PROPERTIES.maxLamps.check(this.maxLamps);
    PROPERTIES.softness.check(this.softness);
    PROPERTIES.bias.check(this.bias);
  }
}
