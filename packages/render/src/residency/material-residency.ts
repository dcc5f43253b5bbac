// A material is split three ways, so that as many meshes as possible share a draw: its numbers are rows of one table,
// its textures are a group that equal materials share, and the rest is a variant that owns the pipelines.

import { describe, log } from '@tickwork/core';
import type { AlphaMode, Material, Mesh } from '@tickwork/scene';
import { $alphaModeUnder, $depthWriteUnder, $structureVersion, $tintAlpha, $values } from '@tickwork/scene/internal';
import { RowHeap } from '../buffers/row-heap.js';
import { ROW_LENGTH } from '../buffers/table.js';
import type { BindGroupHandle, TextureHandle } from '../device/handles.js';
import type { MapUse } from '../shaders/material-shader.js';
import type { GpuResources } from './gpu-resources.js';
import { identityOf } from './identity.js';
import { MaterialVariant } from './material-variant.js';
import { Residency } from './residency.js';
import { samplerKey } from './samplers.js';
import { SharedCache } from './shared-cache.js';

/** Materials that differ at most in their numbers. */
export interface MaterialGroup {
  readonly id: number;
  readonly key: string;
  readonly variant: MaterialVariant;
  readonly bindGroup: BindGroupHandle;
  readonly textures: readonly TextureHandle[];
  readonly samplerKeys: readonly string[];
  readonly boundsMargin: number;
  /** Rises when a material leaves, so that the group's meshes are looked at again. */
  version: number;
}

export interface ResidentMaterial {
  row: number;
  rowCount: number;
  group: MaterialGroup | null;
  /** For meshes that their tint makes blend; made on first use. */
  fadedGroup: MaterialGroup | null;
  structureVersion: number;
  hasWarned?: boolean;
  /** The variants that it has last been, so that going back to one, as a fade does, compiles nothing. */
  readonly variants: Map<string, MaterialVariant>;
  readonly stopListening: (() => void)[];
}

interface BoundMap {
  use: MapUse;
  texture: TextureHandle;
  samplerKey: string;
}

/** The tint and custom values of meshes that have none of their own. They are the table's first rows. */
const DEFAULT_MESH_VALUES = [1, 1, 1, 1, 0, 0, 0, 0];
export const MESH_VALUE_ROWS = 2;
/** A stage is promised 16 textures. Three tables, shadows, the environment, occlusion and transmission take the rest. */
const MOST_MAPS = 9;
/** An editor gives one material a new hook for each keystroke. */
const MOST_KEPT_VARIANTS = 32;

export class MaterialResidency extends Residency<Material, ResidentMaterial> {
  /** The table that shaders know as `materials`. Replaced by {@link repack}. */
  rows: RowHeap;

  readonly #resources: GpuResources;
  readonly #variants = new SharedCache<MaterialVariant>((variant) => variant.dispose());
  readonly #groups = new SharedCache<MaterialGroup>((group) => {
    this.#resources.device.destroy(group.bindGroup);
    for (const key of group.samplerKeys) this.#resources.samplers.release(key);
    this.#mayHaveSpareCopies ||= group.variant.state.maps.some((map) => map.isPremultiplied);
  });
  /** The materials that have a group with textures for faded meshes. */
  readonly #faded = new Map<ResidentMaterial, Material>();
  #mayHaveSpareCopies = false;

  constructor(resources: GpuResources) {
    super();
    this.#resources = resources;
    this.rows = this.#createRows();
  }

  /** The group that draws a mesh, given the entry of its material. */
  groupOf({ material, [$tintAlpha]: tintAlpha }: Mesh, entry: ResidentMaterial): MaterialGroup {
    const group = entry.group as MaterialGroup;
    if (tintAlpha >= 1 || material[$alphaModeUnder](tintAlpha) === group.variant.state.alphaMode) return group;
    entry.fadedGroup ??= this.#joinGroup(material, entry, tintAlpha);
    if (entry.fadedGroup.textures.length > 0) this.#faded.set(entry, material);
    return entry.fadedGroup;
  }

  /** Asked first, since trimming allocates and a steady frame must not. */
  get hasSomethingToTrim(): boolean {
    return this.#mayHaveSpareCopies || this.#faded.size > 0;
  }

  /**
   * Lets go of the copies of images that were made for fades which have ended. It is called only now and then, so that
   * what blinks is not uploaded each time.
   */
  trim(scenes: Iterable<{ batches: { list: readonly { group: MaterialGroup }[] } }>): void {
    if (this.#mayHaveSpareCopies)
      this.#resources.images.freeSpareCopies(new Set(this.#groups.values().flatMap((group) => group.textures)));
    this.#mayHaveSpareCopies = false;
    if (this.#faded.size === 0) return;
    const drawn = new Set<MaterialGroup | null>();
    for (const { batches } of scenes) for (const { group } of batches.list) drawn.add(group);
    for (const [entry, material] of this.#faded) if (!drawn.has(entry.fadedGroup)) this.#regroupLater(material, entry);
  }

  /** Moves the materials' rows to a table that just holds them. No resident scene may be left, since those know the rows. */
  repack(): void {
    this.rows.table.dispose();
    this.rows = this.#createRows();
    for (const [material, entry] of this.entries) {
      entry.row = this.rows.allocate(entry.rowCount);
      this.rows.write(entry.row, material[$values]);
    }
  }

  /** Frees the groups and pipelines that no living material uses. */
  sweep(): void {
    this.#groups.sweep();
    this.#variants.sweep();
  }

  override dispose(): void {
    super.dispose();
    this.sweep();
    this.rows.table.dispose();
  }

  protected override create(material: Material): ResidentMaterial {
    const rowCount = material[$values].length / ROW_LENGTH;
    const row = this.rows.allocate(rowCount);
    const entry = {
      row,
      rowCount,
      group: null,
      fadedGroup: null,
      structureVersion: -1,
      variants: new Map(),
      stopListening: [],
    };
    this.refresh(material, entry);
    return entry;
  }

  protected override refresh(material: Material, entry: ResidentMaterial): void {
    const rowCount = material[$values].length / ROW_LENGTH;
    if (rowCount !== entry.rowCount) {
      // Its hooks have changed. Its meshes learn of the new rows as it leaves its group.
      this.rows.free(entry.row, entry.rowCount);
      entry.row = this.rows.allocate(rowCount);
      entry.rowCount = rowCount;
    }
    this.rows.write(entry.row, material[$values]);
    const isInGroup = entry.structureVersion === material[$structureVersion];
    if (isInGroup && entry.group?.variant.state.alphaMode === material.alphaMode) return;
    this.#leaveGroups(entry);
    entry.structureVersion = material[$structureVersion];
    entry.group = this.#joinGroup(material, entry, 1);
  }

  protected override free(entry: ResidentMaterial): void {
    this.#leaveGroups(entry);
    for (const key of entry.variants.keys()) this.#variants.release(key);
    this.rows.free(entry.row, entry.rowCount);
  }

  #createRows(): RowHeap {
    const rows = new RowHeap(this.#resources.device, 'material rows');
    rows.write(rows.allocate(MESH_VALUE_ROWS), DEFAULT_MESH_VALUES);
    return rows;
  }

  #regroupLater(material: Material, entry: ResidentMaterial): void {
    entry.structureVersion = -1;
    this.markStale(material);
  }

  #leaveGroups(entry: ResidentMaterial): void {
    this.#faded.delete(entry);
    for (const stop of entry.stopListening.splice(0)) stop();
    for (const group of [entry.group, entry.fadedGroup]) {
      if (group === null) continue;
      group.version++;
      this.#groups.release(group.key);
    }
    entry.group = entry.fadedGroup = null;
  }

  #joinGroup(material: Material, entry: ResidentMaterial, tintAlpha: number): MaterialGroup {
    const { device, samplers } = this.#resources;
    const maps = this.#bindMaps(material, entry, material[$alphaModeUnder](tintAlpha));
    const variant = this.#variantOf(material, entry, maps, tintAlpha);
    const textures = maps.map((map) => map.texture);
    const samplerKeys = maps.map((map) => map.samplerKey);
    const { boundsMargin } = material;
    const key = `${variant.id} ${boundsMargin} ${textures.map(identityOf)} ${samplerKeys}`;
    return this.#groups.acquire(key, () => {
      const resources = maps.flatMap((map) => [map.texture, samplers.acquire(map.samplerKey)]);
      const bindGroup = device.createBindGroup({ label: material.name, layout: variant.layout, resources });
      return { id: identityOf(bindGroup), key, variant, bindGroup, textures, samplerKeys, boundsMargin, version: 0 };
    });
  }

  /** The maps that can be drawn; one whose image is gone or cannot be uploaded counts as absent. */
  #bindMaps(material: Material, entry: ResidentMaterial, alphaMode: AlphaMode): BoundMap[] {
    const { images } = this.#resources;
    const regroupLater = (): void => this.#regroupLater(material, entry);
    const showsAlpha = alphaMode === 'blend' || (alphaMode === 'mask' && material.alphaCutoff > 0);
    const cutoutMaps = showsAlpha ? (material.definition.cutoutMaps ?? ['colorMap']) : [];
    const maps: BoundMap[] = [];
    for (const [name, expectedSpace] of Object.entries(material.definition.maps)) {
      const source = material.getMap(name);
      if (source === null || source.image.disposed) continue;
      for (const signal of [source.onChange, source.onDisposed, images.get(source.image).onRetired]) {
        entry.stopListening.push(signal.add(regroupLater));
      }
      // In a map of the user's own, linear bytes are data.
      const isCutout = cutoutMaps.includes(name) && (name === 'colorMap' || source.sampling.colorSpace !== 'linear');
      const premultiplies = isCutout && images.canPremultiply(source.image);
      const texture = images.sampledAs(source, expectedSpace, premultiplies);
      if (texture === null) continue;
      const use = {
        name,
        uvSet: material.getMapTransform(name).uvSet,
        isCutout,
        isPremultiplied: premultiplies || 'drawn' in source.image.source,
      };
      maps.push({ use, texture, samplerKey: samplerKey(source.sampling) });
    }
    const excess = maps.splice(MOST_MAPS).map((map) => map.use.name);
    if (excess.length > 0 && !entry.hasWarned) {
      entry.hasWarned = true;
      log.warn(`${describe(material)} is drawn without ${excess.join(', ')}: a material can bind ${MOST_MAPS} maps.`);
    }
    return maps;
  }

  #variantOf(material: Material, entry: ResidentMaterial, maps: BoundMap[], tintAlpha: number): MaterialVariant {
    const { definition, blendMode, doubleSided, depthTest } = material;
    const alphaMode = material[$alphaModeUnder](tintAlpha);
    const depthWrite = material[$depthWriteUnder](tintAlpha);
    const state = { alphaMode, blendMode, doubleSided, depthTest, depthWrite, maps: maps.map((map) => map.use) };
    const key = `${identityOf(definition)} ${JSON.stringify(state)}`;
    const variant =
      entry.variants.get(key) ??
      this.#variants.acquire(key, () => new MaterialVariant(this.#resources.compiler, definition, state));
    entry.variants.delete(key);
    entry.variants.set(key, variant);
    if (entry.variants.size > MOST_KEPT_VARIANTS) {
      const [oldest] = entry.variants.keys();
      entry.variants.delete(oldest);
      this.#variants.release(oldest);
    }
    return variant;
  }
}
