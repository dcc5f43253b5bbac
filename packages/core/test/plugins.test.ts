import * as core from '@tickwork/core';
import { defineCapability, PluginHost, SYSTEMS, SystemRegistry } from '@tickwork/core';
import fc from 'fast-check';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { captureLog, errorWith, throwing } from './support.js';

const SCORE = defineCapability<number>('score');
let calls: string[];

beforeEach(() => {
  calls = [];
});

/** A plugin that notes its install, its abort and the end of its scope, and then runs `body`. */
const plugin = (name, { body = (_context) => {}, ...rest } = {}) => ({
  name,
  ...rest,
  install(context) {
    calls.push(name);
    context.signal.addEventListener('abort', () => calls.push(`abort ${name}`));
    context.scope.track(() => calls.push(`destroy ${name}`));
    return body(context);
  },
});

const install = (...plugins) => new PluginHost(plugins).install();
const nextTask = () => new Promise((resolve) => setImmediate(resolve));

describe('install order', () => {
  test('it is always the earliest listed plugin whose dependencies are installed', async () => {
    await install(plugin('a', { dependencies: ['c'] }), plugin('b'), plugin('c'), plugin('d'));
    expect(calls).toEqual(['b', 'c', 'a', 'd']);
  });

  test('plugins install one at a time, each awaited', async () => {
    await install(plugin('slow', { body: () => nextTask().then(() => calls.push('done')) }), plugin('next'));
    expect(calls).toEqual(['slow', 'done', 'next']);
  });

  test('an optional dependency may be absent, and goes first when present', async () => {
    const dependencies = [
      { name: 'absent', optional: true, range: '^9' },
      { name: 'b', optional: true, range: '^1.2' },
    ];
    await install(plugin('a', { dependencies }), plugin('b', { version: '1.4.0' }));
    expect(calls).toEqual(['b', 'a']);
  });

  const needing = (dependency) => plugin('a', { dependencies: [dependency] });
  test.each([
    ['a duplicate name', [plugin('a'), plugin('a')], 'DUPLICATE_PLUGIN', '"a"'],
    ['a missing dependency', [needing('b')], 'MISSING_DEPENDENCY', '"a" needs "b"'],
    [
      'a version outside the range',
      [needing({ name: 'b', range: '^2', optional: true }), plugin('b', { version: '1.0.0' })],
      'VERSION_MISMATCH',
      '"b" ^2, but its version is "1.0.0"',
    ],
    ['a range on no version', [needing({ name: 'b', range: '^2' }), plugin('b')], 'VERSION_MISMATCH', 'undefined'],
    [
      'a cycle',
      [needing('b'), plugin('b', { dependencies: ['a'] })],
      'PLUGIN_CYCLE',
      '"a" waits for "b" waits for "a"',
    ],
    ['a plugin that needs itself', [needing('a')], 'PLUGIN_CYCLE', '"a" waits for "a"'],
    ['a plugin without install', [{ name: 'a' }], 'INVALID_ARGUMENT', '"a"'],
    ['a dependency without a name', [needing({ range: '1' })], 'INVALID_ARGUMENT', 'dependencies of "a"'],
  ])('%s is refused before anything installs', async (_, plugins, code, text) => {
    await expect(install(plugin('first'), ...plugins)).rejects.toEqual(errorWith(code, text));
    expect(calls).toEqual([]);
  });

  test('install and teardown follow the model for any graph', async () => {
    const names = [...'abcdefg'];
    const dependency = fc.record({ name: fc.constantFrom(...names), optional: fc.constantFrom(true, true, false) });
    const descriptor = fc.record({
      name: fc.constantFrom(...names),
      dependencies: fc.array(dependency, { maxLength: 2 }),
    });
    const outcomes = new Set();
    const property = fc.asyncProperty(fc.uniqueArray(descriptor, { selector: ({ name }) => name }), async (list) => {
      const listed = (name) => list.some((other) => other.name === name);
      const order = [];
      const isReady = ({ name, dependencies }) =>
        !order.includes(name) && dependencies.every((needed) => order.includes(needed.name) || !listed(needed.name));
      while (list.some(isReady)) order.push(list.find(isReady).name);
      let code = order.length < list.length ? 'PLUGIN_CYCLE' : undefined;
      if (list.some(({ dependencies }) => dependencies.some(({ name, optional }) => !optional && !listed(name)))) {
        code = 'MISSING_DEPENDENCY';
      }
      outcomes.add(code);

      calls = [];
      const host = new PluginHost(list.map(({ name, dependencies }) => plugin(name, { dependencies })));
      expect(await host.install().catch((error) => error.code)).toBe(code);
      host.destroy();
      const teardown = order.toReversed().flatMap((name) => [`abort ${name}`, `destroy ${name}`]);
      expect(calls).toEqual(code ? [] : [...order, ...teardown]);
    });
    await fc.assert(property, { seed: 3, numRuns: 2000 });
    expect(outcomes.size).toBe(3);
  });

  test('every call of install returns the same promise', async () => {
    const host = new PluginHost([plugin('a', { body: () => void host.install() })]);
    expect(host.install()).toBe(host.install());
    await host.install();
    expect(calls).toEqual(['a']);
  });
});

describe('capabilities', () => {
  test('a plugin gets what the host and earlier plugins provide, and tokens compare by name', async () => {
    const seen = [];
    const host = new PluginHost([
      plugin('a', { body: (context) => context.provide(SCORE, 0) }),
      plugin('b', {
        body: (context) => seen.push(context.require(defineCapability('score')), context.get({ name: 'host' })),
      }),
    ]);
    host.provide(defineCapability('host'), 'value');
    await host.install();
    expect(seen).toEqual([0, 'value']);
  });

  test('for an absent capability get gives undefined and require throws', async () => {
    const body = (context) => {
      expect(context.get(SCORE)).toBeUndefined();
      context.require(SCORE);
    };
    await expect(install(plugin('a', { body }))).rejects.toMatchObject({
      cause: errorWith('MISSING_CAPABILITY', '"a" needs "score"'),
    });
  });

  test('a capability is provided only once', async () => {
    const body = (context) => context.provide(SCORE, 1);
    await expect(install(plugin('a', { body }), plugin('b', { body }))).rejects.toMatchObject({
      message: expect.stringContaining('"b"'),
      cause: errorWith('DUPLICATE_CAPABILITY', '"score"'),
    });
  });

  test("core's tokens are distinct", () => {
    const tokens = [core.SYSTEMS, core.SCHEDULER, core.EVENTS, core.SURFACE, core.REDUCED_MOTION];
    expect(new Set(tokens.map(({ name }) => name)).size).toBe(5);
  });
});

describe('sealing', () => {
  function expectSealed(context) {
    for (const method of ['get', 'require', 'provide', 'addSystem']) {
      expect(() => context[method](SCORE, 1)).toThrow(errorWith('CONTEXT_SEALED', `context.${method}`));
    }
  }

  test('a context is open across its own awaits, and sealed while a later plugin is installing', async () => {
    let first = null;
    const body = async (context) => {
      await nextTask();
      context.provide(SCORE, 1);
      first = context;
    };
    await install(plugin('a', { body }), plugin('b', { body: () => expectSealed(first) }));
    expectSealed(first);
  });

  test("the host's context is sealed, with plugins and capabilities readable", async () => {
    const plugins = [
      plugin('a', { dependencies: ['b'] }),
      plugin('b', { body: (context) => context.provide(SCORE, 1) }),
    ];
    const host = new PluginHost(plugins);
    const installed = host.install();
    expect(host.context).toBeNull();
    await installed;
    expectSealed(host.context);
    expect(host.context).toMatchObject({ plugins: plugins.toReversed(), capabilities: ['score'] });
  });

  test('a host with no plugins never has a context', async () => {
    const host = new PluginHost();
    await host.install();
    expect(host.context).toBeNull();
  });
});

describe('addSystem', () => {
  function hostWith(body) {
    const [registry, host] = [new SystemRegistry(), new PluginHost([plugin('a', { body })])];
    host.provide(SYSTEMS, registry);
    return { registry, host };
  }
  const makeSystem = () => ({ update: vi.fn(), draw: vi.fn(), destroy: vi.fn() });

  test.each([
    ['the host first', ['host', 'registry']],
    ['the registry first', ['registry', 'host']],
  ])('the system is removed and destroyed once, with %s', async (_, order) => {
    const system = makeSystem();
    const parts = hostWith((context) => context.scope.track(context.addSystem(context.addSystem(system))));
    await parts.host.install();
    expect(parts.registry.has(system)).toBe(true);
    for (const name of order) {
      parts[name].destroy();
      expect([parts.registry.size, system.destroy.mock.calls.length]).toEqual([0, 1]);
    }
  });

  test('options reach the registry', async () => {
    const system = makeSystem();
    const { registry, host } = hostWith((context) => context.addSystem(system, { phases: ['draw'] }));
    await host.install();
    for (const phase of ['update', 'draw']) registry.run(phase, null);
    expect([system.update.mock.calls.length, system.draw.mock.calls.length]).toEqual([0, 1]);
  });

  test('a system whose add is still buffered is destroyed and never enters', async () => {
    const system = makeSystem();
    const { registry, host } = hostWith((context) => context.addSystem(system));
    registry.beginFrame();
    await host.install();
    host.destroy();
    registry.endFrame();
    expect([registry.size, system.destroy.mock.calls.length]).toEqual([0, 1]);
  });

  test('a system added after a teardown in mid-install is destroyed on the spot', async () => {
    const system = makeSystem();
    const { registry, host } = hostWith(async (context) => {
      host.destroy();
      await nextTask();
      context.addSystem(system);
    });
    await expect(host.install()).rejects.toEqual(errorWith('DISPOSED'));
    expect([registry.size, system.destroy.mock.calls.length]).toEqual([0, 1]);
  });

  test('it needs SYSTEMS', async () => {
    await expect(install(plugin('a', { body: (context) => context.addSystem(makeSystem()) }))).rejects.toMatchObject({
      cause: errorWith('MISSING_CAPABILITY', '"systems"'),
    });
  });
});

describe('teardown', () => {
  const boom = new Error('boom');
  const breaksOnTeardown = plugin('b', { body: (context) => context.scope.track(throwing(boom)) });

  test.each([
    ['throws', throwing(boom)],
    ['rejects', () => Promise.reject(boom)],
  ])('when an install %s, open scopes are destroyed in reverse and the error names the plugin', async (_, body) => {
    const host = new PluginHost([plugin('a'), plugin('b', { body }), plugin('c')]);
    const error = await host.install().catch((thrown) => thrown);
    expect(error).toEqual(errorWith('PLUGIN_INSTALL_FAILED', '"b" threw Error: boom'));
    expect([error.cause, host.context]).toEqual([boom, null]);
    host.destroy();
    expect(calls).toEqual(['a', 'b', 'abort b', 'destroy b', 'abort a', 'destroy a']);
  });

  test('a failing teardown does not hide the failed install', async () => {
    const sink = captureLog();
    await expect(install(breaksOnTeardown, plugin('c', { body: throwing('text') }))).rejects.toEqual(
      errorWith('PLUGIN_INSTALL_FAILED', '"c" threw text'),
    );
    expect(sink).toHaveBeenCalledOnce();
  });

  test('all scopes are destroyed whatever throws', async () => {
    const host = new PluginHost([plugin('a'), breaksOnTeardown]);
    await host.install();
    expect(() => host.destroy()).toThrow(expect.objectContaining({ errors: [boom] }));
    expect(calls.slice(2)).toEqual(['abort b', 'destroy b', 'abort a', 'destroy a']);
  });

  test('destroy during an awaiting install tears down at once, frees late arrivals and installs no more', async () => {
    let resume = null;
    const body = async (context) => {
      await new Promise((resolve) => {
        resume = resolve;
      });
      context.scope.track(() => calls.push('late'));
    };
    const host = new PluginHost([plugin('a'), plugin('b', { body }), plugin('c')]);
    const installed = host.install();
    await nextTask();
    host.destroy();
    expect(calls.splice(0)).toEqual(['a', 'b', 'abort b', 'destroy b', 'abort a', 'destroy a']);
    resume();
    await expect(installed).rejects.toEqual(errorWith('DISPOSED'));
    expect([calls, host.context]).toEqual([['late'], null]);
  });

  test('an install that its signal cuts short rejects with DISPOSED', async () => {
    const body = ({ signal }) =>
      new Promise((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)));
    const host = new PluginHost([plugin('a', { body })]);
    const installed = host.install();
    await nextTask();
    host.destroy();
    await expect(installed).rejects.toEqual(errorWith('DISPOSED'));
  });

  test('a destroyed host installs nothing', async () => {
    const host = new PluginHost([plugin('a')]);
    host.destroy();
    await expect(host.install()).rejects.toEqual(errorWith('DISPOSED'));
    expect(calls).toEqual([]);
  });
});
