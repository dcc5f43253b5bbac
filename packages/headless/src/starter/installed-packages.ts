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

function findDependency(name: string, dependant: InstalledPackage): InstalledPackage | null {
  for (const folder of foldersUpFrom(dependant.folder)) {
    const found = readPackage(join(folder, 'node_modules', name));
    if (found) return found;
  }
  return null;
}

function isBuilt({ folder }: InstalledPackage): boolean {
  return existsSync(join(folder, 'dist'));
}

/** The named packages, as `own` would import them, and the Tickwork packages that they use. */
export function findRequiredPackages(names: readonly string[], own: InstalledPackage): InstalledPackage[] {
  const found = new Map<string, InstalledPackage>();
  const visit = (name: string, dependant: InstalledPackage): void => {
    if (!name.startsWith(SCOPE) || found.has(name)) return;
    const installed = findDependency(name, dependant);
    if (!installed && dependant.manifest.peerDependenciesMeta?.[name]?.optional && !names.includes(name)) return;
    if (!installed || !isBuilt(installed)) refuseInstallation(`${name} is missing or not built`);
    found.set(name, installed);
    const { dependencies, peerDependencies } = installed.manifest;
    for (const next of Object.keys({ ...dependencies, ...peerDependencies })) visit(next, installed);
  };
  for (const name of names) visit(name, own);
  return [...found.values()];
}

/** The Tickwork packages that are installed beside `own`, and `own` itself. */
export function findNeighbours(own: InstalledPackage): InstalledPackage[] {
  const parent = dirname(own.folder);
  return readdirSync(parent)
    .flatMap((name) => readPackage(join(parent, name)) ?? [])
    .filter((found) => found.manifest.name?.startsWith(SCOPE) && !found.manifest.private && isBuilt(found));
}
