import { Body } from './body.js';
import { Character } from './character/character.js';
import { CharacterMover } from './character/character-mover.js';
import { type CharacterState, createMotion } from './character/character-state.js';
import { type Geometry, refitGeometry } from './colliders/fit.js';
import { Joint } from './joints/joint.js';
import type { JointDescription } from './joints/joint-description.js';
import type { Rapier } from './rapier/load-rapier.js';
import { RapierQueries } from './rapier/rapier-queries.js';
import { RapierSolver } from './rapier/rapier-solver.js';
import type { BodySettings } from './shared/body-settings.js';
import type { BodyRecord, EventSignals, JointRecord } from './shared/records.js';
import { Simulation } from './shared/simulation.js';

/** The shared simulation, completed with Rapier 3D. */
export class Simulation3D extends Simulation {
  readonly queries: RapierQueries = new RapierQueries(this);
  readonly #mover = new CharacterMover(this, this.queries);

  constructor(
    readonly rapier: Rapier,
    iterations: number,
    signals: EventSignals,
  ) {
    super(RapierSolver.create(rapier, iterations), signals);
  }

  createBodyFacade(body: BodyRecord): object {
    return body.state.character ? new Character(this, body) : new Body(this, body);
  }

  createJointFacade(joint: JointRecord<JointDescription>): object {
    return new Joint(this, joint);
  }

  refit(call: string, body: BodyRecord<Geometry>, settings: BodySettings): Geometry {
    return refitGeometry(call, body.node, body.state.geometry, settings, this.hasBody);
  }

  protected haltCharacter(body: BodyRecord): void {
    (body.state.character as CharacterState).motion = createMotion();
  }

  protected moveCharacter(body: BodyRecord, deltaTime: number): void {
    this.#mover.move(body, deltaTime);
  }
}
