import { setLogSink } from '@tickwork/core';
import { SPRITE_ATLAS } from '@tickwork/sprites';
import { byLength } from '@tickwork/testing/long';
import { afterEach, expect, test } from 'vitest';
import { exportSheet, inventExport, PATTERNS } from './support/aseprite.js';
import { png, useFiles } from './support/files.js';

const load = useFiles();
afterEach(() => void setLogSink(null));

/** What is wrong with the flip-books of an export's tags, and whether a warning or an error named a cause. */
async function judge(sprites, options) {
  let isExplained = false;
  setLogSink((...parts) => {
    isExplained ||= /Export (with|all)|Ignore Empty|several sprites/.test(JSON.stringify(parts));
  });
  const { text, cels, tags } = exportSheet(sprites, options);
  const faults = [];
  if (cels.length === 0) return { faults, isExplained };
  const atlas = await load(SPRITE_ATLAS, { 'sheet.json': text, 'sheet.png': png(512, 1) });
  // Of tags that share a name, the first has it.
  for (const { name, title, from, to } of tags.filter((tag) => tags.find(({ name }) => name === tag.name) === tag)) {
    const own = cels.filter((cel) => cel.title === title && cel.frame >= from && cel.frame <= to);
    const frames = [...new Set(own.map(({ frame }) => frame))].sort((one, other) => one - other);
    const spell = (list) =>
      list.map((cel) => `${cel.title}${cel.layer === own[0]?.layer ? '' : '?'} ${cel.frame}`).join();
    const wanted = spell(frames.map((frame) => ({ ...own[0], frame })));
    try {
      const shown = spell(atlas.getFlipBook(name).frames.map(({ region }) => cels[region.x]));
      if (shown !== wanted) faults.push(`${name} is ${shown}, not ${wanted}`);
    } catch (error) {
      // A tag that was exported only in part may be missing.
      const isPart = (options.onlyTag || options.range) && frames.length <= to - from;
      const hasCause = /Export with/.test(error.message);
      const isLikeOneTag = tags.some(
        (tag) => tag.name !== name && cels.every(({ frame }) => frame >= tag.from && frame <= tag.to),
      );
      if (wanted && !isPart && !hasCause && !isLikeOneTag) faults.push(`${name} is missing`);
    }
  }
  return { faults, isExplained };
}

/** Whether the whole of a sprite with the same tags would have had the very same names, so that nothing can tell. */
function passesForWhole(sprites, { ignoreEmpty, range, onlyTag, ...options }) {
  if (sprites.length > 1 || !(ignoreEmpty || range || onlyTag)) return false;
  const namesOf = (...args) =>
    exportSheet(...args)
      .text.match(/"filename":"[^"]*"/g)
      ?.join();
  const names = namesOf(sprites, { ...options, ignoreEmpty, range, onlyTag, isHash: false });
  const tagged = Math.max(...sprites[0].tags.map(([, , to]) => to + 1));
  const countingFrom1 = options.pattern?.replace('{frame}', '{frame1}');
  return (
    names === namesOf([{ ...sprites[0], frames: tagged }], { ...options, pattern: countingFrom1, isHash: false }) ||
    names === namesOf([{ ...sprites[0], frames: tagged }], { ...options, splitLayers: false, isHash: false }) ||
    [0, 1].some(
      (spare) => names === namesOf([{ ...sprites[0], frames: tagged + spare }], { ...options, isHash: false }),
    )
  );
}

test.each(PATTERNS)('under the pattern %s, tags find their frames or a message names the cause', async (pattern) => {
  const wrong = [];
  for (let turn = 1; turn <= byLength(5, 300); turn++) {
    const { sprites, options } = inventExport(turn * 100 + PATTERNS.indexOf(pattern), pattern);
    const { faults, isExplained } = await judge(sprites, options);
    // A warning is no excuse where all is exported, and the names have all that tells frames apart.
    const isClear =
      !options.range &&
      !options.onlyTag &&
      !options.ignoreEmpty &&
      sprites.length === 1 &&
      (!pattern || (/layer.*frame/.test(pattern) && pattern.includes('tag')));
    if (
      isClear
        ? faults.length > 0 || isExplained
        : faults.length > 0 && !isExplained && !passesForWhole(sprites, options)
    )
      wrong.push(JSON.stringify({ sprites, options, faults }));
  }
  expect(wrong).toEqual([]);
});
