// Finds the Tickwork that is running: the `tickwork` package, or @tickwork/* installed or in their workspace.
import { existsSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { TickworkError } from '@tickwork/core';

export const SCOPE = '@tickwork/';
/** The package that bundles all the others. */
export const BUNDLE_NAME = 'tickwork';

export interface Manifest {
  name: string;
  version: string;
  private?: boolean;
  files?: string[];
  dependencies?: Record<string, string>;
  peerDependencies?: Record<string, string>;
  peerDependenciesMeta?: Record<string, { optional?: boolean }>;
  [field: string]: unknown;
}

export interface InstalledPackage {
  /** With links followed. */
  folder: string;
  manifest: Manifest;
}

function readPackage(folder: string): InstalledPackage | null {
  const file = join(folder, 'package.json');
  return existsSync(file) ? { folder: realpathSync(folder), manifest: JSON.parse(readFileSync(file, 'utf8')) } : null;
}

function* foldersUpFrom(start: string): Generator<string> {
  for (let folder = start; folder !== dirname(folder); folder = dirname(folder)) yield folder;
}

function refuseInstallation(problem: string): never {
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

function findDependency(name: string, dependant: InstalledPackage): InstalledPackage {
  for (const folder of foldersUpFrom(dependant.folder)) {
    const found = readPackage(join(folder, 'node_modules', name));
    if (found) return found;
  }
  return refuseInstallation(`${name}, which ${dependant.manifest.name} needs, is missing`);
}

function isBuilt({ folder }: InstalledPackage): boolean {
  return existsSync(join(folder, 'dist'));
}

/** The named packages and the Tickwork packages that they need, as `own` would import them. */
export function findRequiredPackages(names: readonly string[], own: InstalledPackage): InstalledPackage[] {
  const found = new Map(names.map((name) => [name, findDependency(name, own)]));
  for (const dependant of found.values()) {
    const { name: dependantName, dependencies, peerDependencies, peerDependenciesMeta } = dependant.manifest;
    if (!isBuilt(dependant)) refuseInstallation(`${dependantName} has no dist folder`);
    for (const name of Object.keys({ ...dependencies, ...peerDependencies })) {
      const isRequired = name.startsWith(SCOPE) && !peerDependenciesMeta?.[name]?.optional;
      if (isRequired && !found.has(name)) found.set(name, findDependency(name, dependant));
    }
  }
  return [...found.values()];
}

/** The Tickwork packages that are installed beside `own`, and `own` itself. */
export function findNeighbours(own: InstalledPackage): InstalledPackage[] {
  const parent = dirname(own.folder);
  return readdirSync(parent)
    .flatMap((name) => readPackage(join(parent, name)) ?? [])
    .filter((found) => found.manifest.name?.startsWith(SCOPE) && !found.manifest.private && isBuilt(found));
}
