import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { bundle } from './bundle.js';

/** Follows `FILES` in the packed file: it unpacks them into a temporary folder and runs packed.ts from there. */
const UNPACKER = `
const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'tickwork-bench-'));
try {
  for (const [name, packed] of Object.entries(FILES)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), zlib.gunzipSync(Buffer.from(packed, 'base64')));
  }
  const { main } = await import(url.pathToFileURL(path.join(folder, 'packed/index.js')));
  await main(folder, process.argv.slice(2));
} finally {
  fs.rmSync(folder, { recursive: true, force: true });
}
`;

/** Writes a build folder, Dawn included, as one script that needs only Node and a GPU driver. */
export async function pack(folder: string, file: string): Promise<void> {
  await bundle('cli/packed.ts', join(folder, 'packed'), { forNode: true });
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => statSync(join(folder, name)).isFile())
    .map((name) => [name, gzipSync(readFileSync(join(folder, name))).toString('base64')]);
  const imports = ['fs', 'os', 'path', 'url', 'zlib'].map((name) => `import ${name} from 'node:${name}';\n`).join('');
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, `${imports}const FILES = ${JSON.stringify(Object.fromEntries(files))};${UNPACKER}`);
}
