import { type Signal, TickworkError } from '@tickwork/core';
import type { SceneNode } from '@tickwork/scene';
import { type BodySettings, type BodyType, mergeSettings, SETTING_NAMES } from './body-settings.js';
import { describe, disposedError, refuse, requireOptions } from './checks.js';
import type { BodyRecord } from './records.js';
import type { Simulation } from './simulation.js';
import type { Contact } from './solver.js';

const CHANGEABLE = /* @__PURE__ */ SETTING_NAMES.filter((name) => name !== 'canSleep');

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

/** What bodies have in any dimension: their life, their settings and their events. */
export abstract class BodyBase<Other, JointType> {
  readonly #simulation: Simulation;
  readonly #record: BodyRecord;

  /** @internal */
  constructor(simulation: Simulation, record: BodyRecord) {
    this.#simulation = simulation;
    this.#record = record;
  }

  /** The node that it belongs to. */
  get node(): SceneNode {
    return this.#record.node;
  }

  /** Whether it, its node or its world is disposed. That can wait for a frame, so game logic asks `simulated`. */
  get disposed(): boolean {
    return this.#record.disposed;
  }

  /** Whether it takes part in the simulation: its node is in a scene, and it is not disposed. */
  get simulated(): boolean {
    return this.#record.isPresent;
  }

  /** How it behaves. Change that with {@link configure}. */
  get settings(): Readonly<BodySettings> {
    return this.#record.state.settings;
  }

  /** What moves it. */
  get type(): BodyType {
    return this.settings.type;
  }
  set type(type: BodyType) {
    this.configure({ type });
  }

  /** Its mass in kilograms. One that comes from a density is known only while the body is simulated, and else 0. */
  get mass(): number {
    return this.settings.mass ?? (this.simulated ? this.#simulation.solver.readMass(this.#record) : 0);
  }
  set mass(mass: number) {
    this.configure({ mass });
  }

  /** Whether it is at rest and costs nothing. A touch or a push wakes it. */
  get sleeping(): boolean {
    return this.simulated && this.#simulation.solver.isSleeping(this.#record);
  }
  set sleeping(sleeping: boolean) {
    requireSimulated('body.sleeping', this.#simulation, this.#record);
    if (this.type === 'dynamic') this.#simulation.solver.setSleeping(this.#record, Boolean(sleeping));
  }

  /** Its joints to bodies that are simulated, or to the world, in order of adding; out of a scene, all its joints. */
  get joints(): JointType[] {
    const { joints, isPresent } = this.#record;
    return joints.filter((joint) => joint.hasBothEnds || !isPresent).map(({ facade }) => facade as JointType);
  }

  /** The bodies that it touches or overlaps, as its events have told, in the order in which they entered. */
  get touching(): Other[] {
    const { pairs, isPresent } = this.#record;
    const others = [...pairs.keys()].filter((other) => isPresent && other.isPresent && pairs.get(other)?.isAnnounced);
    return others.sort((one, another) => one.state.serial - another.state.serial).map(({ facade }) => facade as Other);
  }

  /** Sent after the step in which it began to touch another body. */
  get onContactBegin(): Signal<[other: Other, contact: Readonly<Contact>]> {
    return this.#record.signals.get('contactBegin');
  }

  /** Sent after the step in which it ceased to touch another body, which may have left the scene or been disposed. */
  get onContactEnd(): Signal<[other: Other]> {
    return this.#record.signals.get('contactEnd');
  }

  /** Sent to a sensor and to the body that entered it. */
  get onTriggerEnter(): Signal<[other: Other]> {
    return this.#record.signals.get('triggerEnter');
  }

  /** Sent to a sensor and to the body that left it. */
  get onTriggerExit(): Signal<[other: Other]> {
    return this.#record.signals.get('triggerExit');
  }

  /** Changes some of its settings. A change of `type` or `sensor` ends its contacts, and they begin again. */
  configure(changes: Partial<Omit<BodySettings, 'canSleep'>>): this {
    const call = 'body.configure';
    const simulation = this.#simulation;
    const record = this.#record;
    requireLiveBody(call, record);
    const settings = mergeSettings(call, this.settings, requireOptions(call, changes, CHANGEABLE));
    const isNewKind = settings.type !== this.type || settings.sensor !== this.settings.sensor;
    if (isNewKind && record.state.character) refuse(call, 'a change', changes, 'no type or sensor for a character');
    const geometry = isNewKind ? simulation.refit(call, record, settings) : record.state.geometry;

    const isSimulated = simulation.prepareToChange(call, record);
    const { state } = record;
    state.settings = settings;
    state.isDriven &&= settings.type === 'kinematic';
    if (isNewKind) state.geometry = geometry;
    simulation.updateTracking(record);
    if (!isSimulated) return this;
    simulation.solver.applySettings(record);
    if (isNewKind) simulation.replaceColliders(record);
    // A new lock also ends the motion along it.
    if (this.type === 'dynamic' && (changes.lockPosition || changes.lockRotation)) {
      simulation.solver.writeVelocity(record, readVelocity(simulation, record));
    }
    // It may now be free to turn under a parent that would shear it.
    if (isNewKind || changes.lockRotation !== undefined) simulation.followSoon(record);
    return this;
  }

  /** Takes the body and its joints out of the world for good. The node stays. Later calls do nothing. */
  dispose(): void {
    this.#simulation.dispose(this.#record);
  }
}
