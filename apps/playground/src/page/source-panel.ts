import { byId, element } from '../dom.js';
import { describeError } from '../kit/messages.js';
import type { CatalogEntry } from './catalog.js';
import { reloadPage } from './reload.js';

async function highlight(entry: CatalogEntry): Promise<HTMLElement[]> {
  const [source, { parse }, typescript] = await Promise.all([
    entry.loadSource(),
    import('sugar-high/core'),
    import('sugar-high/lang/typescript'),
  ]);
  return parse(source.trimEnd(), typescript).lines.map(({ tokens, value: text }) => {
    const words = tokens.map(({ type, value }) => element('span', { className: type }, value));
    const line = element('span', { className: 'line' }, ...words, '\n');
    line.style.setProperty('--indent', `${text.length - text.trimStart().length}ch`);
    return line;
  });
}

function describeFailure(error: unknown): HTMLElement[] {
  const text = element('p', {}, `The source did not load: ${describeError(error)}`);
  const onclick = (): Promise<void> => reloadPage().catch((next) => text.replaceChildren(describeError(next)));
  return [text, element('button', { type: 'button', onclick }, 'Try again')];
}

/** An example's source. It and the highlighter are downloaded when they are first shown. */
export class SourcePanel {
  readonly #panel = byId('source');
  readonly #code = byId('source-code');
  #shown: CatalogEntry | null = null;

  /** Null hides the panel. */
  async show(entry: CatalogEntry | null): Promise<void> {
    this.#panel.hidden = entry === null;
    if (entry === null || entry === this.#shown) return;
    this.#shown = entry;
    byId('source-name').textContent = `src/examples/${entry.name}.ts`;
    this.#code.replaceChildren();
    const lines = await highlight(entry).catch(describeFailure);
    if (entry === this.#shown) this.#code.replaceChildren(...lines);
  }
}
