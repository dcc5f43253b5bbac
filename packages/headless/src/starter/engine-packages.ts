// The @tickwork/* packages that the running command can give to a new project.
import { dirname, join } from 'node:path';
import {
  BUNDLE_NAME,
  foldersUpFrom,
  type InstalledPackage,
  type PackageContents,
  readFiles,
  readPackage,
  refuseInstallation,
  SCOPE,
} from './installed-packages.js';
import { findTarballFolders, readTarball } from './sibling-tarballs.js';
import { extractPackage, findInBundle } from './split-bundle.js';

/** Every package of the engine, less its scope. */
export const PACKAGE_NAMES: readonly string[] = [
  'animation',
  'app',
  'assets',
  'audio',
  'compute',
  'core',
  'diagnostics',
  'headless',
  'input',
  'levels',
  'lifetime',
  'particles',
  'physics',
  'physics-2d',
  'physics-core',
  'render',
  'render-webgl2',
  'render-webgpu',
  'replay',
  'scene',
  'scene-files',
  'sprites',
];

function findPackage(name: string, own: InstalledPackage): InstalledPackage | undefined {
  if (own.manifest.name === BUNDLE_NAME) return findInBundle(own, name) ?? undefined;
  // Beside it in a clone; pnpm keeps only a package's own dependencies there.
  const places = [
    dirname(own.folder),
    ...foldersUpFrom(own.folder).map((folder) => join(folder, 'node_modules', SCOPE)),
  ];
  return places
    .flatMap((place) => readPackage(join(place, name)) ?? [])
    .find(({ manifest }) => manifest.name === SCOPE + name && manifest.version === own.manifest.version);
}

function readContents(found: InstalledPackage, own: InstalledPackage): PackageContents {
  if (own.manifest.name === BUNDLE_NAME) return extractPackage(own, found);
  return { manifest: found.manifest, files: readFiles(found.folder, ['LICENSE', 'README.md', 'dist']) };
}

/** All of them, unless only some tarballs were installed and the others are no longer beside those. */
export async function readEnginePackages(own: InstalledPackage): Promise<PackageContents[]> {
  const packages: PackageContents[] = [];
  for (const name of PACKAGE_NAMES) {
    const found = findPackage(name, own);
    const contents = found
      ? readContents(found, own)
      : await readTarball(SCOPE + name, own.manifest.version, findTarballFolders(own));
    if (contents?.files.has('dist/index.js')) packages.push(contents);
  }
  const needed = packages.flatMap(({ manifest }) =>
    Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies }).filter((name) => name.startsWith(SCOPE)),
  );
  const missing = [`${SCOPE}app`, ...needed].find((name) => packages.every(({ manifest }) => manifest.name !== name));
  if (missing) refuseInstallation(`${missing} ${own.manifest.version} is missing or not built`);
  return packages;
}
