// Usage: node check-sizes.js. Prints the production sizes of the built packages, and fails if one is over its ceiling.
import { BUDGETS } from './sizes/budgets.js';
import { bundleProgram, findFetchedChunks, gzippedSize } from './sizes/bundle.js';
import { reportSizes } from './sizes/report.js';

const measurements = [];
for (const budget of BUDGETS) {
  const chunks = findFetchedChunks(await bundleProgram(budget.program), budget.backend);
  measurements.push({ ...budget, size: gzippedSize(chunks) });
}

const { table, passes } = reportSizes(measurements);
console.log(table);
if (!passes) {
  console.error('Make the bundle smaller, or raise its ceiling in tooling/packaging/src/sizes/budgets.js and say why.');
  process.exitCode = 1;
}
