import { afterAll } from 'vitest';
import { createExtractor } from '../../src/extract/extractor.ts';
import { createJob } from '../../src/job/create-job.ts';
import type { CrawlOptions } from '../../src/job/options.ts';
import { type Extraction } from '../../src/model/page-content.ts';
import type { LoadedPage, Visit } from '../../src/model/visit.ts';
import { createLocalVisitor } from '../../src/visit/local-visitor.ts';
import { app, type Routes, type Site, serve } from '../support/site.ts';

export interface Page extends Extraction {
  visit: LoadedPage;
  lines: string[];
}

export interface Browser {
  visit: (site: Site, path?: string) => Promise<Visit>;
  /** Throws unless the page loads. */
  read: (site: Site, path?: string) => Promise<Page>;
  /** The lines of a site's front page. */
  linesOf: (home: string, routes?: Routes) => Promise<string[]>;
}

/** One browser for all the tests of a file or a suite. */
export function shareBrowser(options: Partial<CrawlOptions> = {}): Browser {
  const job = createJob({ seeds: ['http://127.0.0.1/'], concurrency: 1, ...options });
  const visitor = createLocalVisitor(job, () => {});
  afterAll(() => visitor.close());

  function visit(site: Site, path = '/'): Promise<Visit> {
    const rules = { scopes: [site.url()], seeds: [], include: [], exclude: [], robots: {}, signedIn: false };
    return visitor.visit({ url: site.url(path), path: 'full', rules, spacingMs: 0 }, new AbortController().signal);
  }

  async function read(site: Site, path?: string): Promise<Page> {
    const loaded = await visit(site, path);
    if (loaded.kind !== 'loaded') throw new Error(`The page did not load: ${JSON.stringify(loaded)}`);
    const extraction = (await createExtractor(job))(loaded.snapshot!);
    return { ...extraction, visit: loaded, lines: extraction.reading.blocks.map(({ text }) => text) };
  }

  return { visit, read, linesOf: async (home, routes) => (await read(await serve({ '/': home, ...routes }))).lines };
}

/** A page that shows "Intro" at once, so that no wait is owed to its being blank. Its script has `say` and `get`. */
export function scripted(source: string, head?: string): string {
  const helpers = `
    const say = (text, into = main) => { const p = document.createElement('p'); p.textContent = text; into.append(p); return p; };
    const get = async (url, init) => (await fetch(url, init)).text();
    say('Intro');`;
  return app('Page', `${helpers}\n${source}`, head);
}
