import { type BodyRecord, type EventSignals, type JointRecord, Simulation } from '@tickwork/physics-core/internal';
import { Body } from './body.js';
import { Character } from './character/character.js';
import { Joint } from './joints/joint.js';
import type { Rapier } from './rapier/load-rapier.js';
import { RapierQueries3D } from './rapier/rapier-queries.js';
import { RapierSolver3D } from './rapier/rapier-solver.js';
import { SPACE_3D } from './space-3d.js';

/** The shared simulation, completed with Rapier 3D. */
export class Simulation3D extends Simulation {
  readonly queries: RapierQueries3D;

  constructor(rapier: Rapier, iterations: number, signals: EventSignals) {
    super(SPACE_3D, RapierSolver3D.create(rapier, iterations), signals);
    this.queries = new RapierQueries3D(this, rapier);
  }

  createBodyFacade(body: BodyRecord): object {
    return body.state.character ? new Character(this, body) : new Body(this, body);
  }

  createJointFacade(joint: JointRecord): object {
    return new Joint(this, joint);
  }
}
