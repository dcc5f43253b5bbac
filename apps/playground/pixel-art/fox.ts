// The hero, put together for each frame from a few parts.
import { INK } from './themes.js';
import { Picture } from './toolkit/picture.js';
import { times } from './toolkit/shading.js';

const COLOURS = {
  o: '#f07c30',
  O: '#ffa648',
  r: '#c04e2c',
  w: '#fff2dc',
  k: INK,
  p: '#ffb0a0',
  t: '#38c8c0',
  u: '#208898',
  d: '#6a2c30',
};
const part = (text: string): Picture => Picture.fromText(text, COLOURS);

const HEAD = part(`
  .d......d...
  .rd....rd...
  .rpo...rpo..
  .rooOOOOOo..
  rooOOOOOOOo.
  rooOOkOOOko.
  roooOkOOOkww
  wwoooowwwwwk
  .wwwwwwwwww.`);
const BODY = part(`
  uttttttt
  .uowwwo.
  .rowwwo.
  .rooooo.`);
const TAILS = [
  part('ww..... wwO.... wOOo... .oOOo.. .rooooo ..rrrrr'),
  part('....... ww..... wwOOo.. wwOOOo. .rooooo ..rrrrr'),
  part('....... ....... .wOOo.. wwOOOoo wwooooo .wrrrr.'),
];

interface Stance {
  /** How far the body sinks. */
  bob: number;
  tail: number;
  /** How far forward and how high the far foot and the near foot are. */
  feet: [number, number][];
  hasEyesShut?: boolean;
}

function paintFox({ bob, tail, feet, hasEyesShut }: Stance): Picture {
  const picture = new Picture(24, 20).draw(TAILS[tail], 2, 10 + bob);
  for (const [index, [forward, lift]] of feet.entries()) {
    const hip = index === 0 ? 13 : 10;
    picture.fill(COLOURS.r, hip + Math.round(forward / 2), 16, 2, 2 - Math.min(lift, 1));
    picture.fill(COLOURS.d, hip + forward, 18 - lift, 3, 1);
  }
  picture.draw(BODY, 8, 12 + bob).draw(HEAD, 7, 3 + bob);
  if (hasEyesShut) for (const x of [12, 16]) picture.fill(COLOURS.O, x, 8 + bob, 1, 1).fill(INK, x - 1, 9 + bob, 2, 1);
  return picture.outlined(INK);
}

function stride(phase: number): [number, number] {
  return [Math.round(3 * Math.cos(phase)), Math.max(0, Math.round(-2 * Math.sin(phase)))];
}

const STANDING: Stance['feet'] = [
  [0, 0],
  [-1, 0],
];

export const FOX = {
  idle: times(12, (frame) =>
    paintFox({
      bob: Number(frame % 6 > 2),
      tail: [0, 0, 1, 1, 2, 1][frame % 6],
      feet: STANDING,
      hasEyesShut: frame === 10,
    }),
  ),
  run: times(6, (frame) => {
    const phase = (frame / 6) * 2 * Math.PI;
    return paintFox({
      bob: -Number(frame % 3 === 0),
      tail: 1 + Number(frame % 3 > 0),
      feet: [stride(phase), stride(phase + Math.PI)],
    });
  }),
  rise: [
    paintFox({
      bob: -1,
      tail: 2,
      feet: [
        [2, 2],
        [-3, 0],
      ],
    }),
  ],
  fall: [
    paintFox({
      bob: -1,
      tail: 0,
      feet: [
        [2, 0],
        [-2, 1],
      ],
    }),
  ],
  hurt: [
    paintFox({
      bob: 0,
      tail: 0,
      feet: [
        [4, 2],
        [-4, 2],
      ],
      hasEyesShut: true,
    }),
  ],
  cheer: times(4, (frame) =>
    paintFox({ bob: [1, 0, -1, 0][frame], tail: frame % 2 ? 2 : 0, feet: STANDING, hasEyesShut: true }),
  ),
};
