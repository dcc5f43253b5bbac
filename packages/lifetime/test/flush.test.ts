import { bytesAllocatedPerCall } from '@tickwork/checks/allocation';
import { Disposable, DRef, flushPendingDisposals, referenceCount, release, retain } from '@tickwork/lifetime';
import {
  enterFrame,
  flushUnlessApplicationAlive,
  leaveFrame,
  liveApplicationCount,
  registerApplication,
  unregisterApplication,
} from '@tickwork/lifetime/internal';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { isolateTests, Resource } from './support.js';

const sink = isolateTests();

function queued(resource = new Resource()) {
  release(retain(resource));
  return resource;
}

test('at count zero the object is queued, and disposed by the next flush', () => {
  const resource = queued(queued());
  expect(resource.disposed).toBe(false);
  flushPendingDisposals();
  expect([resource.disposals, sink.mock.calls]).toEqual([1, []]);
});

test('taking a new DRef before the flush cancels the disposal', () => {
  const resource = queued();
  const ref = new DRef(resource);
  flushPendingDisposals();
  expect(resource.disposed).toBe(false);
  ref.dispose();
  flushPendingDisposals();
  expect(resource.disposed).toBe(true);
});

test('an object that was never counted is never queued', () => {
  const resource = new Resource();
  expect(referenceCount(resource)).toBe(0);
  flushPendingDisposals();
  expect(resource.disposed).toBe(false);
});

test('what is released during a flush goes in the same flush, without recursion', () => {
  let last = queued();
  for (let depth = 0; depth < 100_000; depth++) last = last.keep(new Resource());
  flushPendingDisposals();
  expect([last.disposed, sink.mock.calls]).toEqual([true, []]);
});

test('a disposer may flush, or rescue an object that is queued behind it', () => {
  const [first, rescued, last] = [queued(), queued(), queued()];
  first.whenDisposed = () => {
    flushPendingDisposals();
    retain(rescued);
  };
  flushPendingDisposals();
  expect([first.disposals, rescued.disposals, last.disposals, sink.mock.calls]).toEqual([1, 0, 1, []]);
});

test('a throwing disposer is logged and the rest go on', () => {
  const error = new Error('boom');
  const fail = () => {
    throw error;
  };
  queued(new Resource('own')).whenDisposed = fail;
  queued({ name: 'foreign', dispose: fail });
  const last = queued();
  flushPendingDisposals();
  expect(last.disposed).toBe(true);
  expect(sink.mock.calls).toEqual(
    ['"own"', '"foreign"'].map((name) => ['error', expect.stringContaining(name), error]),
  );
});

describe('with applications', () => {
  test('nothing is flushed while any application is inside a frame', () => {
    const resource = queued();
    enterFrame();
    enterFrame();
    leaveFrame();
    flushPendingDisposals();
    leaveFrame();
    expect(resource.disposed).toBe(false);
    flushPendingDisposals();
    expect(resource.disposed).toBe(true);
  });

  test('the last flush is left to a live application', () => {
    const resource = queued();
    registerApplication();
    flushUnlessApplicationAlive();
    expect([resource.disposed, liveApplicationCount()]).toEqual([false, 1]);
    unregisterApplication();
    flushUnlessApplicationAlive();
    expect([resource.disposed, liveApplicationCount()]).toEqual([true, 0]);
  });

  test('a last flush from inside a frame happens when that frame ends, and only then', () => {
    const resource = queued();
    enterFrame();
    flushUnlessApplicationAlive();
    expect(resource.disposed).toBe(false);
    leaveFrame();
    const later = queued();
    enterFrame();
    leaveFrame();
    expect([resource.disposed, later.disposed]).toEqual([true, false]);
  });
});

test('retaining, releasing and flushing allocate nothing in production', () => {
  vi.stubGlobal('process', { ...process, env: { NODE_ENV: 'production' } });
  const moved = retain(new (class extends Disposable {})());
  const move = () => {
    release(moved);
    retain(moved);
    flushPendingDisposals();
  };
  expect([bytesAllocatedPerCall(move), moved.disposed]).toEqual([0, false]);
});

test('counting behaves as its model under any sequence of calls', () => {
  const id = fc.nat(5);
  const type = fc.constantFrom('set', 'set', 'empty', 'keep', 'keep', 'dispose', 'flush');
  const commands = fc.array(fc.tuple(type, id, id), { maxLength: 50, size: 'max' });
  const property = fc.property(commands, (list) => {
    // The last object is not a Disposable.
    const foreign = {
      disposed: false,
      disposals: 0,
      dispose: () => Object.assign(foreign, { disposed: true }).disposals++,
    };
    const objects = [...Array.from({ length: 5 }, () => new Resource()), foreign];
    const refs = objects.map(() => new DRef());

    // The model keeps no counts and no queue: it works them out from who holds whom.
    const [targets, kept] = [objects.map(() => null), objects.map(() => [])];
    const [everHeld, dead] = [new Set(), new Set()];
    const countOf = (index) =>
      [...targets, ...kept.filter((_, holder) => !dead.has(holder)).flat()].filter((held) => held === index).length;
    const isGarbage = (index) => !dead.has(index) && !countOf(index);

    for (const [command, first, second] of list) {
      if (command === 'flush') {
        flushPendingDisposals();
        while ([...everHeld].some(isGarbage)) dead.add([...everHeld].find(isGarbage));
      } else if (command === 'empty') {
        refs[first].dispose();
        targets[first] = null;
      } else if (command === 'dispose') {
        if (!foreign.disposed || objects[first] !== foreign) objects[first].dispose();
        dead.add(first);
      } else if (dead.has(second)) {
        expect(() => refs[first].set(objects[second])).toThrow('already disposed');
      } else if (command === 'set') {
        refs[first].set(objects[second]);
        targets[first] = second;
        everHeld.add(second);
      } else if (!dead.has(first) && objects[first] !== foreign) {
        objects[first].keep(objects[second]);
        kept[first].push(second);
        everHeld.add(second);
      }
      expect(
        objects.map((object, at) => [object.disposals, referenceCount(object), objects.indexOf(refs[at].get())]),
      ).toEqual(
        targets.map((target, at) => [
          Number(dead.has(at)),
          countOf(at),
          target === null || dead.has(target) ? -1 : target,
        ]),
      );
    }
  });
  fc.assert(property, { seed: 5, numRuns: 1000 });
});
