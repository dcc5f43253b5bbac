import { existsSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { TickworkError } from '@tickwork/core';
import {
  BUNDLE_NAME,
  findNeighbours,
  findRequiredPackages,
  type InstalledPackage,
  SCOPE,
} from './installed-packages.js';
import { packPackage, tarballName } from './pack-package.js';
import { createProjectFiles } from './project-files.js';
import { createSourceFiles } from './source-files.js';

/** What the game imports, and the loader that it will want next. */
const STARTER_PACKAGES = ['app', 'assets', 'core', 'scene'];

type Files = Record<string, string | Uint8Array>;

function requireEmpty(folder: string): void {
  if (!existsSync(folder)) return;
  // A repository that was just made is empty enough.
  if (statSync(folder).isDirectory() && readdirSync(folder).every((name) => name === '.git')) return;
  throw new TickworkError('FOLDER_NOT_EMPTY', `${folder} exists and is no empty folder. Choose another name.`);
}

/** A name that npm accepts, and that differs from the project's dependencies. */
function toPackageName(folder: string): string {
  const words = basename(resolve(folder))
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .match(/[a-z\d]+/g);
  const name = words?.join('-').slice(0, 200) ?? 'my-game';
  return [BUNDLE_NAME, 'vite', 'typescript'].includes(name) ? `${name}-game` : name;
}

/** Leaves nothing behind if a write fails. */
function writeFiles(folder: string, files: Files): void {
  const firstNewFolder = mkdirSync(folder, { recursive: true });
  try {
    for (const [path, contents] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), contents, { flag: 'wx' });
    }
  } catch (error) {
    const made = firstNewFolder ? [firstNewFolder] : Object.keys(files).map((path) => join(folder, path.split('/')[0]));
    for (const path of made) rmSync(path, { recursive: true, force: true });
    throw error;
  }
}

/** Writes the starter, with a copy of `tickwork` in its vendor folder, so that it needs neither a registry nor the original. */
export async function createProject(folder: string, tickwork: InstalledPackage): Promise<void> {
  requireEmpty(folder);
  const isBundle = tickwork.manifest.name === BUNDLE_NAME;
  const starterNames = STARTER_PACKAGES.map((name) => SCOPE + name);
  const required = isBundle ? [tickwork] : findRequiredPackages(starterNames, tickwork);
  const isSpare = ({ manifest }: InstalledPackage): boolean =>
    required.every((other) => other.manifest.name !== manifest.name);
  const spare = isBundle ? [] : findNeighbours(tickwork).filter(isSpare);

  const vendorPath = (installed: InstalledPackage): string => `vendor/${tarballName(installed)}`;
  const dependencies = required.map((installed) => [installed.manifest.name, `file:${vendorPath(installed)}`]).sort();
  const files: Files = {
    ...createProjectFiles(toPackageName(folder), Object.fromEntries(dependencies), spare.map(vendorPath)),
    ...createSourceFiles(isBundle ? `${BUNDLE_NAME}/` : SCOPE),
  };
  for (const installed of [...required, ...spare]) files[vendorPath(installed)] = await packPackage(installed);
  requireEmpty(folder);
  writeFiles(folder, files);
}
