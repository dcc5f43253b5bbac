import { refuseArgument, TickworkError } from '@tickwork/core';
import { copyData } from '../data/packing.js';
import { type Inputs, NOTHING } from './inputs.js';
import { RecordedInputs } from './recording.js';

/** The inputs of one step, by name. That of a command is an array of all that was sent. */
export type StepInputs = Record<string, unknown>;

/** Gives the inputs of a step that differ from what it had. */
export type Corrections = (step: number) => Readonly<StepInputs> | null | undefined;

/**
 * Lays corrections over what the steps had before. It is all worked out ahead, so that a refusal changes nothing.
 * An input of which nothing is known keeps its last value, and a command is not sent.
 */
export function planInputs(
  call: string,
  inputs: Inputs,
  [firstStep, lastStep]: readonly [number, number],
  fixedTimeStep: number,
  corrections?: Corrections,
): RecordedInputs {
  const tracks = new Map(
    [...inputs.channels.keys()].map((name) => [name, { steps: [] as number[], values: [] as unknown[] }]),
  );
  for (let step = firstStep + 1; step <= lastStep; step++) {
    const given = corrections?.(step) ?? {};
    if (typeof given !== 'object')
      refuseArgument(call, `the inputs of step ${step}`, given, 'an object of inputs by name');
    for (const name of Object.keys(given)) {
      if (tracks.has(name)) continue;
      throw new TickworkError('MISSING_INPUT', `${call}: the input "${name}" is not registered here. Add it first.`);
    }
    for (const [name, track] of tracks) {
      const channel = inputs.channels.get(name);
      if (!channel) continue;
      const isGiven = Object.hasOwn(given, name);
      if (!isGiven && inputs.hasForgotten(step)) {
        throw new RangeError(
          `${call}: "${name}" is no longer known for step ${step}. Pass it, or give the Replay a longer inputHistory.`,
        );
      }
      if (isGiven && channel.handle && !Array.isArray(given[name])) {
        refuseArgument(call, `the command "${name}"`, given[name], 'an array of what was sent in the step');
      }
      const known = isGiven ? { value: copyData(channel.call, given[name], false) } : inputs.recall(channel, step);
      if (!known && !channel.handle) continue;
      const value = known ? known.value : NOTHING;
      if (track.steps.length > 0 && Object.is(value, track.values.at(-1))) continue;
      track.steps.push(step);
      track.values.push(value);
    }
  }
  return new RecordedInputs(firstStep, lastStep, fixedTimeStep, tracks);
}

/** Copies of what each input had in a step; null if it is not known. */
export function readInputs(inputs: Inputs, step: number): StepInputs | null {
  if (!inputs.knows(step)) return null;
  const entries = [...inputs.channels].flatMap(([name, channel]) => {
    const known = inputs.recall(channel, step);
    return known ? [[name, copyData(channel.call, known.value)]] : [];
  });
  return Object.fromEntries(entries);
}

/** Refuses recorded inputs that a game could not take. */
export function requireInputs(
  call: string,
  recorded: RecordedInputs,
  inputs: Inputs,
  isOther: (name: string) => boolean,
): void {
  for (const [name, { steps, values }] of recorded.tracks) {
    if (inputs.channels.get(name)?.handle && !values.every(Array.isArray)) {
      throw new TickworkError('MISSING_INPUT', `${call}: "${name}" is a command here, but was recorded as an input.`);
    }
    if (inputs.channels.has(name) || isOther(name) || steps[0] > recorded.firstStep + 1) continue;
    throw new TickworkError('MISSING_INPUT', `${call}: the input "${name}" is not registered here. Add it first.`);
  }
}
