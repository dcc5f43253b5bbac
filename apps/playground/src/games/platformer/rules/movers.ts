// What moves by itself. Each of these stays where the course puts it, and moves a child that has a kinematic body.
import { StrictMath } from '@tickwork/replay';
import { defineSchema, property, SceneNode } from '@tickwork/scene';
import { Behaviour } from '@tickwork/scene-files';
import { type Run, runOf } from '../run.js';

const TURN = 2 * Math.PI;
/** Seconds after a slab is stepped on. */
const CRUMBLE = { drops: 0.7, returns: 2.6, isBack: 3.4 };
const DROP_DEPTH = 30;

abstract class Machine extends Behaviour {
  static override readonly schema = defineSchema(this, 'Machine', { mover: property.reference(() => SceneNode) });

  mover: SceneNode | null = null;

  override fixedUpdate(): void {
    const run = runOf(this);
    if (run && this.mover) this.move(this.mover, run);
  }

  protected abstract move(mover: SceneNode, run: Run): void;
}

/** Flies as far as `travel`, and back. */
export class Ferry extends Machine {
  static override readonly schema = defineSchema(this, 'Ferry', {
    travel: property.vector([0, 0, 0]),
    seconds: property.number(1, { above: 0 }),
  });

  travel = [0, 0, 0];
  seconds = 1;

  protected move(deck: SceneNode, { state }: Run): void {
    const share = (1 - StrictMath.cos((state.clock / this.seconds) * TURN)) / 2;
    deck.setPosition(this.travel[0] * share, this.travel[1] * share, this.travel[2] * share);
  }
}

/** Takes a burr round itself. Turn it to start the burr elsewhere. */
export class Roundabout extends Machine {
  static override readonly schema = defineSchema(this, 'Roundabout', {
    radius: property.number(2.7, { min: 0 }),
    seconds: property.number(5, { above: 0 }),
  });

  radius = 2.7;
  seconds = 5;

  protected move(rider: SceneNode, { state }: Run): void {
    const angle = (state.clock / this.seconds) * TURN;
    rider.setPosition(this.radius * StrictMath.sin(angle), rider.y, this.radius * StrictMath.cos(angle));
  }
}

/** Drops soon after it is stepped on, and comes back. */
export class Slab extends Machine {
  static override readonly schema = defineSchema(this, 'Slab', {});

  crumbledAt: number | null = null;

  protected move(deck: SceneNode, { state, events, hero }: Run): void {
    if (hero.ground?.node === deck && this.crumbledAt === null) {
      this.crumbledAt = state.clock;
      events.emit('crumble', deck);
    }
    if (this.crumbledAt === null) return;
    const age = Math.min(state.clock - this.crumbledAt, CRUMBLE.isBack);
    deck.setPosition(age < CRUMBLE.drops ? 0.04 * StrictMath.sin(age * 70) : 0, -depthAt(age), 0);
    if (age === CRUMBLE.isBack) this.crumbledAt = null;
  }
}

function depthAt(age: number): number {
  const { drops, returns, isBack } = CRUMBLE;
  const share = age < returns ? Math.max(0, age - drops) / (returns - drops) : (isBack - age) / (isBack - returns);
  return DROP_DEPTH * share * share;
}
