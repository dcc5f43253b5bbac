import type { JsonValue } from '../files/json-value.js';
import type { ModelReader } from './model-reader.js';

/** What is known of an animation before its keys are read. */
export interface ClipInfo {
  readonly name: string;
  readonly duration: number;
  readonly userData: Record<string, unknown>;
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
    for (const sampler of animation.get('samplers').items()) {
      duration = Math.max(duration, lastTimeOf(sampler.get('input')));
    }
    return { name: animation.name, duration, userData: reader.readUserData(animation) };
  });
}
