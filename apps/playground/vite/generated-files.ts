import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Plugin } from 'vite';

type MakeFiles = () => Record<string, Uint8Array | string>;

function hashScripts(folder: string): string {
  const hash = createHash('sha256');
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((path) => path.endsWith('.ts'));
  for (const path of paths.sort()) hash.update(readFileSync(join(folder, path)));
  return hash.digest('hex');
}

/** Writes what the scripts in the folder `name` make to `generated/name/`, unless they are unchanged since last time. */
export function generateFiles(name: string, load: () => Promise<{ default: MakeFiles }>): Plugin {
  return {
    name: `playground-${name}`,
    async configResolved({ root, logger }): Promise<void> {
      const folder = join(root, 'generated', name);
      const stamp = join(folder, 'scripts.sha256');
      const hash = hashScripts(join(root, name));
      if (existsSync(stamp) && readFileSync(stamp, 'utf8') === hash) return;
      logger.info(`Making ${name}…`);
      mkdirSync(folder, { recursive: true });
      for (const [file, content] of Object.entries((await load()).default())) {
        // Another server may be reading it.
        const draft = join(folder, `${file}.${process.pid}`);
        writeFileSync(draft, content);
        renameSync(draft, join(folder, file));
      }
      writeFileSync(stamp, hash);
    },
  };
}
