// Everything that moves or reacts, but for the hero.
import { INK, WOOD } from './themes.js';
import { Picture } from './toolkit/picture.js';
import { lit, pick, times } from './toolkit/shading.js';

const GOLD = ['#c86428', '#f0a030', '#ffd850', '#fff8c8'];
const SHELL = ['#402870', '#6840b0', '#9868e0', '#d0b0ff'];
const CAP = ['#902040', '#d03848', '#f86858'];
const ROCK = ['#3e3c62', '#686890', '#9898b8'];

export const GEM = times(8, (frame) => {
  const facets = (x: number, y: number): string | null => {
    const half = y < 3 ? 2.5 + y : (10 - y) * 0.7;
    const across = (x - 4.5) / half;
    if (Math.abs(across) > 1) return null;
    return x + y - frame * 3 === 1 || x + y - frame * 3 === 2
      ? '#ffffff'
      : pick(GOLD, (y < 4 ? 0.72 : 0.38) - 0.3 * across);
  };
  return new Picture(12, 12).paint(facets, 1, 1, 10, 10).outlined(INK);
});

export const BEETLE = times(4, (frame) => {
  const picture = new Picture(20, 14);
  const bob = frame % 2;
  for (let leg = 0; leg < 3; leg++) picture.fill('#d0b0a0', 4 + leg * 4 + (((frame + leg * 2) % 4) >> 1), 11, 1, 2);
  picture
    .ellipse([15, 8.5], [3.5, 3], () => '#484060')
    .fill('#ffffff', 15, 7, 2, 2)
    .fill(INK, 16, 8, 1, 1);
  picture.fill(GOLD[2], 17, 3 + bob, 1, 3).fill(GOLD[3], 16, 2 + bob, 1, 2);
  return picture
    .ellipse([8, 9 + bob], [6.5, 7], (across, down, _x, y) =>
      y < 11 ? pick(SHELL, lit(across * 2, down) - 0.15) : null,
    )
    .outlined(INK);
});

export const MUSHROOM = [4, -2, 2, -1, 0].map((squash) => {
  const picture = new Picture(24, 18).fill('#fff2dc', 9, 10, 6, 8).fill('#d8b8a0', 13, 10, 2, 8);
  picture.ellipse([12, 11 + squash], [9 + squash / 2, 7 - squash / 2], (across, down) => {
    const isSpot = [
      [-0.5, -0.4],
      [0.1, -0.7],
      [0.55, -0.25],
    ].some(([u, v]) => Math.hypot(across - u, down - v) < 0.2);
    return down > 0.15 ? null : isSpot ? '#fff2dc' : pick(CAP, lit(across, down * 1.6) - 0.2);
  });
  return picture.outlined(INK);
});

export const CRATE = new Picture(16, 16).fill(INK, 0, 0, 16, 16).paint(
  (x, y) => {
    const edge = Math.min(x, y, 13 - x, 13 - y);
    if (edge < 2) return WOOD[x === 0 || y === 0 ? 3 : 2];
    return WOOD[Math.abs(x + y - 13) < 2 ? 2 : edge === 2 || x % 3 === 1 ? 0 : 1];
  },
  ...[1, 1, 14, 14],
);

export const RAFT = times(5, (log) => 4.5 + log * 6.7)
  .reduce(
    (picture, x) =>
      picture.ellipse([x + 0.3, 6], [3.3], (across, down) => WOOD[Math.hypot(across, down) > 0.7 ? 1 : 3]),
    new Picture(36, 11),
  )
  .paint((_, y) => WOOD[3 - y], 1, 1, 34, 3)
  .outlined(INK);

function paintLantern(flame: number | null): Picture {
  const picture = new Picture(18, 32).fill(WOOD[1], 3, 2, 3, 30).fill(WOOD[2], 3, 2, 1, 30).fill(WOOD[2], 2, 3, 13, 2);
  picture.fill(ROCK[1], 12, 5, 1, 2).fill(ROCK[1], 10, 7, 5, 1).fill(ROCK[0], 9, 8, 7, 8);
  picture.fill(flame === null ? '#282848' : GOLD[1], 10, 9, 5, 6);
  if (flame !== null) picture.ellipse([12.5, 12.5 - flame / 2], [1.6 + flame / 3, 2.4], () => GOLD[3]);
  return picture.outlined(INK);
}

export const LANTERN = { dark: [paintLantern(null)], lit: [0, 1, 2, 1].map(paintLantern) };

/** The fox's home: a round door in an arch of stones. */
export const DOOR = new Picture(36, 32)
  .ellipse([18, 22], [17, 21], (across, down) => {
    const isJoint = Math.abs(Math.sin(Math.atan2(down, across) * 5.5)) < 0.2;
    return isJoint ? ROCK[0] : pick(ROCK, lit(across, down) + 0.05);
  })
  .ellipse([18, 23], [12, 16], () => INK)
  .ellipse([18, 23], [11, 15], (_across, down, x) => WOOD[x % 4 === 1 ? 0 : down < -0.6 ? 1 : 2])
  .ellipse([18, 17], [4.5], () => INK)
  .ellipse([18, 17], [3.5], (across, down) => pick(GOLD, lit(across, down) + 0.2))
  .fill(GOLD[2], 24, 24, 2, 2)
  .outlined(INK);

/** Rings of light, to be added to what is behind. */
export const GLOW = new Picture(56, 56).ellipse([28, 28], [28], (across, down) =>
  pick(['#ffa04040', '#ffa04024', '#ffa04012', '#ffa04008'], Math.hypot(across, down)),
);

export const PANEL = Picture.fromText(
  '..kkkkk.. .kgggggk. kgbbbbbgk kgbbbbbgk kgbbbbbgk kgbbbbbgk kdbbbbbdk .kdddddk. ..kkkkk..',
  { k: INK, g: WOOD[3], d: WOOD[2], b: '#30203c' },
);

export const PAUSE = new Picture(12, 12).fill('#fff2dc', 2, 2, 3, 8).fill('#fff2dc', 7, 2, 3, 8).outlined(INK);
