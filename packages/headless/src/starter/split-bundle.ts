// Takes the `tickwork` package apart into the @tickwork/* packages that it was built from. It has each one's modules in
// dist/lib/<name>, where they import each other by path, along with its manifest and README.
import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { type InstalledPackage, type PackageContents, readFiles, readPackage, SCOPE } from './installed-packages.js';

const RELATIVE_IMPORT = /(?<=\b(?:from |import\(|import )["'])\.\.?\/[^"'\n]+\.js(?=["'])/g;

const TREE = 'dist/lib';
const MANIFEST = 'manifest.json';

/** The folder and manifest of one package of the bundle. */
export function findInBundle(bundle: InstalledPackage, name: string): InstalledPackage | null {
  return readPackage(join(bundle.folder, TREE, name), MANIFEST);
}

/** That package as it would have been built alone. */
export function extractPackage(bundle: InstalledPackage, { folder, manifest }: InstalledPackage): PackageContents {
  const name = manifest.name.slice(SCOPE.length);
  const tree = join(bundle.folder, TREE);
  const modules = readFiles(tree, [name]);
  for (const file of [MANIFEST, 'README.md']) modules.delete(`${name}/${file}`);
  // Chunks, such as decoders, lie at the top of the tree. Each goes to the top of the package that imports it.
  const moved = (path: string): string => `dist/${path.slice(path.indexOf('/') + 1)}`;

  function relink(specifier: string, importer: string): string {
    const target = posix.join(posix.dirname(importer), specifier);
    if (!existsSync(join(tree, target))) return specifier;
    const [owner, entry] = target.split('/');
    if (entry && owner !== name) return SCOPE + owner + (entry === 'index.js' ? '' : `/${posix.parse(entry).name}`);
    if (!modules.has(target)) {
      for (const [path, bytes] of readFiles(tree, [target, `${target}.map`])) modules.set(path, bytes);
    }
    return posix.relative(posix.dirname(`/${moved(importer)}`), `/${moved(target)}`).replace(/^(?!\.\.\/)/, './');
  }

  const files = new Map([...readFiles(bundle.folder, ['LICENSE']), ...readFiles(folder, ['README.md'])]);
  // This also visits the chunks that it adds.
  for (const [path, bytes] of modules) {
    const code = /\.(js|ts)$/.test(path) && bytes.toString().replace(RELATIVE_IMPORT, (each) => relink(each, path));
    files.set(moved(path), code ? Buffer.from(code) : bytes);
  }
  return { manifest, files };
}
