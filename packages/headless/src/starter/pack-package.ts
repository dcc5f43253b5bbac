import { gzipSync } from 'node:zlib';
import { packTar } from 'modern-tar';
import { type Manifest, type PackageContents, SCOPE } from './installed-packages.js';

/** What only building the package needs. Its scripts would run on install, without the sources that they expect. */
const DEVELOPMENT_FIELDS = ['scripts', 'devDependencies'];
/** Large, and only for rendering in Node, which says how to install them. */
const NATIVE_MODULES = ['sharp', 'webgpu'];

/**
 * Siblings become optional peers. Every package manager then takes them from the project's own dependencies, one copy of
 * each, and none asks a registry for them.
 */
function toVendoredManifest(original: Manifest): Manifest {
  const manifest = structuredClone(original);
  for (const field of DEVELOPMENT_FIELDS) delete manifest[field];
  for (const [name, range] of Object.entries({ ...original.dependencies, ...original.peerDependencies })) {
    const isSibling = name.startsWith(SCOPE);
    if (!isSibling && !NATIVE_MODULES.includes(name)) continue;
    delete manifest.dependencies?.[name];
    manifest.peerDependencies = { ...manifest.peerDependencies, [name]: isSibling ? `^${manifest.version}` : range };
    manifest.peerDependenciesMeta = { ...manifest.peerDependenciesMeta, [name]: { optional: true } };
  }
  return manifest;
}

/** What `npm pack` calls a package's tarball. */
export function tarballName(manifest: Manifest): string {
  return `${manifest.name.replace('@', '').replace('/', '-')}-${manifest.version}.tgz`;
}

/** Makes a tarball that installs with no other Tickwork package than those beside it. The same files give the same bytes. */
export async function packPackage({ manifest, files }: PackageContents): Promise<Uint8Array> {
  const sorted = [...files].sort(([first], [second]) => (first < second ? -1 : 1));
  sorted.push(['package.json', Buffer.from(`${JSON.stringify(toVendoredManifest(manifest), null, 2)}\n`)]);
  const mtime = new Date('2000-01-01T00:00:00Z');
  const entries = sorted.map(([path, body]) => ({
    header: { name: `package/${path}`, size: body.length, mode: 0o644, mtime },
    body,
  }));
  return gzipSync(await packTar(entries));
}
