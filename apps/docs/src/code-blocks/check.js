// Type-checks the docs' code. Each block becomes a module, with imports added after its last line for the names that it
// leaves undeclared, so its lines keep their numbers. The package's README gives the rules.
import { relative } from 'node:path';
import ts from 'typescript';
import { findPackages, REPOSITORY } from '../repository.js';
import { createCompiler, FOLDER } from './compiler.js';
import { findCodeBlocks } from './markdown.js';
import { readNames } from './names.js';

/** @typedef {Map<string, string>} Scope The statement that imports each name. */

/**
 * @param {import('../repository.js').Page[]} pages
 * @returns {{ blocks: number, problems: string[] }} Each problem starts with `page.md:line:column`.
 */
export function checkCodeBlocks(pages) {
  const compile = createCompiler();
  const library = compile(new Map());
  const assumed = scopeOf(library, `${FOLDER}assumed.ts`, './assumed.js');
  const packages = findPackages().map(({ slug, entry, name }) => ({ slug, scope: scopeOf(library, entry, name) }));

  const modules = pages.flatMap((page, pageIndex) => {
    // Where two packages export one name, a page means the package that it is named after.
    const ordered = [...packages, ...packages.filter(({ slug }) => slug === page.slug)];
    const engine = new Map(ordered.flatMap(({ scope }) => [...scope]));
    const earlier = new Map(assumed);

    return findCodeBlocks(page.text).map((block) => {
      const id = `page-${pageIndex}-line-${block.firstLine}`;
      const { declared, mentioned, importsTickwork } = readNames(block);
      const imports = [...mentioned]
        .filter((name) => !declared.has(name))
        .flatMap((name) => earlier.get(name) ?? (importsTickwork ? [] : (engine.get(name) ?? [])));
      const exports = [...declared].map((name) => `${name} as $${name}`);
      for (const name of declared) earlier.set(name, `import { $${name} as ${name} } from './${id}.js';`);
      const source = `${block.code}\n;${imports.join('')} export { ${exports} };`;
      return { page, block, source, file: `${FOLDER}${id}.${block.isJsx ? 'tsx' : 'ts'}` };
    });
  });

  const program = compile(new Map(modules.map(({ file, source }) => [file, source])));
  const problems = modules.flatMap(({ page, block, file }) => {
    const sourceFile = /** @type {ts.SourceFile} */ (program.getSourceFile(file));
    const syntaxErrors = program.getSyntacticDiagnostics(sourceFile);
    const errors = syntaxErrors.length ? syntaxErrors : program.getSemanticDiagnostics(sourceFile);
    return errors.map(({ start = 0, messageText }) => {
      const { line, character } = sourceFile.getLineAndCharacterOfPosition(Math.min(start, block.code.length));
      const place = `${relative(REPOSITORY, page.path)}:${block.firstLine + line}:${character + 1}`;
      return `${place}: ${ts.flattenDiagnosticMessageText(messageText, '\n')}`;
    });
  });
  return { blocks: modules.filter(({ block }) => !block.isPrelude).length, problems };
}

/**
 * @param {ts.Program} program
 * @param {string} path - A module's source.
 * @param {string} specifier - How it is imported.
 * @returns {Scope}
 */
function scopeOf(program, path, specifier) {
  const checker = program.getTypeChecker();
  const file = program.getSourceFile(path);
  const module = file && checker.getSymbolAtLocation(file);
  const exports = module ? checker.getExportsOfModule(module) : [];
  return new Map(exports.map(({ name }) => [name, `import { ${name} } from '${specifier}';`]));
}
