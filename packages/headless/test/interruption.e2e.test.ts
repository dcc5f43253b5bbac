import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { squareModel, temporaryFolder } from './support/fixtures.js';
import { CLI, node, run } from './support/installation.js';

/** Options for Node that have the command signal itself as it opens a file whose path has `text` in it. */
function signalAt(text, signal) {
  const script = `
    import files from 'node:fs/promises';
    import { syncBuiltinESMExports } from 'node:module';
    const { open } = files;
    files.open = (path, ...rest) => {
      if (String(path).includes('${text}')) process.kill(process.pid, '${signal}');
      return open(path, ...rest);
    };
    syncBuiltinESMExports();`;
  return ['--import', `data:text/javascript,${encodeURIComponent(script)}`];
}

/** Writes fail past this many blocks of 512 bytes, as on a full disk. */
const withRoomFor = (blocks, args, folder) =>
  run('sh', ['-c', `ulimit -f ${blocks} && exec "$@"`, 'sh', process.execPath, CLI, ...args], folder);

describe.skipIf(process.platform === 'win32')('a run that is cut short', () => {
  test.each([
    ['SIGINT', 'new/game'],
    ['SIGTERM', '.'],
  ])('create, given %s while it writes to %s, leaves nothing', async (signal, path) => {
    const folder = temporaryFolder({ '.git/HEAD': '' });
    const result = await node([...signalAt('vendor', signal), CLI, 'create', path], folder);
    expect([result.signal, result.stdout, readdirSync(folder)]).toEqual([signal, '', ['.git']]);
  });

  test('create, out of room, leaves nothing', async () => {
    const folder = temporaryFolder();
    const { code, stderr } = await withRoomFor(64, ['create', 'new/game'], folder);
    expect([code, stderr, readdirSync(folder)]).toEqual([1, expect.stringContaining('EFBIG'), []]);
  });

  test('render, interrupted, leaves the former picture whole', async () => {
    const folder = temporaryFolder({ 'a.gltf': squareModel(), 'a.png': 'former' });
    const args = ['render', 'a.gltf', '-s', '8', '-o', 'a.png'];
    expect((await node([...signalAt('.tmp', 'SIGINT'), CLI, ...args], folder)).signal).toBe('SIGINT');
    expect([readdirSync(folder), readFileSync(join(folder, 'a.png'), 'utf8')]).toEqual([['a.gltf', 'a.png'], 'former']);
  });
});
