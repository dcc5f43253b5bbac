import { lstatSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { TickworkError } from '@tickwork/core';
import { changeFiles } from '../file-changes.js';
import { BUNDLE_NAME, type PackageContents } from './installed-packages.js';
import { packPackage, tarballName } from './pack-package.js';
import { createProjectFiles } from './project-files.js';
import { SOURCE_FILES } from './source-files.js';

function requireEmpty(folder: string): void {
  if (!lstatSync(folder, { throwIfNoEntry: false })) return;
  const isFolder = statSync(folder, { throwIfNoEntry: false })?.isDirectory();
  // A repository that was just made is empty enough.
  if (isFolder && readdirSync(folder).every((name) => name === '.git')) return;
  throw new TickworkError('FOLDER_NOT_EMPTY', `${folder} exists and is no empty folder. Choose another name.`);
}

/** A name that npm accepts, and that differs from the project's dependencies. */
function toPackageName(folder: string): string {
  const words = basename(folder)
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .match(/[a-z\d]+/g);
  const name = words?.join('-').slice(0, 200) ?? 'my-game';
  return [BUNDLE_NAME, 'vite', 'typescript'].includes(name) ? `${name}-game` : name;
}

/**
 * Writes the starter, with the packages in its vendor folder, so that it needs neither a registry nor the original.
 * Resolves to the packages' names.
 */
export async function createProject(path: string, readPackages: () => Promise<PackageContents[]>): Promise<string[]> {
  const folder = resolve(path);
  requireEmpty(folder);
  const dependencies: Record<string, string> = {};
  const tarballs: Record<string, Uint8Array> = {};
  for (const contents of await readPackages()) {
    const tarball = `vendor/${tarballName(contents.manifest)}`;
    dependencies[contents.manifest.name] = `file:${tarball}`;
    tarballs[tarball] = await packPackage(contents);
  }
  const files = { ...createProjectFiles(toPackageName(folder), dependencies), ...SOURCE_FILES, ...tarballs };
  // Packing takes a moment.
  requireEmpty(folder);
  await changeFiles(async (changes) => {
    for (const [name, contents] of Object.entries(files)) {
      await changes.makeFolder(dirname(join(folder, name)));
      await changes.makeFile(join(folder, name), contents);
    }
  });
  return Object.keys(dependencies);
}
