import type { Application } from '@tickwork/app';
import { DestroyScope, setLogSink } from '@tickwork/core';
import { StatsOverlay } from '@tickwork/diagnostics';
import { flushPendingDisposals } from '@tickwork/lifetime';
import { element } from '../dom.js';
import type { Backend, Choices } from '../kit/index.js';
import { describeError } from '../kit/messages.js';
import { Ui } from '../kit/ui.js';
import type { CatalogEntry } from './catalog.js';
import { reloadPage } from './reload.js';

/** One example on one backend, from its download to its teardown. */
export class ExampleRun {
  readonly entry: CatalogEntry;
  readonly backend: Backend;
  readonly ui: Ui;
  /** Resolves when the example's function has returned or thrown. */
  readonly started: Promise<void>;
  /** What the example attached. */
  app: Application | null = null;
  /** Whether it did not download or did not start. */
  hasFailed = false;

  readonly #scope = new DestroyScope();
  // A canvas keeps its first kind of context, so each run has its own.
  readonly #canvas = element('canvas', { tabIndex: 0 });
  readonly #picture: HTMLElement;
  /** The canvas, or a button of a game's menu. */
  #lastFocused: HTMLElement = this.#canvas;

  constructor(stage: HTMLElement, entry: CatalogEntry, backend: Backend, choices: Choices) {
    this.entry = entry;
    this.backend = backend;
    this.ui = new Ui(choices);
    this.#canvas.ariaLabel = `${entry.title}. ${entry.description}`;
    this.#picture = element('div', { className: 'picture' }, this.#canvas, this.ui.overlay);
    this.#picture.addEventListener('focusin', ({ target }) => {
      if (!this.ui.overlay.contains(target as Node)) this.#lastFocused = target as HTMLElement;
    });
    stage.append(this.#picture, this.ui.bar);
    this.#showEngineLog();
    this.started = this.#start();
    this.ui.run(() => this.started);
    this.ui.progress(0);
  }

  /** Gives the example the keyboard. */
  focus(): void {
    this.#lastFocused.focus({ preventScroll: true });
  }

  /** Safe at any moment of the example's start. */
  destroy(): void {
    this.app = null;
    try {
      this.#scope.destroy();
    } catch (error) {
      // The next example must still open.
      reportError(error);
    }
    flushPendingDisposals();
    this.ui.destroy();
    this.#picture.remove();
    // The browser frees a canvas's own buffer only when it collects the element.
    this.#canvas.width = this.#canvas.height = 0;
  }

  async #start(): Promise<void> {
    const { backend, ui } = this;
    const scope = this.#scope;
    try {
      const example = await this.entry.load();
      if (!scope.destroyed)
        await example({ canvas: this.#canvas, backend, ui, scope, attach: (app) => this.#attach(app) });
    } catch (error) {
      if (scope.destroyed) return;
      this.hasFailed = true;
      ui.error(error, reloadPage);
      // A browser without the backend is no fault of the example; anything else deserves its stack in the console.
      if ((error as { code?: string } | null)?.code !== 'BACKEND_UNAVAILABLE') reportError(error);
    }
  }

  #attach<App extends Application>(app: App): App {
    this.#scope.track(() => app.disposeAll());
    if (this.#scope.destroyed) return app;
    this.app = app;
    app.systems.add(new StatsOverlay({ stats: app.stats, parent: this.#picture }));
    return app;
  }

  #showEngineLog(): void {
    const previous = setLogSink((level, message, ...details) => {
      previous(level, message, ...details);
      const text = [message, ...details.filter((detail) => detail instanceof Error).map(describeError)].join(' ');
      if (level === 'error') this.ui.error(text);
      else this.ui.warn(text);
    });
    this.#scope.track(() => setLogSink(previous));
  }
}
