import { EventEmitter } from '@tickwork/core';
import type { Level } from '@tickwork/levels';
import type { SceneNode } from '@tickwork/scene';
import type { Course } from './courses.js';

/** What the rules tell the sounds and effects. Each comes with the node that it happened to. */
export type Happening =
  'footfall' | 'jump' | 'doubleJump' | 'land' | 'spring' | 'cog' | 'crumble' | 'hurt' | 'fall' | 'checkpoint' | 'win';

/** One attempt at a course. */
export class Run {
  /** All that the rules know besides the physics world. Replay saves and checks it. Times are in seconds. */
  readonly state = {
    clock: 0,
    /** From the first move to the gate. */
    stopwatch: 0,
    cogs: 0,
    falls: 0,
    /** The number of the stop where the hero comes back. */
    checkpoint: 0,
    hurtAt: null as number | null,
    wonAt: null as number | null,
    /** By stop. */
    crumbledAt: [] as (number | null)[],
    hero: { speedX: 0, speedZ: 0, groundedAt: 0, jumpAskedAt: -1, hasSecondJump: true, isRising: false },
  };
  readonly events = new EventEmitter<Record<Happening, SceneNode>>();
  /** The node of each of the course's stops. */
  readonly stops: SceneNode[] = [];
  allCogs = 0;

  constructor(
    readonly level: Level,
    readonly course: Course,
    /** Holds one of each model, by name. */
    readonly kit: SceneNode,
  ) {}

  /** Adds a copy of one of the kit's models. */
  copy(name: string, parent: SceneNode = this.level): SceneNode {
    const original = this.kit.find(name);
    if (!original) throw new Error(`The kit has no ${name}.`);
    return parent.add(original.clone());
  }
}
