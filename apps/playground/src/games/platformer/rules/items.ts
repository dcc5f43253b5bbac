// What the hero runs into. Each of these is a child of a node with a sensor.
import type { PhysicsWorld } from '@tickwork/physics';
import { defineSchema, property, type SceneNode } from '@tickwork/scene';
import { Behaviour } from '@tickwork/scene-files';
import type { Run } from '../run.js';
import { launch } from './hero.js';

const HURT_SPEED = 10;

abstract class Item extends Behaviour {
  abstract touch(run: Run, sensor: SceneNode): void;
}

export class Cog extends Item {
  static override readonly schema = defineSchema(this, 'Cog', {});

  touch({ state, events }: Run, sensor: SceneNode): void {
    state.cogs++;
    events.emit('cog', sensor);
    sensor.removeFromParent();
  }
}

export class Hazard extends Item {
  static override readonly schema = defineSchema(this, 'Hazard', {});

  touch(run: Run): void {
    const { state, events, hero } = run;
    if (state.hurtAt !== null || state.wonAt !== null) return;
    state.hurtAt = state.clock;
    launch(run, HURT_SPEED);
    events.emit('hurt', hero.node);
  }
}

export class Spring extends Item {
  static override readonly schema = defineSchema(this, 'Spring', { speed: property.number(19.5, { above: 0 }) });

  speed = 19.5;

  touch(run: Run, sensor: SceneNode): void {
    launch(run, this.speed);
    run.events.emit('spring', sensor);
  }
}

/** Makes its island the checkpoint. */
export class Flag extends Item {
  static override readonly schema = defineSchema(this, 'Flag', {});

  /** Its island's place on the way. */
  findStop({ course }: Run): number {
    return course.way.findIndex((ground) => ground.parent === this.parent?.parent);
  }

  touch(run: Run, sensor: SceneNode): void {
    const stop = this.findStop(run);
    if (run.state.checkpoint >= stop) return;
    run.state.checkpoint = stop;
    run.events.emit('checkpoint', sensor);
  }
}

export class Gate extends Item {
  static override readonly schema = defineSchema(this, 'Gate', {});

  touch({ state, events }: Run, sensor: SceneNode): void {
    if (state.wonAt !== null || state.hurtAt !== null) return;
    state.wonAt = state.clock;
    events.emit('win', sensor);
  }
}

/** Tells each item when the hero enters its sensor. */
export function watchItems(run: Run, world: PhysicsWorld): void {
  for (const item of run.level.findAll((node) => node instanceof Item)) {
    const sensor = item.parent as SceneNode;
    world.getBody(sensor)?.onTriggerEnter.add((other) => other === run.hero && item.touch(run, sensor));
    if (item instanceof Cog) run.allCogs++;
  }
}
