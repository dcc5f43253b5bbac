import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { engineSources, repositoryRoot } from '@tickwork/config/vite';
import { build } from 'vite';
import type { Options } from './options.js';
import type { BuildNotes } from './run-rows.js';
import { copySamples } from './samples.js';

const PACKAGE_FOLDER = join(repositoryRoot, 'tooling/bench');

interface BundleSettings {
  /** Whether it runs only in Node, and may import Node's modules. */
  forNode?: boolean;
  minify?: boolean;
  sourcemap?: boolean;
  sources?: boolean;
  /** Fetches a chunk's imports beside it, as Vite does by default. That needs a page. */
  preloads?: boolean;
}

/** Makes a production bundle of one file under src/, as `outDir`/index.js and the chunks that it loads. */
export async function bundle(entry: string, outDir: string, settings: BundleSettings): Promise<void> {
  const { forNode = false, minify = false, sourcemap = false, sources = false, preloads = false } = settings;
  await build({
    configFile: false,
    root: PACKAGE_FOLDER,
    base: './',
    mode: 'production',
    logLevel: 'error',
    plugins: sources ? [engineSources()] : [],
    // Whatever the shell's NODE_ENV is.
    define: { 'process.env.NODE_ENV': '"production"' },
    resolve: { conditions: ['module', 'browser', 'production'] },
    ssr: { noExternal: true },
    build: {
      outDir,
      minify,
      sourcemap,
      ssr: forNode,
      target: 'es2022',
      modulePreload: preloads,
      reportCompressedSize: false,
      rolldownOptions: {
        input: join(PACKAGE_FOLDER, 'src', entry),
        preserveEntrySignatures: 'allow-extension',
        output: { entryFileNames: 'index.js', chunkFileNames: '[name]-[hash].js' },
      },
    },
  });
}

function describeBuild({ engines, sources, profile }: Options): BuildNotes {
  const versionOf = (name: string): string =>
    JSON.parse(readFileSync(join(PACKAGE_FOLDER, 'node_modules', name, 'package.json'), 'utf8')).version;
  const conditions = [];
  if (sources) conditions.push("Tickwork is bundled from its sources, not its packages' builds.");
  if (profile) conditions.push('Tickwork is not minified, for the profile.');
  return {
    versions: Object.fromEntries(engines.map(({ packageName }) => [packageName, versionOf(packageName)])),
    conditions,
  };
}

/** Fills a folder with all that a run needs. */
export async function buildFolder(folder: string, options: Options): Promise<void> {
  const { sources, profile } = options;
  for (const { id, role } of options.engines) {
    const isProfiled = profile && role === 'ours';
    const settings = { sources, minify: !isProfiled, sourcemap: isProfiled, preloads: !options.node };
    await bundle(`engines/entries/${id}.ts`, join(folder, id), settings);
  }
  await bundle('rows/index.ts', join(folder, 'rows'), { sourcemap: profile });
  copySamples(options.rows, folder);
  writeFileSync(join(folder, 'build.json'), JSON.stringify(describeBuild(options)));
  if (options.node) {
    await bundle('hosts/dawn-process.ts', join(folder, 'dawn'), { forNode: true });
    const system = `${process.platform}-${process.platform === 'darwin' ? 'universal' : process.arch}`;
    cpSync(join(PACKAGE_FOLDER, 'node_modules/webgpu/dist', system), folder, { recursive: true });
    writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
  } else {
    await bundle('hosts/page.ts', join(folder, 'page'), {});
    writeFileSync(
      join(folder, 'index.html'),
      '<!doctype html><title>Tickwork benchmark</title><link rel="icon" href="data:,"><body></body>',
    );
  }
}
