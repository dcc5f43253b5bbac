// Finds the Tickwork that is running: the `tickwork` package, or @tickwork/* installed or in their workspace.
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { TickworkError } from '@tickwork/core';

export const SCOPE = '@tickwork/';
/** The package that bundles all the others. */
export const BUNDLE_NAME = 'tickwork';

export interface Manifest {
  name: string;
  version: string;
  dependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
  peerDependencies?: Record<string, string>;
  peerDependenciesMeta?: Record<string, { optional?: boolean }>;
  [field: string]: unknown;
}

export interface InstalledPackage {
  /** With links followed. */
  folder: string;
  manifest: Manifest;
}

/** A package as it is published. */
export interface PackageContents {
  manifest: Manifest;
  /** By their paths within it. The manifest is not among them. */
  files: Map<string, Buffer>;
}

export function readPackage(folder: string, manifestName = 'package.json'): InstalledPackage | null {
  const file = join(folder, manifestName);
  return existsSync(file) ? { folder: realpathSync(folder), manifest: JSON.parse(readFileSync(file, 'utf8')) } : null;
}

export function foldersUpFrom(folder: string): string[] {
  return folder === dirname(folder) ? [folder] : [folder, ...foldersUpFrom(dirname(folder))];
}

export function refuseInstallation(problem: string): never {
  throw new TickworkError('BROKEN_INSTALLATION', `${problem}. Install Tickwork again, or in its repository, build it.`);
}

/** The package that this code is in. */
export function findOwnPackage(): InstalledPackage {
  const start = dirname(fileURLToPath(import.meta.url));
  for (const folder of foldersUpFrom(start)) {
    const found = readPackage(folder);
    if (found && [BUNDLE_NAME, `${SCOPE}headless`].includes(found.manifest.name)) return found;
  }
  return refuseInstallation(`No package.json of Tickwork is above ${start}`);
}

/** The files at or under those of `paths` that exist in `folder`, by their paths from it. */
export function readFiles(folder: string, paths: readonly string[]): Map<string, Buffer> {
  const list = (path: string): string[] => {
    const found = statSync(join(folder, path), { throwIfNoEntry: false });
    if (!found?.isDirectory()) return found ? [path] : [];
    return readdirSync(join(folder, path)).flatMap((name) => list(`${path}/${name}`));
  };
  return new Map(paths.flatMap(list).map((path) => [path, readFileSync(join(folder, path))]));
}
