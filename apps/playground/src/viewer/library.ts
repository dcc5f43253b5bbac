import type { LocalFile } from '@tickwork/assets';
import { DestroyScope } from '@tickwork/core';
import type { Select, Ui } from '../kit/ui.js';

export interface LibraryOptions {
  label: string;
  /** The entries that are always there. The first is shown at the start. */
  builtIn: readonly string[];
  /** The entries that some files give. */
  list(files: readonly LocalFile[]): string[];
  /** Shows an entry, unless `load` has been destroyed by then. If it throws, it must have changed nothing. */
  show(entry: string, files: readonly LocalFile[], load: DestroyScope): Promise<void>;
}

/** A list of things to show one at a time. It takes the user's files only once one of them has opened. */
export class Library {
  /** The user's files that the list is of. */
  files: readonly LocalFile[] = [];
  /** The last of the user's entries that did not open, unless one has opened since. */
  failed: { path: string; files: readonly LocalFile[] } | null = null;

  readonly #ui: Ui;
  readonly #scope: DestroyScope;
  readonly #options: LibraryOptions;
  readonly #select: Select;
  #load = new DestroyScope();
  #shown: string | null = null;

  constructor(ui: Ui, scope: DestroyScope, options: LibraryOptions) {
    this.#ui = ui;
    this.#scope = scope;
    this.#options = options;
    this.#select = ui.select(options.label, options.builtIn, (entry) => this.#choose(entry));
  }

  /** Shows the first of `entries` that opens, and lists `files` in place of the former ones. */
  async offer(files: readonly LocalFile[], entries = this.#options.list(files)): Promise<void> {
    for (const entry of entries) {
      const outcome = await this.#open(entry, files);
      if (outcome === 'failed') continue;
      if (outcome === 'shown') {
        this.files = files;
        this.#select.show(this.#entries, entry);
      }
      return;
    }
    // The attempt may have cancelled the load of what the list says.
    if (entries.length > 0 && this.#select.value !== this.#shown) await this.#choose(this.#select.value);
  }

  /** Lists files that were taken before, and shows what was chosen then. */
  restore(files: readonly LocalFile[]): void {
    this.files = files;
    if (files.length > 0) this.#select.setOptions(this.#entries);
  }

  get #entries(): string[] {
    return [...this.#options.list(this.files), ...this.#options.builtIn];
  }

  async #choose(entry: string): Promise<void> {
    const outcome = await this.#open(entry, this.files);
    if (outcome === 'cancelled') return;
    if (outcome === 'failed' && this.#shown !== null) this.#select.show(this.#entries, this.#shown);
    else if (this.#select.value !== entry) this.#select.show(this.#entries, entry);
  }

  async #open(entry: string, files: readonly LocalFile[]): Promise<'shown' | 'failed' | 'cancelled'> {
    // Destroying a load's scope cancels it, and frees whatever it has made so far.
    this.#scope.untrack(this.#load);
    this.#load.destroy();
    const load = this.#scope.track(new DestroyScope());
    this.#load = load;
    const isBuiltIn = this.#options.builtIn.includes(entry);
    try {
      await this.#options.show(entry, files, load);
    } catch (error) {
      if (load.destroyed) return 'cancelled';
      if (!isBuiltIn) this.failed = { path: entry, files };
      this.#ui.error(error, isBuiltIn ? () => this.#choose(entry) : undefined);
      return 'failed';
    }
    if (load.destroyed) return 'cancelled';
    this.#shown = entry;
    if (!isBuiltIn) this.failed = null;
    return 'shown';
  }
}
