// Flip-books never change, so another process finds one among its own by what it shows.
import { TickworkError } from '@tickwork/core';
import { keptObject } from '@tickwork/scene';
import type { FlipBookRun } from '../flip-book-state.js';
import { WeakList } from '../weak-list.js';
import type { FlipBook } from './flip-book.js';

const books = /* @__PURE__ */ new WeakList<FlipBook>();
const signatures = /* @__PURE__ */ new WeakMap<FlipBook, string>();

export function noteBook(book: FlipBook): void {
  books.add(book);
}

/** It leaves out the durations, which a later version of a game may tune. */
export function signatureOf(book: FlipBook): string {
  if (!signatures.has(book)) {
    const frames = book.frames.map(({ name, region }) => name || `${region.x},${region.y}`);
    signatures.set(book, `"${book.name}" of ${frames.join(' ')}${book.loop ? '' : ', once'}`);
  }
  return signatures.get(book) as string;
}

/** The flip-book that a sprite played, in this process or in another. */
export function bookOf({ book, signature }: FlipBookRun, present: FlipBook | null): FlipBook | null {
  if (signature === null) return null;
  const kept = keptObject(book);
  const isSound = kept?.frames && signatureOf(kept) === signature && !kept.frames[0].texture.disposed;
  return isSound ? kept : findBook(signature, present);
}

/** Among like ones, as the same sheet in two colours has, it takes that which is on the texture of `present`. */
function findBook(signature: string, present: FlipBook | null): FlipBook {
  if (present && signatureOf(present) === signature) return present;
  const alike = books.toArray().filter((book) => !book.frames[0].texture.disposed && signatureOf(book) === signature);
  const book = alike.find(({ frames }) => frames[0].texture === present?.frames[0].texture) ?? alike.at(-1);
  if (book) return book;
  throw new TickworkError('UNFINDABLE_OBJECT', `there is no flip-book ${signature}. Load it first.`);
}
