// A TypeScript compiler for files that are only in memory, beside the packages' sources.
import { fileURLToPath } from 'node:url';
import ts from 'typescript';

/** Where those files pretend to be, and so which `node_modules` they import from. */
export const FOLDER = fileURLToPath(new URL('.', import.meta.url)).replaceAll('\\', '/');

/** @returns {(sources: Map<string, string>) => ts.Program} Its programs share what they read from disk. */
export function createCompiler() {
  const path = `${FOLDER}tsconfig.json`;
  const { options, fileNames } = ts.parseJsonConfigFileContent(
    ts.readConfigFile(path, ts.sys.readFile).config,
    ts.sys,
    FOLDER,
    undefined,
    path,
  );
  options.paths = { ...options.paths, 'tickwork/*': options.paths?.['@tickwork/*'] ?? [] };
  const disk = ts.createCompilerHost(options);
  /** @type {Map<string, ts.SourceFile | undefined>} */
  const parsed = new Map();

  return (sources) =>
    ts.createProgram([...fileNames, ...sources.keys()], options, {
      ...disk,
      jsDocParsingMode: ts.JSDocParsingMode.ParseNone,
      fileExists: (file) => sources.has(file) || disk.fileExists(file),
      getSourceFile(file, settings) {
        const source = sources.get(file);
        if (source !== undefined) return ts.createSourceFile(file, source, settings);
        if (!parsed.has(file)) parsed.set(file, disk.getSourceFile(file, settings));
        return parsed.get(file);
      },
    });
}
