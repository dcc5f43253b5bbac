import type { Application } from '@tickwork/app';
import { byId } from '../dom.js';
import type { Backend } from '../kit/index.js';
import { addressOfExample, addressWith, amendAddress, createChoices, readAddress } from './address.js';
import { BackendSwitch } from './backend-switch.js';
import { CATALOG, type CatalogEntry, GAMES } from './catalog.js';
import { ExampleList } from './example-list.js';
import { ExampleRun } from './example-run.js';
import { reloadPage } from './reload.js';
import { SourcePanel } from './source-panel.js';

/** The page, which shows what its address says. Tests and the console reach it as `window.playground`. */
export class Playground {
  /** The names of all examples. */
  readonly examples: readonly string[] = CATALOG.map(({ name }) => name);
  /** For the console: `(await playground.importSceneFiles()).saveScene(playground.app.scene, playground.app)`. */
  readonly importSceneFiles = (): Promise<object> => import('@tickwork/scene-files');
  /** For the console, where an example has no asset manager to load such a file with. */
  readonly importAssets = (): Promise<object> => import('@tickwork/assets');

  readonly #list = new ExampleList((name) => this.#choose(name));
  readonly #source = new SourcePanel();
  readonly #backends = new BackendSwitch((backend) => this.#amend({ backend }));
  /** The examples that have failed to start since the page was loaded. */
  readonly #failed = new Set<string>();
  #choices = createChoices();
  #run: ExampleRun | null = null;
  #isOffScreen = false;
  /** The application that waits to be scrolled back into view. */
  #resting: Application | null = null;

  constructor() {
    for (const panel of ['stats', 'source'] as const) {
      byId(`${panel}-toggle`).onclick = (): void => this.#amend({ [panel]: `${!readAddress()[panel]}` });
    }
    document.querySelector('header')?.addEventListener('click', ({ detail, target }) => {
      // Whoever came by keyboard is working the header. A label focuses its input after this event.
      if (detail > 0 && !byId('menu-toggle').contains(target as Node)) setTimeout(() => this.#focusGame());
    });
    window.addEventListener('popstate', () => {
      this.#followAddress();
      this.#focusGame();
    });
    if (readAddress().embed) {
      new IntersectionObserver((changes) => {
        this.#isOffScreen = !changes[changes.length - 1].isIntersecting;
        this.#restWhileOffScreen();
      }).observe(document.body);
    }
    this.#followAddress();
  }

  /** The running example's application, or null. */
  get app(): Application | null {
    return this.#run?.app ?? null;
  }

  /** Opens an example, by default on the backend that is chosen, and waits until it has {@link settled}. */
  open(example: string, backend?: Backend): Promise<void> {
    const url = example === readAddress().example ? addressWith({}) : addressOfExample(example);
    if (backend) url.searchParams.set('backend', backend);
    if (url.href !== location.href) history.pushState(null, '', url);
    this.#followAddress();
    return this.settled();
  }

  /** Resolves when the example has started or failed to, and the handlers of its controls, such as loads, are done. */
  async settled(): Promise<void> {
    for (let run: ExampleRun | null = null; run !== this.#run; ) {
      run = this.#run;
      await run?.ui.settled();
    }
  }

  /** Tears the example down, as a switch does, and opens no other. */
  close(): void {
    this.#run?.destroy();
    this.#run = this.#resting = null;
  }

  #choose(name: string): void {
    void this.open(name);
    if (this.#failed.has(name)) this.#run?.ui.retry(reloadPage);
    this.#run?.focus();
  }

  /** A link or a button would keep Space and Enter for itself, and the backend switch the arrows. */
  #focusGame(): void {
    if (this.#run && GAMES.includes(this.#run.entry.name)) this.#run.focus();
  }

  #amend(changes: Record<string, string>): void {
    amendAddress(changes);
    this.#followAddress();
  }

  #followAddress(): void {
    const { example, backend, embed, stats, source } = readAddress();
    const entry = CATALOG.find(({ name }) => name === example) ?? CATALOG[0];
    document.title = `${entry.title} · Tickwork playground`;
    byId('title').textContent = entry.title;
    byId('description').textContent = entry.description;
    byId('stats-toggle').ariaPressed = `${stats}`;
    byId('source-toggle').ariaPressed = `${source}`;
    byId('full-page').setAttribute('href', addressWith({ embed: null }).href);
    document.body.classList.toggle('embed', embed);
    document.body.classList.toggle('no-stats', !stats);
    this.#list.showCurrent(entry);
    void this.#source.show(source ? entry : null);

    if (entry !== this.#run?.entry || backend !== this.#run.backend) void this.#start(entry, backend);
    if (entry.name !== example) this.#run?.ui.warn(`There is no example named "${example}".`);
  }

  async #start(entry: CatalogEntry, backend: Backend): Promise<void> {
    if (entry !== this.#run?.entry) this.#choices = createChoices();
    this.close();
    this.#backends.showChosen(backend);
    const run = new ExampleRun(byId('stage'), entry, backend, this.#choices);
    this.#run = run;
    await run.started;
    if (run.hasFailed) this.#failed.add(entry.name);
    else if (run === this.#run) this.#failed.delete(entry.name);
    this.#restWhileOffScreen();
    await this.#backends.showRunning(backend, run.app?.renderer?.backend, () => run === this.#run);
  }

  /** A page of docs may embed many examples, and the browser goes on sending frames to all of them. */
  #restWhileOffScreen(): void {
    if (this.#isOffScreen && this.app?.running) {
      this.#resting = this.app;
      this.#resting.stop();
    } else if (!this.#isOffScreen) {
      this.#resting?.start();
      this.#resting = null;
    }
  }
}
