// The classes of the scene files in courses/. The way leads along -Z, from each stop to the next.
import { AmbientLight, DirectionalLight, defineSchema, Fog, property, SceneNode } from '@tickwork/scene';

export type Place = readonly [x: number, y: number, z: number];

abstract class Placed extends SceneNode {
  /** The middle of its top. */
  get at(): Place {
    return [this.x, this.y, this.z];
  }
}

export class Island extends Placed {
  static override readonly schema = defineSchema(this, 'Island', {
    radius: property.choice([3, 2, 5]),
    has: property.choice(['flag', 'spring', 'gate'], { nullable: true }),
    cogs: property.number(0, { integer: true, min: 0 }),
    burrs: property.number(0, { integer: true, min: 0 }),
  });

  readonly type = 'island';
  radius: 2 | 3 | 5 = 3;
  /** What stands in its middle. */
  has: 'flag' | 'spring' | 'gate' | null = null;
  /** How many cogs, and how many burrs, go round that. */
  cogs = 0;
  burrs = 0;
}

/** Flies from `at` to `to` and back. */
export class Ferry extends Placed {
  static override readonly schema = defineSchema(this, 'Ferry', {
    to: property.vector([0, 0, 0]),
    seconds: property.number(1, { above: 0 }),
  });

  readonly type = 'ferry';
  to: Place = [0, 0, 0];
  seconds = 1;
}

/** Drops soon after it is stepped on, and comes back. */
export class Slab extends Placed {
  static override readonly schema = defineSchema(this, 'Slab', {});

  readonly type = 'slab';
}

export type Stop = Island | Ferry | Slab;

export type CourseName = 'meadow' | 'dusk';

export class Course extends SceneNode {
  static override readonly schema = defineSchema(this, 'Course', {
    title: property.string(''),
    next: property.choice(['meadow', 'dusk'], { nullable: true }),
    music: property.string(''),
    hasLanterns: property.boolean(false),
  });

  title = '';
  next: CourseName | null = null;
  music = '';
  hasLanterns = false;

  get stops(): readonly Stop[] {
    return this.children as readonly Stop[];
  }
}

/** All that a course's file may use. */
export const COURSE_TYPES = [Course, Island, Ferry, Slab, Fog, AmbientLight, DirectionalLight];
