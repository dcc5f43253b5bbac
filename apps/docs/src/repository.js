// Finds what the site is made of, so that a new package, guide or example needs no entry anywhere.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const REPOSITORY = fileURLToPath(new URL('../../..', import.meta.url));
export const PLAYGROUND = join(REPOSITORY, 'apps/playground');

/** @typedef {{ name: string, slug: string, description: string, entry: string, readme: string | null }} Package */
/** @typedef {{ slug: string, path: string, text: string }} Page */

/** @returns {Package[]} */
export function findPackages(root = REPOSITORY) {
  return readdirSync(join(root, 'packages'))
    .sort()
    .flatMap((slug) => {
      const [manifest, entry, readme] = ['package.json', 'src/index.ts', 'README.md'].map((file) =>
        join(root, 'packages', slug, file),
      );
      if (!existsSync(manifest) || !existsSync(entry)) return [];
      const { name, description } = JSON.parse(readFileSync(manifest, 'utf8'));
      return { name, slug, description, entry, readme: existsSync(readme) ? readme : null };
    });
}

/** @returns {Page[]} */
export function findGuides(root = REPOSITORY) {
  return readFolder(join(root, 'docs'), '.md');
}

/**
 * The playground's examples. The first two lines of each are its title and description.
 * @returns {(Page & { title: string, description: string, code: string })[]}
 */
export function findExamples(root = REPOSITORY) {
  return readFolder(join(root, 'apps/playground/src/examples'), '.ts').map((page) => {
    const lines = page.text.split(/\r?\n/);
    const [title, description] = lines.slice(0, 2).map((line) => line.replace('// ', ''));
    return { ...page, title, description, code: lines.slice(2).join('\n') };
  });
}

/**
 * Every page whose code a reader may copy.
 * @returns {Page[]}
 */
export function findManualPages() {
  const readmes = [{ slug: '', readme: join(REPOSITORY, 'README.md') }, ...findPackages()].flatMap(
    ({ slug, readme }) => (readme ? { slug, path: readme, text: readFileSync(readme, 'utf8') } : []),
  );
  return [...readmes, ...findGuides()];
}

/**
 * @param {string} folder
 * @param {string} extension
 * @returns {Page[]}
 */
function readFolder(folder, extension) {
  if (!existsSync(folder)) return [];
  return readdirSync(folder)
    .filter((file) => file.endsWith(extension))
    .sort()
    .map((file) => join(folder, file))
    .map((path) => ({ slug: basename(path, extension), path, text: readFileSync(path, 'utf8') }));
}
