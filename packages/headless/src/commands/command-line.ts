import { setLogSink } from '@tickwork/core';
import { findOwnPackage } from '../starter/installed-packages.js';
import {
  type Command,
  EXIT_FAILURE,
  EXIT_SUCCESS,
  EXIT_USAGE,
  formatColumns,
  formatHelp,
  readArguments,
  UsageError,
} from './command.js';
import { createCommand } from './create.js';
import { inspectCommand } from './inspect.js';
import { renderCommand } from './render.js';
import { messageOf, type Streams, Terminal } from './terminal.js';

const COMMANDS: Record<string, Command> = { render: renderCommand, inspect: inspectCommand, create: createCommand };

function formatOverview(): string[] {
  return [
    'Usage: tickwork <command> [options]',
    '',
    'Commands:',
    ...formatColumns(Object.entries(COMMANDS).map(([name, { summary }]) => [name, summary])),
    '',
    'Options:',
    ...formatColumns([
      ['-h, --help', 'Show this help; after a command, show its options'],
      ['-v, --version', 'Show the version'],
    ]),
    '',
    'The exit code is 0 on success, 1 if anything failed, and 2 for a wrong command line.',
  ];
}

function isCommand(name: string | undefined): name is string {
  return name !== undefined && Object.hasOwn(COMMANDS, name);
}

async function dispatch([name, ...args]: string[], terminal: Terminal): Promise<number> {
  if (name === undefined) {
    terminal.note(formatOverview());
    return EXIT_USAGE;
  }
  if (['--version', '-v'].includes(name)) {
    terminal.print(findOwnPackage().manifest.version);
  } else if (['--help', '-h', 'help'].includes(name)) {
    terminal.print(isCommand(args[0]) ? formatHelp(args[0], COMMANDS[args[0]]) : formatOverview());
  } else {
    if (!isCommand(name)) throw new UsageError(`"${name}" is no command. Use ${Object.keys(COMMANDS).join(', ')}.`);
    const given = readArguments(COMMANDS[name], args);
    if (!given.switches.has('help')) return COMMANDS[name].run(given, terminal);
    terminal.print(formatHelp(name, COMMANDS[name]));
  }
  return EXIT_SUCCESS;
}

/** Runs the `tickwork` command, and resolves to its exit code. */
export async function runCommandLine(args: string[], streams: Streams): Promise<number> {
  const terminal = new Terminal(streams);
  const program = isCommand(args[0]) ? `tickwork ${args[0]}` : 'tickwork';
  const formerSink = setLogSink((level, message) =>
    terminal.note(`${level === 'warn' ? 'warning' : level}: ${message}`),
  );
  try {
    return await dispatch(args, terminal);
  } catch (error) {
    terminal.note(`${program}: ${messageOf(error)}`);
    if (!(error instanceof UsageError)) return EXIT_FAILURE;
    terminal.note(`See "${program} --help".`);
    return EXIT_USAGE;
  } finally {
    setLogSink(formerSink);
  }
}
