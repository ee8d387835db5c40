import { createExtractor, type ExtractorOptions } from '../extract/extractor.ts';
import { parseHtmlWithoutScripts } from '../extract/raw/parse-html.ts';
import { readServedContent, type ServedContent } from '../extract/raw/served-content.ts';
import type {
  MarksByKind,
  Observations,
  StaticContent,
  TemplateCode,
  TemplateParser,
} from '../extract/raw/static-content.ts';
import { type Extraction } from '../model/page-content.ts';
import type { SnapshotElement } from '../model/snapshot.ts';

export interface RawPage {
  html: string;
  url: string;
}

/** `code` is a `TemplateCode` as JSON, in shared memory: it is large, and each thread reads it once. */
export interface SharedTemplate {
  id: string;
  code: SharedArrayBuffer;
}

export interface Tasks {
  read: (task: RawPage) => Extraction | undefined;
  readAsServed: (task: RawPage) => ServedContent | undefined;
  readAsTemplate: (task: RawPage & Observations & { template: SharedTemplate }) => Promise<StaticContent | undefined>;
  /** `rendered` is a `SnapshotElement` as JSON, which crosses to a thread faster than a tree does. */
  observe: (task: { template: SharedTemplate; rendered: string }) => Promise<MarksByKind>;
}

/** The ways to read raw HTML. What each takes and gives can cross to a thread. */
export async function createTasks(options: ExtractorOptions): Promise<Tasks> {
  const extract = await createExtractor(options);
  const parsers = new Map<string, TemplateParser>();

  async function parserOf({ id, code }: SharedTemplate): Promise<TemplateParser> {
    const { TemplateParser } = await import('../extract/raw/static-content.ts');
    const parser = parsers.get(id) ?? new TemplateParser(JSON.parse(Buffer.from(code).toString()) as TemplateCode);
    parsers.set(id, parser);
    return parser;
  }

  return {
    read({ html, url }) {
      const snapshot = parseHtmlWithoutScripts(html, url);
      return snapshot && extract(snapshot);
    },
    readAsServed: ({ html, url }) => readServedContent(html, url),
    readAsTemplate: async ({ html, url, template, ...observations }) =>
      (await parserOf(template)).read(html, url, observations, extract),
    observe: async ({ template, rendered }) =>
      (await parserOf(template)).observe(JSON.parse(rendered) as SnapshotElement),
  };
}
