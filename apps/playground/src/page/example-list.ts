import { byId, element } from '../dom.js';
import { addressOfExample } from './address.js';
import { CATALOG, type CatalogEntry } from './catalog.js';

/** The links to the examples. On a narrow screen they are a menu. */
export class ExampleList {
  readonly #links = new Map<CatalogEntry, HTMLAnchorElement>();
  readonly #menuToggle = byId('menu-toggle');

  constructor(onChoose: (name: string) => void) {
    for (const entry of CATALOG) {
      const link = element('a', {}, element('strong', {}, entry.title), element('small', {}, entry.description));
      link.onclick = (event): void => {
        // These ask for a new tab or window.
        if (event.ctrlKey || event.metaKey || event.shiftKey) return;
        event.preventDefault();
        this.#closeMenu();
        onChoose(entry.name);
      };
      this.#links.set(entry, link);
      byId('example-list').append(element('li', {}, link));
    }
    this.#menuToggle.onclick = (): void => (this.#isMenuOpen ? this.#closeMenu() : this.#openMenu());
    window.addEventListener('keydown', ({ key }) => key === 'Escape' && this.#closeMenu());
    document.querySelector('main')?.addEventListener('pointerdown', () => this.#closeMenu());
  }

  showCurrent(current: CatalogEntry): void {
    for (const [entry, link] of this.#links) {
      link.href = addressOfExample(entry.name).href;
      link.ariaCurrent = entry === current ? 'page' : null;
    }
  }

  get #isMenuOpen(): boolean {
    return this.#menuToggle.ariaExpanded === 'true';
  }

  #openMenu(): void {
    this.#menuToggle.ariaExpanded = 'true';
    [...this.#links.values()].find((link) => link.ariaCurrent)?.focus();
  }

  #closeMenu(): void {
    if (!this.#isMenuOpen) return;
    this.#menuToggle.ariaExpanded = 'false';
    this.#menuToggle.focus();
  }
}
