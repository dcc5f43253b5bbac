import { EventEmitter } from '@tickwork/core';
import { expect, test, vi } from 'vitest';
import { errorWith, recorder } from './support.js';

test.each(['on', 'once'])('%s returns a function that removes that one registration, harmlessly twice', (method) => {
  const emitter = new EventEmitter();
  const { calls, note } = recorder();
  const twice = note('twice');
  emitter.on('hit', twice);
  emitter.on('hit', note('between'));
  const remove = emitter[method]('hit', twice);
  remove();
  remove();
  emitter.emit('hit');
  expect(calls).toEqual(['twice', 'between']);
});

test('a function is called once per registration, and a once registration only one time', () => {
  const emitter = new EventEmitter();
  const listener = vi.fn();
  emitter.on('hit', listener);
  emitter.once('hit', listener);
  emitter.emit('hit', 1);
  emitter.emit('hit', 2);
  expect(listener.mock.calls).toEqual([[1], [1], [2]]);
});

test('off removes the earliest live registration', () => {
  const emitter = new EventEmitter();
  const { calls, note } = recorder();
  const repeated = note('repeated');
  for (const listener of [repeated, note('a'), repeated, note('b'), repeated]) emitter.on('hit', listener);
  emitter.off('hit', repeated);
  emitter.off('hit', repeated);
  emitter.emit('hit');
  expect(calls).toEqual(['a', 'b', 'repeated']);
});

test('off with an unknown function or type is no error', () => {
  const emitter = new EventEmitter();
  emitter.on('hit', () => {});
  emitter.off('hit', () => {});
  emitter.off('miss', () => {});
  expect(emitter.totalListenerCount()).toBe(1);
});

test('emitting the same type from a listener is queued until the dispatch ends; other types nest', () => {
  const emitter = new EventEmitter();
  const seen = [];
  emitter.on('hit', (event) => {
    if (event === 1) {
      emitter.emit('hit', 2);
      emitter.emit('other', 'nested');
    }
    if (event === 2) emitter.emit('hit', 4);
  });
  emitter.on('other', (event) => {
    seen.push(event);
    emitter.emit('hit', 3);
  });
  emitter.on('hit', (event) => seen.push(event));
  emitter.emit('hit', 1);
  expect(seen).toEqual(['nested', 1, 2, 3, 4]);
});

test('during a dispatch, a removed listener is skipped at once and an added one waits for the next', () => {
  const emitter = new EventEmitter();
  const { calls, note } = recorder();
  emitter.once('hit', () => {
    remove();
    emitter.on('hit', note('added'));
  });
  const remove = emitter.on('hit', note('removed'));
  emitter.emit('hit');
  expect(calls).toEqual([]);
  emitter.emit('hit');
  expect(calls).toEqual(['added']);
});

test('an event is still queued when its type has lost all listeners and gained a new one', () => {
  const emitter = new EventEmitter();
  const { calls, note } = recorder();
  emitter.on('hit', () => {
    emitter.removeAllListeners();
    emitter.on('hit', note('new'));
    emitter.emit('hit');
    calls.push('end');
  });
  emitter.on('hit', note('old'));
  emitter.emit('hit');
  expect(calls).toEqual(['end', 'new']);
});

test("a listener's throw propagates, discards queued events and leaves the emitter usable", () => {
  const emitter = new EventEmitter();
  const listener = vi.fn();
  emitter.once('hit', () => {
    emitter.emit('hit', 'stale');
    throw new Error('boom');
  });
  emitter.on('hit', listener);
  expect(() => emitter.emit('hit', 'first')).toThrow('boom');
  emitter.emit('hit', 'fresh');
  expect(listener.mock.calls).toEqual([['fresh']]);
});

test('listenerCount and totalListenerCount follow removeAllListeners', () => {
  const emitter = new EventEmitter();
  for (const type of ['', '', 'b', 'c']) emitter.on(type, () => {});
  expect([emitter.listenerCount(''), emitter.listenerCount('x'), emitter.totalListenerCount()]).toEqual([2, 0, 4]);
  emitter.removeAllListeners('');
  expect([emitter.listenerCount(''), emitter.totalListenerCount()]).toEqual([0, 2]);
  emitter.removeAllListeners();
  expect(emitter.totalListenerCount()).toBe(0);
});

test('a stale remover leaves later listeners of its type alone', () => {
  const emitter = new EventEmitter();
  const remove = emitter.on('hit', () => {});
  emitter.removeAllListeners();
  emitter.on('hit', () => {});
  remove();
  expect(emitter.listenerCount('hit')).toBe(1);
});

test('a listener that is not a function is refused', () => {
  expect(() => new EventEmitter().on('hit', 3)).toThrow(errorWith('INVALID_ARGUMENT', 'EventEmitter.on'));
});
