import { log } from '@tickwork/core';

/** What a {@link TickList} advances. */
export interface Tickable<Time> {
  /** Its place in the list, which the list keeps up to date. */
  listIndex: number;
  /** Moves it on. */
  tick(time: Time): void;
}

/** What a service advances, in order of joining. One that joins during a tick waits for the next. */
export class TickList<Time> {
  /** One that leaves is replaced by null, so that leaving takes constant time and keeps the order. */
  readonly #members: (Tickable<Time> | null)[] = [];
  #gaps = 0;
  #isTicking = false;

  /** Puts a member last. It may be in one list at a time. */
  add(member: Tickable<Time>): void {
    // The list of a scene that is never stepped must not grow for ever.
    if (!this.#isTicking && this.#gaps * 2 > this.#members.length) this.#closeGaps();
    member.listIndex = this.#members.push(member) - 1;
  }

  /** Takes out a member, which must be in this list. */
  remove(member: Tickable<Time>): void {
    this.#members[member.listIndex] = null;
    member.listIndex = -1;
    this.#gaps++;
  }

  /** Reaches every member whatever throws, and then throws the first failure. */
  tick(time: Time): void {
    if (this.#gaps > 0) this.#closeGaps();
    const members = this.#members;
    let failure: { error: unknown } | null = null;
    this.#isTicking = true;
    for (let index = 0, end = members.length; index < end; index++) {
      try {
        members[index]?.tick(time);
      } catch (error) {
        if (failure === null) failure = { error };
        else log.error('Another listener threw in the same frame.', error);
      }
    }
    this.#isTicking = false;
    if (failure !== null) throw failure.error;
  }

  #closeGaps(): void {
    const members = this.#members;
    let count = 0;
    for (let index = 0; index < members.length; index++) {
      const member = members[index];
      if (member === null) continue;
      member.listIndex = count;
      members[count++] = member;
    }
    members.length = count;
    this.#gaps = 0;
  }
}
