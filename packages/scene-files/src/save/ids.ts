import type { Fields } from '../format.js';
import { entryIds } from '../provenance.js';
import { Id } from './text.js';

/** Gives the entries of one file their ids. An object keeps the one that it had, so a save changes only what has changed. */
export class Ids {
  readonly #wishes = new Map<object, { id: Id; hint: string; given?: string }>();
  readonly #nested: [id: Id, owner: Id, key: string][] = [];

  /** `given` is an id that the program chose. Failing that and an earlier one, it is made from `hint`. */
  request(id: Id, identity: object, hint: string, given?: string): Id {
    this.#wishes.set(identity, { id, hint, given });
    return id;
  }

  /** The id of a node that came with an instance. */
  nested(owner: Id, key: string): Id {
    const id = new Id();
    this.#nested.push([id, owner, key]);
    return id;
  }

  /** @param entries Given for a file that others may be changing too: each new id then ends in a hash of its entry. */
  settle(entries: readonly Fields[] = []): void {
    const entryOf = new Map(entries.map((entry) => [entry.id, entry]));
    const taken = new Set<string>();
    const counts = new Map<string, number>();
    for (const [identity, { id, given }] of this.#wishes) {
      const wish = entryIds.get(identity) ?? given;
      if (wish && !taken.has(wish)) id.text = wish;
      taken.add(id.text);
    }
    for (const [identity, { id, hint }] of this.#wishes) {
      const stem = id.text || slugOf(hint) + (entryOf.has(id) ? `-${hashOf(entryOf.get(id))}` : '');
      while (!id.text) {
        const count = (counts.get(stem) ?? 0) + 1;
        counts.set(stem, count);
        const text = count > 1 ? `${stem}-${count}` : stem;
        if (!taken.has(text)) id.text = text;
        taken.add(id.text);
      }
      entryIds.set(identity, id.text);
    }
    for (const [id, owner, key] of this.#nested) id.text = `${owner.text}/${key}`;
  }
}

function hashOf(entry: unknown): string {
  let hash = 0x811c9dc5;
  for (const letter of JSON.stringify(entry)) hash = Math.imul(hash ^ letter.charCodeAt(0), 0x1000193);
  return ((hash >>> 0) % 36 ** 4).toString(36).padStart(4, '0');
}

function slugOf(name: string): string {
  const words = name
    .slice(0, 40)
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu);
  return words?.join('-') ?? 'item';
}
