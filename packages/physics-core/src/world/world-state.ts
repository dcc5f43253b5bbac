// A world as a part of a snapshot. In the process that is an image; for a file it is a saved world, made from an image.
// Whoever restores either has put the nodes back first.

import { TickworkError } from '@tickwork/core';
import type { SceneNode, StateHandles } from '@tickwork/scene';
import { changeBuild, type StoredWorld, upgradeLayout } from './migrate-world.js';
import { type RestoreContext, restoreWorld } from './restore-world.js';
import { invalidWorld, openSolver, saveWorld, toImage } from './saved-world.js';
import type { Simulation } from './simulation.js';
import type { Solver } from './solver.js';
import type { WorldCore } from './world-core.js';
import { createWorldHandles } from './world-handles.js';
import { hashImage, hashWorld, type WorldChecksum } from './world-hash.js';

/** A world at one moment. It costs little more than the solver's own bytes. */
export interface WorldCapture {
  /** The nodes of the bodies that are in a scene: the same array again while they are the same. */
  readonly nodes: readonly SceneNode[];
  /** Likewise for bodies that wait outside, as in a pool. */
  readonly weakNodes: readonly SceneNode[];
  /** Says that the nodes are about to be put back. {@link restore} must follow. */
  beforeRestore(): void;
  /** Goes back to that moment, once the nodes are back. It can run many times. */
  restore(context?: RestoreContext): void;
  /** What the world's `save` would have given then, even if the world is gone. */
  save(): unknown;
  /** Adds what the world's `hash` would have added then. */
  hash(checksum: WorldChecksum): void;
  /** Does nothing: a capture holds only memory that is collected. */
  dispose(): void;
}

/** What a world offers to `@tickwork/replay`, which is meant to be its only caller. */
export interface WorldState {
  /** Names the solver's build. Only the same one goes on exactly from a saved state. */
  readonly version: string;
  /** The meshes below a body's node make its colliders, so they are state too. */
  readonly includesDescendants: boolean;
  /** The state as data and references to nodes. Later steps do not change it, and nor may its taker. */
  save(): unknown;
  /** Takes over a saved state, whose nodes are back in their places. */
  load(saved: unknown, context?: RestoreContext): void;
  /** Turns what another build saved into what `load` takes, from its poses, velocities and joints. */
  migrate(saved: unknown, version: string | null): unknown;
  /** A faster form of {@link save} and {@link load}, for snapshots that stay in the process. */
  capture(): WorldCapture;
  /** Adds all that is simulated to a checksum. */
  hash(checksum: WorldChecksum): void;
  /** Lets a save refer to the objects that it hands out in play, such as joints or tweens. */
  readonly handles: StateHandles;
}

/** Reads what may be damaged, so that a slip in it is reported as its own fault. */
function readStored<Result>(call: string, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    throw error instanceof TickworkError ? error : invalidWorld(call, error);
  }
}

/** @param onRestore Is called after each load or restore. */
export function createWorldState(core: WorldCore, onRestore: () => void): WorldState {
  const callOf = (method: string): string => `${core.space.worldName}.state.${method}`;
  const betweenSteps = (method: string): Simulation => {
    const simulation = core.require(callOf(method));
    simulation.requireBetweenSteps(callOf(method));
    return simulation;
  };

  const captured = new WeakSet<Simulation>();

  function capture(): WorldCapture {
    const simulation = betweenSteps('capture');
    captured.add(simulation);
    const image = simulation.takeImage();
    const reopen = (): Solver => simulation.solver.deserialize(image.solver, [], []) as Solver;
    const reading = <Result>(read: (solver: Solver) => Result): Result => {
      const solver = reopen();
      try {
        return read(solver);
      } finally {
        solver.free();
      }
    };
    return {
      nodes: image.nodes,
      weakNodes: image.weakNodes,
      beforeRestore: () => betweenSteps('restore').expectRestore(),
      restore(context = {}): void {
        restoreWorld(betweenSteps('restore'), image, reopen(), context);
        onRestore();
      },
      save: () => reading((solver) => saveWorld(image, solver)),
      hash: (checksum) => reading((solver) => hashImage(image, solver, checksum)),
      dispose(): void {},
    };
  }

  return {
    version: core.version,
    includesDescendants: true,
    capture,
    handles: createWorldHandles(
      (simulation) => captured.has(simulation),
      () => betweenSteps('load'),
    ),
    save(): unknown {
      const simulation = betweenSteps('save');
      return saveWorld(simulation.takeImage(), simulation.solver);
    },
    load(stored, context = {}): void {
      const [call, simulation] = [callOf('load'), betweenSteps('load')];
      const { image, solver } = readStored(call, () => {
        const saved = upgradeLayout(call, stored as StoredWorld);
        return { image: toImage(simulation, saved), solver: openSolver(call, simulation.solver, saved) };
      });
      restoreWorld(simulation, image, solver, context);
      onRestore();
    },
    migrate(stored, version): unknown {
      const [call, simulation] = [callOf('migrate'), betweenSteps('migrate')];
      return readStored(call, () => changeBuild(call, simulation, stored as StoredWorld, version));
    },
    hash: (checksum) => hashWorld(core.require(callOf('hash')), checksum),
  };
}
