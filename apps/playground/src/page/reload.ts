/**
 * Loads the page again, in the state that its address holds. A browser may remember for the life of a page that a
 * module failed to download, so importing it again is no retry.
 */
export async function reloadPage(): Promise<void> {
  // Otherwise the browser's own error page would take this one's place.
  await fetch(location.href, { method: 'HEAD', cache: 'no-store' }).catch(() => {
    throw new Error('The server cannot be reached. Check the connection.');
  });
  location.reload();
}
