// typedoc's own check also wants a comment on each setter whose getter has one, and on each field of an inline type.
import { ReflectionKind } from 'typedoc';

/**
 * @param {import('typedoc').ProjectReflection} project
 * @returns {string[]} A message for each export, and each member of one, that has no doc comment.
 */
export function findMissingComments(project) {
  /**
   * @param {import('typedoc').DeclarationReflection} declaration
   * @returns {string[]}
   */
  function check(declaration) {
    const inMembers = (declaration.children ?? []).flatMap(check);
    if (isExempt(declaration) || hasComment(declaration)) return inMembers;
    const source = project.getSymbolIdFromReflection(declaration);
    const place = `${source?.packageName}/${source?.packagePath}`;
    return [`${place}: ${declaration.getFriendlyFullName().replace(/^.*?\./, '')} has no doc comment.`, ...inMembers];
  }
  return (project.children ?? []).flatMap((module) => module.children ?? []).flatMap(check);
}

/** @param {import('typedoc').DeclarationReflection} declaration */
function isExempt(declaration) {
  const isCheckedElsewhere = declaration.isReference() || Boolean(declaration.inheritedFrom?.reflection);
  const isUnionTag = declaration.kindOf(ReflectionKind.Property) && declaration.type?.type === 'literal';
  // The class's comment covers its constructor.
  return isCheckedElsewhere || isUnionTag || declaration.kindOf(ReflectionKind.Constructor);
}

/** @param {import('typedoc').DeclarationReflection} declaration */
function hasComment(declaration) {
  const callable = declaration.type?.type === 'reflection' ? declaration.type.declaration : declaration;
  return [declaration, ...callable.getAllSignatures()].some((part) => part.hasComment());
}
