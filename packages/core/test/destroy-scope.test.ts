import { DestroyScope } from '@tickwork/core';
import { expect, test, vi } from 'vitest';
import { captureLog, errorWith, recorder, throwing, useProduction } from './support.js';

test('track returns the item, and takes functions, destroy, dispose and Symbol.dispose; last tracked goes first', () => {
  const scope = new DestroyScope();
  const { calls, note } = recorder();
  const items = [
    note('function'),
    { destroy: note('destroy'), dispose: note('never') },
    { dispose: note('dispose'), [Symbol.dispose]: note('never') },
    { [Symbol.dispose]: note('symbol') },
  ];
  for (const item of items) expect(scope.track(item)).toBe(item);
  scope.destroy();
  expect(calls).toEqual(['symbol', 'dispose', 'destroy', 'function']);
});

test('scopes nest', () => {
  const outer = new DestroyScope();
  const { calls, note } = recorder();
  outer.track(note('before'));
  const inner = outer.track(new DestroyScope());
  outer.track(note('after'));
  inner.track(note('inner'));
  outer[Symbol.dispose]();
  expect(calls).toEqual(['after', 'inner', 'before']);
  expect(inner.destroyed).toBe(true);
});

test('an item is tracked once, also when it is tracked again during destroy', () => {
  const scope = new DestroyScope();
  const item = vi.fn();
  scope.track(item);
  scope.track(item);
  expect(scope.size).toBe(1);
  scope.track(() => scope.track(item));
  scope.destroy();
  expect(item).toHaveBeenCalledOnce();
});

test('untrack never destroys, also during destroy', () => {
  const scope = new DestroyScope();
  const [early, late] = [scope.track(vi.fn()), scope.track(vi.fn())];
  expect([scope.untrack(early), scope.untrack(early), scope.has(early), scope.has(late)]).toEqual([
    true,
    false,
    false,
    true,
  ]);
  scope.track(() => scope.untrack(late));
  scope.destroy();
  expect(early).not.toHaveBeenCalled();
  expect(late).not.toHaveBeenCalled();
});

test('destroy runs once, also when an item calls it, and leaves the scope empty', () => {
  const scope = new DestroyScope();
  const item = scope.track(vi.fn(() => scope.destroy()));
  expect(scope.destroyed).toBe(false);
  scope.destroy();
  scope.destroy();
  expect([item.mock.calls.length, scope.size, scope.destroyed]).toEqual([1, 0, true]);
});

function failingScope() {
  const scope = new DestroyScope();
  const errors = [new Error('inner'), new Error('outer')];
  const reached = scope.track(vi.fn());
  scope.track(throwing(errors[1]));
  scope.track(new DestroyScope()).track(throwing(errors[0]));
  return { scope, errors, reached };
}

test('destroy reaches every item, then throws one AggregateError in development', () => {
  const { scope, errors, reached } = failingScope();
  expect(() => scope.destroy()).toThrow(expect.objectContaining({ name: 'AggregateError', errors }));
  expect(reached).toHaveBeenCalledOnce();
});

test('destroy reaches every item, and logs in production', () => {
  useProduction();
  const sink = captureLog();
  const { scope, errors, reached } = failingScope();
  scope.destroy();
  expect(sink.mock.calls).toEqual(errors.map((error) => ['error', expect.any(String), error]));
  expect(reached).toHaveBeenCalledOnce();
});

test('an item tracked by a destroyed scope is destroyed on the spot', () => {
  const scope = new DestroyScope();
  scope.destroy();
  expect(scope.track({ destroy: vi.fn() }).destroy).toHaveBeenCalledOnce();
  expect(scope.size).toBe(0);
});

test.each([null, 3, {}, Promise.resolve()])('%s cannot be tracked', (item) => {
  expect(() => new DestroyScope().track(item)).toThrow(errorWith('INVALID_ARGUMENT', 'DestroyScope.track'));
});
