// One compiler run for all packages: a run for each would read the standard library and its siblings' types again.
import { posix, relative } from 'node:path';
import ts from 'typescript';

// Declarations name Symbol.dispose, which a user's `lib` setting need not have.
const BANNER = '/// <reference lib="esnext.disposable" />\n';
const EMIT = {
  noEmit: false,
  noCheck: true,
  declaration: true,
  emitDeclarationOnly: true,
  stripInternal: true,
  rootDir: '.',
};

/**
 * Gives each destructured parameter a plain name, since a member that it names may be internal, and so absent.
 * @type {ts.TransformerFactory<ts.SourceFile>}
 */
const nameParameters = (context) => (file) => {
  const visit = (node) => {
    const visited = ts.visitEachChild(node, visit, context);
    if (!ts.isParameter(visited) || !ts.isObjectBindingPattern(visited.name)) return visited;
    const { modifiers, dotDotDotToken, questionToken, type } = visited;
    const place = ts.getOriginalNode(node).parent?.parameters?.indexOf(ts.getOriginalNode(node));
    const name = place > 0 ? `fields${place}` : 'fields';
    return context.factory.createParameterDeclaration(modifiers, dotDotDotToken, name, questionToken, type);
  };
  return ts.visitEachChild(file, visit, context);
};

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
  const collect = (file, text) => {
    const [, name, , ...steps] = relative('.', file).split(/[\\/]/);
    const path = posix.join(...steps);
    files.push({ name, path, text: path === 'index.d.ts' ? BANNER + text : text });
  };
  const program = ts.createProgram(fileNames, options);
  const { diagnostics } = program.emit(undefined, collect, undefined, true, { afterDeclarations: [nameParameters] });
  if (diagnostics.length > 0) throw new Error(ts.formatDiagnostics(diagnostics, ts.createCompilerHost(options)));
  return files;
}
