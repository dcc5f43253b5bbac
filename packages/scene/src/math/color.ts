import { describeValue, TickworkError } from '@tickwork/core';
import { hexOfColorName } from './color-names.js';
import type { NumberArray, ReadonlyNumberArray } from './types.js';

/**
 * A colour. Strings (`'#c84'`, `'#cc884480'`, `'rgb(204 136 68)'`, `'hsl(30 57% 53%)'`, `'tomato'`) and numbers
 * (`0xcc8844`) are sRGB. Arrays of three or four numbers are linear, and may exceed 1.
 */
export type ColorInput = string | number | ReadonlyNumberArray;

const DEGREES_PER_UNIT: Record<string, number | undefined> = { deg: 1, grad: 0.9, rad: 180 / Math.PI, turn: 360 };

/** Converts one sRGB channel, from 0 to 1, to linear light. */
export function srgbToLinear(channel: number): number {
  return channel <= 0.04045 ? channel / 12.92 : ((channel + 0.055) / 1.055) ** 2.4;
}

/**
 * Writes a colour's linear red, green and blue into `out`, and its alpha if it states one.
 * @returns `out`, by default a new array with alpha 1.
 */
export function parseColor(color: ColorInput, out: NumberArray = [0, 0, 0, 1]): NumberArray {
  const isLinear = typeof color === 'object';
  const channels = isLinear ? color : readSrgb(color);
  let isValid = channels?.length === 3 || channels?.length === 4;
  for (let index = 0; isValid && index < channels.length; index++) isValid = Number.isFinite(channels[index]);
  if (!isValid) {
    throw new TickworkError(
      'INVALID_COLOR',
      `${Array.isArray(color) ? `[${color}]` : describeValue(color)} is not a colour. Use "#rrggbb", "rgb()", "hsl()", a CSS name, 0xrrggbb, or 3 or 4 linear numbers.`,
    );
  }
  for (let index = 0; index < 3; index++) out[index] = isLinear ? channels[index] : srgbToLinear(channels[index]);
  if (channels.length === 4) out[3] = channels[3];
  return out;
}

/** The sRGB channels from 0 to 1, or none if the colour cannot be read. */
function readSrgb(color: string | number): number[] {
  // With eight digits a number could as well be ARGB as RGBA, and would lose its leading zeros.
  if (typeof color === 'number' && color > 0xffffff) return [];
  const spelled = typeof color === 'number' ? `#${color.toString(16).padStart(6, '0')}` : `${color}`;
  const lowerCase = spelled.trim().toLowerCase();
  const text = hexOfColorName(lowerCase) ?? lowerCase;
  if (/^#([\da-f]{3,4}|[\da-f]{6}|[\da-f]{8})$/.test(text)) {
    const pairs = text.length > 5 ? text : text.replace(/\w/g, '$&$&');
    return Array.from(pairs.matchAll(/\w\w/g), ([pair]) => Number.parseInt(pair, 16) / 255);
  }

  const [, model, list] = /^(rgb|hsl|hwb)a?\((.*)\)$/s.exec(text) ?? [];
  if (!model) return [];
  const parts = list
    .replaceAll('none', '0')
    .trim()
    .split(/[\s,/]+/);
  const values = parts.map((part, index) => {
    const [, digits, unit] = /^([+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?)(%|[a-z]*)$/.exec(part) ?? [];
    if (index === 0 && model !== 'rgb') return Number(digits) * (DEGREES_PER_UNIT[unit || 'deg'] ?? Number.NaN);
    const plainRange = index === 3 ? 1 : model === 'rgb' ? 255 : 100;
    return Math.min(Math.max(Number(digits) / (unit === '%' ? 100 : unit ? Number.NaN : plainRange), 0), 1);
  });
  if (model === 'rgb') return values;

  const [hue, second, third, ...alpha] = values;
  const rgb = [0, 8, 4].map((phase) => {
    const hour = (((phase + hue / 30) % 12) + 12) % 12;
    // The channel of the pure hue, from -1 to 1.
    const pure = -Math.max(-1, Math.min(hour - 3, 9 - hour, 1));
    if (model === 'hsl') return third + second * Math.min(third, 1 - third) * pure;
    return (second + (Math.max(1 - second - third, 0) * (pure + 1)) / 2) / Math.max(second + third, 1);
  });
  return [...rgb, ...alpha];
}
