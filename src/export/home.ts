/** The URL that is most likely the home page, or nothing if there are none. */
export function homeOf(urls: readonly string[]): string {
  return urls.reduce((best, url) => (heightOf(url) < heightOf(best) ? url : best), urls[0] ?? '');
}

/** Lower for a page that is more likely the home page. */
function heightOf(url: string): number {
  const folder = url.replace(/\/(index\.\w+)?$/, '');
  return folder.split('/').length * 2 + Number(folder === url);
}
