import { type PageContent, STUB_CHARS } from '../../model/page-content.ts';
import { parseHttpUrl } from '../../url/normalize.ts';

const REFRESH = /^\s*(\d+)[.\d]*\s*[;,\s]\s*(?:url\s*=\s*)?(["']?)(.+?)\2\s*$/is;

/** Where a refresh tag or header redirects to. A late one on a page with real text is no redirect: it is a time-out. */
export function refreshTarget(reading: PageContent, header: string | undefined, pageUrl: string): URL | undefined {
  const [, seconds, , target] = REFRESH.exec(reading.refresh ?? header ?? '') ?? [];
  if (target === undefined) return undefined;
  const isStub = reading.blocks.reduce((length, block) => length + block.text.length, 0) < STUB_CHARS;
  return Number(seconds) <= (isStub ? 10 : 1) ? parseHttpUrl(target, pageUrl) : undefined;
}
