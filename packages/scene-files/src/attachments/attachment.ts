// What a node can have beside its properties. Each is one field of its entry. Other packages are known only by their types.
import type { SceneNode } from '@tickwork/scene';
import type { Fields } from '../format.js';

/** What scene files need of a physics world. `PhysicsWorld` and `PhysicsWorld2D` have it. */
export interface ScenePhysics {
  /** The body of a node, or null. */
  getBody(node: SceneNode): object | null;
  /** Gives a node a body. */
  addBody(node: SceneNode, options: never): unknown;
  /** Gives a node a character. */
  addCharacter(node: SceneNode, options: never): unknown;
  /** Joins two bodies. */
  addJoint(body: never, other: never, options: never): unknown;
}

/** What reading an attachment for a save can use. */
export interface Reading {
  readonly physics: ScenePhysics | null;
  /** From the world to the space of the file. */
  readonly toFile: number[];
  /** Whether a live value is what a fresh load gives. */
  isSame(live: unknown, fresh: unknown): boolean;
}

/** A node's twin in a fresh instance, and the roots of the two instances. */
export interface Twin {
  readonly node: SceneNode;
  readonly root: SceneNode;
  readonly liveRoot: SceneNode;
}

export interface Writing {
  readonly physics: ScenePhysics;
  /** From the space of the file that has the entry to the world, as its instance stands now. */
  toWorld(): number[];
}

export interface Attachment {
  readonly field: string;
  /** It is added once the whole hierarchy stands, after those before it in the list. */
  readonly isPhysics?: true;
  /** Undefined if the node has none. */
  read?(node: SceneNode, reading: Reading): unknown;
  /** What makes the twin like the node: undefined if it is already, and null to take it away. */
  readChanges(node: SceneNode, twin: Twin, reading: Reading): unknown;
  write(node: SceneNode, value: never, writing: Writing): void;
}

/** For an attachment whose override is its whole value. */
export function replacing(read: NonNullable<Attachment['read']>): Attachment['readChanges'] {
  return (node, twin, reading) => {
    const value = read(node, reading);
    return reading.isSame(value, read(twin.node, reading)) ? undefined : (value ?? null);
  };
}

export function changesFrom(defaults: Fields, source: object): Fields {
  const entries = Object.keys(defaults).map((name) => [name, (source as Fields)[name]] as const);
  return Object.fromEntries(entries.filter(([name, value]) => value !== defaults[name]));
}
