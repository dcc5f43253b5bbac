import { TickworkError } from '@tickwork/core';
import { describeValue } from '../checks.js';
import type { NumberArray, ReadonlyNumberArray } from './types.js';

/**
 * A colour. Strings (`'#c84'`, `'#cc884480'`, `'rgb(204 136 68)'`, `'hsl(30 57% 53%)'`, CSS's basic names) and numbers
 * (`0xcc8844`) are sRGB. Arrays of three or four numbers are linear, and may exceed 1.
 */
export type ColorInput = string | number | ReadonlyNumberArray;

const NAMED_COLORS: Record<string, string | undefined> = {
  transparent: '#0000',
  black: '#000',
  silver: '#c0c0c0',
  gray: '#808080',
  grey: '#808080',
  white: '#fff',
  maroon: '#800000',
  red: '#f00',
  purple: '#800080',
  fuchsia: '#f0f',
  magenta: '#f0f',
  green: '#008000',
  lime: '#0f0',
  olive: '#808000',
  yellow: '#ff0',
  navy: '#000080',
  blue: '#00f',
  teal: '#008080',
  aqua: '#0ff',
  cyan: '#0ff',
  orange: '#ffa500',
};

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
      `${Array.isArray(color) ? `[${color}]` : describeValue(color)} is not a colour. Use "#rrggbb", "rgb()", "hsl()", a basic CSS name, 0xrrggbb, or 3 or 4 linear numbers.`,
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
  const text = `${NAMED_COLORS[lowerCase] ?? lowerCase}`;
  if (/^#([\da-f]{3,4}|[\da-f]{6}|[\da-f]{8})$/.test(text)) {
    const pairs = text.length > 5 ? text : text.replace(/\w/g, '$&$&');
    return Array.from(pairs.matchAll(/\w\w/g), ([pair]) => Number.parseInt(pair, 16) / 255);
  }

  const [, model, list] = /^(rgb|hsl)a?\((.*)\)$/.exec(text) ?? [];
  if (!model) return [];
  const parts = list.trim().split(/[\s,/]+/);
  // Only the hue, which comes first, has a unit of its own.
  const isReadable = (part: string, index: number): boolean =>
    /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/.test(part.replace(index === 0 && model === 'hsl' ? /deg$/ : /%$/, ''));
  if (!parts.every(isReadable)) return [];
  const fractions = parts.map((part, index) => {
    const plainRange = index === 3 ? 1 : model === 'rgb' ? 255 : 100;
    return Math.min(Math.max(Number.parseFloat(part) / (part.endsWith('%') ? 100 : plainRange), 0), 1);
  });
  if (model === 'rgb') return fractions;

  const [, saturation, lightness, ...alpha] = fractions;
  const halfChroma = saturation * Math.min(lightness, 1 - lightness);
  const rgb = [0, 8, 4].map((phase) => {
    const hour = (((phase + Number.parseFloat(parts[0]) / 30) % 12) + 12) % 12;
    return lightness - halfChroma * Math.max(-1, Math.min(hour - 3, 9 - hour, 1));
  });
  return [...rgb, ...alpha];
}
