import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Plugin } from 'vite';

/** The files in `generated/`, and the scripts that make them. */
const MODELS: Record<string, () => Promise<{ default: () => Promise<Uint8Array> }>> = {
  'orrery.glb': () => import('../models/orrery/index.js'),
  'robot.glb': () => import('../models/robot/index.js'),
  'hero.glb': () => import('../models/robot/hero.js'),
  'machines.glb': () => import('../models/islands/machines.js'),
  'meadow.glb': async () => (await import('../models/islands/index.js')).scenery('meadow'),
  'dusk.glb': async () => (await import('../models/islands/index.js')).scenery('dusk'),
  'meadow-sky.png': async () => (await import('../models/islands/index.js')).sky('meadow'),
  'dusk-sky.png': async () => (await import('../models/islands/index.js')).sky('dusk'),
};

function hashScripts(folder: string): string {
  const hash = createHash('sha256');
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((path) => path.endsWith('.ts'));
  for (const path of paths.sort()) hash.update(readFileSync(join(folder, path)));
  return hash.digest('hex');
}

/** Makes the models before the page is served or built, unless their scripts are unchanged since the last time. */
export function generateModels(): Plugin {
  return {
    name: 'playground-models',
    async configResolved({ root, logger }): Promise<void> {
      const folder = join(root, 'generated');
      const stamp = join(folder, 'scripts.sha256');
      const hash = hashScripts(join(root, 'models'));
      const isCurrent = existsSync(stamp) && readFileSync(stamp, 'utf8') === hash;
      mkdirSync(folder, { recursive: true });
      for (const [name, load] of Object.entries(MODELS)) {
        const path = join(folder, name);
        if (isCurrent && existsSync(path)) continue;
        logger.info(`Making ${name}…`);
        // Another server may be reading it.
        const draft = `${path}.${process.pid}`;
        writeFileSync(draft, await (await load()).default());
        renameSync(draft, path);
      }
      writeFileSync(stamp, hash);
    },
  };
}
