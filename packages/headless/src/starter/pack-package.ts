import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { packTar } from 'modern-tar';
import { type InstalledPackage, type Manifest, SCOPE } from './installed-packages.js';

/** What only building the package needs. Its scripts would run on install, without the sources that they expect. */
const DEVELOPMENT_FIELDS = ['scripts', 'devDependencies', 'packageManager', 'workspaces', 'pnpm', 'private'];

/**
 * Siblings become optional peers. Every package manager then takes them from the project's own dependencies, one copy of
 * each, and none asks a registry for them.
 */
function toVendoredManifest(original: Manifest): Manifest {
  const manifest = structuredClone(original);
  for (const field of DEVELOPMENT_FIELDS) delete manifest[field];
  const siblings = Object.keys({ ...original.dependencies, ...original.peerDependencies });
  for (const name of siblings.filter((each) => each.startsWith(SCOPE))) {
    delete manifest.dependencies?.[name];
    manifest.peerDependencies = { ...manifest.peerDependencies, [name]: `^${manifest.version}` };
    manifest.peerDependenciesMeta = { ...manifest.peerDependenciesMeta, [name]: { optional: true } };
  }
  return manifest;
}

function listFiles(folder: string, path: string): string[] {
  if (!statSync(join(folder, path)).isDirectory()) return [path];
  const names = readdirSync(join(folder, path)).filter((name) => name !== 'node_modules');
  return names.sort().flatMap((name) => listFiles(folder, `${path}/${name}`));
}

/** Reads the manifest's `files` as npm does, as far as paths, `*`, `**` and `!` go. */
function listPublishedFiles({ folder, manifest }: InstalledPackage): string[] {
  const rules = (manifest.files ?? ['dist']).map((pattern) => {
    const path = pattern.replace(/^!?(\.?\/)?|\/$/g, '');
    const source = path.replace(/\*\*\/?|[^\w/]/g, (part) =>
      part.startsWith('**') ? '.*' : part === '*' ? '[^/]*' : `\\${part}`,
    );
    return { top: path.split('/')[0], includes: !pattern.startsWith('!'), matcher: new RegExp(`^${source}(/|$)`) };
  });
  const isIncluded = (path: string): boolean => rules.findLast(({ matcher }) => matcher.test(path))?.includes ?? false;
  return readdirSync(folder)
    .sort()
    .flatMap((name) => {
      if (/^(readme|licen[cs]e)(\.|$)/i.test(name)) return [name];
      const mayMatch = name !== 'package.json' && (isIncluded(name) || rules.some(({ top }) => top === name));
      return mayMatch ? listFiles(folder, name).filter(isIncluded) : [];
    });
}

/** What `npm pack` calls a package's tarball. */
export function tarballName({ manifest }: InstalledPackage): string {
  return `${manifest.name.replace('@', '').replace('/', '-')}-${manifest.version}.tgz`;
}

/** Makes a tarball that installs with no other Tickwork package than those beside it. The same files give the same bytes. */
export async function packPackage(installed: InstalledPackage): Promise<Uint8Array> {
  const files = new Map(
    listPublishedFiles(installed).map((path) => [path, readFileSync(join(installed.folder, path))]),
  );
  files.set('package.json', Buffer.from(`${JSON.stringify(toVendoredManifest(installed.manifest), null, 2)}\n`));
  const mtime = new Date('2000-01-01T00:00:00Z');
  const entries = [...files].map(([path, body]) => ({
    header: { name: `package/${path}`, size: body.length, mode: 0o644, mtime },
    body,
  }));
  return gzipSync(await packTar(entries));
}
