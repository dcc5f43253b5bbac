import { fail, type Located } from '../fault.js';

export interface Token extends Located {
  /** `template` is a `<` or `>` that brackets a template list instead of comparing. */
  kind: 'word' | 'number' | 'symbol' | 'template' | 'end';
  text: string;
}

// Groups: blank or line comment, word, number (checked closely when it is evaluated). The rest are symbols.
const TOKEN =
  /([ \t-\r\x85\u200e\u200f\u2028\u2029]+|\/\/[^\n-\r\x85\u2028\u2029]*)|([_\p{XIDS}]\p{XIDC}*)|((?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?\w*)|\/\*|->|&&|\|\||\+\+|--|(?:<<|>>|[-+*/%&|^<>=!])=?|[~@()[\]{},.:;]/uy;

/** Splits WGSL into tokens, the last of which is an `end`. Template lists are found by the specification's rules. */
export function tokenize(source: string): Token[] {
  const tokens: Token[] = [];
  /** Each `<` after a word that a `>` may yet close. */
  let candidates: { token: Token; depth: number }[] = [];
  let depth = 0;
  let at = 0;
  while (at < source.length) {
    TOKEN.lastIndex = at;
    const [text, blank, word, number] = TOKEN.exec(source) ?? fail({ at }, `unexpected character '${source[at]}'`);
    if (blank || text === '/*') {
      at = blank ? at + text.length : skipBlockComment(source, at);
      continue;
    }
    const token: Token = { kind: word ? 'word' : number ? 'number' : 'symbol', text, at };
    const candidate = candidates.at(-1);
    if (text === '<' && tokens.at(-1)?.kind === 'word') {
      candidates.push({ token, depth });
    } else if (text[0] === '>' && candidate?.depth === depth) {
      candidates.pop();
      candidate.token.kind = token.kind = 'template';
      token.text = '>';
    } else if (text === '(' || text === '[') {
      depth++;
    } else if (/^([)\]]|&&|\|\|)$/.test(text)) {
      while (candidates.at(-1)?.depth === depth) candidates.pop();
      if (text.length === 1) depth--;
    } else if (/^([;{:]|([-+*/%&|^]|<<|>>)?=)$/.test(text)) {
      candidates = [];
    }
    tokens.push(token);
    at += token.text.length;
  }
  tokens.push({ kind: 'end', text: '', at: source.trimEnd().length });
  return tokens;
}

/** Returns the offset after the comment that opens at `at`. Comments nest. */
function skipBlockComment(source: string, at: number): number {
  const delimiter = /\/\*|\*\//g;
  delimiter.lastIndex = at;
  let depth = 0;
  do {
    const [text] = delimiter.exec(source) ?? fail({ at }, 'this comment is never closed');
    depth += text === '/*' ? 1 : -1;
  } while (depth > 0);
  return delimiter.lastIndex;
}
