// Usage: node write-api-reports.js. Rewrites each built package's api.md.
import { writeFileSync } from 'node:fs';
import { extractReports, reportPathOf } from './api-reports.js';
import { readPackages } from './workspace.js';

const packages = readPackages();
for (const [index, report] of extractReports(packages).entries()) writeFileSync(reportPathOf(packages[index]), report);
