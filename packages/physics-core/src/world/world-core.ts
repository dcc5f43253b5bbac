import { describe, refuseArgument, requireOptions, TickworkError } from '@tickwork/core';
import { type ReadonlyNumberArray, SceneNode } from '@tickwork/scene';
import { type BodySettings, DEFAULT_SETTINGS, mergeSettings, SETTING_NAMES } from '../bodies/body-settings.js';
import {
  BodyRecord,
  type BodyState,
  createBodyState,
  EventSignals,
  JointRecord,
  recordsByFacade,
} from '../bodies/records.js';
import { createGeometry } from '../colliders/geometry.js';
import { disposedError } from '../errors.js';
import { type AnyJointOptions, describeJoint } from '../joints/joint-description.js';
import type { Space } from '../space.js';
import type { Simulation } from './simulation.js';

interface AnyBodyOptions extends Partial<BodySettings> {
  collider?: unknown;
  velocity?: ReadonlyNumberArray;
  angularVelocity?: unknown;
}

const NONE = [0, 0, 0];

/** How a world gets its simulation. The subclass shares it, so that neither need expose it. */
export class WorldCore {
  simulation: Simulation | null = null;
  isDisposed = false;
  gravity: number[] = [0, 0, 0];
  readonly signals: EventSignals = new EventSignals();

  /** @param load Loads the solver's code, and resolves to a function that makes the simulation. */
  constructor(
    readonly space: Space,
    readonly version: string,
    readonly load: () => Promise<(signals: EventSignals) => Simulation>,
  ) {}

  require(call: string): Simulation {
    if (this.isDisposed) throw disposedError(call, 'the world');
    if (this.simulation?.breakdown) throw this.simulation.breakdown;
    if (this.simulation !== null) return this.simulation;
    throw new TickworkError(
      'NOT_INITIALIZED',
      `${call}: the world is not initialized. Await app.initialize() or world.initialize() first.`,
    );
  }

  /** The simulation, if `node` can be given a body. */
  requireForNode(call: string, node: SceneNode): Simulation {
    const simulation = this.require(call);
    if (!(node instanceof SceneNode)) refuseArgument(call, 'node', node, 'a SceneNode');
    if (node.disposed) throw disposedError(call, describe(node));
    if (!simulation.hasBody(node)) return simulation;
    throw new TickworkError('DUPLICATE_BODY', `${call}: ${describe(node)} already has a body. Dispose that one first.`);
  }

  /** The record of a live body of this world. */
  requireBody(call: string, name: string, facade: object): BodyRecord {
    const record = recordsByFacade.get(facade);
    if (!(record instanceof BodyRecord)) return refuseArgument(call, name, facade, 'a body from addBody');
    if (record.disposed) throw disposedError(call, `the body of ${describe(record.node)}`);
    if (this.require(call).byNode.get(record.node) === record) return record;
    return refuseArgument(call, name, record.node, 'a body of this world, not of another');
  }

  addBody(node: SceneNode, options: AnyBodyOptions): object {
    const { space } = this;
    const call = `${space.worldName}.addBody`;
    const simulation = this.requireForNode(call, node);
    requireOptions(call, options, [...SETTING_NAMES, 'collider', 'velocity', 'angularVelocity']);
    const { collider, velocity = NONE, angularVelocity } = options;
    const settings = mergeSettings(call, space, DEFAULT_SETTINGS, options);
    const state = createBodyState(settings, createGeometry(call, simulation, node, settings, collider));
    const launch = [
      ...space.readPoint(call, 'velocity', velocity),
      ...(angularVelocity === undefined ? NONE : space.readSpin(call, 'angularVelocity', angularVelocity)),
    ];
    if (settings.type !== 'fixed') state.launch = launch;
    return simulation.add(call, new BodyRecord(node, state));
  }

  addCharacter(node: SceneNode, createState: (call: string, simulation: Simulation) => BodyState): object {
    const call = `${this.space.worldName}.addCharacter`;
    const simulation = this.requireForNode(call, node);
    return simulation.add(call, new BodyRecord(node, createState(call, simulation)));
  }

  addJoint(body: object, other: object | null, options: AnyJointOptions): object {
    const call = `${this.space.worldName}.addJoint`;
    const simulation = this.require(call);
    const first = this.requireBody(call, 'body', body);
    const second = other === null ? null : this.requireBody(call, 'other', other);
    if (first === second) refuseArgument(call, 'other', first.node, 'a body that is not the first');
    const description = describeJoint(
      call,
      this.space,
      options,
      simulation.poseOf(first),
      second && simulation.poseOf(second),
    );
    const joint = new JointRecord(first, second, description);
    simulation.joints.add(joint);
    return joint.facade;
  }
}
