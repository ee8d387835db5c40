// The entry of the threads that parse and extract raw HTML. The build bundles it to dist/parser-thread.js.
import { workerData } from 'node:worker_threads';
import { createExtractor, type Extraction, type ExtractorOptions } from '../extract/extractor.ts';
import { parseHtmlWithoutScripts } from '../extract/raw/parse-html.ts';
import { readServedContent, type ServedContent } from '../extract/raw/served-content.ts';
import type {
  MarksByKind,
  Observations,
  StaticContent,
  TemplateCode,
  TemplateParser,
} from '../extract/raw/static-content.ts';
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
  read(task: RawPage): Extraction | undefined;
  readAsServed(task: RawPage): ServedContent | undefined;
  readAsTemplate(task: RawPage & Observations & { template: SharedTemplate }): Promise<StaticContent | undefined>;
  /** `rendered` is a `SnapshotElement` as JSON, which crosses to a thread faster than a tree does. */
  observe(task: { template: SharedTemplate; rendered: string }): Promise<MarksByKind>;
}

// The pool puts its own data first.
const [, options] = workerData as [unknown, ExtractorOptions];
const extract = await createExtractor(options);
const readers = new Map<string, TemplateParser>();

async function readerOf({ id, code }: SharedTemplate): Promise<TemplateParser> {
  const { TemplateParser } = await import('../extract/raw/static-content.ts');
  const reader = readers.get(id) ?? new TemplateParser(JSON.parse(Buffer.from(code).toString()) as TemplateCode);
  readers.set(id, reader);
  return reader;
}

export const read: Tasks['read'] = ({ html, url }) => {
  const snapshot = parseHtmlWithoutScripts(html, url);
  return snapshot && extract(snapshot);
};

export const readAsServed: Tasks['readAsServed'] = ({ html, url }) => readServedContent(html, url);

export const readAsTemplate: Tasks['readAsTemplate'] = async ({ html, url, template, ...observations }) =>
  (await readerOf(template)).read(html, url, observations, extract);

export const observe: Tasks['observe'] = async ({ template, rendered }) =>
  (await readerOf(template)).observe(JSON.parse(rendered) as SnapshotElement);
