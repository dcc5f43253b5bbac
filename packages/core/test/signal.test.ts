import { Signal } from '@tickwork/core';
import { expect, test, vi } from 'vitest';
import { errorWith, recorder, throwing } from './support.js';

test.each([0, 1, 2, 3, 7])('dispatch passes exactly its %i arguments', (count) => {
  const signal = new Signal<number[]>();
  const listener = vi.fn();
  const args = Array.from({ length: count }, (_, index) => index);
  signal.add(listener);
  signal.dispatch(...args);
  expect(listener.mock.calls).toEqual([args]);
});

test.each(['add', 'once'])('%s returns a function that unsubscribes', (method) => {
  const signal = new Signal();
  const listener = vi.fn();
  const unsubscribe = signal[method](listener);
  expect([signal.has(listener), signal.count]).toEqual([true, 1]);
  unsubscribe();
  unsubscribe();
  signal.dispatch();
  expect([signal.has(listener), signal.count, listener.mock.calls.length]).toEqual([false, 0, 0]);
});

test('a used unsubscribe function leaves a later subscription alone', () => {
  const signal = new Signal();
  const listener = () => {};
  const unsubscribe = signal.add(listener);
  unsubscribe();
  signal.add(listener);
  unsubscribe();
  expect(signal.has(listener)).toBe(true);
});

test('once fires one time, even if it dispatches again or throws', () => {
  const signal = new Signal();
  const listener = vi.fn(() => {
    signal.dispatch();
    throw new Error('boom');
  });
  signal.once(listener);
  expect(() => signal.dispatch()).toThrow('boom');
  signal.dispatch();
  expect(listener).toHaveBeenCalledOnce();
});

test('remove cancels a once too', () => {
  const signal = new Signal();
  const listener = vi.fn();
  signal.once(listener);
  expect([signal.remove(listener), signal.remove(listener)]).toEqual([true, false]);
  signal.dispatch();
  expect(listener).not.toHaveBeenCalled();
});

test('delivery is in order of adding, and adding the same function twice does nothing', () => {
  const signal = new Signal();
  const { calls, note } = recorder();
  const first = note('first');
  for (const listener of [first, note('second'), first]) signal.add(listener);
  signal.once(first);
  signal.dispatch();
  expect(calls).toEqual(['first', 'second']);
  expect(signal.count).toBe(2);
});

test('during a dispatch, a removed listener is skipped at once and an added one waits for the next', () => {
  const signal = new Signal();
  const { calls, note } = recorder();
  const [removed, readded] = [note('removed'), note('readded')];
  signal.once(() => {
    signal.remove(removed);
    signal.remove(readded);
    signal.add(readded);
    signal.add(note('added'));
  });
  for (const listener of [removed, readded, note('kept')]) signal.add(listener);
  signal.dispatch();
  expect(calls.splice(0)).toEqual(['kept']);
  signal.dispatch();
  expect(calls).toEqual(['kept', 'readded', 'added']);
});

test('a nested dispatch runs immediately', () => {
  const signal = new Signal<[number]>();
  const seen = [];
  signal.add((depth) => depth === 0 && signal.dispatch(1));
  signal.add((depth) => seen.push(depth));
  signal.dispatch(0);
  expect(seen).toEqual([1, 0]);
});

test("a listener's throw propagates and leaves the signal usable", () => {
  const signal = new Signal();
  const later = vi.fn();
  const unsubscribe = signal.add(throwing(new Error('boom')));
  signal.add(later);
  expect(() => signal.dispatch()).toThrow('boom');
  unsubscribe();
  signal.dispatch();
  expect(later).toHaveBeenCalledOnce();
});

test('clear removes every listener, in a dispatch too, and leaves the signal usable', () => {
  const signal = new Signal();
  const { calls, note } = recorder();
  signal.add(() => signal.clear());
  for (const name of 'abcde') signal.add(note(name));
  signal.dispatch();
  expect(signal.count).toBe(0);
  signal.add(note('new'));
  signal.dispatch();
  expect(calls).toEqual(['new']);
});

test('destroy is permanent and repeatable, and stops a dispatch in flight', () => {
  const signal = new Signal();
  const listener = vi.fn();
  signal.add(() => signal.destroy());
  signal.add(listener);
  signal.dispatch();
  signal.destroy();
  signal.once(listener)();
  signal.add(listener);
  signal.dispatch();
  expect([signal.count, listener.mock.calls.length]).toEqual([0, 0]);
});

test('a listener that is not a function is refused', () => {
  expect(() => new Signal().add(undefined)).toThrow(errorWith('INVALID_ARGUMENT', 'Signal.add: listener is undefined'));
});
