import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/**
 * Gives the test files of one run a folder, `inject('runFolder')`, for what several of them need built.
 * @param {import('vitest/node').TestProject} project
 * @returns {() => void}
 */
export default function provideRunFolder(project) {
  const folder = mkdtempSync(join(tmpdir(), 'tickwork-run-'));
  project.provide('runFolder', folder);
  return () => rmSync(folder, { recursive: true, force: true });
}
