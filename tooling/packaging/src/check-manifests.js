// Usage: node check-manifests.js [--write] [repository folder]
// --write first brings the root's manifest and Changesets' list of packages in line with the packages.
import { parseArgs } from 'node:util';
import { findManifestProblems, syncDerivedFiles } from './manifests.js';
import { REPOSITORY_ROOT } from './workspace.js';

const { values, positionals } = parseArgs({ options: { write: { type: 'boolean' } }, allowPositionals: true });
const [root = REPOSITORY_ROOT] = positionals;

if (values.write) syncDerivedFiles(root);

const problems = findManifestProblems(root);
for (const problem of problems) console.error(problem);
if (problems.length) process.exitCode = 1;
else console.log("The packages' manifests agree with each other and with the root's.");
