// Runs in the page. typedoc builds the sidebar there with every section folded; ours are headings, so they stay open.
const sidebar = document.querySelector('.site-menu');

function openSections() {
  for (const section of document.querySelectorAll('#tsd-nav-container > li > details'))
    section.setAttribute('open', '');
  const overflow = (sidebar?.querySelector('a.current')?.getBoundingClientRect().bottom ?? 0) - innerHeight * 0.8;
  if (overflow > 0) sidebar?.scrollBy(0, overflow + innerHeight * 0.3);
}

const list = document.getElementById('tsd-nav-container');
if (list) new MutationObserver(openSections).observe(list, { childList: true });
openSections();
