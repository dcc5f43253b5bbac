// The scene files in the playground's courses/ folder, and the classes that they may use.
import { defineSchema, property, SceneNode } from '@tickwork/scene';
import { ENGINE_TYPES } from '@tickwork/scene-files';
import { Cog, Flag, Gate, Hazard, Spring } from './rules/items.js';
import { Ferry, Roundabout, Slab } from './rules/movers.js';
import { Clouds, Lawn } from './show/scenery.js';

export type CourseName = 'meadow' | 'dusk';

export class Course extends SceneNode {
  static override readonly schema = defineSchema(this, 'Course', {
    title: property.string(''),
    next: property.choice(['meadow', 'dusk'], { nullable: true }),
    music: property.string(''),
    way: property.list(property.reference(() => SceneNode, { nullable: false })),
  });

  title = '';
  next: CourseName | null = null;
  music = '';
  /** What the hero stands on, from the start to the gate. It leads along -Z. */
  way: readonly SceneNode[] = [];
}

export const COURSE_TYPES = [
  ENGINE_TYPES,
  Course,
  [Cog, Flag, Gate, Hazard, Spring],
  [Ferry, Roundabout, Slab],
  [Clouds, Lawn],
];
