// Usage: node check-imports.js [repository folder]
import { fileURLToPath } from 'node:url';
import { findViolations } from './import-rules.js';

const violations = findViolations(process.argv[2] ?? fileURLToPath(new URL('../../..', import.meta.url)));
for (const violation of violations) console.error(violation);
if (violations.length) process.exitCode = 1;
else console.log('All imports point down the package table.');
