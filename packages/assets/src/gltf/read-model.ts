import { quote } from '../asset-error.js';
import type { JsonValue } from '../files/json-value.js';
import type { AssetLimits } from '../limits.js';
import type { LoadTask } from '../loading/load-task.js';
import type { Services } from '../loading/services.js';
import { Model } from '../model.js';
import { STILL_INSTANCE_MAKER } from '../model-instance.js';
import type { ModelLoadOptions } from '../options.js';
import { readClips } from './clips.js';
import { loadOnDemandExtensions } from './extensions/on-demand.js';
import type { GltfFile } from './gltf-file.js';
import { ModelReader } from './model-reader.js';
import { Nodes } from './nodes.js';
import { followPart } from './slips.js';

export { GltfFile } from './gltf-file.js';

const LIST_LIMITS: Record<string, keyof AssetLimits> = {
  buffers: 'files',
  images: 'files',
  materials: 'listLength',
  textures: 'listLength',
  scenes: 'listLength',
  animations: 'listLength',
};

function readVersion(json: JsonValue): [major: number, minor: number] {
  const text = typeof json.value === 'number' ? String(json.value) : json.string();
  const [, major, minor = 0] = /^(\d+)(?:\.(\d+))?/.exec(text) ?? json.expected('a version such as "2.0"');
  return [Number(major), Number(minor)];
}

/** Later 2.x files load too, unless they say that they need more than 2.0. */
function requireKnownVersion(json: JsonValue): void {
  const asset = json.get('asset');
  // glTF 1 needed no version, and kept its objects by name instead of in lists.
  const isByName = ({ value }: JsonValue): boolean => typeof value === 'object' && !Array.isArray(value);
  if (!asset.get('version').exists && ['accessors', 'meshes', 'nodes'].some((list) => isByName(json.get(list)))) {
    json.fail('this is glTF 1. Export it as glTF 2.0.', 'UNSUPPORTED_MODEL');
  }
  if (!asset.exists) asset.fail('it is missing, so this JSON is not glTF.');
  const version = asset.get('version');
  if (readVersion(version)[0] !== 2) {
    version.fail(`this is glTF ${readVersion(version).join('.')}. Export it as glTF 2.0.`, 'UNSUPPORTED_MODEL');
  }
  const minimum = asset.get('minVersion');
  const [major, minor] = minimum.exists ? readVersion(minimum) : [2, 0];
  if (major > 2 || (major === 2 && minor > 0)) {
    minimum.fail(`the model needs glTF ${quote(minimum.value)}, but this reader knows 2.0.`, 'UNSUPPORTED_MODEL');
  }
}

/** Builds one caller's model from a parsed file. */
export async function readModel(
  services: Services,
  task: LoadTask,
  file: GltfFile,
  options: ModelLoadOptions,
): Promise<Model> {
  task.signal.throwIfAborted();
  const { json } = file;
  const asset = json.get('asset');
  requireKnownVersion(json);
  for (const [name, limit] of Object.entries(LIST_LIMITS)) {
    json.get(name).requireWithin(limit, json.lenient.get(name).length);
  }
  const blameExtension = (error: unknown): never => json.get('extensionsUsed').blame(error);
  const onDemand = await loadOnDemandExtensions(json, services.extensions).catch(blameExtension);
  task.signal.throwIfAborted();
  const reader = new ModelReader(services, task, file, options, onDemand);
  const { listed, names } = reader.extensions;
  const nodes = new Nodes(reader);
  const scenes = json.lenient.get('scenes');
  // Exporters write "scene": 0 even when there are none.
  const chosen = scenes.length > 0 ? followPart(json.get('scene'), scenes, 'The first scene is taken.') : undefined;

  reader.buffers.load().catch((error) => task.fail(error));
  const prepare = async (): Promise<void> => {
    await Promise.all(listed.map(async (extension) => extension.prepare?.(reader))).catch(blameExtension);
    nodes.readMaterials();
  };
  const [rig] = await Promise.all([nodes.loadRig(), prepare()]);
  await reader.buffers.load();
  task.signal.throwIfAborted();
  nodes.buildFirstUses();
  const clips = readClips(reader);
  await reader.textures.finish();
  const sceneRoots = nodes.build();
  const rigParts = rig?.finish(clips);
  // The variants of the last nodes may have asked for more.
  await reader.textures.finish();

  const textOf = ({ value }: JsonValue): string => (typeof value === 'string' ? value : '');
  task.signal.throwIfAborted();
  const model = new Model({
    url: json.url,
    info: {
      generator: textOf(asset.get('generator')),
      copyright: textOf(asset.get('copyright')),
      extensions: names,
      userData: reader.readUserData(asset),
    },
    scenes: sceneRoots.map((roots, index) => {
      const scene = scenes.at(index);
      return { name: scene.name, userData: reader.readUserData(scene), nodes: roots };
    }),
    defaultScene: chosen?.index ?? 0,
    clips: rigParts?.clips ?? [],
    variants: Object.freeze(reader.variants),
    instanceMaker: rigParts?.instanceMaker ?? STILL_INSTANCE_MAKER,
    userData: reader.readUserData(json),
    file,
    resources: [...reader.resources, ...(rigParts?.strayRoots ?? [])],
    resourceUserData: reader.resourceUserData,
  });
  task.own(model);
  await Promise.all(listed.map(async (extension) => extension.finish?.(reader, model))).catch(blameExtension);
  reader.accessors.forget();
  return model;
}
