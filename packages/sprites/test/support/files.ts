import { AssetManager } from '@tickwork/assets';
import { flushPendingDisposals, liveMemory } from '@tickwork/lifetime';
import { afterEach, expect } from 'vitest';

/** As much of a PNG as is read where nothing decodes it. */
export function png(width, height) {
  const bytes = Buffer.alloc(64);
  bytes.write('\x89PNG\r\n\x1a\n\0\0\0\rIHDR', 'latin1');
  bytes.writeUInt32BE(width, 16);
  bytes.writeUInt32BE(height, 20);
  return bytes;
}

const results = [];

/** Returns a function that loads from made-up files. Each test fails if it leaves a texture behind. */
export function useFiles() {
  afterEach(() => {
    for (const result of results.splice(0)) result.dispose();
    flushPendingDisposals();
    expect(liveMemory('texture')).toBe(0);
  });
  return async (type, files, { limits, ...options } = {}) => {
    const fetch = async (url) => {
      const file = files[decodeURIComponent(new URL(url).pathname.slice(1))];
      if (file === undefined) return new Response('', { status: 404 });
      return new Response(typeof file === 'string' || file instanceof Uint8Array ? file : JSON.stringify(file));
    };
    const assets = new AssetManager({
      baseUrl: 'https://game.test/',
      fetch,
      limits,
      allowUri: ({ host }) => host === 'game.test',
    });
    results.push(await assets.fetch(type, Object.keys(files)[0], options));
    return results.at(-1);
  };
}
