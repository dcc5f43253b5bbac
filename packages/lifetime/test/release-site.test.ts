import { DRef, flushPendingDisposals, release, retain } from '@tickwork/lifetime';
import { expect, test, vi } from 'vitest';
import { isolateTests, Resource, thrownBy } from './support.js';

isolateTests();

function leaveLevel(resource) {
  new DRef(resource).dispose();
}

test('a DRef to a destroyed object throws, saying where it was released and how to keep it', () => {
  const resource = new Resource('prefab');
  leaveLevel(resource);
  flushPendingDisposals();
  const { code, message } = thrownBy(() => new DRef(resource));
  expect(code).toBe('DISPOSED');
  expect(message).toMatch(/^new DRef: Resource "prefab".*node\.keep.*released here.*leaveLevel.*release-site\.test/s);
});

test('an object that went with its holder names where the holder was released', () => {
  const root = new Resource();
  const leaf = root.keep(new Resource()).keep({ dispose() {} });
  leaveLevel(root);
  flushPendingDisposals();
  expect(thrownBy(() => retain(leaf)).message).toContain('leaveLevel');
});

test('an object that was disposed directly names where', () => {
  const resource = new Resource();
  const discard = () => resource.dispose();
  discard();
  expect(thrownBy(() => retain(resource)).message).toContain('discard');
});

test('in production it still throws, without a trace', () => {
  vi.stubEnv('NODE_ENV', 'production');
  const resource = new Resource();
  leaveLevel(resource);
  flushPendingDisposals();
  expect(thrownBy(() => retain(resource))).toMatchObject({
    code: 'DISPOSED',
    message: expect.not.stringContaining('leaveLevel'),
  });
});

test('a frame of a thousand releases takes 32 traces, formats none, and says so of the rest', () => {
  const counts = { taken: 0, formatted: 0 };
  const resources = Array.from({ length: 1000 }, () => retain(new Resource()));
  for (const resource of resources) resource.keep(new Resource());
  const { prepareStackTrace } = Error;
  Error.prepareStackTrace = () => counts.formatted++;
  vi.stubGlobal('Error', new Proxy(Error, { construct: (target) => ++counts.taken && new target() }));
  for (const resource of resources) release(resource);
  flushPendingDisposals();
  vi.unstubAllGlobals();
  Error.prepareStackTrace = prepareStackTrace;

  expect(counts).toEqual({ taken: 32, formatted: 0 });
  expect(thrownBy(() => retain(resources[999])).message).toMatch(/Too many.*release-site\.test/s);
  const nextFrame = new Resource();
  leaveLevel(nextFrame);
  flushPendingDisposals();
  expect(thrownBy(() => retain(nextFrame)).message).toContain('leaveLevel');
});

test('neither the queue nor a trace keeps a freed object, or a former holder, from the collector', async () => {
  const moved = new Resource();
  const dropped = (() => {
    const [holder, flushed] = [new Resource(), new Resource()];
    holder.keep(moved);
    holder.keep(flushed);
    holder.dispose();
    return [new WeakRef(holder), new WeakRef(flushed)];
  })();
  retain(moved);
  flushPendingDisposals();
  await new Promise((resolve) => setImmediate(resolve));
  gc();
  expect([...dropped.map((ref) => ref.deref()), moved.disposed]).toEqual([undefined, undefined, false]);
});
