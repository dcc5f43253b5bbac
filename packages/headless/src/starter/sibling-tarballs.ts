// The tarballs are packed into one folder, so those that a project has not installed usually lie beside those that it has.
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { unpackTar } from 'modern-tar';
import {
  foldersUpFrom,
  type InstalledPackage,
  type PackageContents,
  readPackage,
  refuseInstallation,
  SCOPE,
} from './installed-packages.js';
import { tarballName } from './pack-package.js';

/** The folders from which the projects around a package have installed Tickwork's tarballs. */
export function findTarballFolders({ folder }: InstalledPackage): string[] {
  const folders = foldersUpFrom(folder).flatMap((project) => {
    const manifest = readPackage(project)?.manifest;
    return Object.entries({ ...manifest?.dependencies, ...manifest?.devDependencies })
      .filter(([name, specifier]) => name.startsWith(SCOPE) && specifier.endsWith('.tgz'))
      .map(([, specifier]) => dirname(resolve(project, specifier.replace(/^file:/, ''))));
  });
  return [...new Set(folders)];
}

/** A package from its tarball in the first of `folders` that has one. */
export async function readTarball(name: string, version: string, folders: string[]): Promise<PackageContents | null> {
  const path = folders.map((folder) => join(folder, tarballName({ name, version }))).find(existsSync);
  if (!path) return null;
  try {
    const entries = await unpackTar(gunzipSync(readFileSync(path)), {
      strip: 1,
      filter: ({ type }) => type === 'file',
    });
    const files = new Map(entries.map(({ header, data }) => [header.name, Buffer.from(data ?? [])]));
    const manifest = JSON.parse(`${files.get('package.json')}`);
    files.delete('package.json');
    return { manifest, files };
  } catch (cause) {
    return refuseInstallation(`${path} is no whole package (${(cause as Error).message})`);
  }
}
