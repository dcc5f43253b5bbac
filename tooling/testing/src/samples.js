import { existsSync } from 'node:fs';
import { resolve } from 'node:path';

/** The folder of sample files, or undefined, in which case tests on them report themselves as skipped. */
export const samplesFolder = process.env.TICKWORK_SAMPLES ? resolve(process.env.TICKWORK_SAMPLES) : undefined;

if (samplesFolder && !existsSync(samplesFolder)) {
  throw new Error(`TICKWORK_SAMPLES is "${samplesFolder}", but no such folder exists. Correct it or unset it.`);
}
