import { FONT } from '@tickwork/sprites';
import { expect, onTestFinished, test, vi } from 'vitest';
import { useFiles } from './support/files.js';

const load = useFiles();

const ascii = (text) => [...Buffer.from(text, 'latin1')];
const zeros = (count) => new Array(count).fill(0);
const records = (tags, size) => tags.flatMap((tag) => [...ascii(tag), ...zeros(size - 4)]);
const sfnt = (tag) => [...ascii('OTTO'), 0, 2, ...zeros(6), ...records(['cmap', tag], 16)];

const DIRECTORIES = {
  OpenType: sfnt,
  collection: (tag) => [...ascii('ttcf'), ...zeros(11), 16, ...sfnt(tag)],
  WOFF: (tag) => [...ascii('wOFF'), ...zeros(9), 2, ...zeros(30), ...records(['cmap', tag], 20)],
  // A transformed `glyf`, an unlisted table and a plain `loca`, with lengths that look like the number of `fvar`.
  WOFF2: (tag) => [
    ...[...ascii('wOF2'), ...zeros(9), 4, ...zeros(34)],
    ...[10, 0x81, 47, 47, 63, ...ascii('STAT'), 47, 0xcb, 47],
    ...[tag === 'fvar' ? 47 : 1, 47],
  ],
};

test.each(Object.keys(DIRECTORIES))('of %s files, only a variable font claims every weight', async (format) => {
  const weights = [];
  onTestFinished(() => void vi.unstubAllGlobals());
  vi.stubGlobal('fonts', new Set());
  vi.stubGlobal(
    'FontFace',
    class {
      constructor(_family, _bytes, { weight }) {
        weights.push(weight);
      }
      load = async () => this;
    },
  );
  for (const tag of ['head', 'fvar']) await load(FONT, { 'a.font': Uint8Array.from(DIRECTORIES[format](tag)) });
  expect(weights).toEqual([undefined, '1 1000']);
});
