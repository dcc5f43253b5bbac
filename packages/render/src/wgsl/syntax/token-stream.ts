import { fail } from '../fault.js';
import { Nesting } from '../nesting.js';
import type { Token } from './lexer.js';

const KEYWORD =
  /^(_|alias|break|case|const|const_assert|continue|continuing|default|diagnostic|discard|else|enable|false|fn|for|if|let|loop|override|requires|return|struct|switch|true|var|while)$/;

/** The parser's place among the tokens. It never moves past the `end` token. */
export class TokenStream {
  readonly nesting = new Nesting();
  readonly #tokens: readonly Token[];
  #index = 0;

  constructor(tokens: readonly Token[]) {
    this.#tokens = tokens;
  }

  peek(ahead = 0): Token {
    return this.#tokens[Math.min(this.#index + ahead, this.#tokens.length - 1)];
  }

  next(): Token {
    const token = this.peek();
    this.#index++;
    return token;
  }

  sees(text: string): boolean {
    return this.peek().text === text;
  }

  /** Takes the next token if it has this text. */
  accept(text: string): Token | undefined {
    return this.sees(text) ? this.next() : undefined;
  }

  expect(text: string): Token {
    return this.accept(text) ?? this.unexpected(`'${text}'`);
  }

  /** Takes a word that is no keyword. */
  name(wanted = 'a name'): Token {
    const { kind, text } = this.peek();
    return kind === 'word' && !(__DEV__ && KEYWORD.test(text)) ? this.next() : this.unexpected(wanted);
  }

  /** Takes items up to and including `closer`. They are separated by commas, and one may trail. */
  list<Item>(closer: string, parseItem: (tokens: TokenStream) => Item): Item[] {
    const items: Item[] = [];
    while (!this.sees(closer)) {
      items.push(parseItem(this));
      if (!this.accept(',')) break;
    }
    this.expect(closer);
    return items;
  }

  unexpected(wanted: string): never {
    const token = this.peek();
    fail(token, `expected ${wanted}, found ${token.text ? `'${token.text}'` : 'the end of the shader'}`);
  }
}
