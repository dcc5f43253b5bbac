import { gzipSync } from 'node:zlib';
import { engineSources, repositoryRoot } from '@tickwork/config/vite';
import { build } from 'vite';
import { describe, expect, test } from 'vitest';

/** A minified application bundle of `code`, whose exports are kept. */
async function bundle(code, nodeEnv = 'production') {
  const entry = {
    name: 'entry',
    resolveId: (id) => (id === 'entry' ? '\0entry' : null),
    load: (id) => (id === '\0entry' ? code : null),
  };
  const { output } = await build({
    root: repositoryRoot,
    configFile: false,
    logLevel: 'silent',
    plugins: [entry, engineSources()],
    define: { 'process.env.NODE_ENV': JSON.stringify(nodeEnv) },
    build: { write: false, target: 'es2022', rolldownOptions: { input: 'entry', preserveEntrySignatures: 'strict' } },
  });
  return output[0].code;
}

const evaluate = (code) => import(`data:text/javascript;base64,${btoa(unescape(encodeURIComponent(code)))}`);

describe('gzipped production bundles', () => {
  // Its size is reported beside its target by `npm run sizes`.
  test('all of core bundles into a module that runs', async () => {
    expect(await evaluate(await bundle(`export * from '@tickwork/core';`))).toHaveProperty('PluginHost');
  });

  test('all of lifetime, with what it uses of core, is at most 2,000 bytes', async () => {
    const code = await bundle(`export * from '@tickwork/lifetime'; export * from '@tickwork/lifetime/internal';`);
    expect(await evaluate(code)).toHaveProperty('DRef');
    expect(gzipSync(code).length).toBeLessThanOrEqual(2000);
  });
});

test('DEV is true in development, false in a production bundle, and what it guards is dropped', async () => {
  const source = `
    import { DEV } from '@tickwork/core';
    import { FrameStatsRecorder } from '@tickwork/diagnostics/internal';
    export const recorder = DEV ? new FrameStatsRecorder() : null;
    export { DEV };`;
  const [development, production] = [await bundle(source, 'development'), await bundle(source)];
  expect((await evaluate(development)).DEV).toBe(true);
  expect((await evaluate(production)).DEV).toBe(false);
  expect(development).toContain('cpuFrameTime');
  expect(production).not.toContain('cpuFrameTime');
});

test("lifetime's warnings and traces are dropped from a production bundle", async () => {
  const source = `export * from '@tickwork/lifetime';`;
  const [development, production] = [await bundle(source, 'development'), await bundle(source)];
  for (const text of ['Two copies', 'released here', 'holder(s)']) {
    expect(development).toContain(text);
    expect(production).not.toContain(text);
  }
});

test('what is not imported is not bundled', async () => {
  const code = await bundle(
    `export { Signal } from '@tickwork/core'; export { liveMemory } from '@tickwork/lifetime';`,
  );
  for (const text of ['PluginHost', 'Scheduler', 'DestroyScope', 'onDispose']) expect(code).not.toContain(text);
});

test('the leak finder and the clocks of systems are dropped from a production bundle, where a finder refuses', async () => {
  const source = `export { LeakFinder, StatsOverlay } from '@tickwork/diagnostics'; export { DRef } from '@tickwork/lifetime';`;
  const [development, production] = [await bundle(source, 'development'), await bundle(source)];
  for (const text of ['standsIn', 'retained', 'stackTraceLimit', 'never held', 'polyline', 'Systems']) {
    expect(development).toContain(text);
    expect(production).not.toContain(text);
  }
  const { LeakFinder } = await evaluate(production);
  expect(() => new LeakFinder()).toThrow(expect.objectContaining({ code: 'DEVELOPMENT_ONLY' }));
});
