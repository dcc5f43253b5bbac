// Finds the TypeScript in a page of Markdown.

/** @typedef {{ code: string, firstLine: number, isJsx: boolean, isPrelude: boolean }} CodeBlock */

// Fences of every language are matched, so that what they quote is skipped.
const FENCE = /^[ \t]*(?<fence>`{3,}|~{3,})(?<language>\w*).*\n(?<code>[\s\S]*?)^[ \t]*\k<fence>/;
const PRELUDE = /^[ \t]*<!--\s*prelude\b(?<prelude>[\s\S]*?)-->/;
const BLOCK = new RegExp(`${FENCE.source}|${PRELUDE.source}`, 'gm');

/**
 * The `ts` and `tsx` blocks, and the hidden code in `<!-- prelude ... -->` comments, in order.
 * @param {string} text
 * @returns {CodeBlock[]}
 */
export function findCodeBlocks(text) {
  const markdown = text.replaceAll('\r\n', '\n');
  return [...markdown.matchAll(BLOCK)].flatMap(({ index, groups: { language, code, prelude } = {}, 0: match }) => {
    const isPrelude = prelude !== undefined;
    if (!isPrelude && !['ts', 'typescript', 'tsx'].includes(language)) return [];
    const start = index + (isPrelude ? match.indexOf('prelude') : match.indexOf('\n') + 1);
    const firstLine = markdown.slice(0, start).split('\n').length;
    return { code: prelude ?? code, firstLine, isJsx: language === 'tsx', isPrelude };
  });
}
