import { type Font, Text, type TextOptions } from '@tickwork/sprites';

export const CREAM = '#fff2dc';
export const GOLD = '#ffd850';

export type MakeText = (text: string, options: TextOptions) => Text;

/** The font's pixels are an eighth of its size, so sizes are multiples of 8. */
export function writerOf(font: Font): MakeText {
  return (text, options) => new Text(text, { font, fontSize: 8, color: CREAM, ...options });
}
