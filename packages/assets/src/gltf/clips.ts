import type { JsonValue } from '../files/json-value.js';
import type { ModelReader } from './model-reader.js';
import { spare } from './slips.js';

/** What is known of an animation before its keys are read. */
export interface ClipInfo {
  readonly name: string;
  readonly duration: number;
  readonly userData: Record<string, unknown>;
}

export const NO_TRACK = 'The channel is left out of its clip.';

/** An animation's references to key times, each once. A character has thousands of samplers, which share a few. */
export function* listInputs(animation: JsonValue): Generator<JsonValue> {
  const samplers = animation.lenient.get('samplers');
  const { length } = samplers;
  const seen = new Set<unknown>();
  for (let index = 0; index < length; index++) {
    const unchecked = (samplers.value as ({ input?: unknown } | null)[])[index]?.input;
    if (!seen.has(unchecked)) yield samplers.at(index).get('input');
    seen.add(unchecked);
  }
}

/** Only the last time is read. The bounds that accessors state are often rounded, stale or missing. */
function readLastTime({ accessors }: ModelReader, input: JsonValue): number {
  const { data, count, offset, stride } = accessors.read(input, ['SCALAR']);
  if (count === 0) input.fail('it has no keys.');
  const time = data[offset + (count - 1) * stride];
  return Number.isFinite(time) ? time : input.fail(`its last time is ${time}. Times must be finite.`);
}

/** Lists the animations. */
export function readClips(reader: ModelReader): ClipInfo[] {
  const lastTimes = new Map<unknown, number>();
  const lastTimeOf = (input: JsonValue): number => {
    const time = lastTimes.get(input.value) ?? spare(input, NO_TRACK, () => readLastTime(reader, input)) ?? 0;
    lastTimes.set(input.value, time);
    return time;
  };
  const animations = reader.json.lenient.get('animations').items();
  return animations.map((animation) => {
    let duration = 0;
    for (const input of listInputs(animation)) duration = Math.max(duration, lastTimeOf(input));
    return { name: animation.name, duration, userData: reader.readUserData(animation) };
  });
}
