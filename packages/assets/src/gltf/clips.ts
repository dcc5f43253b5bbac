import type { JsonValue } from '../files/json-value.js';
import type { ModelReader } from './model-reader.js';

/** What is known of an animation before its keys are read. */
export interface ClipInfo {
  readonly name: string;
  readonly duration: number;
  readonly userData: Record<string, unknown>;
}

/** An animation's references to key times, each once. A character has thousands of samplers, which share a few. */
export function* listInputs(animation: JsonValue): Generator<JsonValue> {
  const samplers = animation.get('samplers');
  const { length } = samplers;
  const seen = new Set<unknown>();
  for (let index = 0; index < length; index++) {
    const unchecked = (samplers.value as ({ input?: unknown } | null)[])[index]?.input;
    if (!seen.has(unchecked)) yield samplers.at(index).get('input');
    seen.add(unchecked);
  }
}

/** Lists the animations. Their lengths come from the bounds that accessors state, so no key is read. */
export function readClips(reader: ModelReader): ClipInfo[] {
  const lastTimes = new Map<unknown, number>();
  const lastTimeOf = (input: JsonValue): number => {
    let time = lastTimes.get(input.value);
    if (time === undefined) {
      const stated = input.follow('accessors').get('max').at(0);
      time = stated.exists ? stated.number() : (reader.readFloats(input).at(-1) ?? 0);
      if (!Number.isFinite(time)) input.fail(`its last time is ${time}. Times must be finite.`);
      lastTimes.set(input.value, time);
    }
    return time;
  };
  const animations = reader.json.get('animations').items();
  return animations.map((animation) => {
    let duration = 0;
    for (const input of listInputs(animation)) duration = Math.max(duration, lastTimeOf(input));
    return { name: animation.name, duration, userData: reader.readUserData(animation) };
  });
}
