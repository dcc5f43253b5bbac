const SCHEME = /^[a-z][a-z\d+.-]+:/i;

/** The asset manager names a file on disk by its path. */
function toUrl(location: string): URL {
  if (SCHEME.test(location)) return new URL(location);
  const path = location.replaceAll('\\', '/').split('/').map(encodeURIComponent).join('/');
  return new URL(`file://${path.replace(/^\/?([a-z])%3A/i, '/$1:')}`);
}

/** How a file at `base` refers to `target`: relative to itself, where both are on one host. */
export function relativeUrl(target: string, base: string | undefined): string {
  const to = toUrl(target);
  const from = base === undefined ? null : toUrl(base);
  if (!from || from.protocol !== to.protocol || from.host !== to.host || !to.pathname.startsWith('/')) return to.href;
  const [toParts, fromParts] = [to, from].map(({ pathname }) => pathname.split('/'));
  fromParts.pop();
  let shared = 0;
  while (shared < Math.min(fromParts.length, toParts.length - 1) && fromParts[shared] === toParts[shared]) shared++;
  const path = '../'.repeat(fromParts.length - shared) + toParts.slice(shared).join('/');
  return (SCHEME.test(path) ? './' : '') + path + to.search;
}
