// Packs the sprites in one sheet, and describes it as Aseprite would.
import { FOX } from './fox.js';
import { BEETLE, CRATE, DOOR, GEM, GLOW, LANTERN, MUSHROOM, PANEL, PAUSE, RAFT } from './props.js';
import { Picture } from './toolkit/picture.js';

const SHEET_SIZE = 256;

/** Each tag's frames, and the milliseconds that a frame lasts. */
const TAGS: Record<string, [frames: Picture[], duration: number]> = {
  'fox-idle': [FOX.idle, 150],
  'fox-run': [FOX.run, 70],
  'fox-rise': [FOX.rise, 100],
  'fox-fall': [FOX.fall, 100],
  'fox-hurt': [FOX.hurt, 100],
  'fox-cheer': [FOX.cheer, 110],
  gem: [GEM, 110],
  beetle: [BEETLE, 120],
  mushroom: [MUSHROOM, 60],
  crate: [[CRATE], 100],
  raft: [[RAFT], 100],
  panel: [[PANEL], 100],
  pause: [[PAUSE], 100],
  'lantern-dark': [LANTERN.dark, 100],
  'lantern-lit': [LANTERN.lit, 130],
  door: [[DOOR], 100],
  glow: [[GLOW], 100],
};

export function writeAtlas(name: string): Record<string, Uint8Array | string> {
  const sheet = new Picture(SHEET_SIZE, SHEET_SIZE);
  const frames: object[] = [];
  const frameTags: object[] = [];
  let [x, y, bottom] = [0, 0, 0];
  for (const [tag, [pictures, duration]] of Object.entries(TAGS)) {
    frameTags.push({ name: tag, from: frames.length, to: frames.length + pictures.length - 1, direction: 'forward' });
    for (const [index, picture] of pictures.entries()) {
      if (x + picture.width > SHEET_SIZE) [x, y] = [0, bottom];
      sheet.draw(picture, x, y);
      const filename = pictures.length > 1 ? `${tag}-${index}` : tag;
      frames.push({ filename, frame: { x, y, w: picture.width, h: picture.height }, duration });
      x += picture.width;
      bottom = Math.max(bottom, y + picture.height);
    }
  }
  return {
    [`${name}.png`]: sheet.toPng(),
    [`${name}.json`]: JSON.stringify({ frames, meta: { image: `${name}.png`, frameTags } }),
  };
}
