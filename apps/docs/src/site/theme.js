// typedoc's default theme, with a sidebar in sections, short addresses and live examples.
import { DefaultTheme, KindRouter, MarkdownEvent, PageEvent } from 'typedoc';

const EXAMPLE_MARK = /<!-- example: ([\w-]+) -->/g;

const pathToRoot = (/** @type {string} */ url) => '../'.repeat(url.split('/').length - 1);

class SiteRouter extends KindRouter {
  /**
   * @override
   * @param {import('typedoc').Reflection} reflection
   */
  getIdealBaseName(reflection) {
    if (reflection.isDocument()) return String(reflection.frontmatter.address);
    return super.getIdealBaseName(reflection).replace('_tickwork_', '');
  }
}

class SiteTheme extends DefaultTheme {
  /**
   * @override
   * @param {import('typedoc').ProjectReflection} project
   */
  buildNavigation(project) {
    /** @type {Map<string, import('typedoc').NavigationElement[]>} */
    const sections = new Map();
    for (const document of project.documents ?? []) {
      const section = String(document.frontmatter.section);
      const link = { text: document.name, path: this.router.getFullUrl(document) };
      sections.set(section, [...(sections.get(section) ?? []), link]);
    }
    const packages = super.buildNavigation(project).filter(({ path }) => path?.startsWith('modules/'));
    sections.set('API reference', packages);
    return [...sections].map(([text, children]) => ({ text, children }));
  }
}

/**
 * @param {import('typedoc').Application} typedoc
 * @param {string[]} examples - The names that `<!-- example: name -->` may use.
 */
export function defineTheme({ renderer, logger }, examples) {
  renderer.defineTheme('tickwork', SiteTheme);
  renderer.defineRouter('tickwork', SiteRouter);

  renderer.on(
    MarkdownEvent.PARSE,
    (event) => {
      const { url } = event.page;
      event.parsedText = event.parsedText.replace(EXAMPLE_MARK, (_, name) => {
        if (!examples.includes(name)) logger.error(`${url}: the playground has no example named "${name}".`);
        const address = `${pathToRoot(url)}playground/index.html?embed&amp;example=${name}`;
        return `<iframe class="example" title="Live example: ${name}" loading="lazy" src="${address}"></iframe>`;
      });
    },
    // After the Markdown has become HTML.
    -100,
  );

  renderer.on(PageEvent.END, (page) => {
    const documents = page.project.documents ?? [];
    const links = Object.entries({
      Guides: documents[0],
      Examples: documents.find(({ frontmatter }) => String(frontmatter.address).startsWith('examples/')),
    }).flatMap(([text, document]) => (document ? [[text, `${document.frontmatter.address}.html`]] : []));
    const toolbar = [...links, ['API', 'modules.html']].map(
      ([text, address]) => `<a href="${pathToRoot(page.url)}${address}">${text}</a>`,
    );
    page.contents = page.contents
      ?.replace('<div id="tsd-toolbar-links">', `$&${toolbar.join('')}`)
      // A wide table scrolls by itself on a phone, in place of the whole page.
      .replaceAll('<table>', '<div class="table"><table>')
      .replaceAll('</table>', '</table></div>');
  });
}
