import { engineSources, repositoryRoot } from '@tickwork/config/vite';
import { build } from 'vite';
import { expect, test } from 'vitest';

test('a browser bundle gets the glTF reader, and then each rare feature, only on demand, and none of Node', async () => {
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
  /** The code of the chunks that `moduleName` is in, and of all that they import statically. */
  const codeWith = (moduleName) => {
    const chunks = new Set(output.filter((chunk) => chunk.moduleIds.some((id) => id.endsWith(moduleName))));
    for (const { imports } of chunks)
      for (const name of imports) chunks.add(output.find(({ fileName }) => fileName === name));
    return [...chunks].map(({ code }) => code).join('');
  };
  const [manager, reader] = [codeWith('asset-manager.ts'), codeWith('read-model.ts')];
  for (const text of ['bufferViews', 'PbrMaterial', 'KHR_lights_punctual']) {
    expect([manager.includes(text), reader.includes(text)], text).toEqual([false, true]);
  }
  const everything = output.map(({ code }) => code).join('');
  const rare = ['applySkin', 'clearcoatFactor', 'mappings', 'TRANSLATION', 'OCTAHEDRAL', 'DT_FLOAT32', 'KTX2File'];
  for (const text of [...rare, 'COLORCORR', 'environmentAtlas']) {
    expect([(manager + reader).includes(text), everything.includes(text)], text).toEqual([false, true]);
  }
  expect(output.flatMap((chunk) => chunk.moduleIds).filter((id) => /node:|external/.test(id))).toEqual([]);
});
