import * as core from '@tickwork/core';
import { Scheduler, SystemRegistry } from '@tickwork/core';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { captureLog, errorWith, throwing } from './support.js';

const { time } = new Scheduler();
let registry: SystemRegistry;
let calls: string[];

beforeEach(() => {
  registry = new SystemRegistry();
  calls = [];
});

const system = (name, extra = {}) => ({
  name,
  update: () => calls.push(name),
  destroy: () => calls.push(`destroy ${name}`),
  ...extra,
});

/** What has happened since the last call, after running `phase`. */
function run(phase = 'update') {
  registry.run(phase, time);
  return calls.splice(0);
}

function recordSignals() {
  registry.onAdd.add(({ name }) => calls.push(`+${name}`));
  registry.onRemove.add(({ name }) => calls.push(`-${name}`));
}

describe('adding', () => {
  test('a system runs only in the phases it has, as a method given the time', () => {
    const added = registry.add({ preFrame: vi.fn(), draw: vi.fn() });
    for (const phase of ['preFrame', 'fixedUpdate', 'update', 'draw']) run(phase);
    for (const { mock } of [added.preFrame, added.draw])
      expect([mock.calls, mock.contexts]).toEqual([[[time]], [added]]);
  });

  test('add returns the system, and adding it again does nothing', () => {
    recordSignals();
    const first = system('a');
    expect(registry.add(first)).toBe(first);
    registry.add(system('b'));
    expect(registry.add(first, { order: 9 })).toBe(first);
    expect(run()).toEqual(['+a', '+b', 'a', 'b']);
  });

  test('phases narrows the phases', () => {
    registry.add(system('a', { draw: () => calls.push('draw') }), { phases: ['draw', 'preFrame'] });
    expect([run('preFrame'), run('update'), run('draw')]).toEqual([[], [], ['draw']]);
  });

  test('outside a frame add and remove apply at once, and remove never destroys', () => {
    recordSignals();
    const added = registry.add(system('a'));
    expect([registry.has(added), registry.size]).toEqual([true, 1]);
    expect([registry.remove(added), registry.remove(added), registry.size]).toEqual([true, false, 0]);
    expect(run()).toEqual(['+a', '-a']);
  });

  test('bad systems, options and phases are refused', () => {
    const refused = (text) => errorWith('INVALID_ARGUMENT', text);
    expect(() => registry.add({ name: 'idle' })).toThrow(refused('"idle"'));
    expect(() => registry.add(null)).toThrow(refused('null'));
    expect(() => registry.add(system('a'), { phases: ['tick'] })).toThrow(refused('"tick"'));
    expect(() => registry.add(system('a'), { after: system('b') })).toThrow(refused('an array'));
    expect(() => registry.add(system('a'), { order: NaN })).toThrow(RangeError);
    expect(() => run('destroy')).toThrow(refused('"destroy"'));
    expect(registry.size).toBe(0);
  });
});

describe('order', () => {
  test('order defaults to system.order, then 0, and ties go by registration', () => {
    registry.add(system('own', { order: 1 }));
    registry.add(system('default'));
    registry.add(system('overridden', { order: 5 }), { order: 0 });
    registry.add(system('early'), { order: -1 });
    expect(run()).toEqual(['early', 'default', 'overridden', 'own']);
  });

  test('the next system is the lowest that no edge holds back', () => {
    const [low, middle, high, highest] = ['low', 'middle', 'high', 'highest'].map((name, order) =>
      system(name, { order }),
    );
    registry.add(low, { after: [high] });
    registry.add(middle);
    registry.add(high);
    registry.add(highest, { before: [low] });
    expect(run()).toEqual(['middle', 'high', 'highest', 'low']);
  });

  test('an edge to a system that is not in the phase, or not registered, is ignored', () => {
    const [first, second, stranger] = [system('first'), system('second'), system('stranger')];
    registry.add({ draw() {} }, { after: [second], before: [first] });
    registry.add(first, { after: [stranger] });
    registry.add(second);
    expect(run()).toEqual(['first', 'second']);
    registry.add(stranger);
    expect(run()).toEqual(['second', 'stranger', 'first']);
  });

  test('a cycle throws when its phase is next sorted, naming the systems in it', () => {
    class Unnamed {
      update() {}
    }
    const [named, unnamed] = [system('named'), new Unnamed()];
    registry.add(system('bystander'), { after: [named] });
    registry.add(named, { after: [unnamed] });
    registry.add(unnamed, { after: [named] });
    expect(run('draw')).toEqual([]);
    expect(run).toThrow(errorWith('SYSTEM_CYCLE', '("update"): "named" waits for the Unnamed waits for "named".'));
    registry.remove(unnamed);
    expect(run()).toEqual(['named', 'bystander']);
  });

  test('sorting happens only after a change to that phase', () => {
    registry.add(system('a'));
    run();
    const sort = vi.spyOn(Array.prototype, 'sort');
    registry.add({ draw() {} });
    run();
    const sortsWithoutChange = sort.mock.calls.length;
    registry.add(system('b'));
    run();
    run();
    const sorts = sort.mock.calls.length;
    sort.mockRestore();
    expect([sortsWithoutChange, sorts]).toEqual([0, 1]);
  });

  test("the engine's orders", () => {
    expect(core).toMatchObject({
      PRIORITY_INPUT: -400,
      PRIORITY_COMMANDS: -300,
      PRIORITY_ANIMATION: -200,
      PRIORITY_SCENE: 50,
      PRIORITY_PHYSICS: 100,
      PRIORITY_EVENTS: 200,
      PRIORITY_CAMERA: 500,
      PRIORITY_OVERLAY: 900,
      PRIORITY_SNAPSHOT: 1000,
    });
  });
});

describe('inside a frame', () => {
  test('an added system runs in no phase until the next frame, and enters at endFrame', () => {
    recordSignals();
    registry.beginFrame();
    const added = registry.add(system('a'));
    expect([run(), registry.has(added), registry.size]).toEqual([[], false, 0]);
    registry.endFrame();
    expect([run(), registry.has(added), registry.size]).toEqual([['+a', 'a'], true, 1]);
  });

  test('a removed system is skipped from that moment, and leaves once at endFrame', () => {
    const victim = { name: 'victim', fixedUpdate: vi.fn() };
    registry.add({ fixedUpdate: () => calls.push(String(registry.remove(victim))) });
    registry.add(victim);
    recordSignals();
    registry.beginFrame();
    expect([run('fixedUpdate'), run('fixedUpdate'), registry.size]).toEqual([['true'], ['false'], 1]);
    registry.endFrame();
    expect(calls).toEqual(['-victim']);
    expect(victim.fixedUpdate).not.toHaveBeenCalled();
  });

  test('removing and then adding fires onRemove at once and buffers the new options', () => {
    const moved = registry.add(system('moved'));
    registry.add(system('other'));
    recordSignals();
    registry.beginFrame();
    registry.remove(moved);
    registry.add(moved, { order: 1 });
    expect(run()).toEqual(['-moved', 'other']);
    registry.endFrame();
    expect(run()).toEqual(['+moved', 'other', 'moved']);
  });

  test('removing a buffered add cancels it, returns false and fires nothing', () => {
    recordSignals();
    registry.beginFrame();
    expect(registry.remove(registry.add(system('a')))).toBe(false);
    registry.endFrame();
    expect(run()).toEqual([]);
  });

  test('a listener may change the registry during endFrame', () => {
    const [first, cancelled] = [system('first'), system('cancelled')];
    recordSignals();
    registry.onAdd.once(() => {
      registry.remove(cancelled);
      registry.add(system('late'));
    });
    registry.beginFrame();
    registry.add(first);
    registry.add(cancelled);
    registry.endFrame();
    expect(run()).toEqual(['+first', '+late', 'first', 'late']);
  });

  test('endFrame applies every change whatever listeners throw, throws the first failure and logs the rest', () => {
    const sink = captureLog();
    registry.onAdd.add(({ name }) => throwing(new Error(name))());
    registry.beginFrame();
    for (const name of 'ab') registry.add(system(name));
    expect(() => registry.endFrame()).toThrow(new Error('a'));
    expect(sink.mock.calls).toEqual([['error', expect.any(String), new Error('b')]]);
    expect(run()).toEqual(['a', 'b']);
  });

  test('frames do not nest, and a spare endFrame is harmless', () => {
    registry.endFrame();
    registry.beginFrame();
    expect(() => registry.beginFrame()).toThrow(errorWith('REENTRANT_FRAME'));
  });

  test('a registry runs as a system of another', () => {
    const inner = new SystemRegistry();
    inner.add(system('inner'), { order: 1000 });
    registry.add(system('after'), { order: 51 });
    registry.add({ update: (now) => inner.run('update', now) }, { order: core.PRIORITY_SCENE });
    registry.add(system('before'));
    expect(run()).toEqual(['before', 'inner', 'after']);
  });
});

describe('destroy', () => {
  test('destroys once, in reverse registration order, buffered adds included and removed systems not', () => {
    registry.add(system('first', { dispose: () => calls.push('never') }), { order: 9 });
    registry.add(system('second', { destroy: undefined, dispose: () => calls.push('dispose second') }));
    registry.add(system('plain', { destroy: undefined }));
    const removed = registry.add(system('removed'));
    registry.beginFrame();
    registry.remove(removed);
    registry.add(system('buffered'));
    registry.destroy();
    registry.destroy();
    registry.endFrame();
    expect([run(), registry.size]).toEqual([['destroy buffered', 'dispose second', 'destroy first'], 0]);
  });

  test('a system that another removes during destroy is not destroyed', () => {
    const spared = registry.add(system('spared'));
    registry.add(system('remover', { destroy: () => registry.remove(spared) }));
    registry.destroy();
    expect([calls, registry.size]).toEqual([[], 0]);
  });

  test('from inside a phase, nothing destroyed is called again', () => {
    registry.add({ update: () => registry.destroy() });
    registry.add(system('later'));
    registry.beginFrame();
    expect(run()).toEqual(['destroy later']);
  });

  test.each([
    ['are logged', undefined, 1],
    ['go to onFailure', vi.fn(), 0],
    ['are logged if onFailure throws', vi.fn((error) => throwing(error)()), 1],
  ])('failures %s and are never thrown', (_, onFailure, logged) => {
    const sink = captureLog();
    const error = new Error('boom');
    registry.add(system('reached'));
    const broken = registry.add(system('broken', { destroy: throwing(error) }));
    registry.destroy(onFailure);
    expect([calls, registry.size]).toEqual([['destroy reached'], 0]);
    expect(sink.mock.calls).toEqual(Array(logged).fill(['error', expect.stringContaining('"broken"'), error]));
    if (onFailure) expect(onFailure.mock.calls).toEqual([[error, broken]]);
  });

  test('the registry ends empty even if a system adds another as it goes', () => {
    const onFailure = vi.fn();
    registry.add(system('a', { destroy: () => registry.add(system('late')) }));
    registry.destroy(onFailure);
    expect(onFailure.mock.calls[0][0]).toEqual(errorWith('DISPOSED', '"late"'));
    expect(registry.size).toBe(0);
  });
});
