// What users do to a body, with checked vectors of three numbers whatever the dimension.

import { describe, TickworkError } from '@tickwork/core';
import type { ReadonlyNumberArray } from '@tickwork/scene';
import { disposedError } from '../errors.js';
import { requireNumber } from '../solver-numbers.js';
import type { Simulation } from '../world/simulation.js';
import type { Push } from '../world/solver.js';
import type { BodyRecord } from './records.js';

const velocity = /* @__PURE__ */ new Float64Array(6);

export function requireLiveBody(call: string, body: BodyRecord): void {
  if (body.disposed) throw disposedError(call, `the body of ${describe(body.node)}`);
}

/** Readies a body for a push. It throws for one that is out of the scene, as it must for one that is disposed. */
export function requireSimulated(call: string, simulation: Simulation, body: BodyRecord): void {
  requireLiveBody(call, body);
  if (simulation.prepareToMove(call, body)) return;
  throw new TickworkError(
    'BODY_NOT_IN_SCENE',
    `${call}: the body of ${describe(body.node)} is not simulated. Add its node to a scene first.`,
  );
}

/** Three linear and three angular speeds, valid until the next call. */
export function readVelocity(simulation: Simulation, body: BodyRecord): Float64Array {
  if (body.isPresent) simulation.solver.readVelocity(body, velocity);
  else velocity.set(body.state.launch);
  return velocity;
}

/** Replaces three of the six speeds. A body that is out of the scene keeps them for its entry. */
export function writeVelocity(
  call: string,
  simulation: Simulation,
  body: BodyRecord,
  speeds: readonly number[],
  at: number,
): void {
  requireLiveBody(call, body);
  const isSimulated = simulation.prepareToMove(call, body);
  const { state } = body;
  if (state.settings.type === 'fixed') return;
  readVelocity(simulation, body);
  // What a kinematic body has from following its node is not meant to last.
  if (isSimulated && !body.movesItself) velocity.fill(0);
  velocity.set(speeds, at);
  if (!isSimulated) {
    state.launch = [...velocity];
    return;
  }
  const isDriven = state.settings.type === 'kinematic' && velocity.some((speed) => speed !== 0);
  if (isDriven !== state.isDriven) {
    state.isDriven = isDriven;
    simulation.solver.applySettings(body);
  }
  simulation.solver.writeVelocity(body, velocity);
}

/** Applies a force, a torque or an impulse to a dynamic body. `point` is the user's, and may be left out. */
export function pushBody(
  call: string,
  simulation: Simulation,
  body: BodyRecord,
  kind: Push,
  amount: readonly number[],
  point?: ReadonlyNumberArray,
): void {
  const at = point ? simulation.space.readPoint(call, 'point', point) : null;
  requireSimulated(call, simulation, body);
  if (body.state.settings.type !== 'dynamic') return;
  simulation.solver.push(body, kind, amount, at);
  if (kind === 'force' || kind === 'torque') simulation.forced.add(body);
}

/** @param rotation The user's, or undefined to keep the one that it has. */
export function teleportBody(
  call: string,
  simulation: Simulation,
  body: BodyRecord,
  [x, y, z]: readonly number[],
  rotation: unknown,
): void {
  const { node } = body;
  const { space } = simulation;
  const turn = rotation == null ? null : Float64Array.from(space.readRotation(call, 'rotation', rotation));
  requireLiveBody(call, body);
  const isSimulated = simulation.prepareToMove(call, body);
  const isUpright = body.state.character !== null;
  if (isSimulated) simulation.place(body, Float64Array.of(x, y, z), isUpright ? null : turn);
  else node.setWorldPosition(x, y, space.dimensions === 2 ? node.getWorldPosition()[2] : z);
  if (turn && (isUpright || !isSimulated)) node.setWorldRotation(turn[0], turn[1], turn[2], turn[3]);
  simulation.poses?.teleport(node);
}

export function checkVector(call: string, x: number, y: number, z: number): number[] {
  return [requireNumber(call, 'x', x), requireNumber(call, 'y', y), requireNumber(call, 'z', z)];
}
