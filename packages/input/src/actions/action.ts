import { Control, type Pace } from '../devices/control.js';
import type { Group, Route } from './bindings.js';
import { AxisSampler, ButtonSampler, type Sampler, VectorSampler } from './samplers.js';

const SAMPLERS = { buttons: ButtonSampler, axes: AxisSampler, vectors: VectorSampler };

/** One action of one player, at both paces. */
export class Action {
  /** Snapshots keep it by identity, and do not look into its fields. */
  static readonly stateless = true;

  readonly step: Sampler;
  readonly frame: Sampler;
  /** Controls that no device has, through which code drives the action. A button uses only x. */
  readonly injectedX: Control;
  readonly injectedY: Control = new Control('', 'position');
  /** As they were given. */
  bindings: readonly unknown[] = [];

  constructor(
    readonly name: string,
    readonly group: Group,
    stepPace: Pace,
    framePace: Pace,
  ) {
    this.step = new SAMPLERS[group](stepPace);
    this.frame = new SAMPLERS[group](framePace);
    this.injectedX = new Control('', group === 'buttons' ? 'button' : 'position');
  }

  bind(bindings: readonly unknown[], routes: readonly Route[], controlOf: (name: string) => Control): void {
    const connected = routes.map((route) => ({
      ...route,
      sources: route.sources.map((name) => (name === null ? null : controlOf(name))),
    }));
    connected.push({ sources: [this.injectedX, null, this.injectedY], scaleX: 1, scaleY: 1, perSecond: false });
    this.bindings = structuredClone(bindings);
    this.step.connect(connected);
    this.frame.connect(connected);
  }
}
