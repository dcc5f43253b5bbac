import { parseArgs } from 'node:util';
import type { Terminal } from './terminal.js';

export const EXIT_SUCCESS = 0;
export const EXIT_FAILURE = 1;
export const EXIT_USAGE = 2;

/** A command line that cannot be understood. Nothing has been done when it is thrown. */
export class UsageError extends Error {}

export interface Option {
  /** What help calls the option's value. Without one, it is a switch. */
  value?: string;
  short?: string;
  help: string;
}

export interface Arguments {
  operands: string[];
  values: Record<string, string | undefined>;
  switches: Set<string>;
}

export interface Command {
  /** What follows the command's name. */
  usage: string;
  summary: string;
  options: Record<string, Option>;
  examples: string[];
  /** Resolves to the exit code. */
  run(given: Arguments, terminal: Terminal): Promise<number>;
}

const HELP_OPTION: Option = { short: 'h', help: 'Show this help' };

export function readArguments(command: Command, args: string[]): Arguments {
  const known = new Map(Object.entries({ ...command.options, help: HELP_OPTION }));
  const options = Object.fromEntries(
    [...known].map(([name, { value, short }]) => [
      name,
      { type: value ? ('string' as const) : ('boolean' as const), ...(short && { short }) },
    ]),
  );
  // Strict parsing would refuse a negative number as a value.
  const { tokens } = parseArgs({ args, options, strict: false, tokens: true });
  const given: Arguments = { operands: [], values: {}, switches: new Set() };
  for (const token of tokens) {
    if (token.kind === 'positional') given.operands.push(token.value);
    if (token.kind !== 'option') continue;
    const { name, rawName, value, inlineValue } = token;
    const option = known.get(name);
    if (!option) throw new UsageError(`there is no option ${rawName}.`);
    if (option.value) {
      if (!value || (!inlineValue && /^-[^\d.]/.test(value))) throw new UsageError(`${rawName} needs ${option.value}.`);
      given.values[name] = value;
    } else {
      if (value !== undefined) throw new UsageError(`${rawName} takes no value.`);
      given.switches.add(name);
    }
  }
  return given;
}

/** Lines of two columns, the first padded to its widest. */
export function formatColumns(rows: readonly (readonly [string, string])[], indent = '  '): string[] {
  const width = rows.reduce((widest, [first]) => Math.max(widest, first.length), 0);
  return rows.map(([first, second]) => `${indent}${first.padEnd(Math.min(width, 48))}  ${second}`.trimEnd());
}

export function formatHelp(name: string, { usage, summary, options, examples }: Command): string[] {
  const rows = Object.entries({ ...options, help: HELP_OPTION }).map(
    ([long, { short, value = '', help }]) => [`${short ? `-${short},` : '   '} --${long} ${value}`, help] as const,
  );
  return [
    `${summary}.`,
    '',
    `Usage: tickwork ${name} ${usage}`,
    '',
    'Options:',
    ...formatColumns(rows),
    '',
    'Examples:',
    ...examples.map((example) => `  tickwork ${name} ${example}`),
  ];
}
