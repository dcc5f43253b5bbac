// What a block of code declares and mentions, from its syntax alone.
import ts from 'typescript';

/**
 * @param {import('./markdown.js').CodeBlock} block
 * @returns {{ declared: Set<string>, mentioned: Set<string>, importsTickwork: boolean }}
 */
export function readNames({ code, isJsx }) {
  const file = ts.createSourceFile(isJsx ? 'block.tsx' : 'block.ts', code, ts.ScriptTarget.Latest);
  const declared = new Set();
  const mentioned = new Set();

  /** @param {ts.Node} node */
  function declare(node) {
    if (ts.isIdentifier(node)) declared.add(node.text);
    else if (ts.isVariableStatement(node)) node.declarationList.declarations.forEach(declare);
    else if (ts.isImportDeclaration(node)) node.importClause && ts.forEachChild(node.importClause, declare);
    else if (ts.isNamedImports(node) || ts.isObjectBindingPattern(node) || ts.isArrayBindingPattern(node)) {
      node.elements.forEach(declare);
    } else if ('name' in node && node.name) declare(/** @type {ts.Node} */ (node.name));
  }

  /** @param {ts.Node} node */
  function mention(node) {
    if (ts.isIdentifier(node)) mentioned.add(node.text);
    else ts.forEachChild(node, mention);
  }

  file.statements.forEach(declare);
  mention(file);
  const importsTickwork = file.statements.some(
    (statement) =>
      ts.isImportDeclaration(statement) && /^['"]@?tickwork\//.test(statement.moduleSpecifier.getText(file)),
  );
  return { declared, mentioned, importsTickwork };
}
