// A user's project in a folder outside the checkout, where nothing of the workspace can be resolved.
import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { REPOSITORY_ROOT } from '../../src/workspace.js';

const packageFolder = (name) => dirname(createRequire(import.meta.url).resolve(`${name}/package.json`));
export const TSC = join(packageFolder('typescript'), 'bin/tsc');
export const VITE = join(packageFolder('vite'), 'bin/vite.js');

// What the test runner, its package manager and git hooks set would change what is built and where things are found.
const INHERITED =
  /^(NODE_ENV|NODE_PATH|INIT_CWD|GIT_(DIR|INDEX_FILE|WORK_TREE)|npm_(command|lifecycle_.*|config_user_agent))$/;
const userEnvironment = Object.fromEntries(Object.entries(process.env).filter(([name]) => !INHERITED.test(name)));
userEnvironment.PATH = process.env.PATH.replace(/[^:;]*node_modules[^:;]*[:;]/g, '');

/** Resolves to what the program printed, or rejects with that if it fails. */
export async function run(folder, program, args, variables = {}) {
  const shell = process.platform === 'win32' && program === 'npm';
  const options = { cwd: folder, env: { ...userEnvironment, ...variables }, shell, maxBuffer: 2 ** 26 };
  return promisify(execFile)(program, args, options).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
}

/** The TypeScript code blocks of a Markdown file in the repository. */
export function readExamples(path) {
  const text = readFileSync(join(REPOSITORY_ROOT, path), 'utf8');
  return [...text.matchAll(/^```ts\r?\n(.*?)^```/gms)].map(([, code]) => code);
}

/** Commits the working tree to a new repository, so that a test sees what is not committed yet. */
export async function copyRepository(target) {
  const { stdout } = await run(REPOSITORY_ROOT, 'git', [
    'ls-files',
    '-z',
    '--cached',
    '--others',
    '--exclude-standard',
  ]);
  for (const path of stdout.split('\0').filter((each) => each && existsSync(join(REPOSITORY_ROOT, each)))) {
    cpSync(join(REPOSITORY_ROOT, path), join(target, path), { recursive: true });
  }
  const settings = ['user.name=Test', 'user.email=test@example.com', 'commit.gpgsign=false'].flatMap((each) => [
    '-c',
    each,
  ]);
  await run(target, 'git', ['init', '--quiet', '--initial-branch=main']);
  await run(target, 'git', ['add', '--force', '.']);
  await run(target, 'git', [...settings, 'commit', '--quiet', '--message=Copy']);
  return target;
}

export class Project {
  /** `prefix` is what imports of the engine start with here. */
  constructor(folder, prefix = '@tickwork/') {
    this.folder = folder;
    this.prefix = prefix;
    this.write('package.json', JSON.stringify({ name: 'game', private: true, type: 'module' }));
  }

  path(...steps) {
    return join(this.folder, ...steps);
  }

  write(path, text) {
    mkdirSync(dirname(this.path(path)), { recursive: true });
    writeFileSync(this.path(path), text.replaceAll("'@tickwork/", `'${this.prefix}`));
  }

  npm(...args) {
    return run(this.folder, 'npm', args);
  }

  node(...args) {
    return run(this.folder, process.execPath, args);
  }

  async install(...specifiers) {
    await this.npm('install', '--prefer-offline', '--no-audit', '--no-fund', ...specifiers);
    return this;
  }

  /** Each installed package's folder under node_modules, nested copies included. */
  listInstalled() {
    const { packages } = JSON.parse(readFileSync(this.path('node_modules/.package-lock.json'), 'utf8'));
    return Object.keys(packages).map((path) => path.replace('node_modules/', ''));
  }

  listFiles(folder) {
    return readdirSync(this.path(folder), { recursive: true }).map((path) => path.replaceAll('\\', '/'));
  }

  /** Checks strictly, the packages' own declarations included. */
  async compile(files, options) {
    const compilerOptions = { strict: true, target: 'ES2022', types: [], skipDefaultLibCheck: true, ...options };
    this.write('tsconfig.json', JSON.stringify({ compilerOptions, files }));
    await this.node(TSC);
  }
}
