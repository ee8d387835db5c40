import { MAX_ENTRY_LENGTH, NotASitemapError, type SitemapEntry, type SitemapParser } from './sitemap-format.ts';

/** One absolute URL a line. */
export function createTextParser(onEntry: (entry: SitemapEntry) => void): SitemapParser {
  let openLine = '';
  let hasEntries = false;

  function readLine(line: string): void {
    if (line.length > MAX_ENTRY_LENGTH || !/^\s*https?:\/\//i.test(line)) return;
    hasEntries = true;
    onEntry({ location: line.trim(), isSitemap: false });
  }

  return {
    write(text) {
      const lines = (openLine + text).split(/[\r\n]+/);
      openLine = lines.pop()?.slice(0, MAX_ENTRY_LENGTH + 1) ?? '';
      lines.forEach(readLine);
    },
    end() {
      readLine(openLine);
      if (!hasEntries) throw new NotASitemapError();
    },
  };
}
