import { DestroyScope } from '@tickwork/core';
import { DRef, DWeakRef, flushPendingDisposals, hold, referenceCount, release, retain } from '@tickwork/lifetime';
import { describe, expect, test, vi } from 'vitest';
import { isolateTests, Resource, thrownBy } from './support.js';

const sink = isolateTests();

describe('Disposable', () => {
  test('onDispose runs once, and disposed is true from the moment disposal starts', () => {
    const resource = new Resource();
    resource.whenDisposed = () => {
      expect(resource.disposed).toBe(true);
      resource.dispose();
    };
    expect(resource.disposed).toBe(false);
    resource.dispose();
    resource.dispose();
    expect([resource.disposals, sink.mock.calls]).toEqual([1, []]);
  });

  test('using disposes an object and empties a ref', () => {
    const [owned, held] = [new Resource(), new Resource()];
    {
      using _owned = owned;
      using _ref = new DRef(held);
      expect([owned.disposed, referenceCount(held)]).toEqual([false, 1]);
    }
    expect([owned.disposed, referenceCount(held)]).toEqual([true, 0]);
  });

  test('dispose on a held object destroys it, warns in development, and leaves every ref reading null', () => {
    const resource = new Resource('crate');
    const refs = [new DRef(resource), new DRef(resource), new DWeakRef(resource)];
    resource.dispose();
    expect(refs.map((ref) => ref.get())).toEqual([null, null, null]);
    refs[0].dispose();
    refs[1].dispose();
    flushPendingDisposals();
    expect(resource.disposals).toBe(1);
    expect(sink.mock.calls).toEqual([['warn', expect.stringContaining('Resource "crate" still has 2')]]);
  });

  test('dispose on a held object does not warn in production', () => {
    vi.stubEnv('NODE_ENV', 'production');
    retain(new Resource()).dispose();
    expect(sink).not.toHaveBeenCalled();
  });
});

describe('DRef', () => {
  test('it holds one count, and has no value or valid', () => {
    const resource = new Resource();
    const ref = new DRef(resource);
    expect(ref.get()).toBe(resource);
    expect([referenceCount(resource), 'value' in ref, 'valid' in ref]).toEqual([1, false, false]);
  });

  test('an empty ref reads null', () => {
    expect([new DRef().get(), new DRef(null).get(), new DRef().toWeakRef().get()]).toEqual([null, null, null]);
  });

  test('set counts the new before releasing the old', () => {
    const [first, second, dead] = [new Resource(), new Resource(), new Resource()];
    dead.dispose();
    const ref = new DRef(first);
    ref.set(first);
    expect(() => ref.set(dead)).toThrow('DRef.set');
    flushPendingDisposals();
    expect(ref.get()).toBe(first);
    ref.set(second);
    flushPendingDisposals();
    expect([first.disposed, referenceCount(second)]).toEqual([true, 1]);
  });

  test('dispose empties the ref at once, and is repeatable', () => {
    const resource = retain(new Resource());
    const ref = new DRef(resource);
    ref.dispose();
    ref.dispose();
    expect([ref.get(), referenceCount(resource)]).toEqual([null, 1]);
  });

  test('a weak ref holds no count, and reads null once the object is destroyed', () => {
    const resource = new Resource();
    const ref = new DRef(resource);
    const weak = ref.toWeakRef();
    ref.dispose();
    expect(weak.get()).toBe(resource);
    flushPendingDisposals();
    expect([weak.get(), new DWeakRef(resource).get()]).toEqual([null, null]);
  });
});

describe('objects that are not Disposable', () => {
  test('any object with dispose can be counted, and is never patched', () => {
    const object = Object.freeze({ dispose: vi.fn() });
    const weak = new DWeakRef(object);
    new DRef(object).dispose();
    flushPendingDisposals();
    expect([object.dispose.mock.contexts, weak.get()]).toEqual([[object], null]);
    expect(thrownBy(() => new DRef(object)).code).toBe('DISPOSED');
  });

  test('one that has disposed reads null after a direct dispose, and is not disposed again', () => {
    const object = { disposed: false, dispose: vi.fn(() => Object.assign(object, { disposed: true })) };
    const ref = new DRef(object);
    object.dispose();
    expect(ref.get()).toBeNull();
    expect(thrownBy(() => retain(object)).code).toBe('DISPOSED');
    ref.dispose();
    flushPendingDisposals();
    expect(object.dispose).toHaveBeenCalledOnce();
  });

  test.each([{}, 0, 'text', Promise.resolve()])('%s is refused', (value) => {
    for (const action of [retain, release, (object) => new DRef(object)]) {
      expect(thrownBy(() => action(value)).code).toBe('INVALID_ARGUMENT');
    }
  });

  test('a second copy of the package is reported once, with no global', async () => {
    const globals = Reflect.ownKeys(globalThis);
    vi.resetModules();
    (await import('@tickwork/core')).setLogSink(sink);
    const other = await import('@tickwork/lifetime');
    class Stranger extends other.Disposable {}
    retain({ dispose() {} });
    expect(sink).not.toHaveBeenCalled();
    retain(new Stranger());
    retain(new Stranger());
    other.retain(new Resource());
    expect(sink.mock.calls).toEqual([['warn', expect.stringContaining('Two copies')]]);
    expect(Reflect.ownKeys(globalThis)).toEqual(globals);
  });
});

test('a release without a retain is refused', () => {
  const resource = retain(new Resource('crate'));
  release(resource);
  expect(thrownBy(() => release(resource))).toMatchObject({
    code: 'NOT_RETAINED',
    message: expect.stringContaining('"crate"'),
  });
});

describe('hold', () => {
  test('it returns the resource and holds it for the life of the scope', () => {
    const [scope, resource] = [new DestroyScope(), new Resource()];
    expect(hold(scope, resource)).toBe(resource);
    new DRef(resource).dispose();
    flushPendingDisposals();
    expect(resource.disposed).toBe(false);
    scope.destroy();
    flushPendingDisposals();
    expect(resource.disposed).toBe(true);
  });

  test('a destroyed scope lets go on the spot', () => {
    const scope = new DestroyScope();
    scope.destroy();
    const resource = hold(scope, new Resource());
    flushPendingDisposals();
    expect(resource.disposed).toBe(true);
  });

  test('without a scope it is refused, and counts nothing', () => {
    const resource = new Resource();
    expect([thrownBy(() => hold(undefined, resource)).code, referenceCount(resource)]).toEqual(['INVALID_ARGUMENT', 0]);
  });
});
