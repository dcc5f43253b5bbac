import { EventEmitter } from '@tickwork/core';
import type { Level } from '@tickwork/levels';
import type { Character } from '@tickwork/physics';
import type { SceneNode } from '@tickwork/scene';
import type { Course } from './courses.js';

/** What the rules tell the sounds and effects. Each comes with the node that it happened to. */
export type Happening =
  'footfall' | 'jump' | 'doubleJump' | 'land' | 'spring' | 'cog' | 'crumble' | 'hurt' | 'fall' | 'checkpoint' | 'win';

const runs = new WeakMap<SceneNode, Run>();

/** The attempt that a node of a course is part of. Outside the game, as in an editor, there is none. */
export function runOf(node: SceneNode | null): Run | null {
  return node && (runs.get(node) ?? runOf(node.parent));
}

/** One attempt at a course. */
export class Run {
  /** All that the rules know besides the physics world. Replay saves and checks it. Times are in seconds. */
  readonly state = {
    clock: 0,
    /** From the first move to the gate. */
    stopwatch: 0,
    cogs: 0,
    falls: 0,
    /** The place on the course's way where the hero comes back. */
    checkpoint: 0,
    hurtAt: null as number | null,
    wonAt: null as number | null,
    hero: { speedX: 0, speedZ: 0, groundedAt: 0, jumpAskedAt: -1, hasSecondJump: true, isRising: false },
  };
  readonly events = new EventEmitter<Record<Happening, SceneNode>>();
  allCogs = 0;

  constructor(
    readonly level: Level,
    readonly course: Course,
    readonly hero: Character,
  ) {
    runs.set(level, this);
  }
}
