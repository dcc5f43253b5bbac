import type { Example } from '../kit/index.js';

interface Summary {
  readonly title: string;
  readonly description: string;
}

/** A file in src/examples. */
export interface CatalogEntry extends Summary {
  /** The file's name, less `.ts`. */
  readonly name: string;
  load(): Promise<Example>;
  loadSource(): Promise<string>;
}

export const FIRST_EXAMPLE = 'viewer';
export const GAMES: readonly string[] = ['glimmerwood', 'platformer'];

const summaries = import.meta.glob<Summary>('../examples/*.ts', { query: '?summary', import: 'default', eager: true });
const modules = import.meta.glob<Example>('../examples/*.ts', { import: 'default' });
const sources = import.meta.glob<string>('../examples/*.ts', { query: '?raw', import: 'default' });

/** The first example, then the others by title. */
export const CATALOG: readonly CatalogEntry[] = Object.entries(summaries)
  .map(([path, summary]) => ({
    ...summary,
    name: path.slice(path.lastIndexOf('/') + 1, -'.ts'.length),
    load: modules[path],
    loadSource: sources[path],
  }))
  .sort((one, other) => rank(one) - rank(other) || one.title.localeCompare(other.title, 'en'));

function rank({ name }: CatalogEntry): number {
  return name === FIRST_EXAMPLE ? 0 : 1;
}
