import { type Capability, defineCapability } from '@tickwork/core';
import type { PoseStore, ReadonlyNumberArray, SceneNode } from '@tickwork/scene';
import { type Body, type BodyOptions, copyVector } from './body.js';
import type { Character } from './character/character.js';
import { type CharacterOptions, createCharacterState } from './character/character-state.js';
import { createGeometry } from './colliders/fit.js';
import type { ConvexShape } from './colliders/shapes.js';
import type { Joint } from './joints/joint.js';
import { describeJoint, type JointOptions } from './joints/joint-description.js';
import {
  type Hit,
  type OverlapOptions,
  Query,
  type QueryFilter,
  QueryHit,
  type RayOptions,
  type ShapeCastOptions,
} from './queries.js';
import { loadRapier, RAPIER_VERSION, type SolverBuild } from './rapier/load-rapier.js';
import type { RapierSolver } from './rapier/rapier-solver.js';
import { DEFAULT_SETTINGS, mergeSettings, SETTING_NAMES } from './shared/body-settings.js';
import { disposedError, readVector, refuse, requireInteger, requireOneOf, requireOptions } from './shared/checks.js';
import { BodyRecord, createBodyState, JointRecord } from './shared/records.js';
import { WorldBase, WorldCore } from './shared/world-base.js';
import { Simulation3D } from './simulation-3d.js';

/** What a {@link PhysicsWorld} is made with. */
export interface PhysicsWorldOptions {
  /** In metres per second squared. Default `[0, -9.81, 0]`. */
  gravity?: ReadonlyNumberArray;
  /** The build of Rapier. Only this one is downloaded. Default `deterministic`. */
  solver?: SolverBuild;
  /** Solver passes in a step. More make tall stacks and long chains stiffer, and cost time. Default 4. */
  iterations?: number;
  /** Where to track the nodes of moving bodies. An application gives its own to a world that has none. */
  poses?: PoseStore | null;
}

/** For plugins: the application's world. */
export const PHYSICS: Capability<PhysicsWorld> = /* @__PURE__ */ defineCapability('physics');

const NONE = [0, 0, 0];

/**
 * Simulates rigid bodies and moves their nodes. Give it to an Application, add it to a system registry, or call
 * {@link step} yourself. Queries see the bodies as they are now, and never change the simulation.
 */
export class PhysicsWorld extends WorldBase<Body> {
  readonly #core: WorldCore<Simulation3D>;

  constructor(options: PhysicsWorldOptions = {}) {
    const call = 'new PhysicsWorld';
    requireOptions(call, options, ['gravity', 'solver', 'iterations', 'poses']);
    const { gravity = [0, -9.81, 0], solver = 'deterministic', iterations = 4, poses = null } = options;
    requireOneOf(call, 'solver', solver, ['deterministic', 'simd']);
    requireInteger(call, 'iterations', iterations, 1, 256);
    const core = new WorldCore(`rapier3d-${solver} ${RAPIER_VERSION}`, async () => {
      const rapier = await loadRapier(solver);
      return (signals) => new Simulation3D(rapier, iterations, signals);
    });
    core.gravity = readVector(call, 'gravity', gravity, [0, 0, 0]);
    super(core);
    this.#core = core;
    this.poses = poses;
  }

  /** The acceleration of free fall. Setting it wakes every body. */
  get gravity(): readonly number[] {
    return Object.freeze(copyVector<number[]>([], this.#core.simulation?.gravity ?? this.#core.gravity));
  }
  set gravity(gravity: ReadonlyNumberArray) {
    if (this.disposed) throw disposedError('PhysicsWorld.gravity', 'the world');
    this.#core.gravity = readVector('PhysicsWorld.gravity', 'gravity', gravity, [0, 0, 0]);
    this.#core.simulation?.setGravity(this.#core.gravity);
  }

  /**
   * Gives a node a body, which is simulated whenever the node is in a scene and is disposed with it. Throws
   * `SHEARED_BODY` if an unevenly scaled ancestor would shear it.
   */
  addBody(node: SceneNode, options: BodyOptions = {}): Body {
    const call = 'PhysicsWorld.addBody';
    const simulation = this.#core.requireForNode(call, node);
    requireOptions(call, options, [...SETTING_NAMES, 'collider', 'velocity', 'angularVelocity']);
    const { collider = 'auto', velocity = NONE, angularVelocity = NONE } = options;
    const settings = mergeSettings(call, DEFAULT_SETTINGS, options);
    const state = createBodyState(settings, createGeometry(call, node, collider, settings, simulation.hasBody));
    const launch = [
      ...readVector(call, 'velocity', velocity, [0, 0, 0]),
      ...readVector(call, 'angularVelocity', angularVelocity, [0, 0, 0]),
    ];
    if (settings.type !== 'fixed') state.launch = launch;
    return simulation.add(call, new BodyRecord(node, state)) as Body;
  }

  /** Gives a node an upright capsule that walks, climbs, falls and rides platforms as you steer it. */
  addCharacter(node: SceneNode, options: CharacterOptions = {}): Character {
    const call = 'PhysicsWorld.addCharacter';
    const simulation = this.#core.requireForNode(call, node);
    const state = createCharacterState(call, node, options, simulation.hasBody);
    return simulation.add(call, new BodyRecord(node, state)) as Character;
  }

  /** Joins a body to another, or to the world for null, in the poses that they have now. */
  addJoint(body: Body, other: Body | null, options: JointOptions): Joint {
    const call = 'PhysicsWorld.addJoint';
    const simulation = this.#core.require(call);
    const first = this.#core.requireBody(call, 'body', body);
    const second = other === null ? null : this.#core.requireBody(call, 'other', other);
    if (first === second) refuse(call, 'other', first.node, 'a body that is not the first');
    const description = describeJoint(call, options, simulation.poseOf(first), second && simulation.poseOf(second));
    const joint = new JointRecord(first, second, description);
    simulation.joints.add(joint);
    return joint.facade as Joint;
  }

  /** The first body along a ray, in `out`; null if there is none. */
  castRay(
    origin: ReadonlyNumberArray,
    direction: ReadonlyNumberArray,
    options: RayOptions = {},
    out: QueryHit = new QueryHit(),
  ): Hit | null {
    const query = new Query('PhysicsWorld.castRay', this.#core, origin, options, ['maxDistance']);
    return query.towards(direction).castNext(out);
  }

  /** Every body along a ray, nearest first. The array `out` and the hits in it are used again. */
  castRayAll(
    origin: ReadonlyNumberArray,
    direction: ReadonlyNumberArray,
    options: RayOptions = {},
    out: Hit[] = [],
  ): Hit[] {
    const query = new Query('PhysicsWorld.castRayAll', this.#core, origin, options, ['maxDistance']);
    return query.towards(direction).castAll(out);
  }

  /** The first body that a shape meets on its way from `origin`, in `out`; null if there is none. */
  castShape(
    shape: ConvexShape,
    origin: ReadonlyNumberArray,
    direction: ReadonlyNumberArray,
    options: ShapeCastOptions = {},
    out: QueryHit = new QueryHit(),
  ): Hit | null {
    const query = new Query('PhysicsWorld.castShape', this.#core, origin, options, ['maxDistance', 'rotation']);
    return query.withShape(shape).towards(direction).castNext(out);
  }

  /** Fills `out` with the bodies that overlap a shape, in the order in which they entered the world. */
  overlapShape(
    shape: ConvexShape,
    position: ReadonlyNumberArray,
    options: OverlapOptions = {},
    out: Body[] = [],
  ): Body[] {
    const query = new Query('PhysicsWorld.overlapShape', this.#core, position, options, ['rotation']);
    return query.withShape(shape).overlap(out);
  }

  /** Fills `out` with the bodies that contain a point. */
  overlapPoint(point: ReadonlyNumberArray, options: QueryFilter = {}, out: Body[] = []): Body[] {
    return new Query('PhysicsWorld.overlapPoint', this.#core, point, options, []).overlap(out);
  }

  /** The outlines of colliders and joints: two points a line, and an RGBA colour a point. See `PhysicsDebugMesh`. */
  getDebugLines(): { positions: Float32Array; colors: Float32Array } {
    const { world, colliders } = this.#core.require('PhysicsWorld.getDebugLines').solver as RapierSolver;
    const { vertices, colors } = world.debugRender(
      undefined,
      ({ handle }) => !!colliders.owners.get(handle)?.isPresent,
    );
    return { positions: vertices, colors };
  }
}
