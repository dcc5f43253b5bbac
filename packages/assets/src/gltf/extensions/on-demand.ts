import type { JsonValue } from '../../files/json-value.js';
import type { GltfExtension } from '../extension.js';

type Loader = () => Promise<GltfExtension[]>;

const LOADERS: readonly [names: RegExp, load: Loader][] = [
  [
    /^KHR_materials_(ior|specular|clearcoat|sheen|transmission|volume|anisotropy|iridescence)$/,
    async () => (await import('./physical-materials.js')).createPhysicalExtensions(),
  ],
  [/^KHR_lights_punctual$/, async () => [(await import('./lights-punctual.js')).lightsPunctual]],
  [/^KHR_materials_variants$/, async () => [(await import('./material-variants.js')).materialVariants]],
  [/^EXT_mesh_gpu_instancing$/, async () => [(await import('./gpu-instancing.js')).gpuInstancing]],
  [/^KHR_draco_mesh_compression$/, async () => [(await import('./draco-compression.js')).dracoCompression]],
  [/^(EXT|KHR)_meshopt_compression$/, async () => (await import('./meshopt-compression.js')).MESHOPT_EXTENSIONS],
];

/** Fetches the built-in extensions that few files need, if this one does and the user has not replaced them. */
export async function loadOnDemandExtensions(json: JsonValue, own: readonly GltfExtension[]): Promise<GltfExtension[]> {
  const listed = [...json.get('extensionsUsed').items(), ...json.get('extensionsRequired').items()];
  const names = new Set(listed.map((item) => item.string()));
  // Exporters forget to list their lights, and what their materials use.
  for (const owner of [json, ...json.get('materials').items()]) {
    for (const name of owner.get('extensions').keys()) names.add(name);
  }
  for (const { name } of own) names.delete(name);
  const needed = LOADERS.filter(([pattern]) => [...names].some((name) => pattern.test(name)));
  return (await Promise.all(needed.map(([, load]) => load()))).flat();
}
