import type { Environment } from '@tickwork/scene';
import type { FileSource } from '../files/file-source.js';
import type { LoadTask } from '../loading/load-task.js';
import { noteOrigin } from '../loading/origins.js';
import type { Services } from '../loading/services.js';
import type { EnvironmentLoadOptions } from '../options.js';
import { loadTexture } from './load-image.js';

export async function loadEnvironment(
  services: Services,
  task: LoadTask,
  source: FileSource,
  { name, intensity, rotation, sky, skyBlur, skyLayers }: EnvironmentLoadOptions,
): Promise<Environment> {
  const [texture, { createEnvironment }] = await Promise.all([
    loadTexture(services, task, source, { name, wrapV: 'clamp-to-edge' }),
    import('./create-environment.js'),
  ]);
  task.signal.throwIfAborted();
  const environment = task.own(createEnvironment(texture, { name, intensity, rotation, sky, skyBlur, skyLayers }));
  return noteOrigin(environment, { name: 'environment' }, source, {});
}
