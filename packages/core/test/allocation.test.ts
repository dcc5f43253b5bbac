import { bytesAllocatedPerCall } from '@tickwork/checks/allocation';
import { EventEmitter, Scheduler, Signal, SystemRegistry } from '@tickwork/core';
import { expect, test } from 'vitest';

// Several different functions, so that calls to them are not simply inlined.
function listeners() {
  const counts = [0, 0, 0];
  return { counts, functions: [() => void counts[0]++, () => void counts[1]++, () => void counts[2]++] };
}

function expectNoAllocation(work, counts) {
  expect(bytesAllocatedPerCall(work)).toBe(0);
  expect(Math.min(...counts)).toBeGreaterThan(0);
}

test('Signal.dispatch allocates nothing with 0 to 3 arguments', () => {
  const signal = new Signal<unknown[]>();
  const { counts, functions } = listeners();
  for (const listener of functions) signal.add(listener);
  expectNoAllocation(() => {
    signal.dispatch();
    signal.dispatch(1);
    signal.dispatch(1, 'two');
    signal.dispatch(1, 'two', counts);
  }, counts);
});

test('EventEmitter.emit allocates nothing', () => {
  const emitter = new EventEmitter();
  const { counts, functions } = listeners();
  for (const listener of functions) emitter.on('heard', listener);
  expectNoAllocation(() => {
    emitter.emit('heard', counts);
    emitter.emit('unheard', counts);
  }, counts);
});

test('Scheduler.step allocates nothing', () => {
  const scheduler = new Scheduler();
  const { counts, functions } = listeners();
  [scheduler.onFixedStep, scheduler.onUpdate, scheduler.onRender] = functions;
  scheduler.timeScale = 0.9;
  expectNoAllocation(() => scheduler.step(0.021), counts);
});

test('a frame of a SystemRegistry allocates nothing', () => {
  const registry = new SystemRegistry();
  const { time } = new Scheduler();
  const { counts, functions } = listeners();
  functions.forEach((update, index) => void registry.add({ [`field${index}`]: index, update, draw: update }));
  expectNoAllocation(() => {
    registry.beginFrame();
    registry.run('preFrame', time);
    registry.run('update', time);
    registry.run('draw', time);
    registry.endFrame();
  }, counts);
});
