import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { findImports } from './find-imports.js';
import { freelyImportable, PACKAGE_TABLE } from './package-table.js';

const SCOPE = '@tickwork/';
const SOURCE_FILE = /\.[cm]?[jt]sx?$/;
/** The GPU layer, which knows nothing of scenes or of the renderer above it. */
const DEVICE_FOLDER = join('packages', 'render', 'src', 'device', sep);
const KIND_WORDS = { type: 'with "import type"', dynamic: 'with a dynamic import()', static: 'statically' };

/**
 * @typedef {{ name: string, folder: string, manifest: Record<string, Record<string, string> | undefined> }} Package
 * @typedef {import('./find-imports.js').FoundImport} FoundImport
 */

/**
 * @param {Package} owner
 * @returns {string[]}
 */
function runtimeDependencies({ manifest }) {
  return Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies, ...manifest.optionalDependencies });
}

/**
 * @param {Package} owner
 * @param {FoundImport} found
 * @returns {string | undefined}
 */
function siblingProblem({ name }, { specifier, kind }) {
  const [sibling, ...subpath] = specifier.slice(SCOPE.length).split('/');
  const { only, publicOnly } = PACKAGE_TABLE.get(name);
  const onlyKind = only?.[sibling];
  if (!onlyKind && !freelyImportable(name).has(sibling)) return `${name} may not import ${SCOPE}${sibling}`;
  if (onlyKind && kind !== onlyKind) return `${name} may import ${SCOPE}${sibling} only ${KIND_WORDS[onlyKind]}`;
  if (subpath.length && subpath.join('/') !== 'internal') return `"${specifier}" is not an entry of that package`;
  if (subpath.length && publicOnly) return `${name} may use only public API, not "${specifier}"`;
  return undefined;
}

/**
 * @param {Package} owner
 * @param {string} file
 * @param {FoundImport} found
 * @returns {string | undefined}
 */
function importProblem(owner, file, found) {
  const { specifier, kind } = found;
  if (file.includes(DEVICE_FOLDER) && !/^(\.\/[^.]|@tickwork\/core$)/.test(specifier)) {
    return `the device layer may import only its own files and ${SCOPE}core, not "${specifier}"`;
  }
  if (specifier.startsWith('node:')) return undefined;
  if (specifier.startsWith('.') || isAbsolute(specifier)) {
    const steps = relative(owner.folder, resolve(dirname(file), specifier)).split(sep);
    const leaves = steps[0] === '..' || steps.includes('node_modules');
    return leaves ? `"${specifier}" leaves the package; import the other package by name` : undefined;
  }
  const isSibling = specifier.startsWith(SCOPE);
  const problem = isSibling ? siblingProblem(owner, found) : undefined;
  if (problem) return problem;

  const imported = specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/');
  const isTypeOfDevDependency = kind === 'type' && !isSibling && owner.manifest.devDependencies?.[imported];
  if (runtimeDependencies(owner).includes(imported) || isTypeOfDevDependency) return undefined;
  return `${imported} is not among the dependencies in package.json`;
}

/**
 * @param {Package} owner
 * @returns {{ file: string, line?: number, problem: string }[]}
 */
function packageProblems(owner) {
  const { name, folder } = owner;
  const manifestFile = join(folder, 'package.json');
  const row = PACKAGE_TABLE.get(name);
  if (!row) return [{ file: manifestFile, problem: `${name} has no row in tooling/checks/src/package-table.js` }];

  const allowed = [...freelyImportable(name), ...Object.keys(row.only ?? {})].map((sibling) => SCOPE + sibling);
  const problems = runtimeDependencies(owner)
    .filter((dependency) => dependency.startsWith(SCOPE) && !allowed.includes(dependency))
    .map((dependency) => ({ file: manifestFile, problem: `${name} may not depend on ${dependency}` }));

  const sourceFolder = join(folder, 'src');
  const paths = existsSync(sourceFolder) ? readdirSync(sourceFolder, { recursive: true }) : [];
  for (const path of paths.filter((each) => SOURCE_FILE.test(each)).sort()) {
    const file = join(sourceFolder, path);
    for (const found of findImports(file, readFileSync(file, 'utf8'))) {
      const problem = importProblem(owner, file, found);
      if (problem) problems.push({ file, line: found.line, problem });
    }
  }
  return problems;
}

/**
 * Checks the sources and manifests under a repository's `packages` folder. Tests may import what they like.
 * @param {string} root
 * @returns {string[]} One "file:line: problem" for each violation.
 */
export function findViolations(root) {
  return readdirSync(join(root, 'packages'))
    .sort()
    .flatMap((name) => {
      const folder = join(root, 'packages', name);
      const manifestFile = join(folder, 'package.json');
      if (!existsSync(manifestFile)) return [];
      return packageProblems({ name, folder, manifest: JSON.parse(readFileSync(manifestFile, 'utf8')) });
    })
    .map(
      ({ file, line, problem }) => `${relative(root, file).replaceAll(sep, '/')}${line ? `:${line}` : ''}: ${problem}`,
    );
}
