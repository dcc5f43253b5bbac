// Links that cross from one package, or from a guide, to the reference.
import { Reflection, ReflectionKind } from 'typedoc';

/**
 * Lets `{@link Application.views}` reach any package. typedoc looks only in the comment's own, and so loses the links of
 * a comment that is inherited from another.
 * @param {import('typedoc').ProjectReflection} project
 */
export function resolveLinksAcrossPackages(project) {
  for (const { comment } of project.getReflectionsByKind(ReflectionKind.All)) {
    if (!comment) continue;
    for (const part of [...comment.summary, ...comment.blockTags.flatMap(({ content }) => content)]) {
      if (part.kind !== 'inline-tag' || part.target instanceof Reflection || typeof part.target === 'string') continue;
      const [path, caption = path] = part.text.trim().split(/\s*\|\s*/);
      const matches = (project.children ?? []).flatMap((module) => module.getChildByName(path) ?? []);
      const targets = matches.filter((match) => !match.isReference());
      if (targets.length === 1) Object.assign(part, { target: targets[0], text: caption });
    }
  }
}

/**
 * Turns `DRef` or `createBox(options)` in a guide's prose into a link to the reference, where one export has that name.
 * @param {import('typedoc').ProjectReflection} project
 */
export function linkExportNames(project) {
  const modules = project.children ?? [];
  /** @type {Map<string, import('typedoc').DeclarationReflection | null>} */
  const exports = new Map();
  for (const member of modules.flatMap((module) => module.children ?? [])) {
    // A plain word such as `release` or `log` is as likely to mean a method or an option.
    if (member.isReference() || !/[A-Z]/.test(member.name)) continue;
    exports.set(member.name, exports.has(member.name) ? null : member);
  }
  for (const module of modules) exports.set(module.name, module);

  for (const parts of [project.readme, ...(project.documents ?? []).map(({ content }) => content)]) {
    let before = '';
    parts?.forEach((part, index) => {
      const [, name] = /^`(?:new )?([\w@/-]+)(?:\(.*\))?`$/.exec(part.text) ?? [];
      const target = part.kind === 'code' && exports.get(name);
      const line = before.slice(before.lastIndexOf('\n') + 1);
      const isInHeadingOrLink = line.startsWith('#') || /\[[^\]]*$/.test(line);
      before = line + part.text;
      if (!target || isInHeadingOrLink) return;
      parts[index] = { kind: 'inline-tag', tag: '@linkcode', text: part.text.slice(1, -1), target };
    });
  }
}
