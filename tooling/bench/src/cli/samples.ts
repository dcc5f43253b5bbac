import { copyFileSync, existsSync, mkdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { repositoryRoot } from '@tickwork/config/vite';
import type { AnyRow } from '../rows/row.js';

/** Copies those of the rows' sample files that this machine has into a build folder. */
export function copySamples(rows: readonly AnyRow[], folder: string): void {
  const { TICKWORK_SAMPLES, INIT_CWD = '' } = process.env;
  const samples = TICKWORK_SAMPLES ? resolve(INIT_CWD, TICKWORK_SAMPLES) : join(repositoryRoot, '../shared/samples');
  for (const sample of new Set(rows.flatMap((row) => row.sample ?? []))) {
    const source = join(samples, sample);
    if (!existsSync(source)) continue;
    const copy = join(folder, 'samples', sample);
    mkdirSync(dirname(copy), { recursive: true });
    copyFileSync(source, copy);
  }
}
