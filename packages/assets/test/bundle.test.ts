import { engineSources, repositoryRoot } from '@tickwork/config/vite';
import { build } from 'vite';
import { expect, test } from 'vitest';

test('a browser bundle gets the glTF reader and its materials only on demand, and none of Node', async () => {
  const entry = {
    name: 'entry',
    resolveId: (id) => (id === 'entry' ? '\0entry' : null),
    load: (id) => (id === '\0entry' ? `export { AssetManager } from '@tickwork/assets';` : null),
  };
  const { output } = await build({
    root: repositoryRoot,
    configFile: false,
    logLevel: 'silent',
    plugins: [entry, engineSources()],
    build: { write: false, target: 'es2022', rolldownOptions: { input: 'entry', preserveEntrySignatures: 'strict' } },
  });
  const codeOf = (isLazy) => output.flatMap((chunk) => (chunk.isDynamicEntry === isLazy ? chunk.code : [])).join('');
  for (const text of ['bufferViews', 'PbrMaterial', 'KHR_lights_punctual']) {
    expect([codeOf(false).includes(text), codeOf(true).includes(text)], text).toEqual([false, true]);
  }
  expect(output.flatMap((chunk) => chunk.moduleIds).filter((id) => /node:|external/.test(id))).toEqual([]);
});
