import { readFile } from 'node:fs/promises';
import type { Plugin } from 'vite';

const QUERY = '?summary';
const HEADING = /^\/\/ (?<title>.+?)\r?\n\/\/ (?<description>.+?)\r?\n/;

/** Reads an example's title and description, which are its first two lines. */
export function readSummary(path: string, source: string): { title: string; description: string } {
  const { title, description } = HEADING.exec(source)?.groups ?? {};
  if (title) return { title, description };
  throw new Error(`${path}: an example starts with two comment lines, "// Title" and "// One-line description".`);
}

/** Makes `example.ts?summary` a module of those two lines, so that listing the examples loads none of their code. */
export function exampleSummaries(): Plugin {
  return {
    name: 'playground-example-summaries',
    enforce: 'pre',
    async load(id): Promise<string | null> {
      if (!id.endsWith(QUERY)) return null;
      const path = id.slice(0, -QUERY.length);
      return `export default ${JSON.stringify(readSummary(path, await readFile(path, 'utf8')))};`;
    },
  };
}
