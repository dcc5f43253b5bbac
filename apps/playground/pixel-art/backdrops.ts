// The pictures behind a level, from far to near. All but the sky repeat sideways.
import type { Theme } from './themes.js';
import { Picture } from './toolkit/picture.js';
import { dither, hash, lit, pick } from './toolkit/shading.js';

const WIDTH = 480;
const HEIGHT = 208;

const strip = (): Picture => new Picture(WIDTH, HEIGHT, { wraps: true });
const wave = (x: number, turns: number, shift = 0): number => Math.sin((2 * Math.PI * turns * x) / WIDTH + shift);

function paintSky({ sky, sun, hasStars }: Theme): Picture {
  const picture = new Picture(320, 180).paint((x, y) => dither(sky, y / 135, x, y));
  for (let star = 0; hasStars && star < 70; star++) {
    picture.set(hash(star, 1) * 320, hash(star, 2) ** 2 * 70, star % 4 ? '#8c80c0' : '#fff4e0');
  }
  const middle = [236, hasStars ? 74 : 34];
  picture.ellipse(middle, [19], (_across, _down, x, y) => ((x + y) % 2 ? pick(sky, y / 135 + 0.3) : null));
  return picture.ellipse(middle, [14], () => sun[0]).ellipse(middle, [12], () => sun[1]);
}

function paintClouds({ cloud }: Theme): Picture {
  const picture = strip();
  for (let bank = 0; bank < 6; bank++) {
    const [left, base, puffs] = [bank * 80 + hash(bank) * 30, 34 + ((bank * 23) % 44), 4 + (bank % 3) * 2];
    for (let puff = 0; puff < puffs; puff++) {
      const radius = 3 + Math.sin((Math.PI * (puff + 0.5)) / puffs) * (4 + 5 * hash(bank, puff));
      picture.ellipse([left + puff * 8, base - radius * 0.4], [radius * 1.4, radius], (across, down, _x, y) =>
        y < base ? pick(cloud, Math.min(lit(across, down) + 0.1, (base - y) / 7)) : null,
      );
    }
  }
  return picture;
}

function paintMountains({ mountain }: Theme): Picture {
  const picture = strip();
  for (const [peakX, peakY] of [
    [130, 74],
    [330, 68],
    [50, 56],
    [235, 80],
    [420, 84],
  ]) {
    const colourAt = (x: number, down: number): string | null => {
      const across = x - 160;
      const crag = 2.5 * Math.sin(across / 6 + peakX) + 1.2 * Math.sin(across / 2.7);
      if (down < Math.abs(across) * 0.8 + crag) return null;
      const isLit = across > down * 0.15 + 3 * Math.sin(down / 4 + peakY);
      const isSnow = peakY + down < 90 + 3 * Math.sin(across / 2.2) + 2 * Math.sin(across / 5);
      return mountain[Number(isLit) + (isSnow ? 2 : 0)];
    };
    picture.paint(colourAt, peakX - 160, peakY, 320, HEIGHT - peakY);
  }
  return picture;
}

function paintFirs([dark, light]: string[], level: number, size: number): Picture {
  const groundAt = (x: number): number => level + 6 * wave(x, 2, level) + 3 * wave(x, 5);
  const picture = strip();
  for (let fir = 0, x = 0; x < WIDTH; fir++, x += Math.ceil(size * (0.15 + 0.35 * hash(fir, level)))) {
    const height = Math.round(size * (0.55 + 0.6 * hash(level, fir)));
    const tier = Math.round(size / 6);
    const colourAt = (column: number, down: number): string | null => {
      const across = column - size;
      const reach = down * 0.2 + (down % tier) * 0.42;
      return Math.abs(across) > reach ? null : across > reach * 0.2 && down < height - tier ? light : dark;
    };
    picture.paint(colourAt, x - size, Math.round(groundAt(x)) - height + 4, 2 * size, height);
  }
  return picture.paint((x, y) => (y >= groundAt(x) ? dark : null));
}

/** Each with how fast it scrolls. */
export function paintBackdrops(theme: Theme): [name: string, picture: Picture, parallax: number][] {
  return [
    ['sky', paintSky(theme), 0],
    ['clouds', paintClouds(theme), 0.06],
    ['mountains', paintMountains(theme), 0.12],
    ['far-firs', paintFirs(theme.farTrees, 130, 22), 0.25],
    ['near-firs', paintFirs(theme.nearTrees, 158, 42), 0.45],
  ];
}
