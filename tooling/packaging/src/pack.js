// Usage: node pack.js [output folder]. Writes a tarball of each built package, by default to dist/packs.
import { execSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative, resolve } from 'node:path';
import { stagePackage } from './stage-package.js';
import { REPOSITORY_ROOT, readPackages } from './workspace.js';

const output = resolve(process.argv[2] ?? join(REPOSITORY_ROOT, 'dist/packs'));
const listTarballs = (folder) => readdirSync(folder).filter((name) => /^tickwork-.*\.tgz$/.test(name));
const packages = readPackages();
const stage = mkdtempSync(join(tmpdir(), 'tickwork-pack-'));

try {
  for (const each of packages) stagePackage(each, join(stage, each.name));
  execSync(`npm pack --loglevel error ${packages.map(({ name }) => `./${name}`).join(' ')}`, { cwd: stage });

  mkdirSync(output, { recursive: true });
  // An earlier version would be installed too by `npm install dist/packs/*.tgz`.
  for (const name of listTarballs(output)) rmSync(join(output, name));
  for (const name of listTarballs(stage)) {
    cpSync(join(stage, name), join(output, name));
    console.log(relative('.', join(output, name)));
  }
} finally {
  rmSync(stage, { recursive: true, force: true });
}
