import { type Capability, defineCapability, requireInteger, requireOneOf, requireOptions } from '@tickwork/core';
import { QueryingWorld } from '@tickwork/physics-core';
import { createCharacterState, readVector, WorldCore } from '@tickwork/physics-core/internal';
import type { PoseStore, ReadonlyNumberArray, SceneNode } from '@tickwork/scene';
import type { Body, BodyOptions } from './body.js';
import type { Character } from './character/character.js';
import { type CharacterOptions, createCapsule, SIZE_NAMES } from './character/character-shape.js';
import type { ConvexShape } from './colliders/shapes.js';
import type { Joint } from './joints/joint.js';
import type { JointOptions } from './joints/joint-options.js';
import type { QueryHit } from './queries.js';
import { loadRapier, RAPIER_VERSION, type SolverBuild } from './rapier/load-rapier.js';
import { Simulation3D } from './simulation-3d.js';
import { SPACE_3D } from './space-3d.js';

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

/**
 * Simulates rigid bodies and moves their nodes. Give it to an Application, add it to a system registry, or call
 * {@link step} yourself. Queries see the bodies as they are now, and never change the simulation.
 */
export class PhysicsWorld extends QueryingWorld<Body, ConvexShape, ReadonlyNumberArray, QueryHit> {
  readonly #core: WorldCore;

  constructor(options: PhysicsWorldOptions = {}) {
    const call = 'new PhysicsWorld';
    requireOptions(call, options, ['gravity', 'solver', 'iterations', 'poses']);
    const { gravity = [0, -9.81, 0], solver = 'deterministic', iterations = 4, poses = null } = options;
    requireOneOf(call, 'solver', solver, ['deterministic', 'simd']);
    requireInteger(call, 'iterations', iterations, 1, 256);
    const core = new WorldCore(SPACE_3D, `rapier3d-${solver} ${RAPIER_VERSION}`, async () => {
      const rapier = await loadRapier(solver);
      return (signals) => new Simulation3D(rapier, iterations, signals);
    });
    core.gravity = readVector(call, 'gravity', gravity, [0, 0, 0]);
    super(core);
    this.#core = core;
    this.poses = poses;
  }

  /**
   * Gives a node a body, which is simulated whenever the node is in a scene and is disposed with it. Throws
   * `SHEARED_BODY` if an unevenly scaled ancestor would shear it.
   */
  addBody(node: SceneNode, options: BodyOptions = {}): Body {
    return this.#core.addBody(node, options) as Body;
  }

  /** Gives a node an upright capsule that walks, climbs, falls and rides platforms as you steer it. */
  addCharacter(node: SceneNode, options: CharacterOptions = {}): Character {
    return this.#core.addCharacter(node, (call, simulation) =>
      createCharacterState(call, SPACE_3D, options, SIZE_NAMES, () => createCapsule(call, simulation, node, options)),
    ) as Character;
  }

  /** Joins a body to another, or to the world for null, in the poses that they have now. */
  addJoint(body: Body, other: Body | null, options: JointOptions): Joint {
    return this.#core.addJoint(body, other, options) as Joint;
  }
}
