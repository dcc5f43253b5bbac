import { type Capability, defineCapability, requireInteger, requireOneOf, requireOptions } from '@tickwork/core';
import { QueryingWorld } from '@tickwork/physics-core';
import { requireNumber, WorldCore } from '@tickwork/physics-core/internal';
import type { PoseStore, ReadonlyNumberArray, SceneNode } from '@tickwork/scene';
import type { Body2D, BodyOptions2D } from './body.js';
import type { Character2D } from './character/character.js';
import { type CharacterOptions2D, createCharacterState2D } from './character/character-shape.js';
import type { ConvexShape2D } from './colliders/shapes.js';
import type { Joint2D } from './joints/joint.js';
import type { JointOptions2D } from './joints/joint-options.js';
import type { QueryHit2D } from './queries.js';
import { loadRapier, SOLVER_VERSION } from './rapier/load-rapier.js';
import { Simulation2D } from './simulation-2d.js';
import { createSpace } from './space-2d.js';

/** What a {@link PhysicsWorld2D} is made with. */
export interface PhysicsWorldOptions2D {
  /** `world`, the default, has Y up. `screen` has Y down, as a `ScreenCamera` and a tile map do. */
  space?: 'world' | 'screen';
  /** How many units, such as pixels, make a metre. It scales the solver's tolerances and all defaults. Default 1. */
  unitsPerMeter?: number;
  /** In units per second squared. Default: 9.81 metres per second squared, downwards. */
  gravity?: ReadonlyNumberArray;
  /** Solver passes in a step. More make tall stacks and long chains stiffer, and cost time. Default 4. */
  iterations?: number;
  /** Where to track the nodes of moving bodies. An application gives its own to a world that has none. */
  poses?: PoseStore | null;
}

/** For plugins: the application's world, where that is a 2D one. */
export const PHYSICS_2D: Capability<PhysicsWorld2D> = /* @__PURE__ */ defineCapability('physics');

/**
 * Simulates rigid bodies in the XY plane and moves their nodes, whose Z it leaves alone. Give it to an Application, add
 * it to a system registry, or call {@link step} yourself.
 */
export class PhysicsWorld2D extends QueryingWorld<Body2D, ConvexShape2D, number, QueryHit2D> {
  readonly #core: WorldCore;

  constructor(options: PhysicsWorldOptions2D = {}) {
    const call = 'new PhysicsWorld2D';
    requireOptions(call, options, ['space', 'unitsPerMeter', 'gravity', 'iterations', 'poses']);
    const up = requireOneOf(call, 'space', options.space ?? 'world', ['world', 'screen']) === 'world' ? 1 : -1;
    const space = createSpace(up, requireNumber(call, 'unitsPerMeter', options.unitsPerMeter ?? 1, 1e-3, 1e4));
    const iterations = requireInteger(call, 'iterations', options.iterations ?? 4, 1, 256);
    const core = new WorldCore(space, SOLVER_VERSION, async () => {
      const rapier = await loadRapier();
      return (signals) => new Simulation2D(space, rapier, iterations, signals);
    });
    core.gravity = space.readPoint(call, 'gravity', options.gravity ?? [0, -9.81 * space.unit * up]);
    super(core);
    this.#core = core;
    this.poses = options.poses ?? null;
  }

  /** Gives a node an upright box or capsule that walks, climbs, falls and rides platforms as you steer it. */
  addCharacter(node: SceneNode, options: CharacterOptions2D = {}): Character2D {
    return this.#core.addCharacter(node, (call, simulation) =>
      createCharacterState2D(call, simulation, node, options),
    ) as Character2D;
  }

  /**
   * Gives a node a body, which is simulated whenever the node is in a scene and is disposed with it. Throws
   * `SHEARED_BODY` if an unevenly scaled ancestor would shear it.
   */
  addBody(node: SceneNode, options: BodyOptions2D = {}): Body2D {
    return this.#core.addBody(node, options) as Body2D;
  }

  /** Joins a body to another, or to the world for null, in the poses that they have now. */
  addJoint(body: Body2D, other: Body2D | null, options: JointOptions2D): Joint2D {
    return this.#core.addJoint(body, other, options) as Joint2D;
  }
}
