// A material is split three ways, so that as many meshes as possible share a draw: its numbers are rows of one table,
// its textures are a group that equal materials share, and the rest is a variant that owns the pipelines.
import type { Material, MaterialDefinition, TextureSampling } from '@tickwork/scene';
import { createBits, setBit, withLength } from '@tickwork/scene/internal';
import { ROW_LENGTH, Table } from '../buffers/table.js';
import type { SamplerDescriptor } from '../device/descriptors.js';
import type { Device } from '../device/device.js';
import type { BindGroupHandle, SamplerHandle, TextureHandle } from '../device/handles.js';
import type { MapUse } from '../shaders/material-shader.js';
import type { GpuTexture, ImageResidency } from './image-residency.js';
import { MaterialVariant } from './material-variant.js';
import { Residency } from './residency.js';
import { SharedCache } from './shared-cache.js';

/** Materials that differ at most in their numbers. */
export interface MaterialGroup {
  readonly id: number;
  readonly key: string;
  readonly variant: MaterialVariant;
  readonly bindGroup: BindGroupHandle;
  readonly textures: readonly TextureHandle[];
  readonly samplerKeys: readonly string[];
  /** Rises when a material leaves, so that the group's meshes are looked at again. */
  version: number;
}

export interface ResidentMaterial {
  readonly row: number;
  readonly rowCount: number;
  group: MaterialGroup | null;
  structureVersion: number;
  /** Every variant it has been, so that going back to one, as a fade does, compiles nothing. */
  readonly variants: Map<string, MaterialVariant>;
  readonly stopListening: (() => void)[];
}

interface BoundMap {
  use: MapUse;
  texture: GpuTexture;
  sampler: SamplerDescriptor;
}

const INITIAL_ROWS = 256;

export class MaterialResidency extends Residency<Material, ResidentMaterial> {
  readonly table: Table;

  readonly #device: Device;
  readonly #images: ImageResidency;
  readonly #variants = new SharedCache<MaterialVariant>((variant) => variant.dispose());
  readonly #samplers = new SharedCache<SamplerHandle>((sampler) => this.#device.destroy(sampler));
  readonly #groups = new SharedCache<MaterialGroup>((group) => {
    this.#device.destroy(group.bindGroup);
    for (const key of group.samplerKeys) this.#samplers.release(key);
  });
  readonly #definitionIds = new WeakMap<MaterialDefinition, number>();
  #nextId = 0;

  #rows: Float32Array = new Float32Array(INITIAL_ROWS * ROW_LENGTH);
  #changedRows: Int32Array = createBits(INITIAL_ROWS);
  #rowEnd = 0;
  /** First rows of freed runs, by the length of the run. */
  readonly #freeRows: number[][] = [];

  constructor(device: Device, images: ImageResidency) {
    super();
    this.#device = device;
    this.#images = images;
    this.table = new Table(device, 'material rows', ROW_LENGTH);
  }

  upload(): void {
    this.table.upload(this.#rows, this.#rowEnd, this.#changedRows);
  }

  /** Frees the groups, samplers and pipelines that no living material uses. */
  sweep(): void {
    this.#groups.sweep();
    this.#samplers.sweep();
    this.#variants.sweep();
  }

  override dispose(): void {
    super.dispose();
    this.sweep();
    this.table.dispose();
  }

  protected override create(material: Material): ResidentMaterial {
    const rowCount = material.values.length / ROW_LENGTH;
    const row = this.#freeRows[rowCount]?.pop() ?? this.#appendRows(rowCount);
    const entry = { row, rowCount, group: null, structureVersion: -1, variants: new Map(), stopListening: [] };
    this.refresh(material, entry);
    return entry;
  }

  protected override refresh(material: Material, entry: ResidentMaterial): void {
    this.#rows.set(material.values, entry.row * ROW_LENGTH);
    for (let row = 0; row < entry.rowCount; row++) setBit(this.#changedRows, entry.row + row);
    if (entry.structureVersion !== material.structureVersion) this.#regroup(material, entry);
  }

  protected override free(entry: ResidentMaterial): void {
    this.#leaveGroup(entry);
    for (const key of entry.variants.keys()) this.#variants.release(key);
    this.#freeRows[entry.rowCount] ??= [];
    this.#freeRows[entry.rowCount].push(entry.row);
  }

  #appendRows(count: number): number {
    this.#rowEnd += count;
    if (this.#rowEnd * ROW_LENGTH > this.#rows.length) {
      this.#rows = withLength(this.#rows, 2 * this.#rowEnd * ROW_LENGTH);
      this.#changedRows = withLength(this.#changedRows, Math.ceil((2 * this.#rowEnd) / 32));
    }
    return this.#rowEnd - count;
  }

  #leaveGroup(entry: ResidentMaterial): void {
    for (const stop of entry.stopListening.splice(0)) stop();
    if (entry.group === null) return;
    entry.group.version++;
    this.#groups.release(entry.group.key);
    entry.group = null;
  }

  #regroup(material: Material, entry: ResidentMaterial): void {
    this.#leaveGroup(entry);
    entry.structureVersion = material.structureVersion;
    const maps = this.#bindMaps(material, entry);
    const variant = this.#variantOf(material, entry, maps);
    const samplerKeys = maps.map((map) => Object.values(map.sampler).join());
    const key = `${variant.id} ${maps.map((map) => map.texture.id)} ${samplerKeys}`;
    entry.group = this.#groups.acquire(key, () => {
      const resources = maps.flatMap(({ texture, sampler }, index) => [
        texture.handle,
        this.#samplers.acquire(samplerKeys[index], () => this.#device.createSampler(sampler)),
      ]);
      const bindGroup = this.#device.createBindGroup({ label: material.name, layout: variant.layout, resources });
      const textures = maps.map((map) => map.texture.handle);
      return { id: this.#nextId++, key, variant, bindGroup, textures, samplerKeys, version: 0 };
    });
  }

  /** The maps that can be drawn; one whose image is gone or cannot be uploaded counts as absent. */
  #bindMaps(material: Material, entry: ResidentMaterial): BoundMap[] {
    const regroupLater = (): void => {
      entry.structureVersion = -1;
      this.markStale(material);
    };
    const maps: BoundMap[] = [];
    for (const [name, expectedSpace] of Object.entries(material.definition.maps)) {
      const source = material.getMap(name);
      if (source === null || source.image.disposed) continue;
      const image = this.#images.get(source.image);
      for (const signal of [source.onChange, source.onDisposed, image.onRetired]) {
        entry.stopListening.push(signal.add(regroupLater));
      }
      const { colorSpace } = source.sampling;
      const texture = this.#images.textureOf(image, (colorSpace === 'auto' ? expectedSpace : colorSpace) === 'srgb');
      if (texture === null) continue;
      const use = {
        name,
        uvSet: material.getMapTransform(name).uvSet,
        isPremultiplied: 'drawn' in source.image.source,
      };
      maps.push({ use, texture, sampler: describeSampler(source.sampling) });
    }
    return maps;
  }

  #variantOf(material: Material, entry: ResidentMaterial, maps: BoundMap[]): MaterialVariant {
    const { definition, alphaMode, blendMode, doubleSided, depthTest, depthWrite } = material;
    if (!this.#definitionIds.has(definition)) this.#definitionIds.set(definition, this.#nextId++);
    const state = { alphaMode, blendMode, doubleSided, depthTest, depthWrite, maps: maps.map((map) => map.use) };
    const key = `${this.#definitionIds.get(definition)} ${JSON.stringify(state)}`;
    const variant =
      entry.variants.get(key) ??
      this.#variants.acquire(key, () => new MaterialVariant(this.#device, this.#nextId++, definition, state));
    entry.variants.set(key, variant);
    return variant;
  }
}

function describeSampler(sampling: Readonly<TextureSampling>): SamplerDescriptor {
  const { magFilter, minFilter, mipmapFilter, wrapU, wrapV, anisotropy } = sampling;
  const isAllLinear = magFilter === 'linear' && minFilter === 'linear' && mipmapFilter === 'linear';
  const maxAnisotropy = isAllLinear ? Math.min(16, Math.round(anisotropy)) : 1;
  return { magFilter, minFilter, mipmapFilter, addressModeU: wrapU, addressModeV: wrapV, maxAnisotropy };
}
