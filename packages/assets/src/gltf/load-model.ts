// The only part of the glTF reader that the manager imports statically. A program that loads no model never fetches the
// rest, or the materials that it brings.

import { type FileSource, readFile, type SizeHint } from '../files/file-source.js';
import { parseJson, refuseByFormat } from '../files/text.js';
import type { LoadTask } from '../loading/load-task.js';
import { noteOrigin } from '../loading/origins.js';
import type { Services } from '../loading/services.js';
import type { Model } from '../model.js';
import type { ModelLoadOptions } from '../options.js';
import { glbLength, splitGlb } from './glb.js';

/** A .gltf file is mostly the small index of larger files. */
const GUESSED_RESOURCE_BYTES = 4_000_000;

const hintSize: SizeHint = (head) => {
  const total = glbLength(head);
  return total === undefined ? { following: GUESSED_RESOURCE_BYTES } : { total };
};

/** Saves a character one round trip. The reader asks for the same code, and reports it if that fails. */
function prefetchRig(json: unknown): void {
  if ((json as { animations?: unknown[] } | null)?.animations?.length) import('./animation/rig.js').catch(() => {});
}

export async function loadModel(
  services: Services,
  task: LoadTask,
  source: FileSource,
  options: ModelLoadOptions,
): Promise<Model> {
  const reader = import('./read-model.js');
  const opening = services.shared.obtain(task, `model ${source.key}`, async (production) => {
    const { bytes, origin } = await readFile(services, production, source, hintSize);
    // Parsed while the reader's code is still on its way.
    const { json, binary } = splitGlb(bytes, source.url);
    let parsed: unknown;
    try {
      parsed = parseJson(json, source.url, 'INVALID_MODEL', services.limits);
    } catch (error) {
      return refuseByFormat(error, 'INVALID_MODEL', { bytes, url: source.url }, 'fetchModel');
    }
    prefetchRig(parsed);
    const { GltfFile } = await reader;
    return new GltfFile({ url: source.url, origin, json: parsed, binary }, services);
  });
  const [file, { readModel }] = await Promise.all([opening, reader]);
  return noteOrigin(await readModel(services, task, file, options), { name: 'model' }, source, options);
}
