// The enamel dial: a night sky in gold wire, inside an ivory ring of hours.
import { type Point, polar, TURN, times } from '../toolkit/outline.js';
import { mix, mixColors, paint, rgb, seededRandom, smoothstep, type Texel } from '../toolkit/paint.js';
import type { Finish } from '../toolkit/part.js';

const SIZE = 1024;
// Lengths are shares of the dial's radius.
const TEXEL = 2 / SIZE;
const SKY_RADIUS = 0.79;
const NUMERAL_RADIUS = 0.868;
const NUMERAL_HALF_HEIGHT = 0.046;

const GOLD = rgb(0xf5cd78);
const INK = rgb(0x1a1c2c);
const IVORY = rgb(0xeadfc6);

type Stroke = readonly [from: Point, to: Point, halfWidth: number];

function distanceToStroke(x: number, y: number, [from, to, halfWidth]: Stroke): number {
  const alongX = to[0] - from[0];
  const alongY = to[1] - from[1];
  const projected = ((x - from[0]) * alongX + (y - from[1]) * alongY) / (alongX * alongX + alongY * alongY);
  const share = Math.min(1, Math.max(0, projected));
  return Math.sqrt((x - from[0] - alongX * share) ** 2 + (y - from[1] - alongY * share) ** 2) - halfWidth;
}

/** How far a value is from the nearest multiple of a period, with its sign. */
function offCentre(value: number, period: number): number {
  return value - Math.round(value / period) * period;
}

function numeralStrokes(numeral: string): Stroke[] {
  const [thick, thin, top] = [0.0058, 0.0022, NUMERAL_HALF_HEIGHT];
  const widths = [...numeral].map((letter): number => (letter === 'I' ? 0.026 : 0.064));
  const halfWidth = widths.reduce((sum, width) => sum + width) / 2;
  const serifs = [top, -top].map((y): Stroke => [[-halfWidth, y], [halfWidth, y], thin]);
  let left = -halfWidth;
  const stems = [...numeral].flatMap((letter, index): Stroke[] => {
    const middle = left + widths[index] / 2;
    left += widths[index];
    const stem = (from: number, to: number, width: number): Stroke => [
      [middle + from, top - width],
      [middle + to, width - top],
      width,
    ];
    if (letter === 'I') return [stem(0, 0, thick)];
    const foot = letter === 'X' ? 0.02 : 0;
    return [stem(-0.02, foot, thick), stem(0.02, -foot, thin)];
  });
  return [...serifs, ...stems];
}

const NUMERALS = 'XII I II III IIII V VI VII VIII IX X XI'.split(' ').map(numeralStrokes);

function distanceToInk(radius: number, clockAngle: number): number {
  const hour = Math.round((clockAngle / TURN) * 12 + 12) % 12;
  // Numerals stand with their feet outwards, so the nearest ones read upright from any side.
  const [outward, sideways] = polar(radius, offCentre(clockAngle, TURN / 12));
  let distance = Infinity;
  for (const stroke of NUMERALS[hour]) {
    distance = Math.min(distance, distanceToStroke(-sideways, NUMERAL_RADIUS - outward, stroke));
  }
  const minute = Math.max(
    Math.abs(offCentre(clockAngle, TURN / 120)) * radius - 0.002,
    Math.abs(radius - 0.96) - 0.016,
  );
  return Math.min(distance, minute, Math.abs(radius - 0.942) - 0.0016);
}

const STAR_CELL = 0.075;
const STAR_COLUMNS = Math.ceil(2 / STAR_CELL) + 1;
const random = seededRandom(1704);
/** One star to a cell: its offset, and its size. */
const STARS = times(STAR_COLUMNS ** 2, () => [random() - 0.5, random() - 0.5, 0.005 + random() ** 4 * 0.02]);

function distanceToWire(x: number, y: number, radius: number, clockAngle: number): number {
  const border = Math.abs(radius - SKY_RADIUS) - 0.008;
  if (radius > SKY_RADIUS) return border;
  const column = Math.round((x + 1) / STAR_CELL);
  const row = Math.round((y + 1) / STAR_CELL);
  const [offsetX, offsetY, size] = STARS[row * STAR_COLUMNS + column];
  const room = STAR_CELL - 2 * size;
  const starX = Math.abs(offCentre(x + 1, STAR_CELL) - offsetX * room);
  const starY = Math.abs(offCentre(y + 1, STAR_CELL) - offsetY * room);
  const star = ((starX ** 0.6 + starY ** 0.6) ** (1 / 0.6) - size) / 2;
  const parallel = Math.abs(offCentre(radius, 0.25)) - 0.0012;
  const meridian = Math.abs(offCentre(clockAngle + TURN / 24, TURN / 12)) * radius - 0.001;
  return Math.min(border, star, parallel, meridian);
}

function dialTexel(u: number, v: number): Texel {
  const x = u * 2 - 1;
  const y = 1 - v * 2;
  const radius = Math.sqrt(x * x + y * y);
  const clockAngle = Math.atan2(x, y);
  const isSky = radius < SKY_RADIUS;
  const wireDistance = distanceToWire(x, y, radius, clockAngle);
  const wire = smoothstep(TEXEL * 0.7, -TEXEL * 0.7, wireDistance);
  const ink = isSky ? 0 : smoothstep(TEXEL * 0.7, -TEXEL * 0.7, distanceToInk(radius, clockAngle));
  const enamel = isSky ? mixColors(rgb(0x0d1f5c), rgb(0x14489c), radius / SKY_RADIUS) : mixColors(IVORY, INK, ink);
  return {
    color: mixColors(enamel, GOLD, wire),
    height: smoothstep(TEXEL * 1.5, -TEXEL * 1.5, wireDistance) * 0.9 - ink * 0.5,
    roughness: mix(0.24, 0.4, wire),
    metallic: wire * 0.8,
  };
}

export const DIAL: Finish = { name: 'Enamel dial', maps: paint(SIZE, SIZE, dialTexel) };
