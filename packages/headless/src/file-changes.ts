import { rmdirSync, rmSync } from 'node:fs';
import { mkdir, open, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { setImmediate } from 'node:timers/promises';

/** Ctrl+C, `kill` and a closed terminal. */
const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Makes files and folders, never over one that exists, and remembers them so that it can take back just those. */
export class FileChanges {
  readonly #undoSteps: (() => void)[] = [];
  readonly #stopping: AbortSignal;

  constructor(stopping: AbortSignal) {
    this.#stopping = stopping;
  }

  /** Makes a folder and those above it, where they are missing. */
  async makeFolder(path: string): Promise<void> {
    const exists = (): Promise<unknown> => stat(path).catch(() => null);
    if (await exists()) return;
    if (dirname(path) !== path) await this.makeFolder(dirname(path));
    try {
      await mkdir(path);
      this.#undoSteps.push(() => rmdirSync(path));
    } catch (error) {
      // Another process was quicker, or the path ends in "..".
      if (!(await exists())) throw error;
    }
  }

  /** Fails with `EEXIST` if anything has that name, a broken link included. */
  async makeFile(path: string, contents: string | Uint8Array): Promise<void> {
    const file = await open(path, 'wx');
    this.#undoSteps.push(() => rmSync(path));
    await file.writeFile(contents).finally(() => file.close());
    this.#stopping.throwIfAborted();
  }

  undo(): void {
    for (const step of this.#undoSteps.reverse()) {
      try {
        step();
      } catch {
        // It is gone already, or is a folder that someone else has put a file in.
      }
    }
  }
}

/** Takes back what `work` has made if it fails, or if the process is told to stop before its last file is written. */
export async function changeFiles(work: (changes: FileChanges) => Promise<void>): Promise<void> {
  const stopping = new AbortController();
  const changes = new FileChanges(stopping.signal);
  const stop = (name: NodeJS.Signals): void => stopping.abort(name);
  for (const name of STOP_SIGNALS) process.on(name, stop);
  try {
    await work(changes);
  } catch (error) {
    changes.undo();
    throw error;
  } finally {
    // A signal that has arrived is delivered in the next turn of the event loop.
    await setImmediate();
    for (const name of STOP_SIGNALS) process.off(name, stop);
    // Dying of the signal, unlike an exit code, also ends a shell's loop.
    if (stopping.signal.aborted) process.kill(process.pid, stopping.signal.reason);
  }
}
