// Usage: node check-manifests.js [--write] [repository folder]
// --write first brings the root's version, exports, commands and dependencies in line with the packages'.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { deriveRootFields, findManifestProblems } from './manifests.js';
import { formatManifest, REPOSITORY_ROOT, readManifest, readPackages } from './workspace.js';

const { values, positionals } = parseArgs({ options: { write: { type: 'boolean' } }, allowPositionals: true });
const [root = REPOSITORY_ROOT] = positionals;

if (values.write) {
  const manifest = { ...readManifest(root), ...deriveRootFields(readPackages(root)) };
  writeFileSync(join(root, 'package.json'), formatManifest(manifest));
}

const problems = findManifestProblems(root);
for (const problem of problems) console.error(problem);
if (problems.length) process.exitCode = 1;
else console.log("The packages' manifests agree with each other and with the root's.");
