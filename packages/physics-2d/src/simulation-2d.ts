import {
  type BodyRecord,
  type EventSignals,
  type Geometry,
  type JointRecord,
  Simulation,
  type Space,
} from '@tickwork/physics-core/internal';
import { Body2D } from './body.js';
import { Character2D } from './character/character.js';
import { editTiles } from './colliders/tile-edits.js';
import { Joint2D } from './joints/joint.js';
import type { Rapier } from './rapier/load-rapier.js';
import { RapierQueries2D } from './rapier/rapier-queries.js';
import { RapierSolver2D } from './rapier/rapier-solver.js';

/** The shared simulation, completed with Rapier 2D. */
export class Simulation2D extends Simulation {
  readonly queries: RapierQueries2D;

  constructor(space: Space, rapier: Rapier, iterations: number, signals: EventSignals) {
    super(space, RapierSolver2D.create(space, rapier, iterations), signals);
    this.queries = new RapierQueries2D(this, rapier);
  }

  override editGeometry(call: string, body: BodyRecord, geometry: Geometry): boolean {
    return editTiles(call, this, body, geometry);
  }

  createBodyFacade(body: BodyRecord): object {
    return new (body.state.character ? Character2D : Body2D)(this, body);
  }

  createJointFacade(joint: JointRecord): object {
    return new Joint2D(this, joint);
  }
}
