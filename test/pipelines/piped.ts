import { readdirSync, readFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { LIBRARY } from '../../src/job/front-end.ts';
import { createManifestJob } from '../../src/job/manifest/create-job.ts';
import type { Job } from '../../src/model/job.ts';
import type { CrawlResult } from '../../src/model/result.ts';
import { runCrawl } from '../../src/run/crawl.ts';
import { pathOf } from '../crawl/harness.ts';
import { type Routes, type Site, serve } from '../support/site.ts';
import { tempDir } from '../support/temp.ts';

export interface Piped {
  site: Site;
  folder: string;
  manifest: (pipelines: object[]) => object;
  /** Without a browser or retries. */
  run: (pipelines: object[], changes?: Partial<Job>) => Promise<CrawlResult>;
  read: (file: string) => string;
  files: (directory: string) => string[];
  /** The lines of a JSONL file, by the path of their page. */
  records: (file: string) => Record<string, Record<string, unknown>>;
}

export const part = (kind: string, params?: object): object => ({ kind, ...(params && { params }) });

/** A site, and a folder in which manifests for it are run. */
export async function piped(routes: Routes): Promise<Piped> {
  const [site, folder] = [await serve(routes), tempDir()];
  const read = (file: string): string => readFileSync(join(folder, file), 'utf8');
  const manifest = (pipelines: object[]): object => ({
    name: 'test',
    config: {
      seeds: [part('static_list', { urls: [site.origin] })],
      fetcher: { client: { kind: 'standard' }, max_retries: 0 },
      pipelines,
    },
  });
  return {
    site,
    folder,
    manifest,
    read,
    async run(pipelines, changes) {
      const { job } = await createManifestJob(manifest(pipelines), { folder, frontEnd: LIBRARY });
      return runCrawl({ ...job, dataDir: join(folder, 'data'), ...changes });
    },
    files: (directory) =>
      readdirSync(join(folder, directory), { recursive: true, encoding: 'utf8' })
        .map((file) => file.replaceAll(sep, '/'))
        .filter((file) => /\w\.\w+$/.test(file))
        .sort(),
    records(file) {
      const records = (read(file).match(/.+/g) ?? []).map((line) => JSON.parse(line) as { url: string });
      return Object.fromEntries(records.map((record) => [pathOf(record.url), record]));
    },
  };
}
