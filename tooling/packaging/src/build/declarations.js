// One compiler run for all packages: a run for each would read the standard library and its siblings' types again.
import { posix, relative } from 'node:path';
import ts from 'typescript';

// Declarations name Symbol.dispose, which a user's `lib` setting need not have.
const BANNER = '/// <reference lib="esnext.disposable" />\n';
const EMIT = { noEmit: false, noCheck: true, declaration: true, emitDeclarationOnly: true, rootDir: '.' };

/**
 * The declarations of every package's modules. Checking them is the typecheck script's job.
 * @returns {{ name: string, path: string, text: string }[]} Each with its package, and its path within that.
 */
export function emitDeclarations() {
  const { config } = ts.readConfigFile('tsconfig.base.json', ts.sys.readFile);
  const { options, fileNames } = ts.parseJsonConfigFileContent(
    { ...config, include: ['packages/*/src'] },
    ts.sys,
    process.cwd(),
    EMIT,
  );
  const files = [];
  const { diagnostics } = ts.createProgram(fileNames, options).emit(undefined, (file, text) => {
    const [, name, , ...steps] = relative('.', file).split(/[\\/]/);
    const path = posix.join(...steps);
    files.push({ name, path, text: path === 'index.d.ts' ? BANNER + text : text });
  });
  if (diagnostics.length > 0) throw new Error(ts.formatDiagnostics(diagnostics, ts.createCompilerHost(options)));
  return files;
}
