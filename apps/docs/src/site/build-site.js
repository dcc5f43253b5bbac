import { execFile } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PLAYGROUND } from '../repository.js';
import { findBrokenLinks } from './broken-links.js';
import { writeReference } from './reference.js';

/**
 * Replaces `folder` with the whole site, which works under any path of a static server.
 * @param {string} folder
 * @returns {Promise<string[]>} What is wrong with it.
 */
export async function buildSite(folder) {
  // typedoc empties its folder, so the playground is built elsewhere in the meantime.
  const playground = mkdtempSync(join(tmpdir(), 'tickwork-examples-'));
  try {
    const [failure, problems] = await Promise.all([buildPlayground(playground), writeReference(folder)]);
    if (failure) return [...problems, failure];
    cpSync(playground, join(folder, 'playground'), { recursive: true });
    return [...problems, ...findBrokenLinks(folder)];
  } finally {
    rmSync(playground, { recursive: true, force: true });
  }
}

/**
 * @param {string} folder
 * @returns {Promise<string | null>} Why it failed, if it did.
 */
function buildPlayground(folder) {
  const command = [join(PLAYGROUND, 'node_modules/vite/bin/vite.js'), 'build', '--bypass-lock', '--outDir', folder];
  const env = { ...process.env, NODE_ENV: 'production', TICKWORK_SOURCES: '1' };
  return new Promise((resolve) => {
    execFile(process.execPath, command, { cwd: PLAYGROUND, env }, (error) => resolve(error?.message ?? null));
  });
}
