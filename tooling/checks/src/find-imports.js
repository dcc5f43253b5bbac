import ts from 'typescript';

/**
 * @typedef {object} FoundImport
 * @property {string} specifier
 * @property {import('./package-table.js').ImportKind} kind
 * @property {number} line
 */

/**
 * The module expression of a node that imports, and how it imports. `import { type A }` counts as static, because
 * it still loads the module under `verbatimModuleSyntax`.
 * @param {ts.Node} node
 * @returns {[ts.Node | undefined, import('./package-table.js').ImportKind] | undefined}
 */
function importOf(node) {
  if (ts.isImportDeclaration(node)) return [node.moduleSpecifier, node.importClause?.isTypeOnly ? 'type' : 'static'];
  if (ts.isExportDeclaration(node)) return [node.moduleSpecifier, node.isTypeOnly ? 'type' : 'static'];
  if (ts.isExternalModuleReference(node)) return [node.expression, node.parent.isTypeOnly ? 'type' : 'static'];
  if (ts.isImportTypeNode(node)) return [node.argument.literal, 'type'];
  if (ts.isModuleDeclaration(node)) return [node.name, 'type'];
  if (!ts.isCallExpression(node)) return undefined;
  if (node.expression.kind === ts.SyntaxKind.ImportKeyword) return [node.arguments[0], 'dynamic'];
  return ts.isIdentifier(node.expression) && node.expression.text === 'require'
    ? [node.arguments[0], 'static']
    : undefined;
}

/**
 * Every module that a source file names. A template counts up to its first substitution, and other computed
 * specifiers cannot be known.
 * @param {string} path
 * @param {string} code
 * @returns {FoundImport[]}
 */
export function findImports(path, code) {
  const source = ts.createSourceFile(path, code, ts.ScriptTarget.Latest, true);
  /** @type {FoundImport[]} */
  const found = [];
  const record = (specifier, kind, position) =>
    found.push({ specifier, kind, line: source.getLineAndCharacterOfPosition(position).line + 1 });

  for (const { fileName, pos } of source.referencedFiles) record(`./${fileName}`, 'type', pos);
  const visit = (node) => {
    const [expression, kind] = importOf(node) ?? [];
    if (expression && ts.isStringLiteralLike(expression)) record(expression.text, kind, expression.getStart());
    if (expression && ts.isTemplateExpression(expression) && expression.head.text) {
      record(expression.head.text, kind, expression.getStart());
    }
    ts.forEachChild(node, visit);
  };
  visit(source);
  return found;
}
