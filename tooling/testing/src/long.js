// `npm test` tries each behaviour; `npm run test:long` also repeats it for every seed, size, model and backend.
import { inject } from 'vitest';

/** True under `npm run test:long`. */
export const IS_LONG = inject('isLong') === true;

/**
 * @template Value
 * @param {Value} quick
 * @param {Value} long
 * @returns {Value} The one for this run.
 */
export function byLength(quick, long) {
  return IS_LONG ? long : quick;
}
