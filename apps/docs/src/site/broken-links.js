// Checks the finished pages, so that it covers every link however it was made.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const SITE = 'file:///site/';

/**
 * @param {string} folder
 * @returns {string[]} A message for each link to a file or an anchor that the site does not have.
 */
export function findBrokenLinks(folder) {
  const files = new Set(
    readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((file) => file.replaceAll('\\', '/')),
  );
  const pages = new Map(
    [...files]
      .filter((file) => file.endsWith('.html'))
      .map((file) => {
        const tags = readFileSync(join(folder, file), 'utf8').match(/<\w[^>]*>/g) ?? [];
        const values = (/** @type {RegExp} */ attribute) =>
          new Set(tags.flatMap((tag) => attribute.exec(tag)?.[1] ?? []));
        return [file, { anchors: values(/ id="([^"]*)"/), links: values(/^<(?!use).* (?:href|src)="([^"]*)"/) }];
      }),
  );

  const problems = [];
  for (const [file, { links }] of pages) {
    for (const link of links) {
      const url = new URL(link, SITE + file);
      if (url.protocol !== 'file:') continue;
      const target = decodeURIComponent(url.pathname).replace(/\/$/, '/index.html').replace('/site/', '');
      const anchor = decodeURIComponent(url.hash.slice(1));
      const isAnchorMissing = anchor && pages.get(target)?.anchors.has(anchor) === false;
      if (!files.has(target) || isAnchorMissing) problems.push(`${file}: the link to ${link} leads nowhere.`);
    }
  }
  return problems;
}
