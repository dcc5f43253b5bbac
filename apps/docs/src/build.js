// Usage: node build.js [--out folder] [--serve]
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { buildSite } from './site/build-site.js';
import { serve } from './site/serve.js';

const { values } = parseArgs({ options: { out: { type: 'string' }, serve: { type: 'boolean' } } });
const folder = values.out ? resolve(values.out) : fileURLToPath(new URL('../dist', import.meta.url));

console.log('Building the documentation site…');
const problems = await buildSite(folder);
for (const problem of problems) console.error(problem);

if (problems.length) process.exitCode = 1;
else if (values.serve) (await serve(folder)).printUrls();
else console.log(`The site is in ${folder}`);
