import { DEV, log, requireAtLeast, requireFinite, requirePositive, setLogSink, TickworkError } from '@tickwork/core';
import { expect, test, vi } from 'vitest';
import { captureLog } from './support.js';

test('a TickworkError is an Error with a code and a cause', () => {
  const error = new TickworkError('CODE', 'message', { cause: 1 });
  expect(error).toBeInstanceOf(Error);
  expect(error).toMatchObject({ name: 'TickworkError', code: 'CODE', message: 'message', cause: 1 });
});

test('DEV is true in development', () => {
  expect(DEV).toBe(true);
});

test('logging goes through one replaceable sink', () => {
  const sink = captureLog();
  log.warn('careful', 1, 2);
  log.error('broken');
  expect(sink.mock.calls).toEqual([
    ['warn', 'careful', 1, 2],
    ['error', 'broken'],
  ]);
});

test('setLogSink returns the previous sink, and null restores the console', () => {
  const sink = captureLog();
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  expect(setLogSink(null)).toBe(sink);
  log.warn('100%c', 1);
  expect(warn.mock.calls).toEqual([['[tickwork]', '100%c', 1]]);
  warn.mockRestore();
});

test('range checks return a value in range', () => {
  expect(requireFinite('call', 'x', -2)).toBe(-2);
  expect(requireAtLeast('call', 'x', 3, 3)).toBe(3);
  expect(requirePositive('call', 'x', 0.5)).toBe(0.5);
});

test('range checks throw a RangeError that names the call, the value and the fix', () => {
  expect(() => requireAtLeast('resize', 'width', -1, 0)).toThrow(
    new RangeError('resize: width is -1. Pass a finite number of at least 0.'),
  );
  expect(() => requirePositive('resize', 'width', 0)).toThrow(RangeError);
  expect(() => requireFinite('resize', 'width', '3')).toThrow('width is "3"');
});

test.each([NaN, Infinity, -Infinity, undefined, null, '1'])('every range check refuses %s', (value) => {
  for (const check of [requireFinite, requireAtLeast, requirePositive]) {
    expect(() => check('call', 'x', value, 0)).toThrow(RangeError);
  }
});

test('a name in an error or in the log cannot steer a terminal, and lines stay lines', () => {
  const [raw, shown] = ['"\u001b[2J\r\u009b\u202e"\n\t模型', '"\\u001b[2J\\u000d\\u009b\\u202e"\n\t模型'];
  const logged = [];
  const previous = setLogSink((_level, message) => logged.push(message));
  log.warn(raw);
  log.error(raw);
  setLogSink(previous);
  expect([new TickworkError('BAD', raw).message, ...logged]).toEqual([shown, shown, shown]);
});
