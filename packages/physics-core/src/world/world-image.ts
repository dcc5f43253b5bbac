// A world at one moment, in memory. The solver's own bytes hold poses, contacts, islands and free handles; the rest ties
// its handles to records. Nothing in an image is ever changed, so images share whatever stayed the same between them.

import type { SceneNode } from '@tickwork/scene';
import type { ContactsImage } from '../bodies/contact-tracker.js';
import type { BodyRecord, BodyState, JointRecord } from '../bodies/records.js';
import type { JointDescription } from '../joints/joint-description.js';
import type { JointChange } from '../joints/joint-set.js';
import { isUnheld } from '../nodes/is-unheld.js';
import { copyData, copyState, isSameData, isSameState } from './plain-data.js';
import type { Simulation } from './simulation.js';

/** `waiting` is out of the scene, as in a pool. The next flush frees one that is `doomed`, unless something holds it. */
export type BodyLife = 'inScene' | 'waiting' | 'doomed' | 'disposed';

export interface BodyImage {
  readonly body: BodyRecord;
  readonly state: BodyState;
  readonly life: BodyLife;
}

export interface JointImage {
  readonly joint: JointRecord;
  readonly handle: number;
  readonly description: JointDescription;
}

export interface WorldImage {
  readonly solver: Uint8Array;
  readonly gravity: number[];
  readonly nextSerial: number;
  readonly firstNewSerial: number;
  /** How many bodies the world had been given. Null for a world from a file. */
  readonly births: number | null;
  /** First those in the solver, in the order in which they entered. */
  readonly bodies: readonly BodyImage[];
  readonly joints: readonly JointImage[];
  readonly jointChanges: readonly JointChange[];
  readonly contacts: ContactsImage;
  readonly unsettled: readonly BodyRecord[];
  readonly displaced: readonly BodyRecord[];
  readonly forced: readonly BodyRecord[];
  /** Null if it is not known, and any may be. */
  readonly stirred: readonly BodyRecord[] | null;
  /** Each with the number of frames since its node last moved. */
  readonly gliding: readonly [body: BodyRecord, age: number][];
}

/** The nodes of an image's bodies: those in a scene, and those that wait outside. */
export interface ImageNodes {
  readonly nodes: readonly SceneNode[];
  readonly weakNodes: readonly SceneNode[];
}

function lifeOf({ disposed, hasBeenInScene, node }: BodyRecord): BodyLife {
  if (disposed) return 'disposed';
  if (node.inScene) return 'inScene';
  return hasBeenInScene && isUnheld(node) ? 'doomed' : 'waiting';
}

function imageOfBody(body: BodyRecord): BodyImage {
  const life = lifeOf(body);
  if (body.image?.life !== life || !isSameState(body.state, body.image.state)) {
    body.image = { body, state: copyState(body.state), life };
  }
  return body.image;
}

function imageOfJoint(joint: JointRecord): JointImage {
  const { handle, description } = joint;
  if (joint.image?.handle !== handle || !isSameData(description, joint.image.description)) {
    joint.image = { joint, handle, description: copyData(description) };
  }
  return joint.image;
}

/** Builds a list again and again, and gives the last array once more if the items are the same. */
class SharedList<Item> {
  #last: Item[] = [];
  /** Null while all items so far are those of the last list. */
  #next: Item[] | null = null;
  #count = 0;

  push(item: Item): void {
    if (this.#next === null && this.#last[this.#count] !== item) this.#next = this.#last.slice(0, this.#count);
    this.#next?.push(item);
    this.#count++;
  }

  finish(): readonly Item[] {
    this.#last = this.#next ?? (this.#count < this.#last.length ? this.#last.slice(0, this.#count) : this.#last);
    this.#next = null;
    this.#count = 0;
    return this.#last;
  }
}

/** Takes images of one world. It compares rather than tracks changes, so a step pays nothing for it. */
export class ImageTaker {
  readonly #bodies = new SharedList<BodyImage>();
  readonly #joints = new SharedList<JointImage>();
  readonly #nodes = new SharedList<SceneNode>();
  readonly #weakNodes = new SharedList<SceneNode>();

  take(simulation: Simulation): WorldImage & ImageNodes {
    const solver = simulation.solver.serialize();
    for (const body of simulation.inSolver.values()) this.#add(body);
    for (const body of simulation.byNode.values()) if (!body.inSolver) this.#add(body);
    for (const joint of simulation.joints.all) this.#joints.push(imageOfJoint(joint));
    return {
      solver,
      gravity: simulation.gravity,
      nextSerial: simulation.nextSerial,
      firstNewSerial: simulation.firstNewSerial,
      births: simulation.births,
      bodies: this.#bodies.finish(),
      joints: this.#joints.finish(),
      jointChanges: [...simulation.joints.changes],
      contacts: simulation.contacts.takeImage(),
      unsettled: [...simulation.unsettled],
      displaced: [...simulation.displaced],
      forced: [...simulation.forced],
      stirred: simulation.solver.listStirred(),
      gliding: simulation.glides.list(),
      nodes: this.#nodes.finish(),
      weakNodes: this.#weakNodes.finish(),
    };
  }

  #add(body: BodyRecord): void {
    const image = imageOfBody(body);
    this.#bodies.push(image);
    if (image.life === 'inScene') this.#nodes.push(body.node);
    else if (image.life === 'waiting') this.#weakNodes.push(body.node);
  }
}
