import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { REPOSITORY_ROOT } from '../../src/workspace.js';

const readEffectFile = (name) =>
  readFileSync(join(REPOSITORY_ROOT, 'packages/scene/src/features/effects', name), 'utf8');

/** Makes the engine's temporal antialiasing a plugin's source. It then imports from the package, and shaders as modules. */
export function copyAntialiasing(folder) {
  mkdirSync(folder, { recursive: true });
  const source = readEffectFile('temporal-antialiasing.ts')
    .replace(/\* as property from/, '{ property } from')
    .replace(/from '\.\.\/.*'/g, "from '@tickwork/scene'")
    .replace(/from '\.\/(.*\.wgsl)'/g, (_, name) => {
      writeFileSync(join(folder, `${name}.ts`), `export default ${JSON.stringify(readEffectFile(name))};`);
      return `from './${name}.js'`;
    });
  writeFileSync(join(folder, 'index.ts'), source);
}
