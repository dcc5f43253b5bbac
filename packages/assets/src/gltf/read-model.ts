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
function requireKnownVersion(asset: JsonValue): void {
  if (!asset.exists) asset.fail('it is missing, so this JSON is not glTF.');
  const version = asset.get('version');
  if (readVersion(version)[0] !== 2) {
    version.fail(`this is glTF ${quote(version.value)}. Export it as glTF 2.0.`, 'UNSUPPORTED_MODEL');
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
  requireKnownVersion(asset);
  for (const [name, limit] of Object.entries(LIST_LIMITS)) {
    json.get(name).requireWithin(limit, json.get(name).length);
  }
  const blameExtension = (error: unknown): never => json.get('extensionsUsed').blame(error);
  const onDemand = await loadOnDemandExtensions(json, services.extensions).catch(blameExtension);
  task.signal.throwIfAborted();
  const reader = new ModelReader(services, task, file, options, onDemand);
  const { listed, names } = reader.extensions;
  const nodes = new Nodes(reader);
  const scenes = json.get('scenes');
  // Exporters write "scene": 0 even when there are none.
  const defaultScene = json.get('scene').exists && scenes.length > 0 ? json.get('scene').follow(scenes).index : 0;

  reader.buffers.load().catch((error) => task.fail(error));
  const prepare = async (): Promise<void> => {
    await Promise.all(listed.map(async (extension) => extension.prepare?.(reader))).catch(blameExtension);
    nodes.readMaterials();
  };
  const [rig] = await Promise.all([nodes.loadRig(), prepare()]);
  await reader.buffers.load();
  task.signal.throwIfAborted();
  const clips = readClips(reader);
  nodes.buildFirstUses();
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
    defaultScene,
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
