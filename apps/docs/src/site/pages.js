// Adds the guides, the examples and the packages' READMEs to typedoc's model.
import { readFileSync } from 'node:fs';
import {
  Comment,
  CommentTag,
  Converter,
  DocumentReflection,
  MinimalSourceFile,
  normalizePath,
  ReflectionKind,
} from 'typedoc';
import { findExamples, findGuides, findPackages } from '../repository.js';
import { arrangeGuides } from './contents.js';

/**
 * Each document's `frontmatter` gets its sidebar `section` and its `address`.
 * @param {import('typedoc').Application} typedoc
 * @param {string} root
 */
export function addPages({ converter }, root) {
  converter.on(Converter.EVENT_BEGIN, ({ project }) => {
    for (const { slug, path, text, title, section } of arrangeGuides(findGuides(root))) {
      addDocument(project, title, path, text, { section, address: `guides/${slug}` });
    }
    for (const { slug, path, title, description, code } of findExamples(root)) {
      const text = `# ${title}\n\n${description}\n\n<!-- example: ${slug} -->\n\n\`\`\`\`ts\n${code}\`\`\`\`\n`;
      addDocument(project, title, `${path}.md`, text, { section: 'Live examples', address: `examples/${slug}` });
    }
  });

  const packages = findPackages(root);
  converter.on(Converter.EVENT_CREATE_DECLARATION, (context, module) => {
    if (!module.kindOf(ReflectionKind.Module)) return;
    const entry = context.getSymbolFromReflection(module)?.declarations?.[0].getSourceFile().fileName;
    const found = packages.find((candidate) => normalizePath(candidate.entry) === entry);
    if (!found) return;
    module.name = found.name;
    module.comment = new Comment([], [new CommentTag('@summary', [{ kind: 'text', text: `${found.description}.` }])]);
    if (!found.readme) return;
    // The page has a heading already. A README is also read outside the repository, so it names guides without links.
    const text = readFileSync(found.readme, 'utf8')
      .replace(/^# .*/, '')
      .replace(/(?<=\s)docs\/[\w-]+\.md/g, '[$&](../../$&)');
    module.readme = parse(context.project, found.readme, text);
    context.project.files.registerReflection(normalizePath(found.readme), module);
  });

  /**
   * @param {import('typedoc').ProjectReflection} project
   * @param {string} title
   * @param {string} path
   * @param {string} text
   * @param {{ section: string, address: string }} place
   */
  function addDocument(project, title, path, text, place) {
    const document = new DocumentReflection(title, project, parse(project, path, text), place);
    project.addChild(document);
    project.registerReflection(document, undefined, normalizePath(path));
  }

  /**
   * @param {import('typedoc').ProjectReflection} project
   * @param {string} path
   * @param {string} text
   */
  function parse(project, path, text) {
    return converter.parseRawComment(new MinimalSourceFile(text, normalizePath(path)), project.files).content;
  }
}
