// Dawn and sharp are large and native. They load on first use, so that all else works where they are not installed.
import { TickworkError } from '@tickwork/core';

const INSTALL_COMMAND = 'npm install webgpu@0.6 sharp@0.35';

function refuseModule(purpose: string, name: string, cause: unknown): never {
  const { code, message } = cause as NodeJS.ErrnoException;
  const problem =
    code === 'ERR_MODULE_NOT_FOUND'
      ? `is not installed. Run "${INSTALL_COMMAND}".`
      : `does not load (${message}). Run "${INSTALL_COMMAND}" on this machine.`;
  throw new TickworkError('MISSING_DEPENDENCY', `${purpose} needs the package "${name}", which ${problem}`, { cause });
}

export function importDawn(): Promise<typeof import('webgpu')> {
  return import('webgpu').catch((cause) => refuseModule('Rendering in Node', 'webgpu', cause));
}

export function importSharp(): Promise<typeof import('sharp').default> {
  return import('sharp').then(
    (module) => module.default,
    (cause) => refuseModule('Reading and writing images in Node', 'sharp', cause),
  );
}
