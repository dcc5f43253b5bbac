import {
  describeValue,
  requireBetween,
  requireInstance,
  requireInteger,
  requireOneOf,
  requireOptions,
} from '@tickwork/core';
import { expect, test } from 'vitest';

class Door {
  constructor(name = '') {
    this.name = name;
  }
}
const cycle = [];
cycle.push(cycle);

test.each([
  [new Door('front'), 'Door "front"'],
  [new Door(), 'an instance of Door'],
  [Object.create(null), 'an instance of Object'],
  [Promise.resolve(), 'a Promise (await it first)'],
  [[1, 'a', null], '[1, "a", null]'],
  [cycle, '[an instance of Array]'],
  [Array(17).fill(0), 'an instance of Array'],
  ['x'.repeat(1000), `"${'x'.repeat(200)}…"`],
])('a message shows value %# in a few words', (value, text) => {
  expect(describeValue(value)).toBe(text);
});

test('a check returns what it takes, its bounds too', () => {
  const options = { speed: 1 };
  expect([requireBetween('c', 'x', 1, 0, 1), requireInteger('c', 'x', 2, 2), requireOneOf('c', 'x', 0, [0])]).toEqual([
    1, 2, 0,
  ]);
  expect(requireOptions('c', options, ['speed'])).toBe(options);
});

test.each([
  [() => requireBetween('open', 'angle', '1', 0, 3), 'angle is "1". Pass a number from 0 to 3.'],
  [() => requireBetween('open', 'angle', NaN, 0, 3), 'angle is NaN. Pass a number from 0 to 3.'],
  [() => requireInteger('open', 'times', 1.5, 1), 'times is 1.5. Pass a whole number of at least 1.'],
  [() => requireInteger('open', 'times', 5, 1, 4), 'times is 5. Pass a whole number from 1 to 4.'],
])('a number is refused with a RangeError: %#', (call, text) => {
  expect(call).toThrow(new RangeError(`open: ${text}`));
});

test.each([
  [() => requireOneOf('open', 'side', 'up', ['left', 'right']), 'side is "up". Pass one of: left, right.'],
  [() => requireInstance('open', 'door', null, Door), 'door is null. Pass a Door.'],
  [() => requireOptions('open', 2), 'options is 2. Pass an object of options.'],
  [() => requireOptions('open', { sped: 1 }, ['speed']), 'an option is "sped". Pass one of: speed.'],
])('another value is refused as INVALID_ARGUMENT: %#', (call, text) => {
  expect(call).toThrow(expect.objectContaining({ code: 'INVALID_ARGUMENT', message: `open: ${text}` }));
});
