// The only part of the glTF reader that the manager imports statically. A program that loads no model never fetches the
// rest, or the materials that it brings.
import { type FileSource, readFile, type SizeHint } from '../files/file-source.js';
import type { LoadTask } from '../loading/load-task.js';
import type { Services } from '../loading/services.js';
import type { Model } from '../model.js';
import type { ModelLoadOptions } from '../options.js';
import { glbLength } from './glb.js';

/** A .gltf file is mostly the small index of larger files. */
const GUESSED_RESOURCE_BYTES = 4_000_000;

const hintSize: SizeHint = (head) => {
  const total = glbLength(head);
  return total === undefined ? { following: GUESSED_RESOURCE_BYTES } : { total };
};

export async function loadModel(
  services: Services,
  task: LoadTask,
  source: FileSource,
  options: ModelLoadOptions,
): Promise<Model> {
  const reader = import('./read-model.js');
  const opening = services.shared.obtain(task, `model ${source.key}`, async (production) => {
    const [content, { GltfFile }] = await Promise.all([readFile(services, production, source, hintSize), reader]);
    return new GltfFile(content, source.url, services);
  });
  const [file, { readModel }] = await Promise.all([opening, reader]);
  return readModel(services, task, file, options);
}
