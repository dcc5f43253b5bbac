import type { Signal } from '@tickwork/core';
import * as vec3 from 'gl-matrix/esm/vec3.js';
import type { Failures } from '../errors.js';
import type { Contact, Solver } from '../world/solver.js';
import type { BodyEvent, BodyRecord, EventSignals } from './records.js';

/** Two bodies that touch, however many of their colliders do. The first entered the simulation first. */
export class ContactPair {
  firstSerial: number;
  secondSerial: number;
  isTrigger: boolean;
  /** How many pairs of their colliders touch. */
  colliderPairs = 0;
  /** Whether a character is up against the other body, which the solver does not report. */
  isFelt = false;
  /** Whether its beginning has been sent, and so its end must be. */
  isAnnounced = false;
  hasChanged = false;
  /** What a character felt in this step: a point, then a normal. */
  feeling: Float64Array | null = null;
  wasFeltAgain = false;
  /** The last of its tracker's restores that had it. */
  restore = 0;

  constructor(
    readonly first: BodyRecord,
    readonly second: BodyRecord,
  ) {
    this.firstSerial = first.state.serial;
    this.secondSerial = second.state.serial;
    this.isTrigger = first.state.settings.sensor || second.state.settings.sensor;
  }
}

/** What changes of a pair while it lasts. */
type PairState = Pick<ContactPair, 'colliderPairs' | 'isFelt' | 'isAnnounced'>;

/** The pairs at one moment, with the state of each as one number. */
export interface ContactsImage {
  readonly pairs: readonly ContactPair[];
  readonly packed: Int32Array;
  readonly ended: readonly ContactPair[];
}

export function packContact({ colliderPairs, isFelt, isAnnounced }: PairState): number {
  return (colliderPairs << 2) | (isFelt ? 2 : 0) | (isAnnounced ? 1 : 0);
}

export function unpackContact<Pair extends PairState>(packed: number, pair: Pair): Pair {
  pair.colliderPairs = packed >> 2;
  pair.isFelt = (packed & 2) !== 0;
  pair.isAnnounced = (packed & 1) !== 0;
  return pair;
}

const bySerials = (one: ContactPair, another: ContactPair): number =>
  one.firstSerial - another.firstSerial || one.secondSerial - another.secondSerial;

const isStill = (body: BodyRecord, serial: number): boolean => body.isPresent && body.state.serial === serial;

/**
 * Turns the solver's reports about colliders into events about bodies. Every collider reports, listened to or not, so
 * that adding a listener cannot change the simulation.
 */
export class ContactTracker {
  readonly signals: EventSignals;
  readonly pairs: Set<ContactPair> = new Set();
  /** Pairs that were parted, and whose end has yet to be sent. */
  ended: ContactPair[] = [];

  #changed: ContactPair[] = [];
  #restores = 0;
  readonly #felt = new Set<ContactPair>();
  readonly #contact: Contact = { point: new Float64Array(3), normal: new Float64Array(3), impulse: 0 };
  /** The same numbers as listeners get them, with as many to a vector as the world has dimensions. */
  readonly #sentContact: Contact;
  readonly #failures: Failures;

  constructor(signals: EventSignals, failures: Failures, dimensions: number) {
    const { point, normal } = this.#contact;
    this.#sentContact = { point: point.subarray(0, dimensions), normal: normal.subarray(0, dimensions), impulse: 0 };
    this.signals = signals;
    this.#failures = failures;
  }

  readonly report = (one: BodyRecord, another: BodyRecord, began: boolean): void => {
    const pair = began ? this.#obtain(one, another) : one.pairs.get(another);
    if (pair === undefined) return;
    pair.colliderPairs = Math.max(0, pair.colliderPairs + (began ? 1 : -1));
    this.#markChanged(pair);
  };

  /** Notes that a character is up against a body in this step. The normal points at the character. */
  feel(character: BodyRecord, other: BodyRecord, point: Float64Array, normal: Float64Array): void {
    const pair = this.#obtain(character, other);
    pair.wasFeltAgain = true;
    if (pair.isFelt) return;
    pair.isFelt = true;
    pair.feeling = Float64Array.of(...point, ...normal.map((value) => (pair.first === character ? value : -value)));
    this.#felt.add(pair);
    this.#markChanged(pair);
  }

  /** Ends all of a body's contacts, because its colliders are going. */
  separate(body: BodyRecord): void {
    for (const pair of body.pairs.values()) this.#part(pair);
  }

  /** Ends those of a body's contacts that the next step does not report for its new colliders. */
  doubt(body: BodyRecord): void {
    for (const pair of body.pairs.values()) {
      pair.colliderPairs = 0;
      this.#markChanged(pair);
    }
  }

  takeImage(): ContactsImage {
    const pairs = [...this.pairs];
    const packed = new Int32Array(pairs.length);
    for (let index = 0; index < pairs.length; index++) packed[index] = packContact(pairs[index]);
    return { pairs, packed, ended: [...this.ended] };
  }

  /** Goes back to an image, without events. Pairs that have lasted since stay where they are. */
  restore({ pairs, packed, ended }: ContactsImage): void {
    const restore = ++this.#restores;
    for (const pair of pairs) pair.restore = restore;
    for (const pair of this.pairs) if (pair.restore !== restore) this.#part(pair);
    for (const pair of this.#changed) pair.hasChanged = false;
    this.#changed = [];
    this.#felt.clear();
    for (let index = 0; index < pairs.length; index++) {
      const pair = unpackContact(packed[index], pairs[index]);
      if (!this.pairs.has(pair)) this.#link(pair);
      if (pair.isFelt) this.#felt.add(pair);
      if (!pair.isAnnounced || pair.colliderPairs === 0) this.#markChanged(pair);
    }
    this.ended = [...ended];
  }

  /** Forgets everything, without events. */
  clear(): void {
    this.restore({ pairs: [], packed: new Int32Array(0), ended: [] });
  }

  /** Sends a step's events: first the ends, then the beginnings, each in the order in which the bodies entered. */
  send(solver: Solver): void {
    if (this.#felt.size > 0) this.#felt.forEach(this.#expireFeeling);
    if (this.#changed.length === 0 && this.ended.length === 0) return;
    const changed = this.#changed.sort(bySerials);
    this.#changed = [];
    for (const pair of changed) {
      pair.hasChanged = false;
      if (pair.isAnnounced) this.#partIfLoose(pair);
    }
    this.#sendEnds();

    for (const pair of changed) {
      if (pair.isAnnounced || !this.pairs.has(pair)) continue;
      const { first, second } = pair;
      // An earlier listener may have removed one of them. Should it come back, the pair is announced after all.
      if (first.isPresent && second.isPresent) {
        pair.isAnnounced = true;
        this.#sendBeginning(pair, solver);
      }
      this.#partIfLoose(pair);
      if (!pair.isAnnounced) this.#markChanged(pair);
    }
    // A fast body may have been in and out within the step.
    this.#sendEnds();
  }

  readonly #expireFeeling = (pair: ContactPair): void => {
    if (!pair.wasFeltAgain) {
      pair.isFelt = false;
      this.#felt.delete(pair);
      this.#markChanged(pair);
    }
    pair.wasFeltAgain = false;
  };

  /** Has a pair looked at when events are next sent. */
  #markChanged(pair: ContactPair): void {
    if (!pair.hasChanged) this.#changed.push(pair);
    pair.hasChanged = true;
  }

  #obtain(one: BodyRecord, another: BodyRecord): ContactPair {
    const known = one.pairs.get(another);
    if (known) return known;
    const pair =
      one.state.serial < another.state.serial ? new ContactPair(one, another) : new ContactPair(another, one);
    this.#link(pair);
    this.#markChanged(pair);
    return pair;
  }

  #link(pair: ContactPair): void {
    pair.first.pairs.set(pair.second, pair);
    pair.second.pairs.set(pair.first, pair);
    this.pairs.add(pair);
  }

  #partIfLoose(pair: ContactPair): void {
    if (pair.colliderPairs === 0 && !pair.isFelt) this.#part(pair);
  }

  #part(pair: ContactPair): void {
    if (!this.pairs.delete(pair)) return;
    pair.first.pairs.delete(pair.second);
    pair.second.pairs.delete(pair.first);
    this.#felt.delete(pair);
    if (pair.isAnnounced) this.ended.push(pair);
  }

  #sendEnds(): void {
    const ended = this.ended.sort(bySerials);
    this.ended = [];
    for (const pair of ended) this.#sendToAll(pair, pair.isTrigger ? 'triggerExit' : 'contactEnd');
  }

  #sendBeginning(pair: ContactPair, solver: Solver): void {
    const { first, second, feeling } = pair;
    if (pair.isTrigger) {
      this.#sendToAll(pair, 'triggerEnter');
    } else if (first.signals.contactBegin || second.signals.contactBegin || this.signals.contactBegin) {
      const contact = this.#contact;
      if (!solver.describeContact(first, second, contact) && feeling !== null) {
        contact.point.set(feeling.subarray(0, 3));
        contact.normal.set(feeling.subarray(3));
      }
      this.#sentContact.impulse = contact.impulse;
      this.#sendToAll(pair, 'contactBegin', this.#sentContact);
    }
  }

  #sendToAll(pair: ContactPair, event: BodyEvent, contact?: Contact): void {
    const { first, second } = pair;
    const { normal } = this.#contact;
    if (isStill(first, pair.firstSerial)) this.#dispatch(first.signals[event], second.facade, contact);
    if (contact) vec3.negate(normal, normal);
    // A body hears of a beginning even if the other's listener has just removed that other.
    if (isStill(second, pair.secondSerial)) this.#dispatch(second.signals[event], first.facade, contact);
    if (contact) vec3.negate(normal, normal);
    this.#dispatch(this.signals[event], first.facade, second.facade, contact);
  }

  #dispatch(signal: Signal<unknown[]> | null, body: object, second?: object, third?: object): void {
    try {
      if (third) signal?.dispatch(body, second, third);
      else if (second) signal?.dispatch(body, second);
      else signal?.dispatch(body);
    } catch (error) {
      this.#failures.add(error);
    }
  }
}
