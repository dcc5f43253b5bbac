import { refuseArgument, requireOptions, type Signal } from '@tickwork/core';
import type { NumberArray, SceneNode } from '@tickwork/scene';
import { createGeometry } from '../colliders/geometry.js';
import { copyVector } from '../space.js';
import type { Simulation } from '../world/simulation.js';
import type { Contact } from '../world/solver.js';
import { readVelocity, requireLiveBody, requireSimulated } from './body-actions.js';
import { type BodySettings, type BodyType, mergeSettings, SETTING_NAMES } from './body-settings.js';
import { describeBody } from './describe-body.js';
import type { BodyRecord } from './records.js';

const CHANGEABLE = /* @__PURE__ */ SETTING_NAMES.filter((name) => name !== 'canSleep');

/** How subclasses in other packages reach a body's private parts, which users cannot. */
export let recordOf: (body: object) => BodyRecord;
export let simulationOf: (body: object) => Simulation;

/** What bodies have in any dimension: their life, their settings and their events. */
export abstract class BodyBase<Other, JointType, Settings extends BodySettings, Collider> {
  /** Snapshots keep it by identity, and do not look into its fields. */
  static readonly stateless = true;

  readonly #simulation: Simulation;
  readonly #record: BodyRecord;

  static {
    type AnyBody = BodyBase<unknown, unknown, BodySettings, unknown>;
    recordOf = (body) => (body as AnyBody).#record;
    simulationOf = (body) => (body as AnyBody).#simulation;
  }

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
  get settings(): Readonly<Settings> {
    return this.#record.state.settings as Settings;
  }

  /** What moves it. */
  get type(): BodyType {
    return this.settings.type;
  }
  set type(type: BodyType) {
    this.#configure({ type });
  }

  /** Its mass in kilograms. One that comes from a density is known only while the body is simulated, and else 0. */
  get mass(): number {
    return this.settings.mass ?? (this.simulated ? this.#simulation.solver.readMass(this.#record) : 0);
  }
  set mass(mass: number) {
    this.#configure({ mass });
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
  configure(changes: Partial<Omit<Settings, 'canSleep'>>): this {
    return this.#configure(changes as Partial<BodySettings>);
  }

  /** The options with which `addBody`, or for a character `addCharacter`, makes it again as it is now. No defaults. */
  getOptions(): Record<string, unknown> {
    requireLiveBody('body.getOptions', this.#record);
    return describeBody(this.#simulation, this.#record);
  }

  /** Fills `out` with the velocity of its centre of mass. */
  getVelocity<Out extends NumberArray = number[]>(out?: Out): Out {
    return copyVector(this.#simulation.space, out, readVelocity(this.#simulation, this.#record));
  }

  /**
   * Replaces its colliders, or fits them again after what it draws has changed. Its contacts end and begin again, unless
   * only the cells of 2D tiles differ.
   */
  setCollider(collider?: Collider): this {
    const call = 'body.setCollider';
    const simulation = this.#simulation;
    const record = this.#record;
    requireLiveBody(call, record);
    if (record.state.character) refuseArgument(call, 'the body', this.node, 'no character, or call character.resize');
    const geometry = createGeometry(call, simulation, this.node, this.settings, collider);
    if (simulation.editGeometry?.(call, record, geometry)) return this;
    const isSimulated = simulation.prepareToChange(call, record);
    record.state.geometry = geometry;
    if (isSimulated) simulation.replaceColliders(record);
    return this;
  }

  /** Takes the body and its joints out of the world for good. The node stays. Later calls do nothing. */
  dispose(): void {
    this.#simulation.dispose(this.#record);
  }

  #configure(changes: Partial<BodySettings>): this {
    const call = 'body.configure';
    const simulation = this.#simulation;
    const record = this.#record;
    requireLiveBody(call, record);
    const settings = mergeSettings(call, simulation.space, this.settings, requireOptions(call, changes, CHANGEABLE));
    const isNewKind = settings.type !== this.type || settings.sensor !== this.settings.sensor;
    if (isNewKind && record.state.character)
      refuseArgument(call, 'a change', changes, 'no type or sensor for a character');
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
}
