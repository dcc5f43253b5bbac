// Seeded mutations of good files, and the rule that every parser is held to.
import fc from 'fast-check';
import { expect } from 'vitest';

/** True under `npm run fuzz`, which also times what the ordinary tests only run. */
export const isLongRun = process.env.TICKWORK_FUZZ_RUNS !== undefined;
export const FUZZ_RUNS = Number(process.env.TICKWORK_FUZZ_RUNS ?? 400);
export const FUZZ_SEED = Number(process.env.TICKWORK_FUZZ_SEED ?? 20);

/** What the platform throws when code meets a value that it did not check for. */
const CRASH = /Maximum call stack|Invalid (typed )?array (buffer )?length|Invalid string length|allocation failed/i;

/** Throws unless `error` is a deliberate refusal, with no crash as its cause and no control character but line ends and tabs. */
function requireRefusal(error, place) {
  for (let cause = error; cause; cause = cause.cause) {
    if (cause instanceof TypeError || CRASH.test(cause.message)) throw cause;
  }
  if (typeof error.code !== 'string') throw error;
  expect(error.message).toMatch(place);
  expect(error.message).not.toMatch(/[^\P{Cc}\n\t]|\p{Bidi_Control}/u);
}

/** Runs `work`, and tells the seconds of processor time that the process took for it, on all its threads. */
async function cpuSecondsOf(work) {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1e6;
}

/** Expects `load` to be refused with `code`; in the long run, within a second. */
export async function expectQuickRefusal(name, load, code) {
  let error = new Error('it loaded');
  globalThis.gc();
  const seconds = await cpuSecondsOf(() => load().catch((reason) => (error = reason)));
  requireRefusal(error, /crafted/);
  expect(error.code, error.message).toBe(code);
  if (!isLongRun) return;
  console.log(`${seconds.toFixed(2)} s: ${name}`);
  expect(seconds).toBeLessThan(1);
}

/**
 * Gives each input to `load`, which must return or be refused with a message that matches `place`.
 * `afterEach` checks that nothing has leaked, and `effort` scales the number of inputs.
 */
export async function fuzz(inputs, { load, place, afterEach = () => {}, leastShare = 0.04, effort = 1 }) {
  const numRuns = Math.ceil(FUZZ_RUNS * effort);
  const outcomes = { loaded: 0, refused: 0, slowestSeconds: 0 };
  const attempt = async (input) => {
    try {
      await load(input);
      outcomes.loaded++;
    } catch (error) {
      requireRefusal(error, place);
      outcomes.refused++;
    }
  };
  const property = fc.asyncProperty(fc.noBias(inputs), async (input) => {
    outcomes.slowestSeconds = Math.max(outcomes.slowestSeconds, await cpuSecondsOf(() => attempt(input)));
    afterEach();
  });
  await fc.assert(property, { seed: FUZZ_SEED, numRuns, endOnFailure: true });
  if (isLongRun) console.log(outcomes);
  // Mutations that all fail at the first check would prove little.
  expect(Math.min(outcomes.loaded, outcomes.refused)).toBeGreaterThan(numRuns * leastShare);
}

/** The JSON pointer of every value below `json`. */
export function pointersIn(json, prefix = '') {
  if (typeof json !== 'object' || json === null) return [];
  return Object.entries(json).flatMap(([key, value]) => {
    const pointer = `${prefix}/${key.replaceAll('~', '~0').replaceAll('/', '~1')}`;
    return [pointer, ...pointersIn(value, pointer)];
  });
}

const keysOf = (pointer) =>
  pointer
    .split('/')
    .slice(1)
    .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
const valueAt = (json, keys) => keys.reduce((object, key) => object?.[key], json);

/** A copy of `json` with `value` at `pointer`. */
export function withValue(json, pointer, value) {
  const copy = structuredClone(json);
  const keys = keysOf(pointer);
  const parent = valueAt(copy, keys.slice(0, -1));
  if (typeof parent === 'object' && parent !== null) parent[keys.at(-1)] = value;
  return copy;
}

const NUMBERS = [-1, 0, 1, 2, 3, 4, 5, 0.5, 1e-320, 255, 65_536, 2 ** 31, 2 ** 32, 2 ** 53, 3e38, 1e308];
const OTHERS = [undefined, null, true, '', '__proto__', 'constructor', '\u001b[2J', '../%', {}, [], [0], [[]], [null]];
const few = (edit) => fc.array(edit, { minLength: 1, maxLength: 3 });

/** Copies of `json` with up to three values replaced: by awkward ones, by `values`, or by others from the same file. */
export function mutatedJson(json, { values = [], pointers = [] } = {}) {
  const present = pointersIn(json);
  const value = fc.oneof(
    { weight: 3, arbitrary: fc.constantFrom(...NUMBERS, ...OTHERS, ...values) },
    { weight: 1, arbitrary: fc.constantFrom(...present).map((pointer) => valueAt(json, keysOf(pointer))) },
  );
  const edit = fc.tuple(fc.constantFrom(...present, ...pointers), value);
  return few(edit).map((edits) => edits.reduce((edited, each) => withValue(edited, ...each), json));
}

/** Copies of `bytes` with up to three changes: a byte or a digit replaced, a stretch dropped or doubled, the end cut. */
export function mutatedBytes(bytes) {
  const place = fc.oneof(fc.nat(bytes.length - 1), fc.nat(Math.min(63, bytes.length - 1)));
  const byte = fc.oneof(fc.nat(255), fc.constantFrom(0, 1, 2, 127, 128, 255));
  const digits = [...bytes.keys()].filter((at) => bytes[at] >= 48 && bytes[at] <= 57);
  const replace = ([at, value]) => ({ end: at, inserted: [value], resume: at + 1 });
  const edit = fc.oneof(
    { weight: 6, arbitrary: fc.tuple(place, byte).map(replace) },
    { weight: 3, arbitrary: fc.tuple(fc.constantFrom(0, ...digits), fc.integer({ min: 48, max: 57 })).map(replace) },
    {
      weight: 1,
      arbitrary: fc.tuple(place, fc.integer({ min: -8, max: 8 })).map(([end, by]) => ({ end, resume: end + by })),
    },
    { weight: 1, arbitrary: place.map((end) => ({ end, resume: Infinity })) },
  );
  const apply = (edited, { end, inserted = [], resume }) =>
    new Uint8Array(
      Buffer.concat([edited.subarray(0, end), Buffer.from(inserted), edited.subarray(Math.max(0, resume))]),
    );
  return few(edit).map((edits) => edits.reduce(apply, bytes));
}

/** Draws from any of several kinds of input. */
export const anyOf = (...inputs) => fc.oneof(...inputs);

/** Takes the inputs of a generator that is seeded itself, in order. */
export const drawnFrom = (iterator) => fc.constant(null).map(() => iterator.next().value);
