// Runs typedoc over the packages' sources and the guides.
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Application, ConsoleLogger, LogLevel, TSConfigReader } from 'typedoc';
import { findExamples, findPackages, PLAYGROUND, REPOSITORY } from '../repository.js';
import { linkExportNames, resolveLinksAcrossPackages } from './links.js';
import { findMissingComments } from './missing-comments.js';
import { addPages } from './pages.js';
import { defineTheme } from './theme.js';

const beside = (/** @type {string} */ path) => fileURLToPath(new URL(path, import.meta.url));

/** Keeps typedoc's warnings and errors, since each of them fails the build. */
class ProblemCollector extends ConsoleLogger {
  /** @type {Set<string>} */
  problems = new Set();

  /**
   * @override
   * @param {string} message
   * @param {LogLevel} level
   */
  log(message, level) {
    if (level >= LogLevel.Warn) this.problems.add(message);
  }
}

/**
 * Writes every page but the playground.
 * @param {string} folder
 * @param {{ root?: string, tsconfig?: string }} [source] - A repository other than this one.
 * @returns {Promise<string[]>} Missing doc comments, types that are used but not exported, and links that lead nowhere.
 */
export async function writeReference(folder, { root = REPOSITORY, tsconfig = beside('tsconfig.packages.json') } = {}) {
  const packages = findPackages(root);
  const typedoc = await Application.bootstrap(
    {
      name: 'Tickwork',
      tsconfig,
      entryPoints: packages.map(({ entry }) => entry.replaceAll('\\', '/')),
      alwaysCreateEntryPointModule: true,
      readme: join(root, 'README.md'),
      // `npm run check` does that.
      skipErrorChecking: true,
      excludeInternal: true,
      excludeExternals: true,
      disableSources: true,
      sortEntryPoints: false,
      validation: { notExported: true, invalidLink: true, invalidPath: true, rewrittenLink: true },

      theme: 'tickwork',
      router: 'tickwork',
      customCss: beside('site.css'),
      customJs: beside('open-sections.js'),
      favicon: join(PLAYGROUND, 'src/icon.svg'),
      navigation: { includeFolders: false },
      headings: { readme: false, document: false },
      highlightLanguages: ['typescript', 'tsx', 'javascript', 'json', 'bash', 'html', 'css', 'wgsl'],
      lightHighlightTheme: 'github-light-default',
      darkHighlightTheme: 'github-dark-default',
      markdownItOptions: { html: true, linkify: false },
      visibilityFilters: { protected: true, inherited: true },
      useFirstParagraphOfCommentAsSummary: true,
      searchInDocuments: true,
      includeHierarchySummary: false,
      hideGenerator: true,
    },
    [new TSConfigReader()],
  );
  const collector = new ProblemCollector();
  typedoc.logger = collector;
  addPages(typedoc, root);
  defineTheme(
    typedoc,
    findExamples(root).map(({ slug }) => slug),
  );

  const project = await typedoc.convert();
  if (!project) return [...collector.problems, 'typedoc could not read the packages.'];
  resolveLinksAcrossPackages(project);
  linkExportNames(project);
  // The project's own page is the index of packages; the sidebar lists the guides.
  project.groups = project.groups?.filter(({ children }) => !children[0].isDocument());
  // typedoc looks for missing exports only in the one package that it takes the project to be.
  for (const { name } of packages) {
    project.packageName = name;
    typedoc.validate(project);
  }
  await typedoc.generateDocs(project, folder);
  return [...collector.problems, ...findMissingComments(project)];
}
