import { requireInstance, running } from '@tickwork/core';
import { copyData, isSameData, services } from '../data/packing.js';
import { register } from '../named-entries.js';
import { indexAtStep, type RecordedInputs } from './recording.js';

/** Something from outside the simulation, as the current fixed step sees it. */
export interface ReplayInput<Value> {
  /** A copy of what was sampled for this step or, in playback, recorded for it. Do not change it. */
  readonly value: Value;
  /** Stops sampling it, and frees its name. */
  dispose(): void;
}

/** Sends something into the simulation from anywhere, such as an event handler. It arrives in the next fixed step. */
export interface Command<Data> {
  (data: Data): void;
  /** Stops delivering it, and frees its name. */
  dispose(): void;
}

export interface Channel {
  value: unknown;
  readonly call: string;
  readonly sample: () => unknown;
  readonly handle: ((data: unknown) => void) | null;
  /** Rises whenever `value` is replaced. */
  revision: number;
  /** Which recorded value `value` is a copy of, or -1. */
  playedIndex: number;
  /** Its values in the latest steps, at their places in the ring of steps. */
  readonly history: unknown[];
}

/** The value of a command in a step in which none was sent. */
export const NOTHING: unknown[] = [];

export class Inputs {
  readonly channels: Map<string, Channel> = new Map();
  /** Whether steps are being run again, so that what comes from outside must wait for the next live one. */
  isHeldBack = false;
  /** Which step each place in the channels' histories is of; 0 for none. */
  #ring = new Float64Array(1);
  /** Steps after this one are of a future that was abandoned. */
  #newestStep = 0;
  #played: RecordedInputs | null = null;
  #step = 0;

  /** Call it before any step. */
  keepHistory(steps: number): void {
    this.#ring = new Float64Array(steps);
  }

  addInput<Value>(name: string, sample: () => Value): ReplayInput<Value> {
    requireInstance('replay.addInput', 'sample', sample, Function);
    const { channel, dispose } = this.#add('replay.addInput', name, sample, null);
    const input = {
      get value(): Value {
        return channel.value as Value;
      },
      dispose,
    };
    services.add(input);
    return input;
  }

  addCommand<Data>(name: string, handle: (data: Data) => void): Command<Data> {
    requireInstance('replay.addCommand', 'handle', handle, Function);
    let queue = NOTHING;
    const takeQueue = (): unknown[] => {
      const taken = queue;
      queue = NOTHING;
      return taken;
    };
    const { channel, dispose } = this.#add('replay.addCommand', name, takeQueue, handle as Channel['handle']);
    const send = (data: Data): void => {
      const copy = copyData(channel.call, data, false);
      // One that a step sends was queued when that step first ran.
      if (this.channels.get(name) !== channel || (this.isHeldBack && running.resimulating && running.fixedStep)) return;
      if (queue === NOTHING) queue = [];
      queue.push(copy);
    };
    return Object.assign(send, { dispose });
  }

  /** Gives every input its value for a step. */
  sample(step: number, played: RecordedInputs | null): void {
    const isNewSource = played !== this.#played || step !== this.#step + 1;
    this.#played = played;
    this.#step = step;
    if (isNewSource) for (const channel of this.channels.values()) channel.playedIndex = -1;
    this.#ring[step % this.#ring.length] = step;
    this.#newestStep = this.isHeldBack ? Math.max(step, this.#newestStep) : step;
    this.channels.forEach(this.#sampleChannel);
  }

  /** Whether a step ran here, and so long ago that its inputs are no longer kept. */
  hasForgotten(step: number): boolean {
    return step <= this.#newestStep && this.#ring[step % this.#ring.length] > step;
  }

  knows(step: number): boolean {
    return step > 0 && step <= this.#newestStep && this.#ring[step % this.#ring.length] === step;
  }

  /** What a channel had in a step, if that is known. */
  recall({ history }: Channel, step: number): { value: unknown } | null {
    const place = step % this.#ring.length;
    return this.knows(step) && place in history ? { value: history[place] } : null;
  }

  deliverCommands(): void {
    this.channels.forEach(deliver);
  }

  readonly #sampleChannel = (channel: Channel, name: string): void => {
    // In playback too, so that presses do not pile up until it ends.
    let value = this.isHeldBack ? channel.value : channel.sample();
    const track = this.#played?.tracks.get(name);
    const index = track ? indexAtStep(track, this.#step) : -1;
    if (track && index >= 0) value = track.values[index];
    else if ((this.#played || this.isHeldBack) && channel.handle) value = NOTHING;
    if (index >= 0 ? index !== channel.playedIndex : !isSameData(value, channel.value)) {
      channel.value = copyData(channel.call, value, false);
      channel.playedIndex = index;
      channel.revision++;
    }
    channel.history[this.#step % this.#ring.length] = channel.value;
  };

  #add(
    call: string,
    name: string,
    sample: Channel['sample'],
    handle: Channel['handle'],
  ): { channel: Channel; dispose: () => void } {
    const channel = {
      call: `The input "${name}"`,
      value: undefined as unknown,
      sample,
      handle,
      revision: 0,
      playedIndex: -1,
      history: new Array(this.#ring.length),
    };
    channel.value = copyData(channel.call, sample(), false);
    return { channel, dispose: register(call, this.channels, name, channel) };
  }
}

function deliver({ call, value, handle }: Channel): void {
  const sent = value as unknown[];
  // The same array may serve the next step too, so each handler gets its own copy.
  for (let index = 0; handle !== null && index < sent.length; index++) handle(copyData(call, sent[index]));
}
