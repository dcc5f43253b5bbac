// One field to a line, so that git merges changes to different fields, and short lists on one, so that people can read it.
import type { Fields } from '../format.js';

const WIDTH = 120;

/** Stands for an entry's id, which is settled only when all entries are known. */
export class Id {
  text = '';
  toJSON(): string {
    return this.text;
  }
}

const isLeaf = (value: unknown): boolean => typeof value !== 'object' || value === null || value instanceof Id;

function inline(value: unknown): string {
  if (isLeaf(value)) return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map(inline).join(', ')}]`;
  const fields = fieldsOf(value).map(([key, item]) => `${JSON.stringify(key)}: ${inline(item)}`);
  return fields.length > 0 ? `{ ${fields.join(', ')} }` : '{}';
}

const fieldsOf = (value: unknown): [string, unknown][] =>
  Object.entries(value as Fields).filter(([, item]) => item !== undefined);

function wrapNumbers(numbers: readonly number[], width: number): string[] {
  const lines = [''];
  for (const number of numbers) {
    if (lines[lines.length - 1].length + String(number).length + 3 > width) lines.push('');
    lines[lines.length - 1] += (lines[lines.length - 1] && ', ') + number;
  }
  return lines;
}

/** The file, its lists, their entries and those entries' fields are always spread out. */
export function toText(value: unknown, depth = 0): string {
  if (isLeaf(value)) return JSON.stringify(value);
  const indent = '  '.repeat(depth + 1);
  const width = Math.max(40, WIDTH - indent.length);
  const isArray = Array.isArray(value);
  const isNumbers = isArray && value.every((item) => typeof item === 'number');
  const mayBeInline = depth > 3 || (isArray && depth > 2) || Object.keys(value as object).length === 0;
  if (mayBeInline && !(isArray && value.length > width)) {
    const line = inline(value);
    if (line.length <= width - 20 || (isNumbers && value.length <= 4)) return line;
  }
  const lines = isNumbers
    ? wrapNumbers(value, width)
    : isArray
      ? value.map((item) => toText(item, depth + 1))
      : fieldsOf(value).map(([key, item]) => `${JSON.stringify(key)}: ${toText(item, depth + 1)}`);
  return `${isArray ? '[' : '{'}\n${indent}${lines.join(`,\n${indent}`)}\n${indent.slice(2)}${isArray ? ']' : '}'}`;
}
