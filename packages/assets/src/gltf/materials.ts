import { type AlphaMode, LitMaterial, type Material, PbrMaterial } from '@tickwork/scene';
import type { JsonValue } from '../files/json-value.js';
import type { GltfMapPlacement } from './extension.js';
import type { ModelReader } from './model-reader.js';
import { followPart, isGiven } from './slips.js';

export interface ReadMaterial {
  readonly material: Material;
  /** The n of the `TEXCOORD_n` that its primitives must have as `uv`, and as `uv1`. */
  readonly texCoords: readonly [number, number];
}

interface MapRequest {
  readonly mapName: string;
  readonly textureInfo: JsonValue;
  readonly placement: GltfMapPlacement & { texCoord: number };
}

const ALPHA_MODES: Record<string, AlphaMode> = { OPAQUE: 'opaque', MASK: 'mask', BLEND: 'blend' };
const DEFAULT_MATERIAL = -1;

/** Sets 0 and 1 keep their places, and a higher set takes one that is free. Sets after the first two get none. */
function assignTexCoords(requests: readonly MapRequest[]): [number, number] {
  const wanted = [...new Set(requests.map(({ placement }) => placement.texCoord))].slice(0, 2);
  const higher = wanted.filter((set) => set > 1);
  const fill = (place: number): number => (wanted.includes(place) ? place : (higher.shift() ?? place));
  return [fill(0), fill(1)];
}

/** Makes one load's materials. Every value is set, since the engine's defaults are not glTF's. */
export class Materials {
  readonly #reader: ModelReader;
  readonly #read = new Map<number, ReadMaterial>();
  readonly #requests = new Map<Material, MapRequest[]>();

  constructor(reader: ModelReader) {
    this.#reader = reader;
  }

  read(reference: JsonValue): ReadMaterial {
    const json = followPart(reference, 'materials', 'The default material is used.');
    const index = json?.index ?? DEFAULT_MATERIAL;
    const result = this.#read.get(index) ?? this.#create(json ?? reference.blank);
    this.#read.set(index, result);
    return result;
  }

  readMap(material: Material, mapName: string, info: JsonValue): void {
    const textureInfo = info.lenient;
    // Exporters write an empty object, or an index of -1, for no map.
    if (!isGiven(textureInfo.get('index'))) return;
    const changes = this.#reader.extensions.all(textureInfo, (extension, data) => extension.placeMap?.(data));
    const placement = Object.assign({ texCoord: textureInfo.get('texCoord').integer(0) }, ...changes);
    this.#requests.set(material, [...(this.#requests.get(material) ?? []), { mapName, textureInfo, placement }]);
  }

  #create(json: JsonValue): ReadMaterial {
    const reader = this.#reader;
    const { extensions } = reader;
    const material = reader.own(
      extensions.first(json, (extension, data) => extension.createMaterial?.(data, reader, json)) ?? new PbrMaterial(),
    );
    material.name = json.name;
    material.alphaCutoff = Math.max(0, json.get('alphaCutoff').number(0.5));
    material.doubleSided = json.get('doubleSided').boolean();
    if (material instanceof PbrMaterial) this.#readMetallicRoughness(material, json.get('pbrMetallicRoughness'));
    if (material instanceof LitMaterial) this.#readLighting(material, json);
    extensions.all(json, (extension, data) => extension.extendMaterial?.(data, reader, material));
    // With no mode, glTF ignores the file's own alpha. Where that is 1, the mode stays open, so that a program can fade it.
    const alphaMode = json.get('alphaMode');
    if (alphaMode.exists || material.alphaMode !== 'opaque')
      material.alphaMode = alphaMode.choice(ALPHA_MODES, 'OPAQUE');
    reader.attachUserData(material, json);
    return { material, texCoords: this.#requestMaps(material) };
  }

  #readMetallicRoughness(material: PbrMaterial, json: JsonValue): void {
    this.#reader.readColor(material, json.get('baseColorFactor'), json.get('baseColorTexture'));
    material.metallic = json.get('metallicFactor').fraction(1);
    material.roughness = json.get('roughnessFactor').fraction(1);
    this.readMap(material, 'metallicRoughnessMap', json.get('metallicRoughnessTexture'));
  }

  #readLighting(material: LitMaterial, json: JsonValue): void {
    // Above 1 is how exporters wrote bright emission before there was an extension for it.
    const emissive = json.get('emissiveFactor').numbers([0, 0, 0]);
    material.emissive = emissive.map((channel) => Math.max(0, channel));
    material.emissiveIntensity = 1;
    material.normalScale = json.get('normalTexture').get('scale').number(1);
    material.occlusionStrength = json.get('occlusionTexture').get('strength').fraction(1);
    for (const kind of ['normal', 'emissive', 'occlusion']) {
      this.readMap(material, `${kind}Map`, json.get(`${kind}Texture`));
    }
  }

  #requestMaps(material: Material): [number, number] {
    const requests = this.#requests.get(material) ?? [];
    const texCoords = assignTexCoords(requests);
    for (const { mapName, textureInfo, placement } of requests) {
      const uvSet = texCoords.indexOf(placement.texCoord);
      if (uvSet === 0 || uvSet === 1) {
        material.setMapTransform(mapName, { ...placement, uvSet });
        this.#reader.textures.request(textureInfo.get('index'), (texture) => material.setMap(mapName, texture));
      } else {
        textureInfo.warn('a material can use two sets of texture coordinates, so this map is left out.');
      }
    }
    return texCoords;
  }
}
