import { createExtractor } from '../../src/extract/extractor.ts';
import { parseHtml } from '../../src/extract/raw/parse-html.ts';
import { type Finalized, finalize } from '../../src/finalize/finalize.ts';
import type { Probe } from '../../src/finalize/soft-404.ts';
import { textFacts } from '../../src/finalize/text-facts.ts';
import type { PageContent } from '../../src/model/page-content.ts';
import type { PageRecord } from '../../src/model/page-record.ts';
import type { UrlRules } from '../../src/model/url-rules.ts';
import { Naming } from '../../src/url/naming.ts';
import { SITE } from '../support/documents.ts';

export const RULES: UrlRules = {
  scopes: [`${SITE}/`],
  seeds: [],
  include: [],
  exclude: [],
  robots: {},
  signedIn: false,
};

const extract = await createExtractor({ remove: [] });

/** The blocks that `isSecondary` picks by their text are secondary, and no others. */
export function readingOf(html: string, isSecondary = (_text: string): boolean => false): PageContent {
  const { reading } = extract(parseHtml(html, `${SITE}/`)!);
  const blocks = reading.blocks.map((block) => ({ ...block, isSecondary: isSecondary(block.text) || undefined }));
  return { ...reading, blocks };
}

/** Finalizes a crawl that read these pages, which are given by path. */
export function finalized(readings: Record<string, PageContent>, probes: Probe[] = []): Finalized {
  const pages = Object.entries(readings).map(([path, reading]): [string, PageRecord] => {
    const key = SITE + path;
    return [
      key,
      { key, url: key, depth: 1, path: 'plain', outcome: { kind: 'indexed' }, text: textFacts(reading, []) },
    ];
  });
  return finalize({
    pages: new Map(pages),
    readingOf: (key) => readings[key.slice(SITE.length)]!,
    probes,
    rules: RULES,
    naming: new Naming({}),
  });
}
