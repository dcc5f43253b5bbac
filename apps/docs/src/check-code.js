// Usage: node check-code.js
import { checkCodeBlocks } from './code-blocks/check.js';
import { findManualPages } from './repository.js';

const { blocks, problems } = checkCodeBlocks(findManualPages());
for (const problem of problems) console.error(problem);
if (problems.length) process.exitCode = 1;
else console.log(`All ${blocks} code blocks type-check.`);
