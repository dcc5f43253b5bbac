import { describe, refuseArgument, requireFinite } from '../arguments.js';
import { dependencyOrder } from '../dependency-order.js';
import { destructorOf } from '../destroy-scope.js';
import { TickworkError } from '../errors.js';
import { Signal } from '../events/signal.js';
import { log } from '../log.js';
import type { Phase, System, SystemRegistrationOptions } from './system.js';
import type { TimeState } from './time-state.js';

const PHASES: readonly Phase[] = ['preFrame', 'fixedUpdate', 'update', 'draw'];

// A registration moves down this list and never back; a cancelled add skips to the end.
const ENTERING = 0;
const ACTIVE = 1;
const LEAVING = 2;
const GONE = 3;

interface Registration extends Required<SystemRegistrationOptions> {
  readonly system: System;
  stage: number;
}

function checkPhase(call: string, phase: Phase): void {
  if (!PHASES.includes(phase)) refuseArgument(call, 'phase', phase, `one of ${PHASES.join(', ')}`);
}

function checkShape(system: System, options: SystemRegistrationOptions): void {
  const call = 'SystemRegistry.add';
  if (!PHASES.some((phase) => typeof system?.[phase] === 'function')) {
    refuseArgument(call, 'system', system, `an object with one of ${PHASES.join(', ')}`);
  }
  for (const name of ['before', 'after', 'phases'] as const) {
    if (!Array.isArray(options[name] ?? [])) refuseArgument(call, name, options[name], 'an array');
  }
  for (const phase of options.phases ?? []) checkPhase(call, phase);
}

function createRegistration(system: System, options: SystemRegistrationOptions): Registration {
  if (__DEV__) checkShape(system, options);
  return {
    system,
    stage: ENTERING,
    order: requireFinite('SystemRegistry.add', 'order', options.order ?? system.order ?? 0),
    before: [...(options.before ?? [])],
    after: [...(options.after ?? [])],
    phases: (options.phases ?? PHASES).filter((phase) => typeof system[phase] === 'function'),
  };
}

/**
 * Runs systems phase by phase. The next system is always the one with the lowest order, then the earliest added, that
 * no `before` or `after` holds back. Inside a frame, additions wait for its end and removals stop a system at once.
 */
export class SystemRegistry {
  /** Snapshots keep it by identity, and do not look into its fields. */
  static readonly stateless = true;

  /** Fires when a system has entered. */
  readonly onAdd: Signal<[system: System]> = new Signal();
  /** Fires when a removed system has left. */
  readonly onRemove: Signal<[system: System]> = new Signal();

  /** In order of registration. */
  readonly #registrations = new Map<System, Registration>();
  readonly #sortedByPhase = new Map<Phase, Registration[]>();
  /** The registrations that enter or leave when the frame ends. */
  readonly #unsettled = new Set<Registration>();
  #size = 0;
  #inFrame = false;
  /** Null until the registry is destroyed. */
  #destroyedSystems: WeakSet<System> | null = null;

  /** The number of systems that may run now. */
  get size(): number {
    return this.#size;
  }

  /** Whether `system` may run now. */
  has(system: System): boolean {
    return this.#registrations.get(system)?.stage === ACTIVE;
  }

  /** Adds a system, unless it is already there, and returns it. To change its options, remove it first. */
  add<Added extends System>(system: Added, options: SystemRegistrationOptions = {}): Added {
    if (this.#destroyedSystems) {
      throw new TickworkError('DISPOSED', `SystemRegistry.add: it is destroyed. Add ${describe(system)} to a new one.`);
    }
    const previous = this.#registrations.get(system);
    if (previous && previous.stage !== LEAVING) return system;
    const registration = createRegistration(system, options);
    if (previous) {
      this.#settle(previous);
      // An onRemove listener may have changed anything, so look again.
      return this.add(system, options);
    }
    this.#registrations.set(system, registration);
    if (system.entersAtOnce) this.#settle(registration);
    else this.#settleWhenOutsideFrame(registration);
    return system;
  }

  /** Stops `system` from running, without destroying it. Returns what {@link SystemRegistry.has} would have. */
  remove(system: System): boolean {
    const registration = this.#registrations.get(system);
    if (registration?.stage === ENTERING) this.#forget(registration);
    if (registration?.stage !== ACTIVE) return false;
    registration.stage = LEAVING;
    this.#size--;
    this.#settleWhenOutsideFrame(registration);
    return true;
  }

  /** Opens a frame. Close it with {@link SystemRegistry.endFrame}, also after a throw. */
  beginFrame(): void {
    if (this.#inFrame) {
      throw new TickworkError('REENTRANT_FRAME', 'SystemRegistry.beginFrame: a frame is running. Call endFrame first.');
    }
    this.#inFrame = true;
  }

  /** Runs one phase. A system's throw propagates. */
  run(phase: Phase, time: TimeState): void {
    const sorted = this.#sortedByPhase.get(phase) ?? this.#sort(phase);
    for (let index = 0; index < sorted.length; index++) {
      const { system, stage } = sorted[index];
      if (stage === ACTIVE) system[phase]?.(time);
    }
  }

  /** Closes the frame, if one is open, and applies its changes in the order they were made. */
  endFrame(): void {
    this.#inFrame = false;
    if (!this.#unsettled.size) return;
    const failures: unknown[] = [];
    for (const registration of this.#unsettled) {
      try {
        this.#settle(registration);
      } catch (error) {
        if (failures.push(error) > 1) log.error('SystemRegistry.endFrame: a listener threw.', error);
      }
    }
    if (failures.length) throw failures[0];
  }

  /**
   * Destroys the remaining systems, last added first, and the registry with them; no signal fires. It never throws:
   * failures go to `onFailure`, or else to the log.
   */
  destroy(onFailure?: (error: unknown, system: System) => void): void {
    if (this.#destroyedSystems) return;
    this.#destroyedSystems = new WeakSet();
    this.onAdd.destroy();
    this.onRemove.destroy();
    for (const registration of [...this.#registrations.values()].reverse()) {
      const { system, stage } = registration;
      this.remove(system);
      this.#forget(registration);
      if (stage >= LEAVING) continue;
      this.#destroyedSystems.add(system);
      try {
        try {
          destructorOf(system)?.call(system);
        } catch (error) {
          if (!onFailure) throw error;
          onFailure(error, system);
        }
      } catch (error) {
        log.error(`SystemRegistry.destroy: ${describe(system)} threw.`, error);
      }
    }
  }

  /** Whether {@link SystemRegistry.destroy} has reached `system`. @internal */
  hasDestroyed(system: System): boolean {
    return !!this.#destroyedSystems?.has(system);
  }

  #settleWhenOutsideFrame(registration: Registration): void {
    if (this.#inFrame) this.#unsettled.add(registration);
    else this.#settle(registration);
  }

  #settle(registration: Registration): void {
    if (registration.stage === LEAVING) {
      this.#forget(registration);
      this.onRemove.dispatch(registration.system);
    } else {
      registration.stage = ACTIVE;
      this.#size++;
      this.#unsettled.delete(registration);
      this.#unsort(registration);
      this.onAdd.dispatch(registration.system);
    }
  }

  #forget(registration: Registration): void {
    if (registration.stage !== ENTERING) this.#unsort(registration);
    registration.stage = GONE;
    this.#registrations.delete(registration.system);
    this.#unsettled.delete(registration);
  }

  #unsort({ phases }: Registration): void {
    for (const phase of phases) this.#sortedByPhase.delete(phase);
  }

  #sort(phase: Phase): Registration[] {
    if (__DEV__) checkPhase('SystemRegistry.run', phase);
    // A leaving system keeps its edges, so the others keep their order until the frame ends.
    const members = [...this.#registrations.values()]
      .filter(({ stage, phases }) => stage !== ENTERING && phases.includes(phase))
      .sort((first, second) => first.order - second.order);
    const prerequisites = new Map(members.map(({ system, after }) => [system, [...after]]));
    for (const { system, before } of members) for (const later of before) prerequisites.get(later)?.push(system);
    const sorted = dependencyOrder(prerequisites, `SystemRegistry.run("${phase}")`, 'SYSTEM_CYCLE').map(
      (system) => this.#registrations.get(system) as Registration,
    );
    this.#sortedByPhase.set(phase, sorted);
    return sorted;
  }
}
