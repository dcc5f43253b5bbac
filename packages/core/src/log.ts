import { printable } from './printable.js';

/** How serious a logged message is. */
export type LogLevel = 'warn' | 'error';

/** Receives everything that the engine logs. */
export type LogSink = (level: LogLevel, message: string, ...details: unknown[]) => void;

// The message is not the console's first argument, which would read a "%c" in a URL as a format.
const consoleSink: LogSink = (level, message, ...details): void => console[level]('[tickwork]', message, ...details);

let currentSink = consoleSink;

/** Sends the engine's log to `sink`, or back to the console for `null`. Returns the sink it replaces. */
export function setLogSink(sink: LogSink | null): LogSink {
  const previous = currentSink;
  currentSink = sink ?? consoleSink;
  return previous;
}

/** The engine's log. It writes to the console until {@link setLogSink} is called. */
export const log = {
  /** Reports something that works, but probably not as intended. */
  warn(message: string, ...details: unknown[]): void {
    currentSink('warn', printable(message), ...details);
  },
  /** Reports a failure that has no caller to be thrown to. */
  error(message: string, ...details: unknown[]): void {
    currentSink('error', printable(message), ...details);
  },
};
