import type { JsonValue } from '../../files/json-value.js';
import type { GltfExtension } from '../extension.js';
import { listExtensions } from '../extension-set.js';

type Loader = () => Promise<GltfExtension[]>;

/** JSON that is only searched here. What reads it later reports its faults. */
type Unchecked = Record<string, unknown> | null | undefined;

const listOf = (value: unknown): Unchecked[] => (Array.isArray(value) ? value : []);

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
  const listed = [...listExtensions(json, 'extensionsUsed'), ...listExtensions(json, 'extensionsRequired')];
  const names = new Set(listed.map((item) => item.string()));
  // Exporters forget to list what they use.
  const root = json.value as Unchecked;
  const primitives = listOf(root?.meshes).map((mesh) => mesh?.primitives);
  for (const owners of [[root], root?.materials, root?.nodes, root?.bufferViews, ...primitives]) {
    for (const owner of listOf(owners)) {
      const extensions = owner?.extensions;
      if (typeof extensions === 'object' && !Array.isArray(extensions)) for (const name in extensions) names.add(name);
    }
  }
  for (const { name } of own) names.delete(name);
  const needed = LOADERS.filter(([pattern]) => [...names].some((name) => pattern.test(name)));
  return (await Promise.all(needed.map(([, load]) => load()))).flat();
}
